#include <algorithm>
#include <utility>

#include "host/limits.h"
#include "host/model/checks.h"
#include "host/saves/facts.h"

namespace droveway {
namespace {

void write_columns(const Bulk& bulk, saved::Agents& columns) {
  const auto fill = [&](auto* column, const auto& value_of) {
    column->Reserve(static_cast<int>(bulk.by_id.size()));
    for (const Handle agent : bulk.by_id) column->AddAlreadyReserved(value_of(agent));
  };
  const auto fill_vector = [&](auto* xs, auto* ys, const auto& vector_of) {
    fill(xs, [&](Handle agent) { return vector_of(agent).x; });
    fill(ys, [&](Handle agent) { return vector_of(agent).y; });
  };
  const auto trait = [&](auto member) { return [&, member](Handle agent) { return bulk.traits[agent].*member; }; };
  const auto state = [&](auto member) { return [&, member](Handle agent) { return bulk.states[agent].*member; }; };
  fill(columns.mutable_id(), trait(&AgentTraits::id));
  fill(columns.mutable_radius(), trait(&AgentTraits::radius));
  fill(columns.mutable_max_speed(), trait(&AgentTraits::max_speed));
  fill(columns.mutable_max_acceleration(), trait(&AgentTraits::max_acceleration));
  fill(columns.mutable_layers(), trait(&AgentTraits::layers));
  fill(columns.mutable_avoids(), trait(&AgentTraits::avoids));
  fill(columns.mutable_priority(), trait(&AgentTraits::priority));
  fill(columns.mutable_faction(), trait(&AgentTraits::faction));
  fill(columns.mutable_status(), [&](Handle agent) { return static_cast<int>(bulk.states[agent].status); });
  fill(columns.mutable_floor(), state(&AgentState::floor));
  fill_vector(columns.mutable_x(), columns.mutable_y(), state(&AgentState::position));
  fill_vector(columns.mutable_vx(), columns.mutable_vy(), state(&AgentState::velocity));
  fill_vector(columns.mutable_facing_x(), columns.mutable_facing_y(),
              [&](Handle agent) { return bulk.facings[agent].direction; });
  fill_vector(columns.mutable_aim_x(), columns.mutable_aim_y(), trait(&AgentTraits::aim));
  const auto is_pedestrian = [&](Handle agent) { return bulk.traits[agent].temperament != 0; };
  if (std::ranges::any_of(bulk.by_id, is_pedestrian)) fill(columns.mutable_is_pedestrian(), is_pedestrian);
}

void turn_handles_to_rows(const Bulk& bulk, saved::Facts& facts) {
  std::vector<std::uint32_t> rows(bulk.states.size());  // by handle
  for (std::uint32_t row = 0; row < bulk.by_id.size(); ++row) rows[bulk.by_id[row]] = row;
  write_conducts(bulk, rows, facts);
  const auto turn = [&](auto* agents) {
    for (std::uint32_t& agent : *agents) agent = rows[agent];
  };
  if (facts.has_flyers()) turn(facts.mutable_flyers()->mutable_agent());
  for (saved::Group& group : *facts.mutable_groups()) turn(group.mutable_agents());
  for (saved::Crossing& crossing : *facts.mutable_crossings()) crossing.set_agent(rows[crossing.agent()]);
  for (saved::Itinerary& itinerary : *facts.mutable_itineraries()) turn(itinerary.mutable_last()->mutable_agents());
  for (saved::Queue& queue : *facts.mutable_queues()) queue.set_agent(rows[queue.agent()]);
  for (saved::Order& order : *facts.mutable_orders()) {
    turn(order.mutable_agents());
    if (order.has_target()) order.set_target(rows[order.target()]);
  }
}

void check_columns(const saved::Facts& facts) {
  const saved::Agents& agents = facts.agents();
  for (const int size :
       {agents.radius_size(), agents.max_speed_size(), agents.max_acceleration_size(), agents.layers_size(),
        agents.avoids_size(), agents.priority_size(), agents.faction_size(), agents.status_size(), agents.x_size(),
        agents.y_size(), agents.floor_size(), agents.vx_size(), agents.vy_size(), agents.facing_x_size(),
        agents.facing_y_size(), agents.aim_x_size(), agents.aim_y_size()})
    require_saved(size == agents.id_size(), "the length of a column");
  require_saved(agents.is_pedestrian().empty() || agents.is_pedestrian_size() == agents.id_size(),
                "the length of a column");
  const saved::Flyers& flyers = facts.flyers();
  for (const int size : {flyers.z_size(), flyers.vz_size(), flyers.facing_z_size(), flyers.aim_z_size()})
    require_saved(size == flyers.agent_size(), "the length of a column");
  require_saved(flyers.shove_z().empty() || flyers.shove_z_size() == flyers.agent_size(), "the length of a column");
  require_saved(std::ranges::adjacent_find(agents.id(), std::greater_equal()) == agents.id().end(), "an agent's id");
}

void load_agent(const saved::Agents& agents, int row, Handle agent, WorldParts& world) {
  check_radius("the snapshot's radius", agents.radius(row), world.cell_size());
  check_speed("the snapshot's max_speed", agents.max_speed(row), world.cell_size(), world.settings.tick_rate);
  Manner manner{agents.priority(row), agents.max_acceleration(row), agents.layers(row), agents.avoids(row),
                agents.faction(row)};
  manner.is_pedestrian = !agents.is_pedestrian().empty() && agents.is_pedestrian(row);
  check_manner("the snapshot's agent", manner);
  AgentTraits traits{.id = agents.id(row), .radius = agents.radius(row), .max_speed = agents.max_speed(row)};
  set_manner(traits, manner);
  world.roster.restore_agent(agent, traits);

  AgentState& state = world.tables.states.edit(agent);
  state.position = saved_vector(agents.x(row), agents.y(row), limits::kSavedCoordinate, "a position");
  state.velocity = saved_vector(agents.vx(row), agents.vy(row), Roster::kFastestBody, "a velocity");
  require_saved(std::cmp_less(agents.floor(row), world.ground.grid().floors), "a floor");
  state.floor = static_cast<std::uint8_t>(agents.floor(row));
  world.tables.facings.edit(agent) = {saved_vector(agents.facing_x(row), agents.facing_y(row), 2, "a facing")};
  world.tables.marks.edit(agent) = {state.position};
}

void load_flyer(const saved::Flyers& flyers, int index, Handle agent, WorldParts& world) {
  require_saved(!world.tables.traits[agent].flies, "a flyer");
  const AgentState& state = world.tables.states[agent];
  world.flights.add(
      agent, {raised(state.position, saved_within(flyers.z(index), limits::kSavedCoordinate, "a position")),
              raised(state.velocity, saved_within(flyers.vz(index), Roster::kFastestBody, "a velocity")),
              raised(world.tables.facings[agent].direction, saved_within(flyers.facing_z(index), 2, "a facing"))});
  if (!flyers.shove_z().empty())
    world.flights.set_shove_up(agent, saved_within(flyers.shove_z(index), limits::kCoordinate, "a shove"));
}

void count_walkers(WorldParts& world) {
  for (const Handle agent : world.roster.handles()) {
    if (!world.tables.traits[agent].flies) world.census.count(world.tables.traits[agent], 1);
  }
}

void load_crossing(const saved::Crossing& message, Handle agent, WorldParts& world) {
  const AgentTraits& traits = world.tables.traits[agent];
  require_saved(!traits.flies && !traits.on_link && message.to_size() == 3, "a crossing");
  const Spot to({message.to(0), message.to(1)}, saved_within(message.to(2), kHuge, "a crossing"));
  check_point("the snapshot's crossing", to);
  world.crossings.restore(agent, {message.link(), to, saved_within(message.height(), kHuge, "a crossing"),
                                  message.ticks_left(), message.is_instant(), true});
}

}  // namespace

std::function<void(const Bulk&, saved::Facts&)> write_agents(const WorldParts& world, saved::Facts& facts) {
  std::vector<std::pair<Vec2, Vec2>> facings_and_aims;  // of the flyers, whose rows in the bulk lack them
  for (const Flyer& flyer : world.flights.all()) {
    const Flight& flight = world.flights.flight_of(flyer.agent);
    saved::Flyers& columns = *facts.mutable_flyers();
    facings_and_aims.emplace_back(flight.facing.ground(), flyer.velocity.ground());
    columns.add_agent(flyer.agent);
    columns.add_z(flight.position.z);
    columns.add_vz(flight.velocity.z);
    columns.add_facing_z(flight.facing.z);
    columns.add_aim_z(flyer.velocity.z);
    if (world.tables.has_conducts()) columns.add_shove_z(flyer.shove_up);
  }
  for (const Roster::Group& group : world.roster.groups()) {
    saved::Group& message = *facts.add_groups();
    message.set_name(std::string(group.name));
    message.set_emptied(group.emptied);
    message.mutable_agents()->Add(group.members.begin(), group.members.end());
  }
  for (const auto& [agent, crossing] : world.crossings.all()) {
    saved::Crossing& message = *facts.add_crossings();
    message.set_agent(agent);
    message.set_link(crossing.link);
    append(raised(crossing.to, crossing.to.z), *message.mutable_to());
    message.set_height(crossing.height);
    message.set_ticks_left(crossing.ticks_left);
    message.set_is_instant(crossing.is_instant);
  }
  return [facings_and_aims](const Bulk& bulk, saved::Facts& begun) {
    write_columns(bulk, *begun.mutable_agents());
    turn_handles_to_rows(bulk, begun);
    saved::Agents& columns = *begun.mutable_agents();
    for (int index = 0; const auto& [facing, aim] : facings_and_aims) {
      const auto row = static_cast<int>(begun.flyers().agent(index++));
      columns.set_facing_x(row, facing.x);
      columns.set_facing_y(row, facing.y);
      columns.set_aim_x(row, aim.x);
      columns.set_aim_y(row, aim.y);
    }
  };
}

void load_agents(const saved::Facts& facts, const SavedRows& rows, WorldParts& world) {
  check_columns(facts);
  for (int row = 0; row < facts.agents().id_size(); ++row) load_agent(facts.agents(), row, rows.handles[row], world);
  const saved::Flyers& flyers = facts.flyers();
  for (int index = 0; index < flyers.agent_size(); ++index)
    load_flyer(flyers, index, rows.handle_of(flyers.agent(index)), world);
  count_walkers(world);
  require_saved(std::cmp_less_equal(facts.groups_size(), limits::kGroups), "the number of groups");
  for (const saved::Group& group : facts.groups()) {
    require_saved(group.name().size() <= limits::kGroupNameBytes &&
                      world.roster.restore_group(group.name(), rows.handles_of(group.agents()), group.emptied()),
                  "a group");
  }
  for (const saved::Crossing& crossing : facts.crossings())
    load_crossing(crossing, rows.handle_of(crossing.agent()), world);
}

}  // namespace droveway
