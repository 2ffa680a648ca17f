#include "service/wire/decode.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "host/limits.h"
#include "host/model/checks.h"
#include "service/wire/call_limits.h"
#include "service/wire/geometry.h"
#include "service/wire/map.h"
#include "service/wire/require.h"

namespace droveway {
namespace {

/// An empty list is nobody, as a game's list of the dead often is. To leave the field out is a mistake.
template <class Message>
Agents decode_agents(const Message& command, std::string_view field) {
  const v1::Agents& agents = command.agents();
  const bool is_group = !agents.group().empty();
  if (!command.has_agents() || (is_group && !agents.ids().empty())) refuse(field, " must hold either a group or ids");
  if (is_group) return agents.group();
  return std::vector<AgentId>(agents.ids().begin(), agents.ids().end());
}

Planner decode(v1::Planner planner) {
  switch (planner) {
    case v1::PLANNER_UNSPECIFIED:
      return Planner::kChosen;
    case v1::PLANNER_FLOW_FIELD:
      return Planner::kFlowField;
    case v1::PLANNER_A_STAR:
      return Planner::kAStar;
    default:
      refuse("move.planner", fmt::format(" has the unknown value {}", static_cast<int>(planner)));
  }
}

// Spawn and Change have the same fields.
template <class Message>
Manner decode_manner(const Message& message) {
  Manner manner;
  if (message.has_priority()) manner.priority = message.priority();
  if (message.has_max_acceleration()) manner.max_acceleration = message.max_acceleration();
  if (message.has_layers()) manner.layers = message.layers();
  if (message.has_avoids()) manner.avoids = message.avoids();
  if (message.has_faction()) manner.faction = message.faction();
  if (message.has_turn_rate()) manner.turn_rate = message.turn_rate();
  if (message.has_moves_forward()) manner.moves_forward = message.moves_forward();
  if (!v1::Gait_IsValid(message.gait())) {
    refuse(std::is_same_v<Message, v1::Spawn> ? "spawn.gait" : "change.gait",
           fmt::format(" has the unknown value {}", static_cast<int>(message.gait())));
  }
  if (message.gait() != v1::GAIT_UNSPECIFIED) manner.is_pedestrian = message.gait() == v1::GAIT_PEDESTRIAN;
  return manner;
}

AddObstacle decode(const v1::AddObstacle& message) {
  AddObstacle obstacle{.id = message.id(),
                       .shape = decode_shape(message.shape(), "add_obstacle.shape"),
                       .velocity = decode_point(message.velocity()),
                       .z = elevation_of(message.shape()),
                       .climb = message.velocity().z(),
                       .kind = message.kind()};
  if (message.has_break_cost()) obstacle.break_cost = message.break_cost();
  return obstacle;
}

MoveObstacle decode(const v1::MoveObstacle& message) {
  MoveObstacle move{.id = message.id(),
                    .velocity = decode_point(message.velocity()),
                    .z = elevation_of(message.shape()),
                    .climb = message.velocity().z()};
  if (message.has_shape()) move.shape = decode_shape(message.shape(), "move_obstacle.shape");
  return move;
}

Spawn decode(const v1::Spawn& message) {
  Spawn spawn{.first_id = message.first_id(),
              .group = message.group(),
              .radius = message.radius(),
              .max_speed = message.max_speed(),
              .positions = decode_points(message.positions()),
              .manner = decode_manner(message),
              .flies = message.flies(),
              .radii = {message.radii().begin(), message.radii().end()},
              .max_speeds = {message.max_speeds().begin(), message.max_speeds().end()}};
  if (std::ranges::any_of(message.positions(), &v1::Vec3::has_z)) {
    for (const v1::Vec3& position : message.positions()) spawn.z.push_back(z_of(position));
  }
  if (message.has_scatter()) {
    const v1::Scatter& scatter = message.scatter();
    spawn.scatter = Scatter{.count = scatter.count(),
                            .area = decode_shape(scatter.area(), "spawn.scatter.area"),
                            .seed = scatter.seed(),
                            .z = elevation_of(scatter.area())};
  }
  return spawn;
}

Change decode(const v1::Change& message) {
  Change change{.agents = decode_agents(message, "change.agents"), .manner = decode_manner(message)};
  if (message.has_radius()) change.radius = message.radius();
  if (message.has_max_speed()) change.max_speed = message.max_speed();
  return change;
}

Move decode(const v1::Move& message) {
  Move move{.agents = decode_agents(message, "move.agents"),
            .goal = decode_shape(message.goal(), "move.goal"),
            .remove_on_arrival = message.remove_on_arrival(),
            .planner = decode(message.planner()),
            .keep_formation = message.keep_formation(),
            .urgent = message.urgent(),
            .z = {elevation_of(message.goal())},
            .patrol = message.patrol(),
            .queued = message.queued()};
  for (const v1::Shape& goal : message.other_goals()) {
    move.other_goals.push_back(decode_shape(goal, "move.other_goals"));
    move.z.push_back(elevation_of(goal));
  }
  if (message.has_facing()) move.facing = decode_place(message.facing(), "move.facing");
  if (message.has_formation()) move.formation = {message.formation().columns(), message.formation().spacing()};
  for (const v1::Shape& shape : message.via())
    move.via.push_back({decode_shape(shape, "move.via"), elevation_of(shape)});
  if (message.has_snap_distance()) move.snap_distance = message.snap_distance();
  return move;
}

void check_columns(std::string_view command, int ids, std::string_view prefix, int x, int y, int z) {
  for (const auto& [axis, size] : {std::pair('x', x), {'y', y}, {'z', z == 0 ? ids : z}}) {
    if (size != ids)
      refuse(command,
             fmt::format(".{}{} has {} entries, and needs one for each of the {} ids", prefix, axis, size, ids));
  }
}

// SteerEach and DriveEach have the same fields.
template <class Message>
std::vector<AgentVelocity> decode_velocities(const Message& message, std::string_view command) {
  check_columns(command, message.ids_size(), "v", message.vx_size(), message.vy_size(), message.vz_size());
  std::vector<AgentVelocity> entries(message.ids_size());
  for (int row = 0; row < message.ids_size(); ++row)
    entries[row] = {message.ids(row), {message.vx(row), message.vy(row), message.vz().empty() ? 0 : message.vz(row)}};
  return entries;
}

MoveEach decode(const v1::MoveEach& message) {
  check_columns("move_each", message.ids_size(), "", message.x_size(), message.y_size(), message.z_size());
  MoveEach move{.remove_on_arrival = message.remove_on_arrival(), .urgent = message.urgent()};
  move.entries.reserve(message.ids_size());
  for (int row = 0; row < message.ids_size(); ++row) {
    move.entries.push_back({message.ids(row),
                            {message.x(row), message.y(row)},
                            message.z().empty() ? std::nullopt : std::optional(message.z(row))});
  }
  if (message.has_snap_distance()) move.snap_distance = message.snap_distance();
  return move;
}

Factions decode_factions(const google::protobuf::RepeatedField<std::uint32_t>& listed, std::string_view field) {
  Factions factions = listed.empty() ? kEveryFaction : 0;
  for (const std::uint32_t faction : listed) {
    check_faction(field, faction);
    factions |= 1U << faction;
  }
  return factions;
}

SetArea decode(const v1::SetArea& message) {
  return {message.id(),
          {.shape = decode_shape(message.shape(), "set_area.shape"),
           .cost = message.has_cost() ? message.cost() : 1,
           .kind = message.kind(),
           .open_to = decode_factions(message.open_to(), "set_area.open_to"),
           .z = z_of(message.shape()),
           .speed = message.has_speed() ? std::optional(message.speed()) : std::nullopt}};
}

SetProfile decode(const v1::SetProfile& message) {
  SetProfile command{message.faction(), message.kind(), {.barred = message.barred()}, message.ignored()};
  if (message.has_cost()) command.profile.cost = message.cost();
  if (message.has_speed()) command.profile.speed = message.speed();
  return command;
}

SetLink decode(const v1::SetLink& message) {
  require(message.has_from(), "set_link.from");
  require(message.has_to(), "set_link.to");
  Link link{.from = decode_point(message.from()),
            .to = decode_point(message.to()),
            .width = message.width(),
            .capacity = message.capacity(),
            .one_way = message.one_way(),
            .off = message.off(),
            .open_to = decode_factions(message.open_to(), "set_link.open_to"),
            .from_z = z_of(message.from()),
            .to_z = z_of(message.to())};
  if (message.has_cost()) link.cost = message.cost();
  if (message.has_duration()) link.duration = message.duration();
  return {message.id(), link};
}

SetRelation decode(const v1::SetRelation& message) {
  if (message.relation() != v1::RELATION_NEUTRAL && message.relation() != v1::RELATION_HOSTILE)
    refuse("set_relation.relation", " must be RELATION_HOSTILE or RELATION_NEUTRAL");
  return {message.faction(), message.other_faction(), message.relation() == v1::RELATION_HOSTILE};
}

Face decode(const v1::Face& message) {
  Face face{decode_agents(message, "face.agents")};
  if (message.has_direction()) face.direction = decode_place(message.direction(), "face.direction");
  if (message.has_target_id()) face.target_id = message.target_id();
  return face;
}

Command decode(const v1::Command& command) {
  switch (command.kind_case()) {
    case v1::Command::kAddObstacle:
      return decode(command.add_obstacle());
    case v1::Command::kMoveObstacle:
      return decode(command.move_obstacle());
    case v1::Command::kRemoveObstacle:
      return RemoveObstacle{.id = command.remove_obstacle().id()};
    case v1::Command::kSpawn:
      return decode(command.spawn());
    case v1::Command::kChange:
      return decode(command.change());
    case v1::Command::kTeleport:
      require(command.teleport().has_position(), "teleport.position");
      return Teleport{.agents = decode_agents(command.teleport(), "teleport.agents"),
                      .position = decode_point(command.teleport().position()),
                      .z = z_of(command.teleport().position())};
    case v1::Command::kDespawn:
      return Despawn{.agents = decode_agents(command.despawn(), "despawn.agents")};
    case v1::Command::kMove:
      return decode(command.move());
    case v1::Command::kFollow:
      return Follow{.agents = decode_agents(command.follow(), "follow.agents"),
                    .target_id = command.follow().target_id(),
                    .range = command.follow().range()};
    case v1::Command::kStop:
      return Stop{.agents = decode_agents(command.stop(), "stop.agents")};
    case v1::Command::kHold:
      return Hold{.agents = decode_agents(command.hold(), "hold.agents")};
    case v1::Command::kDrive:
      require(command.drive().has_velocity(), "drive.velocity");
      return Drive{.agents = decode_agents(command.drive(), "drive.agents"),
                   .velocity = decode_point(command.drive().velocity()),
                   .climb = command.drive().velocity().z()};
    case v1::Command::kSteer:
      require(command.steer().has_preferred_velocity(), "steer.preferred_velocity");
      return Steer{.agents = decode_agents(command.steer(), "steer.agents"),
                   .preferred_velocity = decode_point(command.steer().preferred_velocity()),
                   .climb = command.steer().preferred_velocity().z()};
    case v1::Command::kSteerEach:
      return SteerEach{decode_velocities(command.steer_each(), "steer_each")};
    case v1::Command::kDriveEach:
      return DriveEach{decode_velocities(command.drive_each(), "drive_each")};
    case v1::Command::kMoveEach:
      return decode(command.move_each());
    case v1::Command::kSetArea:
      return decode(command.set_area());
    case v1::Command::kRemoveArea:
      return RemoveArea{.id = command.remove_area().id()};
    case v1::Command::kSetProfile:
      return decode(command.set_profile());
    case v1::Command::kSetLink:
      return decode(command.set_link());
    case v1::Command::kSwitchLink:
      return SwitchLink{.id = command.switch_link().id(), .on = command.switch_link().on()};
    case v1::Command::kRemoveLink:
      return RemoveLink{.id = command.remove_link().id()};
    case v1::Command::kSetRelation:
      return decode(command.set_relation());
    case v1::Command::kFace:
      return decode(command.face());
    case v1::Command::kPush:
      require(command.push().has_velocity(), "push.velocity");
      return Push{decode_agents(command.push(), "push.agents"),
                  raised(decode_point(command.push().velocity()), command.push().velocity().z())};
    case v1::Command::kBlast:
      require(command.blast().has_center(), "blast.center");
      return Blast{decode_point(command.blast().center()), command.blast().radius(), command.blast().speed(),
                   z_of(command.blast().center())};
    case v1::Command::kEngage:
      return Engage{decode_agents(command.engage(), "engage.agents"), command.engage().sight(),
                    command.engage().range(), command.engage().needs_line_of_sight()};
    case v1::Command::KIND_NOT_SET:
      break;
  }
  refuse("command", " is empty, or of a kind that this version does not know");
}

Avoidance decode(v1::Avoidance avoidance) {
  switch (avoidance) {
    case v1::AVOIDANCE_UNSPECIFIED:
    case v1::AVOIDANCE_CROWD:
      return Avoidance::kCrowd;
    case v1::AVOIDANCE_PLAIN_ORCA:
      return Avoidance::kPlainOrca;
    default:
      refuse("world.avoidance", fmt::format(" has the unknown value {}", static_cast<int>(avoidance)));
  }
}

Sharing decode(v1::Sharing sharing) {
  switch (sharing) {
    case v1::SHARING_UNSPECIFIED:
    case v1::SHARING_BIASED:
      return Sharing::kBiased;
    case v1::SHARING_EQUAL:
      return Sharing::kEqual;
    case v1::SHARING_PROGRESSIVE:
      return Sharing::kProgressive;
    default:
      refuse("world.budgets.sharing", fmt::format(" has the unknown value {}", static_cast<int>(sharing)));
  }
}

Budgets decode(const v1::Budgets& message) {
  Budgets budgets{.sharing = decode(message.sharing())};
  if (message.search_nodes() != 0) budgets.search_nodes = message.search_nodes();
  if (message.field_tiles() != 0) budgets.field_tiles = message.field_tiles();
  if (message.field_cache_tiles() != 0) budgets.field_cache_tiles = message.field_cache_tiles();
  return budgets;
}

Asker decode(const v1::Asker& message) { return {message.radius(), message.faction()}; }

// For the queries that have an asker, a `from` and a `to`.
template <class Decoded, class Message>
Decoded decode_ends(const Message& message, std::string_view field) {
  require(message.has_from(), field, ".from");
  require(message.has_to(), field, ".to");
  Decoded query{.asker = decode(message.asker()),
                .from = decode_point(message.from()),
                .to = decode_place(message.to(), field, ".to"),
                .from_z = z_of(message.from())};
  if constexpr (requires { query.to_z; }) query.to_z = z_of(message.to());
  return query;
}

RandomPoint decode(const v1::RandomPoint& message) {
  require(message.has_from(), "random_point.from");
  RandomPoint query{decode(message.asker()), decode_point(message.from()), message.seed()};
  if (message.has_within()) query.within = message.within();
  query.from_z = z_of(message.from());
  return query;
}

NearestAgents decode(const v1::NearestAgents& message) {
  require(message.has_point(), "nearest_agents.point");
  NearestAgents query{.point = decode_point(message.point()),
                      .count = std::max(message.count(), 1U),
                      .factions = decode_factions(message.factions(), "nearest_agents.factions"),
                      .z = z_of(message.point())};
  if (message.has_within()) query.within = message.within();
  return query;
}

ColumnFormat decode_columns(const google::protobuf::RepeatedField<int>& columns) {
  if (columns.empty()) return {};
  for (const int column : columns) {
    if (column == v1::COLUMN_UNSPECIFIED || !v1::Column_IsValid(column)) {
      refuse("view.columns", fmt::format(" has the unknown value {}", column));
    }
  }
  const auto has = [&](int column) { return std::ranges::find(columns, column) != columns.end(); };
  return {.position = has(v1::COLUMN_POSITION),
          .velocity = has(v1::COLUMN_VELOCITY),
          .status = has(v1::COLUMN_STATUS),
          .facing = has(v1::COLUMN_FACING),
          .target = has(v1::COLUMN_TARGET)};
}

ViewArea decode(const v1::Region& message) {
  constexpr std::string_view kField = "view.regions.area";
  if (!message.area().has_box() && !message.area().has_circle()) refuse(kField, " must hold a box or a circle");
  const Shape area = decode_shape(message.area(), kField);
  check_area(kField, area);
  const Circle* circle = std::get_if<Circle>(&area);
  const Box box = circle != nullptr ? Box{circle->center, circle->center} : std::get<Box>(area);
  return {box.min,
          box.max,
          circle != nullptr ? circle->radius : 0,
          circle != nullptr,
          message.has_around_agent_id(),
          message.around_agent_id()};
}

}  // namespace

WorldSettings decode_world(const v1::World& world, const AdmitCells& admit) {
  WorldSettings settings{.map = decode_map(world.map(), admit)};
  if (world.tick_rate() != 0) settings.tick_rate = world.tick_rate();
  settings.avoidance = decode(world.avoidance());
  if (world.has_settle_seconds()) settings.settle_seconds = world.settle_seconds();
  settings.budgets = decode(world.budgets());
  return settings;
}

Query decode_query(const v1::Query& query) {
  switch (query.kind_case()) {
    case v1::Query::kPath: {
      auto path = decode_ends<FindPath>(query.path(), "path");
      path.corner_rounding = query.path().corner_rounding();
      return path;
    }
    case v1::Query::kReachable:
      return decode_ends<IsReachable>(query.reachable(), "reachable");
    case v1::Query::kNearestPoint:
      require(query.nearest_point().has_point(), "nearest_point.point");
      return NearestPoint{decode(query.nearest_point().asker()), decode_point(query.nearest_point().point()),
                          z_of(query.nearest_point().point())};
    case v1::Query::kRaycast:
      return decode_ends<Raycast>(query.raycast(), "raycast");
    case v1::Query::kRandomPoint:
      return decode(query.random_point());
    case v1::Query::kAgentsIn:
      return AgentsIn{decode_shape(query.agents_in().area(), "agents_in.area"), elevation_of(query.agents_in().area()),
                      decode_factions(query.agents_in().factions(), "agents_in.factions")};
    case v1::Query::kNearestAgents:
      return decode(query.nearest_agents());
    case v1::Query::KIND_NOT_SET:
      break;
  }
  refuse("query", " is empty, or of a kind that this version does not know");
}

View decode_view(const v1::View& message) {
  View view{.format = decode_columns(message.columns()),
            .changed_only = message.changed_only(),
            .omit_unchanged_ids = message.omit_unchanged_ids()};
  if (message.position_step() != 0) {
    check_range("view.position_step", message.position_step(), 0.001F, 1000);
    view.format.position_step = message.position_step();
  }
  if (std::cmp_greater(message.regions_size(), limits::kRegions)) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("view.regions holds {}; the limit is {}", message.regions_size(), limits::kRegions));
  }
  for (const v1::Region& region : message.regions()) view.regions.push_back(decode(region));
  return view;
}

void decode_command(const v1::Command& command, CommandBatch& batch) {
  try {
    batch.add(decode(command));
  } catch (const InputError& error) {
    batch.add_refused({.refusal = error.refusal(), .message = error.what()});
  }
}

void decode_commands(const google::protobuf::RepeatedPtrField<v1::Command>& commands, CommandBatch& batch) {
  for (const v1::Command& command : commands) decode_command(command, batch);
}

}  // namespace droveway
