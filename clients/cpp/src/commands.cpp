#include "clients/cpp/src/descs.h"
#include "clients/cpp/src/handle.h"
#include "clients/cpp/src/messages.h"
#include "service/wire/call_limits.h"

namespace {

namespace v1 = droveway::v1;
using droveway::client::array_of;
using droveway::client::Failure;
using droveway::client::message_of;

// A command that fails to fill is not queued.
template <class Fill>
DwResult queue(DwWorld* world, const Fill& fill) {
  return droveway::client::guarded([&] {
    v1::Command command;
    fill(command);
    droveway::client::required(world, "world").queued.Add(std::move(command));
  });
}

template <class Order>
Order& aimed(Order* order, const DwAgents* agents) {
  *order->mutable_agents() = message_of(agents);
  return *order;
}

template <class T>
void fill(google::protobuf::RepeatedField<T>* column, const T* values, std::size_t count, const char* name) {
  if (count > droveway::limits::kRequestParts)
    throw Failure(DW_OVER_LIMIT, std::string(name) + " has more entries than a step may hold");
  const std::span<const T> all = array_of(values, count, name);
  column->Add(all.begin(), all.end());
}

template <class Message>
void fill_velocities(Message& message, const uint64_t* ids, const float* vx, const float* vy, const float* vz,
                     size_t count) {
  fill(message.mutable_ids(), ids, count, "ids");
  fill(message.mutable_vx(), vx, count, "vx");
  fill(message.mutable_vy(), vy, count, "vy");
  if (vz != nullptr) fill(message.mutable_vz(), vz, count, "vz");
}

}  // namespace

DwResult dw_spawn(DwWorld* world, const DwSpawn* spawn, const DwVec3* positions, size_t count) {
  return dw_spawn_each(world, spawn, positions, nullptr, nullptr, count);
}

DwResult dw_spawn_each(DwWorld* world, const DwSpawn* spawn, const DwVec3* positions, const float* radii,
                       const float* max_speeds, size_t count) {
  return queue(world, [&](v1::Command& command) {
    v1::Spawn& message = *command.mutable_spawn() = message_of(spawn);
    if (radii != nullptr) fill(message.mutable_radii(), radii, count, "radii");
    if (max_speeds != nullptr) fill(message.mutable_max_speeds(), max_speeds, count, "max_speeds");
    for (const DwVec3 at : array_of(positions, count, "positions")) *message.add_positions() = message_of(at);
  });
}

DwResult dw_scatter(DwWorld* world, const DwSpawn* spawn, uint32_t count, const DwShape* area, uint64_t seed) {
  return queue(world, [&](v1::Command& command) {
    *command.mutable_spawn() = message_of(spawn);
    v1::Scatter& scatter = *command.mutable_spawn()->mutable_scatter();
    scatter.set_count(count);
    *scatter.mutable_area() = message_of(area);
    scatter.set_seed(seed);
  });
}

DwResult dw_despawn(DwWorld* world, const DwAgents* agents) {
  return queue(world, [&](v1::Command& command) { aimed(command.mutable_despawn(), agents); });
}

DwResult dw_teleport(DwWorld* world, const DwAgents* agents, DwVec3 position) {
  return queue(world, [&](v1::Command& command) {
    *aimed(command.mutable_teleport(), agents).mutable_position() = message_of(position);
  });
}

DwResult dw_move(DwWorld* world, const DwAgents* agents, const DwShape* goal, uint32_t flags) {
  return queue(world, [&](v1::Command& command) {
    constexpr std::uint32_t kKnown = DW_REMOVE_ON_ARRIVAL | DW_KEEP_FORMATION | DW_URGENT;
    if ((flags & ~kKnown) != 0) throw Failure(DW_INVALID, "flags holds one that this release does not know");
    v1::Move& move = aimed(command.mutable_move(), agents);
    *move.mutable_goal() = message_of(goal);
    move.set_remove_on_arrival((flags & DW_REMOVE_ON_ARRIVAL) != 0);
    move.set_keep_formation((flags & DW_KEEP_FORMATION) != 0);
    move.set_urgent((flags & DW_URGENT) != 0);
  });
}

DwResult dw_follow(DwWorld* world, const DwAgents* agents, uint64_t target_id, float range) {
  return queue(world, [&](v1::Command& command) {
    v1::Follow& follow = aimed(command.mutable_follow(), agents);
    follow.set_target_id(target_id);
    follow.set_range(range);
  });
}

DwResult dw_stop(DwWorld* world, const DwAgents* agents) {
  return queue(world, [&](v1::Command& command) { aimed(command.mutable_stop(), agents); });
}

DwResult dw_hold(DwWorld* world, const DwAgents* agents) {
  return queue(world, [&](v1::Command& command) { aimed(command.mutable_hold(), agents); });
}

DwResult dw_drive(DwWorld* world, const DwAgents* agents, DwVec3 velocity) {
  return queue(world, [&](v1::Command& command) {
    *aimed(command.mutable_drive(), agents).mutable_velocity() = message_of(velocity);
  });
}

DwResult dw_steer(DwWorld* world, const DwAgents* agents, DwVec3 preferred_velocity) {
  return queue(world, [&](v1::Command& command) {
    *aimed(command.mutable_steer(), agents).mutable_preferred_velocity() = message_of(preferred_velocity);
  });
}

DwResult dw_move_each(DwWorld* world, const uint64_t* ids, const float* x, const float* y, const float* z, size_t count,
                      uint32_t flags) {
  return queue(world, [&](v1::Command& command) {
    constexpr std::uint32_t kKnown = DW_REMOVE_ON_ARRIVAL | DW_URGENT;
    if ((flags & ~kKnown) != 0) throw Failure(DW_INVALID, "flags may hold only DW_REMOVE_ON_ARRIVAL and DW_URGENT");
    v1::MoveEach& move = *command.mutable_move_each();
    fill(move.mutable_ids(), ids, count, "ids");
    fill(move.mutable_x(), x, count, "x");
    fill(move.mutable_y(), y, count, "y");
    if (z != nullptr) fill(move.mutable_z(), z, count, "z");
    move.set_remove_on_arrival((flags & DW_REMOVE_ON_ARRIVAL) != 0);
    move.set_urgent((flags & DW_URGENT) != 0);
  });
}

DwResult dw_drive_each(DwWorld* world, const uint64_t* ids, const float* vx, const float* vy, const float* vz,
                       size_t count) {
  return queue(world,
               [&](v1::Command& command) { fill_velocities(*command.mutable_drive_each(), ids, vx, vy, vz, count); });
}

DwResult dw_steer_each(DwWorld* world, const uint64_t* ids, const float* vx, const float* vy, const float* vz,
                       size_t count) {
  return queue(world,
               [&](v1::Command& command) { fill_velocities(*command.mutable_steer_each(), ids, vx, vy, vz, count); });
}

DwResult dw_add_obstacle(DwWorld* world, uint64_t id, const DwShape* shape) {
  return queue(world, [&](v1::Command& command) {
    v1::AddObstacle& add = *command.mutable_add_obstacle();
    add.set_id(id);
    *add.mutable_shape() = message_of(shape);
  });
}

DwResult dw_move_obstacle(DwWorld* world, uint64_t id, const DwShape* shape, DwVec3 velocity) {
  return queue(world, [&](v1::Command& command) {
    v1::MoveObstacle& move = *command.mutable_move_obstacle();
    move.set_id(id);
    if (shape != nullptr) *move.mutable_shape() = message_of(shape);
    *move.mutable_velocity() = message_of(velocity);
  });
}

DwResult dw_remove_obstacle(DwWorld* world, uint64_t id) {
  return queue(world, [&](v1::Command& command) { command.mutable_remove_obstacle()->set_id(id); });
}

DwResult dw_send_json(DwWorld* world, const char* command) {
  return queue(world, [&](v1::Command& message) { droveway::client::parse_json(command, message); });
}

DwResult droveway::client::send_desc(DwWorld* world, int kind, const void* desc) {
  return queue(world, [&](v1::Command& command) { read_desc(desc, part_of(command, kind)); });
}
