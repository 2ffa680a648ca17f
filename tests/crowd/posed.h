#pragma once

#include <gtest/gtest.h>

#include "tests/crowd/displacement.h"
#include "tests/support/environment.h"

namespace droveway::test {

// Plays a case in kArena in several variants. Variant 0 is as written. The rest are turned, shifted and reseeded, and
// take the planners in turn. DROVEWAY_VARIANTS=N runs N of them.
class Posed : public testing::TestWithParam<int> {
 protected:
  Posed() { step(walls_round(kArena, 1000)); }

  [[nodiscard]] static std::uint64_t seed() { return GetParam() + 1; }
  [[nodiscard]] static Planner planner() { return kPlanners[GetParam() % 2]; }
  [[nodiscard]] static Move go(const Agents& agents, const Shape& goal) { return {agents, goal, false, planner()}; }

  // These four are in the case's own coordinates.
  const StepResult& step(Commands commands) {
    pose_.apply(commands);
    return trial_.step(commands);
  }
  [[nodiscard]] Vec2 at(AgentId agent) const { return pose_.undone(trial_.at(agent)); }
  [[nodiscard]] Vec2 facing(AgentId agent) const { return turned(trial_.facing(agent), -pose_.radians); }
  // From `first` on.
  [[nodiscard]] Points places(AgentId first = 0) const {
    Points all;
    for (const AgentId agent : trial_.agents().id) {
      if (agent >= first) all.push_back(at(agent));
    }
    return all;
  }
  template <class Test>
  [[nodiscard]] int count_where(AgentId first, const Test& passes) const {
    return static_cast<int>(std::ranges::count_if(places(first), passes));
  }
  bool until_arrived(double seconds, int count) {
    return trial_.until(seconds, [&] { return trial_.count(Status::kArrived) == count; });
  }

  const Displacement pose_{static_cast<float>(GetParam() * 107 % 360) * 0.0174533F,
                           GetParam() == 0 ? Vec2{} : Dice(GetParam()).in(box(-3, -3, 3, 3))};
  Trial trial_{pose_.bounds_for(kArena)};
};

inline auto every_pose() { return testing::Range(0, count_from_environment("DROVEWAY_VARIANTS", 3)); }

}  // namespace droveway::test
