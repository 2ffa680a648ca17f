#pragma once

#include <span>
#include <string_view>

#include "droveway/calls.h"
#include "droveway/frame.h"

// Droveway's C++20 API. It is all inline, so only C types cross into the library. droveway.h documents each call.
namespace droveway::client {

using Column = std::span<const float>;
using Ids = std::span<const std::uint64_t>;
using Settings = DwSettings;
using Spawn = DwSpawn;

// Every call throws Error. A world on a server stays there until `destroy`, so that a match outlives a crashed game.
//
// calls.h adds a call for every command and query, which takes all of its fields: world.engage({.agents = "red", ...}).
class World : public Calls {
 public:
  using Calls::add_obstacle, Calls::drive, Calls::drive_each, Calls::follow, Calls::move, Calls::move_each,
      Calls::move_obstacle, Calls::spawn, Calls::steer, Calls::steer_each, Calls::teleport;

  static World create(const Host& host, const Settings& settings) { return open(dw_create, &host, &settings); }
  static World create(const Host& host, const Settings& settings, const desc::World& more,
                      const desc::MapOptions& level = {}) {
    Pins pins;
    return open(dw_create_with, &host, &settings, pins.one(more), pins.one(level));
  }
  static World attach(const Host& host, const std::string& id) { return open(dw_attach, &host, id.c_str()); }
  static World restore(const Host& host, std::string_view snapshot, const std::string& id = "") {
    return open(dw_restore, &host, id.c_str(), snapshot.data(), snapshot.size());
  }
  void destroy() { call(dw_delete); }

  [[nodiscard]] std::string id() const { return dw_world_id(handle()); }
  [[nodiscard]] std::uint64_t tick() const { return dw_tick(handle()); }

  // `radii` and `max_speeds` are empty, or else have an entry for each position.
  void spawn(const Spawn& spawn, const std::vector<Vec3>& positions, Column radii = {}, Column max_speeds = {}) {
    const std::vector<DwVec3> plain(positions.begin(), positions.end());
    call(dw_spawn_each, &spawn, plain.data(), start_of(radii, plain.size()), start_of(max_speeds, plain.size()),
         plain.size());
  }
  void scatter(const Spawn& spawn, std::uint32_t count, const Shape& area, std::uint64_t seed = 0) {
    const DwShape shape = area.for_c();
    call(dw_scatter, &spawn, count, &shape, seed);
  }
  void despawn(const Agents& agents) { order(dw_despawn, agents); }
  void teleport(const Agents& agents, Vec3 position) { order(dw_teleport, agents, position); }
  void move(const Agents& agents, const Shape& goal, std::uint32_t flags = 0) {
    const DwShape shape = goal.for_c();
    order(dw_move, agents, &shape, flags);
  }
  void follow(const Agents& agents, std::uint64_t target, float range = 0) { order(dw_follow, agents, target, range); }
  void stop(const Agents& agents) { order(dw_stop, agents); }
  void hold(const Agents& agents) { order(dw_hold, agents); }
  void drive(const Agents& agents, Vec3 velocity) { order(dw_drive, agents, velocity); }
  void steer(const Agents& agents, Vec3 preferred_velocity) { order(dw_steer, agents, preferred_velocity); }
  // Each column has an entry for each id. The last may be empty.
  void move_each(Ids ids, Column x, Column y, Column z = {}, std::uint32_t flags = 0) {
    order_each(dw_move_each, ids, x, y, z, flags);
  }
  void drive_each(Ids ids, Column vx, Column vy, Column vz = {}) { order_each(dw_drive_each, ids, vx, vy, vz); }
  void steer_each(Ids ids, Column vx, Column vy, Column vz = {}) { order_each(dw_steer_each, ids, vx, vy, vz); }
  void add_obstacle(std::uint64_t obstacle, const Shape& pose) {
    const DwShape shape = pose.for_c();
    call(dw_add_obstacle, obstacle, &shape);
  }
  void move_obstacle(std::uint64_t obstacle, const Shape& pose, Vec3 velocity = {}) {
    const DwShape shape = pose.for_c();
    call(dw_move_obstacle, obstacle, &shape, velocity);
  }
  void remove_obstacle(std::uint64_t obstacle) { call(dw_remove_obstacle, obstacle); }
  void send_json(const std::string& command) { call(dw_send_json, command.c_str()); }

  Frame step(std::uint32_t ticks = 1) { return frame_from(dw_step_ticks, ticks); }
  // An empty one means all of every agent.
  void set_view(const desc::View& view) { call(dw_set_view, Pins().one(view)); }
  Watcher watch(const desc::View& view = {}) {
    DwWatcher* watcher = nullptr;
    call(dw_watch, Pins().one(view), &watcher);
    return Watcher(watcher);
  }

  // Only on a server.
  void rewind(std::uint64_t to_tick) { call(dw_rewind, to_tick); }
  void set_clock(bool free_running) { call(dw_set_clock, free_running); }
  Frame flush() { return frame_from(dw_flush); }

  std::vector<Vec3> find_path(Vec3 from, Vec3 to, float radius, std::uint32_t faction = 0) {
    const DwVec3* corners = nullptr;
    std::size_t count = 0;
    call(dw_find_path, from, to, radius, faction, &corners, &count);
    return {corners, corners + count};
  }
  std::string query_json(const std::string& query) {
    const char* answer = nullptr;
    call(dw_query_json, query.c_str(), &answer);
    return answer;
  }
  std::string explain(std::uint64_t agent) {
    const char* text = nullptr;
    call(dw_explain, agent, &text);
    return text;
  }
  // It is valid until the next question.
  const DwExplanation& explain_fully(std::uint64_t agent) {
    const DwExplanation* explanation = nullptr;
    call(dw_explain_fully, agent, &explanation);
    return *explanation;
  }
  std::string save() {
    const void* snapshot = nullptr;
    std::size_t size = 0;
    call(dw_save, &snapshot, &size);
    return {static_cast<const char*>(snapshot), size};
  }

 private:
  explicit World(DwWorld* owned) : Calls(owned) {}

  template <class Function, class... Arguments>
  static World open(Function function, Arguments... arguments) {
    DwWorld* opened = nullptr;
    throw_unless_ok(function(arguments..., &opened));
    return World(opened);
  }
  template <class Function, class... Arguments>
  void order(Function function, const Agents& agents, Arguments... arguments) {
    const DwAgents whom = agents.for_c();
    call(function, &whom, arguments...);
  }

  template <class Function, class... Arguments>
  Frame frame_from(Function function, Arguments... arguments) {
    const DwFrame* frame = nullptr;
    call(function, arguments..., &frame);
    return frame_of(*frame);
  }

  static const float* start_of(Column column, std::size_t count) {
    if (column.empty()) return nullptr;
    if (column.size() != count) throw Error(DW_INVALID, "a column needs one entry for each agent");
    return column.data();
  }

  template <class Function, class... Arguments>
  void order_each(Function function, Ids ids, Column x, Column y, Column z, Arguments... arguments) {
    const std::size_t count = ids.size();
    call(function, ids.data(), start_of(x, count), start_of(y, count), start_of(z, count), count, arguments...);
  }
};

}  // namespace droveway::client
