#include "service/viewer/agent_frames.h"

#include <algorithm>
#include <utility>

#include "kernels/core/hash.h"

namespace droveway {
namespace {

using Pose = AgentFrames::Pose;

bool alters_bodies(const Command& command) {
  return std::holds_alternative<Spawn>(command) || std::holds_alternative<Change>(command);
}

// Column by column, each value as a step from that body's last pose.
void write_frame(Writer& out, std::span<const Pose> poses, std::vector<Pose>& last) {
  out.number(poses.size());
  std::int64_t previous = 0;
  for (const Pose& pose : poses) out.signed_number(pose.body - std::exchange(previous, pose.body));
  for (const Pose& pose : poses) out.signed_number(pose.x - last[pose.body].x);
  for (const Pose& pose : poses) out.signed_number(pose.y - last[pose.body].y);
  for (const Pose& pose : poses) out.signed_number(pose.z - last[pose.body].z);
  for (const Pose& pose : poses) out.byte(pose.floor);
  for (const Pose& pose : poses) out.byte(static_cast<std::uint8_t>(pose.facing - last[pose.body].facing));
  for (const Pose& pose : poses) out.byte(static_cast<std::uint8_t>(pose.status));
  for (const Pose& pose : poses) last[pose.body] = pose;
}

// Only the frames in which some agent has a target. Each is a step from that body's last, which is mostly 0.
void write_targets(Writer& out, const AgentFrames::Frames& frames, std::size_t body_count) {
  std::vector<std::size_t> with_targets;
  for (std::size_t frame = 0; frame < frames.samples().size(); ++frame) {
    if (std::ranges::any_of(frames.samples()[frame].value, [](const Pose& pose) { return pose.target != 0; }))
      with_targets.push_back(frame);
  }
  out.number(with_targets.size());
  std::vector<std::int64_t> last(body_count);
  for (const std::size_t frame : with_targets) {
    out.number(frame);
    for (const Pose& pose : frames.samples()[frame].value)
      out.signed_number(pose.target - std::exchange(last[pose.body], pose.target));
  }
}

}  // namespace

void AgentFrames::add_tick(std::span<const Command> commands, const World& world, bool is_last) {
  groups_.add_spawns(commands);
  bodies_are_stale_ = bodies_are_stale_ || std::ranges::any_of(commands, alters_bodies);
  while (world.agent_count() > most_agents_ * one_agent_in_) one_agent_in_ *= 2;
  if (!is_last && !frames_.is_due(world.tick())) return;

  if (std::exchange(bodies_are_stale_, false)) read_bodies(world.inspector());
  world.read_agents(columns_);
  std::vector<Pose> poses;
  poses.reserve(std::min(columns_.id.size(), body_of_.size()));
  for (std::size_t i = 0; i < columns_.id.size(); ++i) {
    const auto body = body_of_.find(columns_.id[i]);
    if (body == body_of_.end()) continue;
    const std::optional<float> z = columns_.z.empty() ? std::nullopt : std::optional(columns_.z[i]);
    const int floor = world.inspector().floor_of(Vec2{columns_.x[i], columns_.y[i]}, z).value_or(0);
    poses.push_back({.body = body->second,
                     .x = static_cast<std::int32_t>(scale_.quanta(columns_.x[i])),
                     .y = static_cast<std::int32_t>(scale_.quanta(columns_.y[i])),
                     .z = static_cast<std::int32_t>(scale_.quanta(z.value_or(0))),
                     .target = target_of(i),
                     .floor = static_cast<std::uint8_t>(floor),
                     .facing = angle_of({columns_.facing_x[i], columns_.facing_y[i]}),
                     .status = columns_.status[i]});
  }
  const std::size_t cost = poses.size();
  frames_.add(world.tick(), std::move(poses), cost);
}

bool AgentFrames::is_shown(AgentId agent) const { return mix(0, agent) % one_agent_in_ == 0; }

float AgentFrames::max_speed_of(AgentId agent) const {
  const auto body = body_of_.find(agent);
  return body == body_of_.end() ? 0 : bodies_[body->second].max_speed;
}

std::uint32_t AgentFrames::target_of(std::size_t row) const {
  if (columns_.target_id.empty() || columns_.target_id[row] == columns_.id[row]) return 0;
  const auto body = body_of_.find(columns_.target_id[row]);
  return body == body_of_.end() ? 0 : body->second + 1;
}

void AgentFrames::read_bodies(const Inspector& inspector) {
  const auto known = std::exchange(body_of_, {});
  for (const AgentInfo& agent : inspector.agents()) {
    if (!is_shown(agent.id)) continue;
    const Body body{agent.id, groups_.number_of(agent.group), agent.radius, agent.max_speed, agent.flies};
    if (const auto old = known.find(agent.id); old != known.end() && bodies_[old->second] == body) {
      body_of_.insert(*old);
    } else {
      body_of_.emplace(agent.id, bodies_.size());
      bodies_.push_back(body);
    }
  }
}

void AgentFrames::write(Writer& out) const {
  out.number(groups_.numbers().size());
  for (const auto& [name, number] : groups_.numbers()) {
    out.number(number);
    out.text(name);
    out.number(Groups::colour_of(number));
  }
  out.number(bodies_.size());
  AgentId previous = 0;
  for (const Body& body : bodies_) {
    out.number(body.id - std::exchange(previous, body.id));  // wraps
    out.number(body.group);
    out.real(body.radius);
    out.real(body.max_speed);
    out.byte(body.flies ? 1 : 0);
  }
  out.number(frames_.stride());
  out.number(frames_.samples().size());
  std::vector<Pose> last(bodies_.size());
  for (const Frames::Sample& frame : frames_.samples()) {
    out.number(frame.tick);
    write_frame(out, frame.value, last);
  }
  write_targets(out, frames_, bodies_.size());
}

}  // namespace droveway
