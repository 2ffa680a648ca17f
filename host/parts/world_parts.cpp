#include "host/parts/world_parts.h"

#include "host/model/agent_rows.h"

namespace droveway {

WorldParts::WorldParts(const WorldSettings& world, const BackendOptions& options)
    : backend(make_backend(options)),
      tables(backend->tables()),
      settings{world.tick_rate, {}, world.avoidance, world.settle_seconds, world.budgets},
      roster(tables),
      log(tables, result.events, [this](Handle agent) { return shown_place(agent); }),
      conducts(tables),
      orders(tables, log, conducts, world.map.cell_size, world.tick_rate),
      census(world.map.cell_size),
      ground(world.map, tables),
      moving(ground, roster, tables, world.tick_rate, world.settle_seconds),
      crossings(ground, tables, log, world.tick_rate),
      routers(ground, census, options.threads),
      sky(ground, moving),
      walkers(routers, *backend, census, orders, log, crossings, world.tick_rate, world.budgets),
      flights(routers, sky, tables, orders, log, walkers.planning().routes().scheduler(), world.tick_rate),
      placement(routers, *backend, orders, log),
      stages(world, ground, census) {
  orders.connect(walkers, flights);
}

Spot WorldParts::shown_place(Handle agent) const {
  if (tables.traits[agent].flies) return {tables.states[agent].position, place_in_air(tables, agent).z};
  return heights().shown(spot_of(agent));
}

void WorldParts::remove(Handle agent) {
  crossings.abandon(agent);
  orders.forget(agent);
  hunts().count(agent, -1);
  conducts.forget(agent);
  if (tables.traits[agent].flies) {
    flights.remove(agent);
  } else {
    census.count(tables.traits[agent], -1);
  }
  roster.remove(agent);
}

}  // namespace droveway
