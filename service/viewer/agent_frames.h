#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "host/world/world.h"
#include "service/viewer/palette.h"
#include "service/viewer/series.h"
#include "service/viewer/writer.h"

namespace droveway {

// The agents of a replay: who they are, and where each was in each frame.
class AgentFrames {
 public:
  struct Pose {
    std::uint32_t body = 0;
    std::int32_t x = 0;  // in quanta
    std::int32_t y = 0;
    std::int32_t z = 0;
    std::uint32_t target = 0;  // one more than its body's number; 0 for nobody, or for one that is not shown
    std::uint8_t floor = 0;
    std::uint8_t facing = 0;
    Status status = Status::kAbsent;
    bool operator==(const Pose&) const = default;
  };
  using Frames = Series<std::vector<Pose>>;

  // Of a crowd of over `most_agents`, a fixed random share is shown.
  AgentFrames(double quantum, std::uint64_t stride, std::uint64_t most_poses, std::uint64_t most_agents)
      : scale_(quantum), frames_(stride, most_poses), most_agents_(most_agents) {}

  void add_tick(std::span<const Command> commands, const World& world, bool is_last);
  void write(Writer& out) const;

  [[nodiscard]] bool is_shown(AgentId agent) const;
  // As of the last frame; 0 for an agent that was not in it.
  [[nodiscard]] float max_speed_of(AgentId agent) const;
  [[nodiscard]] std::uint64_t one_agent_in() const { return one_agent_in_; }
  [[nodiscard]] const Frames& frames() const { return frames_; }

 private:
  // An agent takes a new one whenever any of this changes.
  struct Body {
    AgentId id = 0;
    std::uint32_t group = 0;
    float radius = 0;
    float max_speed = 0;
    bool flies = false;
    bool operator==(const Body&) const = default;
  };

  void read_bodies(const Inspector& inspector);
  [[nodiscard]] std::uint32_t target_of(std::size_t row) const;

  Writer scale_;  // only rounds
  Frames frames_;
  std::uint64_t most_agents_;
  std::uint64_t one_agent_in_ = 1;
  Groups groups_;
  std::vector<Body> bodies_;
  std::unordered_map<AgentId, std::uint32_t> body_of_;  // for the agents that are shown
  bool bodies_are_stale_ = true;
  AgentColumns columns_;
};

}  // namespace droveway
