#pragma once

#include <cstdint>
#include <unordered_map>

#include "host/world/world.h"
#include "service/viewer/agent_frames.h"
#include "service/viewer/writer.h"

namespace droveway {

// Asks why agents are not moving: at each change of status, and once a second of those that are held up. Asking is
// dear, so the run has a budget of work, given out evenly over its ticks. The worse off have first call on it.
class ExplanationLog {
 public:
  // A unit of `budget` is about the work of looking at one agent.
  ExplanationLog(double quantum, std::uint64_t ticks, std::uint64_t ticks_per_second, double cells, double budget);

  void add_tick(const StepResult& step, const World& world, const AgentFrames& frames, bool is_last);
  void write(Writer& out) const;

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] bool ran_short() const { return ran_short_; }

 private:
  enum class Need : std::uint8_t { kInTrouble, kHeldUp, kWell };

  struct Answer {
    std::uint64_t tick = 0;
    Status status = Status::kAbsent;
    bool held_up = false;
  };

  void ask_the_held_up(const World& world, const AgentFrames& frames);
  void ask(const World& world, AgentId agent, Need need);

  std::uint64_t ticks_per_second_;
  double search_cost_;
  double least_cost_;
  double income_;
  double reserve_;  // the credit that each Need keeps from the next
  double credit_;
  bool ran_short_ = false;
  std::unordered_map<AgentId, Answer> last_answers_;
  std::uint64_t count_ = 0;
  Writer records_;
  AgentColumns columns_;
};

}  // namespace droveway
