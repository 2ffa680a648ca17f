#include <algorithm>
#include <map>

#include "host/saves/facts.h"

namespace droveway {
namespace {

using Floats = google::protobuf::RepeatedField<float>;

void append(Vec2 point, Floats& numbers) {
  numbers.Add(point.x);
  numbers.Add(point.y);
}

void append(Vec3 point, Floats& numbers) {
  append(point.ground(), numbers);
  numbers.Add(point.z);
}

void write(const Shape& shape, saved::Shape& message) {
  Floats& numbers = *message.mutable_numbers();
  if (const auto* point = std::get_if<Vec2>(&shape)) {
    message.set_kind(saved::SHAPE_KIND_POINT);
    append(*point, numbers);
  } else if (const auto* box = std::get_if<Box>(&shape)) {
    message.set_kind(saved::SHAPE_KIND_BOX);
    for (const Vec2 corner : {box->min, box->max}) append(corner, numbers);
  } else if (const auto* circle = std::get_if<Circle>(&shape)) {
    message.set_kind(saved::SHAPE_KIND_CIRCLE);
    append(raised(circle->center, circle->radius), numbers);
  } else {
    message.set_kind(saved::SHAPE_KIND_POLYGON);
    for (const Vec2 corner : std::get<Polygon>(shape).points) append(corner, numbers);
  }
}

template <class Value>
void write(int columns, int rows, int layers, const std::vector<Value>& values, saved::Cells& message) {
  message.set_columns(columns);
  message.set_rows(rows);
  message.set_layers(layers);
  if (!values.empty()) message.set_values(values.data(), values.size() * sizeof(Value));
}

void write(const Map& map, saved::Map& message) {
  for (const Vec2 corner : {map.bounds.min, map.bounds.max}) append(corner, *message.mutable_bounds());
  message.set_cell_size(map.cell_size);
  write(map.cells.columns, map.cells.rows, 0, map.cells.blocked, *message.mutable_blocked());
  for (const Shape& shape : map.obstacles) write(shape, *message.add_obstacles());
  write(map.costs.columns, map.costs.rows, 0, map.costs.sixteenths, *message.mutable_costs());
  const Floors& floors = map.floors;
  write(floors.columns, floors.rows, floors.count, floors.levels, *message.mutable_levels());
  message.set_step_height(floors.step_height);
  message.set_head_room(floors.head_room);
  message.set_level_base(floors.base);
  message.set_level_unit(floors.unit);
  const Air& air = map.air;
  if (air.bottom) message.set_air_bottom(*air.bottom);
  if (air.top) message.set_air_top(*air.top);
  if (air.wall_height) message.set_wall_height(*air.wall_height);
  write(air.voxels.columns, air.voxels.rows, air.voxels.layers, air.voxels.solid, *message.mutable_voxels());
  for (const Vec3 corner : air.triangles) append(corner, *message.mutable_triangles());
}

void write_settings(const WorldParts& world, saved::Settings& message) {
  const WorldSettings& settings = world.settings;
  message.set_tick_rate(settings.tick_rate);
  message.set_plain_orca(settings.avoidance == Avoidance::kPlainOrca);
  message.set_settle_seconds(settings.settle_seconds);
  message.set_search_nodes(settings.budgets.search_nodes);
  message.set_sharing(static_cast<std::uint32_t>(settings.budgets.sharing));
  message.set_field_tiles(settings.budgets.field_tiles);
  message.set_field_cache_tiles(settings.budgets.field_cache_tiles);
  write(world.ground.map(), *message.mutable_map());
}

void write_obstacles(const WorldParts& world, saved::Facts& facts) {
  const auto add = [&](ObstacleId id, const Shape& shape, const Elevation& z, std::uint32_t kind) -> saved::Obstacle& {
    saved::Obstacle& message = *facts.add_obstacles();
    message.set_id(id);
    write(shape, *message.mutable_shape());
    if (z.base) message.set_z(*z.base);
    if (z.height) message.set_height(*z.height);
    message.set_is_sphere(z.is_sphere);
    message.set_kind(kind);
    return message;
  };
  for (const auto& [id, fixed] : world.ground.obstacles()) add(id, fixed.zone.shape, fixed.z, fixed.kind);
  for (const auto& [id, moving] : world.moving.all()) {
    saved::Obstacle::Motion& motion = *add(id, moving.shape, moving.z, moving.kind).mutable_motion();
    append(raised(moving.velocity, moving.climb), *motion.mutable_velocity());
    motion.set_ground_z(moving.ground_z);
    motion.set_still_ticks(moving.still_ticks);
  }
  // So that equal worlds give equal bytes.
  std::sort(facts.mutable_obstacles()->pointer_begin(), facts.mutable_obstacles()->pointer_end(),
            [](const saved::Obstacle* a, const saved::Obstacle* b) { return a->id() < b->id(); });
}

void write_areas(const WorldParts& world, saved::Facts& facts) {
  for (const auto& [id, placed] : world.ground.areas().all()) {
    saved::Area& message = *facts.add_areas();
    message.set_id(id);
    write(placed.area.shape, *message.mutable_shape());
    if (placed.area.z) message.set_z(*placed.area.z);
    message.set_cost(placed.area.cost);
    message.set_kind(placed.area.kind);
    message.set_open_to(placed.area.open_to);
  }
}

void write_profiles(const WorldParts& world, saved::Facts& facts) {
  auto profiles = world.ground.areas().profiles();
  std::erase_if(profiles, [](const auto& entry) { return entry.second == Profile{}; });
  for (Faction faction = 0; faction < kFactions; ++faction) {
    for (const std::uint32_t kind : world.sky.ignored_by(faction)) profiles.try_emplace({kind, faction});
  }
  for (const auto& [key, profile] : profiles) {
    saved::Profile& message = *facts.add_profiles();
    message.set_kind(key.first);
    message.set_faction(key.second);
    if (profile.cost) message.set_cost(*profile.cost);
    message.set_barred(profile.barred);
    message.set_ignored(world.sky.ignored_by(key.second).contains(key.first));
  }
}

void write(LinkId id, const Link& link, saved::Link& message) {
  message.set_id(id);
  for (const Vec2 end : {link.from, link.to}) append(end, *message.mutable_ends());
  if (link.from_z) message.set_from_z(*link.from_z);
  if (link.to_z) message.set_to_z(*link.to_z);
  message.set_width(link.width);
  if (link.cost) message.set_cost(*link.cost);
  if (link.duration) message.set_duration(*link.duration);
  message.set_capacity(link.capacity);
  message.set_one_way(link.one_way);
  message.set_off(link.off);
  message.set_open_to(link.open_to);
}

void write_agent(const WorldParts& world, Handle agent, saved::Agents& columns) {
  const AgentTraits& traits = world.tables.traits[agent];
  const AgentState& state = world.tables.states[agent];
  columns.add_id(traits.id);
  columns.add_radius(traits.radius);
  columns.add_max_speed(traits.max_speed);
  columns.add_max_acceleration(traits.max_acceleration);
  columns.add_layers(traits.layers);
  columns.add_avoids(traits.avoids);
  columns.add_priority(traits.priority);
  columns.add_faction(traits.faction);
  columns.add_status(static_cast<saved::Status>(state.status));
  columns.add_x(state.position.x);
  columns.add_y(state.position.y);
  columns.add_floor(state.floor);
  columns.add_vx(state.velocity.x);
  columns.add_vy(state.velocity.y);
  const Vec2 facing =
      traits.flies ? world.flights.flight_of(agent).facing.ground() : world.tables.facings[agent].direction;
  columns.add_facing_x(facing.x);
  columns.add_facing_y(facing.y);
  const Vec2 aim = traits.flies ? world.flights.flyer_of(agent).velocity.ground() : traits.aim;
  columns.add_aim_x(aim.x);
  columns.add_aim_y(aim.y);
}

void write(const Order& order, std::span<const Handle> members, std::span<const std::uint32_t> rows,
           saved::Order& message) {
  for (const Handle agent : members) {
    message.add_agents(rows[agent]);
    if (!order.offsets.empty()) append(order.offsets.at(agent), *message.mutable_offsets());
  }
  message.set_seniority(order.seniority);
  for (const Zone& zone : order.goals) {
    saved::Goal& goal = *message.add_goals();
    write(zone.shape, *goal.mutable_shape());
    goal.set_low(zone.band.low);
    goal.set_high(zone.band.high);
    goal.set_is_sphere(zone.is_sphere);
  }
  if (order.target) message.set_target(rows[*order.target]);
  message.set_range(order.range);
  message.set_planner(static_cast<std::uint32_t>(order.planner));
  message.set_remove_on_arrival(order.remove_on_arrival);
  message.set_urgent(order.is_urgent);
  message.set_homes(order.homes);
  message.set_goal_has_moved(order.goal_has_moved);
}

}  // namespace

void write_facts(const WorldParts& world, saved::Facts& facts) {
  write_settings(world, *facts.mutable_settings());
  facts.set_tick(world.result.tick);
  facts.set_state_hash(world.result.state_hash);
  facts.set_map_revision(world.result.map_revision);
  write_obstacles(world, facts);
  write_areas(world, facts);
  write_profiles(world, facts);
  for (const auto& [id, link] : world.ground.links()) write(id, link, *facts.add_links());

  std::vector<std::uint32_t> rows(world.tables.states.size());  // by handle
  saved::Agents& agents = *facts.mutable_agents();
  for (const Handle agent : world.roster.handles()) {
    rows[agent] = agents.id_size();
    write_agent(world, agent, agents);
  }
  for (const Flyer& flyer : world.flights.all()) {
    const Flight& flight = world.flights.flight_of(flyer.agent);
    saved::Flyers& columns = *facts.mutable_flyers();
    columns.add_agent(rows[flyer.agent]);
    columns.add_z(flight.position.z);
    columns.add_vz(flight.velocity.z);
    columns.add_facing_z(flight.facing.z);
    columns.add_aim_z(flyer.velocity.z);
  }
  for (const Roster::Group& group : world.roster.groups()) {
    saved::Group& message = *facts.add_groups();
    message.set_name(std::string(group.name));
    for (const Handle agent : group.members) message.add_agents(rows[agent]);
  }
  for (const auto& [number, order] : world.orders.all())
    write(order, world.orders.members_of(order), rows, *facts.add_orders());
  for (const auto& [agent, crossing] : world.crossings.all()) {
    saved::Crossing& message = *facts.add_crossings();
    message.set_agent(rows[agent]);
    message.set_link(crossing.link);
    append(raised(crossing.to, crossing.to.z), *message.mutable_to());
    message.set_height(crossing.height);
    message.set_ticks_left(crossing.ticks_left);
    message.set_is_instant(crossing.is_instant);
  }
}

}  // namespace droveway
