#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/world/world.h"
#include "service/quality/overlaps.h"

namespace droveway {

// How well a crowd has moved. Times count from tick 0.
struct Quality {
  // Of the agents whose last order was a move. To reach a goal is to come within 0.1 m of touching it, so most of a
  // group that gathers round a point stays out.
  std::uint64_t reached = 0;
  std::uint64_t still_out = 0;
  std::optional<double> clear_seconds;  // when the last one reached its goal; none while any is still out
  double longest_stall_seconds = 0;     // between one reaching its goal and the next

  double overlap_worst = 0;               // as a fraction of the pair's summed radii
  double overlap_p99 = 0;                 // over every agent's deepest overlap on every tick
  double wall_penetration = 0;            // by walkers
  double reversals_per_agent_second = 0;  // turns of over 90 degrees within half a second, above 0.1 m/s

  std::uint64_t stuck_agents = 0;  // were stuck at some time
  std::uint64_t stuck_now = 0;
  std::uint64_t lost_agents = 0;   // left the world with no reason to
  double top_speed_ratio = 0;      // speed over max_speed; driven agents do not count
  double drift = 0;                // the most that a held or driven agent strayed from its velocity
  double last_motion_seconds = 0;  // when an agent last moved faster than 0.01 m/s
};

// Measures a run from the agents' positions. A teleport, a push-out or a link's crossing is not motion.
class QualityMeter {
 public:
  explicit QualityMeter(float tick_rate) : tick_rate_(tick_rate) {}

  // Leaves overlap, wall penetration and speed unmeasured for this span, ends included.
  void excuse(double from_seconds, double to_seconds);
  // Call after every step, from the first, with what the step was given and what it returned.
  void observe(std::span<const Command> commands, const StepResult& result, const World& world);

  [[nodiscard]] Quality quality() const;

 private:
  struct Aim : Move {
    Goals goals;
  };

  struct Agent {
    AgentId id = 0;
    std::string group;
    Overlaps::Disc disc;
    float max_speed = 0;
    bool placed = false;  // if not, its next position is no step from this one
    bool on_link = false;
    Status status = Status::kIdle;
    bool was_stuck = false;
    Vec3 heading;  // its velocity when it last walked
    double last_walked_seconds = 0;
    std::optional<Vec3> fixed_velocity;  // while it holds or is driven
    std::shared_ptr<const Aim> move;
    std::optional<double> reached_seconds;
    bool despawned = false;
  };

  std::vector<Agent*> select(const Agents& agents);
  void apply(const Command& command, const CommandResult& result, const Inspector& world);
  void spawn(const Spawn& spawn);
  void change(const Change& change);
  void follow(const Follow& follow);
  void order(const Agents& agents, const std::shared_ptr<const Aim>& move, std::optional<Vec3> fixed_velocity);
  void retire(const Agent& agent);
  void match_agents_to_columns();
  void measure_motion(Agent& agent, Vec3 velocity, double now, bool excused);
  static bool at_goal(const Agent& agent);

  double tick_rate_;
  double excused_from_seconds_ = -1;
  double excused_to_seconds_ = -1;
  double shoved_until_seconds_ = -1;  // until then, an agent may be faster than it can walk
  std::vector<Agent> agents_;         // in ascending id
  AgentColumns columns_;
  std::vector<double> departed_reached_seconds_;
  Overlaps overlaps_;
  Quality running_;  // the figures that need no summing up
  std::uint64_t reversals_ = 0;
  std::uint64_t agent_ticks_ = 0;
};

}  // namespace droveway
