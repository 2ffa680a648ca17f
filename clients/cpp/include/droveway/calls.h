// Generated from the protos by clients/generate. Do not edit.
// droveway/descs.h documents each member. Include droveway/world.h.
#pragma once

// clang-format off
// NOLINTBEGIN
#include "droveway/values.h"

namespace droveway::client {
namespace desc {

struct AddObstacle {
  uint64_t id{};
  client::Shape shape;
  std::optional<client::Vec3> velocity{};
  uint32_t kind{};
  std::optional<float> break_cost{};

  DwAddObstacleDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwAddObstacleDesc), id, pins.one(shape), pins.one(velocity), kind, pins.one(break_cost)};
  }
};

struct RemoveObstacle {
  uint64_t id{};

  DwRemoveObstacleDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwRemoveObstacleDesc), id};
  }
};

struct Scatter {
  uint32_t count{};
  client::Shape area;
  uint64_t seed{};

  DwScatterDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwScatterDesc), count, pins.one(area), seed};
  }
};

struct Spawn {
  uint64_t first_id{};
  std::string group{};
  float radius{};
  float max_speed{};
  std::vector<client::Vec3> positions{};
  std::optional<Scatter> scatter{};
  std::optional<uint32_t> priority{};
  std::optional<float> max_acceleration{};
  std::optional<uint32_t> layers{};
  std::optional<uint32_t> avoids{};
  std::optional<uint32_t> faction{};
  bool flies{};
  std::vector<float> radii{};
  std::vector<float> max_speeds{};
  std::optional<float> turn_rate{};
  std::optional<bool> moves_forward{};
  DwGait gait{};

  DwSpawnDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwSpawnDesc), first_id, group.c_str(), radius, max_speed, pins.all(positions), positions.size(),
            pins.one(scatter), pins.one(priority), pins.one(max_acceleration), pins.one(layers), pins.one(avoids),
            pins.one(faction), flies, pins.all(radii), radii.size(), pins.all(max_speeds), max_speeds.size(),
            pins.one(turn_rate), pins.one(moves_forward), gait, {}};
  }
};

struct Despawn {
  client::Agents agents;

  DwDespawnDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwDespawnDesc), pins.one(agents)};
  }
};

struct Formation {
  uint32_t columns{};
  float spacing{};

  DwFormationDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwFormationDesc), columns, spacing};
  }
};

struct Move {
  client::Agents agents;
  client::Shape goal;
  bool remove_on_arrival{};
  DwPlanner planner{};
  std::vector<client::Shape> other_goals{};
  bool keep_formation{};
  std::optional<float> snap_distance{};
  bool urgent{};
  std::optional<client::Vec3> facing{};
  std::vector<client::Shape> via{};
  bool patrol{};
  bool queued{};
  std::optional<Formation> formation{};

  DwMoveDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwMoveDesc), pins.one(agents), pins.one(goal), remove_on_arrival, planner, pins.all(other_goals),
            other_goals.size(), keep_formation, pins.one(snap_distance), urgent, pins.one(facing), pins.all(via),
            via.size(), patrol, queued, pins.one(formation)};
  }
};

struct Stop {
  client::Agents agents;

  DwStopDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwStopDesc), pins.one(agents)};
  }
};

struct Hold {
  client::Agents agents;

  DwHoldDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwHoldDesc), pins.one(agents)};
  }
};

struct Drive {
  client::Agents agents;
  client::Vec3 velocity;

  DwDriveDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwDriveDesc), pins.one(agents), pins.one(velocity)};
  }
};

struct Steer {
  client::Agents agents;
  client::Vec3 preferred_velocity;

  DwSteerDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwSteerDesc), pins.one(agents), pins.one(preferred_velocity)};
  }
};

struct MoveObstacle {
  uint64_t id{};
  std::optional<client::Shape> shape{};
  std::optional<client::Vec3> velocity{};

  DwMoveObstacleDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwMoveObstacleDesc), id, pins.one(shape), pins.one(velocity)};
  }
};

struct Change {
  client::Agents agents;
  std::optional<float> radius{};
  std::optional<float> max_speed{};
  std::optional<uint32_t> priority{};
  std::optional<float> max_acceleration{};
  std::optional<uint32_t> layers{};
  std::optional<uint32_t> avoids{};
  std::optional<uint32_t> faction{};
  std::optional<float> turn_rate{};
  std::optional<bool> moves_forward{};
  DwGait gait{};

  DwChangeDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwChangeDesc), pins.one(agents), pins.one(radius), pins.one(max_speed), pins.one(priority),
            pins.one(max_acceleration), pins.one(layers), pins.one(avoids), pins.one(faction), pins.one(turn_rate),
            pins.one(moves_forward), gait, {}};
  }
};

struct Teleport {
  client::Agents agents;
  client::Vec3 position;

  DwTeleportDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwTeleportDesc), pins.one(agents), pins.one(position)};
  }
};

struct Follow {
  client::Agents agents;
  uint64_t target_id{};
  float range{};

  DwFollowDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwFollowDesc), pins.one(agents), target_id, range, {}};
  }
};

struct SetArea {
  uint64_t id{};
  client::Shape shape;
  std::optional<float> cost{};
  uint32_t kind{};
  std::vector<uint32_t> open_to{};
  std::optional<float> speed{};

  DwSetAreaDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwSetAreaDesc), id, pins.one(shape), pins.one(cost), kind, pins.all(open_to), open_to.size(),
            pins.one(speed)};
  }
};

struct RemoveArea {
  uint64_t id{};

  DwRemoveAreaDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwRemoveAreaDesc), id};
  }
};

struct SetProfile {
  uint32_t faction{};
  uint32_t kind{};
  std::optional<float> cost{};
  bool barred{};
  bool ignored{};
  std::optional<float> speed{};

  DwSetProfileDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwSetProfileDesc), faction, kind, pins.one(cost), barred, ignored, pins.one(speed)};
  }
};

struct SetLink {
  uint64_t id{};
  client::Vec3 from;
  client::Vec3 to;
  float width{};
  std::optional<float> cost{};
  std::optional<float> duration{};
  uint32_t capacity{};
  bool one_way{};
  bool off{};
  std::vector<uint32_t> open_to{};

  DwSetLinkDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwSetLinkDesc), id, pins.one(from), pins.one(to), width, pins.one(cost), pins.one(duration),
            capacity, one_way, off, pins.all(open_to), open_to.size()};
  }
};

struct SwitchLink {
  uint64_t id{};
  bool on{};

  DwSwitchLinkDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwSwitchLinkDesc), id, on, {}};
  }
};

struct RemoveLink {
  uint64_t id{};

  DwRemoveLinkDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwRemoveLinkDesc), id};
  }
};

struct SteerEach {
  std::vector<uint64_t> ids{};
  std::vector<float> vx{};
  std::vector<float> vy{};
  std::vector<float> vz{};

  DwSteerEachDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwSteerEachDesc), pins.all(ids), ids.size(), pins.all(vx), vx.size(), pins.all(vy), vy.size(),
            pins.all(vz), vz.size()};
  }
};

struct DriveEach {
  std::vector<uint64_t> ids{};
  std::vector<float> vx{};
  std::vector<float> vy{};
  std::vector<float> vz{};

  DwDriveEachDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwDriveEachDesc), pins.all(ids), ids.size(), pins.all(vx), vx.size(), pins.all(vy), vy.size(),
            pins.all(vz), vz.size()};
  }
};

struct MoveEach {
  std::vector<uint64_t> ids{};
  std::vector<float> x{};
  std::vector<float> y{};
  std::vector<float> z{};
  bool remove_on_arrival{};
  std::optional<float> snap_distance{};
  bool urgent{};

  DwMoveEachDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwMoveEachDesc), pins.all(ids), ids.size(), pins.all(x), x.size(), pins.all(y), y.size(),
            pins.all(z), z.size(), remove_on_arrival, pins.one(snap_distance), urgent, {}};
  }
};

struct SetRelation {
  uint32_t faction{};
  uint32_t other_faction{};
  DwRelation relation{};

  DwSetRelationDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwSetRelationDesc), faction, other_faction, relation, {}};
  }
};

struct Face {
  client::Agents agents;
  std::optional<client::Vec3> direction{};
  std::optional<uint64_t> target_id{};

  DwFaceDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwFaceDesc), pins.one(agents), pins.one(direction), pins.one(target_id)};
  }
};

struct Push {
  client::Agents agents;
  client::Vec3 velocity;

  DwPushDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwPushDesc), pins.one(agents), pins.one(velocity)};
  }
};

struct Blast {
  client::Vec3 center;
  float radius{};
  float speed{};

  DwBlastDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwBlastDesc), pins.one(center), radius, speed};
  }
};

struct Engage {
  client::Agents agents;
  float sight{};
  float range{};
  bool needs_line_of_sight{};

  DwEngageDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwEngageDesc), pins.one(agents), sight, range, needs_line_of_sight, {}};
  }
};

struct Asker {
  float radius{};
  uint32_t faction{};

  DwAskerDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwAskerDesc), radius, faction};
  }
};

struct FindPath {
  Asker asker;
  client::Vec3 from;
  client::Vec3 to;
  float corner_rounding{};

  DwFindPathDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwFindPathDesc), pins.one(asker), pins.one(from), pins.one(to), corner_rounding, {}};
  }
};

struct IsReachable {
  Asker asker;
  client::Vec3 from;
  client::Vec3 to;

  DwIsReachableDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwIsReachableDesc), pins.one(asker), pins.one(from), pins.one(to)};
  }
};

struct NearestPoint {
  Asker asker;
  client::Vec3 point;

  DwNearestPointDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwNearestPointDesc), pins.one(asker), pins.one(point)};
  }
};

struct Raycast {
  std::optional<Asker> asker{};
  client::Vec3 from;
  client::Vec3 to;

  DwRaycastDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwRaycastDesc), pins.one(asker), pins.one(from), pins.one(to)};
  }
};

struct RandomPoint {
  Asker asker;
  client::Vec3 from;
  uint64_t seed{};
  std::optional<float> within{};

  DwRandomPointDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwRandomPointDesc), pins.one(asker), pins.one(from), seed, pins.one(within)};
  }
};

struct AgentsIn {
  client::Shape area;
  std::vector<uint32_t> factions{};

  DwAgentsInDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwAgentsInDesc), pins.one(area), pins.all(factions), factions.size()};
  }
};

struct NearestAgents {
  client::Vec3 point;
  uint32_t count{};
  std::optional<float> within{};
  std::vector<uint32_t> factions{};

  DwNearestAgentsDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwNearestAgentsDesc), pins.one(point), count, pins.one(within), pins.all(factions),
            factions.size()};
  }
};

struct Box {
  client::Vec3 min;
  client::Vec3 max;

  DwBoxDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwBoxDesc), pins.one(min), pins.one(max)};
  }
};

struct BlockedCells {
  uint32_t columns{};
  uint32_t rows{};
  std::vector<uint8_t> bits{};

  DwBlockedCellsDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwBlockedCellsDesc), columns, rows, pins.all(bits), bits.size()};
  }
};

struct CellCosts {
  uint32_t columns{};
  uint32_t rows{};
  std::vector<uint8_t> sixteenths{};

  DwCellCostsDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwCellCostsDesc), columns, rows, pins.all(sixteenths), sixteenths.size()};
  }
};

struct Floors {
  uint32_t columns{};
  uint32_t rows{};
  uint32_t count{};
  float step_height{};
  float head_room{};
  float base{};
  float unit{};
  std::vector<uint8_t> levels{};

  DwFloorsDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwFloorsDesc), columns, rows, count, step_height, head_room, base, unit, pins.all(levels),
            levels.size()};
  }
};

struct Mesh {
  std::vector<float> vertices{};
  std::vector<uint32_t> indices{};
  DwAxes axes{};
  DwWinding winding{};
  std::optional<float> scale{};
  std::optional<float> max_slope_degrees{};
  std::optional<float> step_height{};
  std::optional<float> head_room{};
  std::optional<float> min_island_area{};
  std::optional<float> baked_radius{};

  DwMeshDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwMeshDesc), pins.all(vertices), vertices.size(), pins.all(indices), indices.size(), axes,
            winding, pins.one(scale), pins.one(max_slope_degrees), pins.one(step_height), pins.one(head_room),
            pins.one(min_island_area), pins.one(baked_radius)};
  }
};

struct Voxels {
  uint32_t columns{};
  uint32_t rows{};
  uint32_t slices{};
  std::vector<uint8_t> bits{};

  DwVoxelsDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwVoxelsDesc), columns, rows, slices, pins.all(bits), bits.size()};
  }
};

struct Air {
  std::optional<float> bottom{};
  std::optional<float> top{};
  std::optional<float> wall_height{};
  std::optional<Voxels> voxels{};
  std::vector<uint8_t> triangles{};

  DwAirDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwAirDesc), pins.one(bottom), pins.one(top), pins.one(wall_height), pins.one(voxels),
            pins.all(triangles), triangles.size()};
  }
};

struct Map {
  std::optional<Box> bounds{};
  float cell_size{};
  std::optional<BlockedCells> blocked_cells{};
  std::vector<client::Shape> obstacles{};
  std::optional<CellCosts> costs{};
  std::optional<Floors> floors{};
  std::optional<Mesh> mesh{};
  std::optional<Air> air{};

  DwMapDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwMapDesc), pins.one(bounds), cell_size, pins.one(blocked_cells), pins.all(obstacles),
            obstacles.size(), pins.one(costs), pins.one(floors), pins.one(mesh), pins.one(air)};
  }
};

struct Budgets {
  uint32_t search_nodes{};
  DwSharing sharing{};
  uint32_t field_tiles{};
  uint32_t field_cache_tiles{};

  DwBudgetsDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwBudgetsDesc), search_nodes, sharing, field_tiles, field_cache_tiles};
  }
};

struct World {
  float tick_rate{};
  Map map{};
  DwAvoidance avoidance{};
  std::optional<float> settle_seconds{};
  std::optional<Budgets> budgets{};

  DwWorldDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwWorldDesc), tick_rate, pins.one(map), avoidance, pins.one(settle_seconds), pins.one(budgets)};
  }
};

struct MapOptions {
  std::optional<float> scale{};
  std::optional<float> cell_size{};
  DwAxes axes{};
  DwWinding winding{};
  std::optional<float> max_slope_degrees{};
  std::optional<float> step_height{};
  std::optional<float> head_room{};
  std::optional<float> min_island_area{};
  std::vector<std::string> walls{};
  std::vector<std::string> ignore{};
  std::string wall_property{};
  std::string cost_property{};
  bool no_walls{};
  DwImageKind image{};
  std::optional<float> height{};
  std::string mask_file{};
  std::string cost_file{};
  std::vector<std::string> only{};
  std::optional<float> baked_radius{};

  DwMapOptionsDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwMapOptionsDesc), pins.one(scale), pins.one(cell_size), axes, winding,
            pins.one(max_slope_degrees), pins.one(step_height), pins.one(head_room), pins.one(min_island_area),
            pins.all(walls), walls.size(), pins.all(ignore), ignore.size(), wall_property.c_str(),
            cost_property.c_str(), no_walls, image, pins.one(height), mask_file.c_str(), cost_file.c_str(),
            pins.all(only), only.size(), pins.one(baked_radius)};
  }
};

struct Region {
  client::Shape area;
  std::optional<uint64_t> around_agent_id{};

  DwRegionDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwRegionDesc), pins.one(area), pins.one(around_agent_id)};
  }
};

struct View {
  std::vector<DwColumn> columns{};
  bool changed_only{};
  float position_step{};
  std::vector<Region> regions{};
  bool omit_unchanged_ids{};

  DwViewDesc for_c([[maybe_unused]] Pins& pins) const {
    return {sizeof(DwViewDesc), pins.all(columns), columns.size(), changed_only, position_step, pins.all(regions),
            regions.size(), omit_unchanged_ids, {}};
  }
};

}  // namespace desc

// A World's call for each command and query.
class Calls : public WorldHandle {
 public:
  using WorldHandle::WorldHandle;
  void send(const desc::AddObstacle& it) { send_with(dw_send_add_obstacle, it); }
  void add_obstacle(const desc::AddObstacle& it) { send_with(dw_send_add_obstacle, it); }
  void send(const desc::RemoveObstacle& it) { send_with(dw_send_remove_obstacle, it); }
  void send(const desc::Spawn& it) { send_with(dw_send_spawn, it); }
  void spawn(const desc::Spawn& it) { send_with(dw_send_spawn, it); }
  void send(const desc::Despawn& it) { send_with(dw_send_despawn, it); }
  void send(const desc::Move& it) { send_with(dw_send_move, it); }
  void move(const desc::Move& it) { send_with(dw_send_move, it); }
  void send(const desc::Stop& it) { send_with(dw_send_stop, it); }
  void send(const desc::Hold& it) { send_with(dw_send_hold, it); }
  void send(const desc::Drive& it) { send_with(dw_send_drive, it); }
  void drive(const desc::Drive& it) { send_with(dw_send_drive, it); }
  void send(const desc::Steer& it) { send_with(dw_send_steer, it); }
  void steer(const desc::Steer& it) { send_with(dw_send_steer, it); }
  void send(const desc::MoveObstacle& it) { send_with(dw_send_move_obstacle, it); }
  void move_obstacle(const desc::MoveObstacle& it) { send_with(dw_send_move_obstacle, it); }
  void send(const desc::Change& it) { send_with(dw_send_change, it); }
  void change(const desc::Change& it) { send_with(dw_send_change, it); }
  void send(const desc::Teleport& it) { send_with(dw_send_teleport, it); }
  void teleport(const desc::Teleport& it) { send_with(dw_send_teleport, it); }
  void send(const desc::Follow& it) { send_with(dw_send_follow, it); }
  void follow(const desc::Follow& it) { send_with(dw_send_follow, it); }
  void send(const desc::SetArea& it) { send_with(dw_send_set_area, it); }
  void set_area(const desc::SetArea& it) { send_with(dw_send_set_area, it); }
  void send(const desc::RemoveArea& it) { send_with(dw_send_remove_area, it); }
  void remove_area(const desc::RemoveArea& it) { send_with(dw_send_remove_area, it); }
  void send(const desc::SetProfile& it) { send_with(dw_send_set_profile, it); }
  void set_profile(const desc::SetProfile& it) { send_with(dw_send_set_profile, it); }
  void send(const desc::SetLink& it) { send_with(dw_send_set_link, it); }
  void set_link(const desc::SetLink& it) { send_with(dw_send_set_link, it); }
  void send(const desc::SwitchLink& it) { send_with(dw_send_switch_link, it); }
  void switch_link(const desc::SwitchLink& it) { send_with(dw_send_switch_link, it); }
  void send(const desc::RemoveLink& it) { send_with(dw_send_remove_link, it); }
  void remove_link(const desc::RemoveLink& it) { send_with(dw_send_remove_link, it); }
  void send(const desc::SteerEach& it) { send_with(dw_send_steer_each, it); }
  void steer_each(const desc::SteerEach& it) { send_with(dw_send_steer_each, it); }
  void send(const desc::DriveEach& it) { send_with(dw_send_drive_each, it); }
  void drive_each(const desc::DriveEach& it) { send_with(dw_send_drive_each, it); }
  void send(const desc::MoveEach& it) { send_with(dw_send_move_each, it); }
  void move_each(const desc::MoveEach& it) { send_with(dw_send_move_each, it); }
  void send(const desc::SetRelation& it) { send_with(dw_send_set_relation, it); }
  void set_relation(const desc::SetRelation& it) { send_with(dw_send_set_relation, it); }
  void send(const desc::Face& it) { send_with(dw_send_face, it); }
  void face(const desc::Face& it) { send_with(dw_send_face, it); }
  void send(const desc::Push& it) { send_with(dw_send_push, it); }
  void push(const desc::Push& it) { send_with(dw_send_push, it); }
  void send(const desc::Blast& it) { send_with(dw_send_blast, it); }
  void blast(const desc::Blast& it) { send_with(dw_send_blast, it); }
  void send(const desc::Engage& it) { send_with(dw_send_engage, it); }
  void engage(const desc::Engage& it) { send_with(dw_send_engage, it); }
  Answer path(const desc::FindPath& it) { return ask_with(dw_ask_path, it); }
  Answer reachable(const desc::IsReachable& it) { return ask_with(dw_ask_reachable, it); }
  Answer nearest_point(const desc::NearestPoint& it) { return ask_with(dw_ask_nearest_point, it); }
  Answer raycast(const desc::Raycast& it) { return ask_with(dw_ask_raycast, it); }
  Answer random_point(const desc::RandomPoint& it) { return ask_with(dw_ask_random_point, it); }
  Answer agents_in(const desc::AgentsIn& it) { return ask_with(dw_ask_agents_in, it); }
  Answer nearest_agents(const desc::NearestAgents& it) { return ask_with(dw_ask_nearest_agents, it); }
};

}  // namespace droveway::client
// NOLINTEND
