#include "host/world/tick.h"

#include <algorithm>

#include "host/model/apply/apply.h"
#include "host/travel/legs.h"
#include "kernels/check_in.h"
#include "kernels/core/hash.h"
#include "kernels/growth.h"
#include "kernels/stopwatch.h"

namespace droveway {
namespace {

// Rebuilding a tile round its holding agents takes about as long as solving this many tiles of a field.
constexpr std::uint32_t kFieldTilesPerHeldTile = 16;

void apply_commands(WorldParts& world, std::span<const Command> commands, const Screen& screen) {
  world.placement.land(world.crossings);
  move_on(world.orders, world.log, world.routers, world.tables);
  for (const Handle agent : world.leaving) world.remove(agent);
  clear_and_trim(world.leaving);
  std::vector<CommandResult>& results = world.result.results;
  results.clear();
  const auto apply = [&](const auto& known) { apply_command(world, known); };
  for (const Command& command : commands) {
    check_in();
    results.emplace_back();
    try {
      screen ? std::visit(apply, screen(command)) : std::visit(apply, command);
      results.back().unknown_ids = world.roster.take_skipped();
    } catch (const InputError& error) {
      world.roster.take_skipped();
      results.back() = {error.refusal(), error.what()};
    }
  }
  world.placement.forget_absent();
  world.roster.sweep();
}

const TickSettings& update_ground(WorldParts& world) {
  world.stages.note_discs(world.moving.advance(world.result.tick));
  world.ground.forget_unserved(world.result.tick);
  world.stages.serve_walkers();
  world.routers.update();
  world.placement.push_out_of_obstacles();
  world.ground.place_holders(static_cast<int>(world.settings.budgets.field_tiles / kFieldTilesPerHeldTile) + 1);
  world.routers.update();
  world.result.tiles_rebuilt = world.routers.rebuilt().size();
  return world.stages.for_tick(world.roster, world.flights.settings());
}

void plan_routes(WorldParts& world) {
  const std::uint64_t tick = world.result.tick;
  Planning& planning = world.walkers.planning();
  world.walkers.begin_tick(tick);
  world.flights.track_targets();
  world.orders.gatherings().update();
  world.orders.plan();
  place_formations(world.orders, world.tables);
  world.flights.note_edits(tick);
  planning.run_routes(world.flights);
  world.flights.set_courses(tick, planning.routes().scheduler().spare_nodes());
  world.log.flush();
  world.placement.make_room_to_land(world.crossings);
  world.crossings.carry();
}

// Those that the host will read in the next tick, whatever happens to them in this one.
std::span<const Handle> list_watched(WorldParts& world) {
  std::vector<Handle>& agents = world.watched;
  clear_and_trim(agents);
  for (const Flyer& flyer : world.flights.all()) agents.push_back(flyer.agent);
  world.flights.add_regarded(agents);
  for (const auto& [agent, crossing] : world.crossings.all()) agents.push_back(agent);
  for (const auto& [target, order] : world.orders.follows()) {
    if (agents.empty() || agents.back() != target) agents.push_back(target);
  }
  add_markers(world.orders, agents);
  world.walkers.planning().routes().scheduler().add_next(agents);
  return agents;
}

void collect_events(WorldParts& world, const TickOutput& output) {
  world.walkers.look_back(output.noticed, world.leaving);
  const std::uint64_t flyers_hash = world.flights.look_back(world.leaving);
  std::ranges::sort(world.leaving);
  StepResult& result = world.result;
  if (!std::ranges::is_sorted(result.events, {}, &Event::agent))
    std::ranges::stable_sort(result.events, {}, &Event::agent);
  ++result.tick;
  result.state_hash = output.agents_hash + flyers_hash + world.relations.hash() +
                      mix(mix(world.ground.hash(), world.orders.hash()), result.tick);
}

}  // namespace

void run_tick(WorldParts& world, QueryDesk& queries, std::span<const Command> commands, const Screen& screen,
              const Glance& glance) {
  StepResult& result = world.result;
  clear_and_trim(result.events);
  result.stage_times.clear();
  Stopwatch watch;
  const auto finish = [&](std::string_view stage) { result.stage_times.push_back({stage, watch.lap()}); };

  const std::uint64_t edits_before = world.ground.edit_count();
  apply_commands(world, commands, screen);
  finish("commands");

  TickSettings settings = update_ground(world);
  if (world.ground.edit_count() != edits_before) ++result.map_revision;
  finish("ground");

  plan_routes(world);
  finish("routes");

  settings.hostility = world.relations.hostility();
  settings.has_conducts = world.tables.has_conducts();
  world.hunts().solve(result.tick, settings);
  world.walkers.planning().fields().solve();
  queries.note_edits();
  world.routers.end_tick();
  finish("fields");

  Congestion& congestion = world.ground.congestion();
  settings.ways = world.walkers.planning().routes().settings(result.tick + 1);
  TickRequest request{.watched = list_watched(world)};
  if (settings.crowd_rules) request.price_from = congestion.begin_tick(result.tick, settings.tick_rate);
  world.backend->start_tick(settings, request);
  // The host has yet to decide flyers' statuses.
  const bool glances_early = world.flights.all().empty();
  if (glance && glances_early) glance();
  const TickOutput output = world.backend->finish_tick();
  for (int stage = 0; stage < kStageCount; ++stage) {
    result.stage_times.push_back({kStageNames[stage], output.seconds[stage]});
  }
  watch.lap();

  congestion.end_tick(output.priced, world.ground, size_of(settings.mean_radius, world.cell_size()));
  result.stage_times.back().seconds += watch.lap();  // the rest of the congestion stage
  collect_events(world, output);
  finish("events");
  if (glance && !glances_early) glance();
}

}  // namespace droveway
