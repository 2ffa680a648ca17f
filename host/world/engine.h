#pragma once

#include "host/model/roster.h"
#include "host/queries/query_desk.h"
#include "host/queries/world_inspector.h"
#include "host/travel/orders.h"
#include "host/world/world.h"

namespace droveway {

// A world's parts, and the tick that runs them. The files engine_*commands.cpp apply commands.
class World::Engine {
 public:
  Engine(const WorldSettings& settings, const BackendOptions& options);

  const StepResult& step(std::span<const Command> commands);
  Answer ask(const Query& query) { return queries_.ask(query, largest_agent_); }

  [[nodiscard]] std::uint64_t map_revision() const { return result_.map_revision; }
  [[nodiscard]] std::uint64_t tick() const { return result_.tick; }
  [[nodiscard]] std::uint64_t state_hash() const { return result_.state_hash; }
  [[nodiscard]] WorldSettings settings() const;
  // Fills in the columns that heights and flyers need, once the others are.
  void read_heights(AgentColumns& columns) const;
  [[nodiscard]] float tick_rate() const { return given_.tick_rate; }
  [[nodiscard]] const Roster& roster() const { return roster_; }
  [[nodiscard]] const Tables& tables() const { return tables_; }
  [[nodiscard]] const Inspector& inspector() const { return inspector_; }
  [[nodiscard]] Backend& backend() const { return *backend_; }

  // Between ticks, it saves the world to the archive, or loads a new one from it. So does each part's; see
  // host/snapshot.
  void transfer(Archive& io);

 private:
  // Each checks everything before it changes anything, and throws InputError.
  void apply(const AddObstacle& command);
  void apply(const MoveObstacle& command);
  void apply(const RemoveObstacle& command);
  void apply(const SetArea& command);
  void apply(const RemoveArea& command);
  void apply(const SetProfile& command);
  void apply(const SetLink& command);
  void apply(const SwitchLink& command);
  void apply(const RemoveLink& command);
  void apply(const Spawn& command);
  void apply(const Change& command);
  void apply(const Teleport& command);
  void apply(const Despawn& command);
  void apply(const Move& command);
  void apply(const Follow& command);
  void apply(const Stop& command);
  void apply(const Hold& command);
  void apply(const Drive& command);
  void apply(const Steer& command);

  // Both last until the next call of select.
  struct Selection {
    std::span<const Handle> walkers;
    std::span<const Handle> flyers;
  };

  Selection select(std::string_view field, const Agents& agents);
  static std::string goal_field(std::size_t index);
  // With no z, resting on the ground.
  [[nodiscard]] Vec3 in_air(Vec2 point, std::optional<float> z, float radius) const;
  void check_air_room(std::string_view field, Vec3 point, float radius, Faction faction);
  void spawn_flyers(const Spawn& command, std::uint32_t count);
  void teleport_flyers(std::span<const Handle> flyers, Vec2 position, std::optional<float> z);
  // One for them all, or one each. It changes nothing.
  std::vector<FlightOrder> flight_orders(std::span<const Handle> flyers, const Move& command, float snap_distance,
                                         std::optional<Spot>& snapped);
  void send_flyers(std::span<const Handle> flyers, std::span<const FlightOrder> orders);
  void follow_in_air(std::span<const Handle> flyers, Handle target, float range);

  [[nodiscard]] bool has_obstacle(ObstacleId id) const;
  void check_obstacle_exists(std::string_view field, ObstacleId id) const;
  void check_can_move(std::string_view field, const Shape& shape) const;
  void check_room(std::string_view field, Vec2 point, float radius);
  void check_speed(std::string_view field, float speed) const;
  void check_velocity(std::string_view field, Vec2 velocity, float climb) const;
  // Widens what the ground and the stages look at, for an agent of this radius and speed.
  void allow_for(float radius, float speed);
  // Widens only what the stages look at.
  void allow_for_body(float radius, float speed);
  [[nodiscard]] Spot spot_of(Handle agent) const { return routers_.heights().spot_of(tables_.states[agent]); }
  void remove(Handle agent);

  void apply_all(std::span<const Command> commands);
  void land_crossings();
  void push_out_of_obstacles();
  void push_out(Handle agent);
  void collect(const TickOutput& output);

  std::unique_ptr<Backend> backend_;
  Tables& tables_;
  StepResult result_;
  Ground ground_;
  Routers routers_;
  Roster roster_;
  MovingObstacles moving_;
  Orders orders_;
  Flights& flights_ = orders_.flights();
  WorldInspector inspector_;
  QueryDesk queries_;
  WorldSettings given_;  // but for the map, which the ground has
  TickSettings settings_;
  std::uint64_t size_sum_ = 0;    // of the walkers
  float largest_agent_ = 0;       // the largest radius that a walker has had
  std::vector<Handle> unplaced_;  // may be in an obstacle
  std::vector<Handle> buried_;    // in an obstacle, with no room anywhere on the map
  std::vector<Handle> selection_;
  std::vector<Handle> noticed_;
  std::vector<Handle> leaving_;
};

}  // namespace droveway
