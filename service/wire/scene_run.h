#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "host/world/world.h"
#include "service/wire/scene.h"

namespace droveway {

// Times count only World::step.
struct RunFigures {
  std::uint32_t ticks = 0;
  std::uint64_t agent_steps = 0;  // the agents in the world after each tick, summed
  std::size_t peak_agents = 0;
  std::size_t final_agents = 0;
  std::size_t refused_commands = 0;
  double step_seconds = 0;
  double agent_steps_per_second = 0;
  double tick_p50_seconds = 0;
  double tick_p99_seconds = 0;
  std::vector<StageTime> stages;  // summed over the ticks
  std::uint64_t state_hash = 0;
};

// Called after each tick, with a result for every command that the script has for it.
using TickObserver = std::function<void(const StepResult& step, std::span<const CommandResult> results)>;

// The nearest whole number of ticks. Throws InputError unless it is from 1 to 2^32 - 1.
std::uint32_t ticks_in(double seconds, float tick_rate);

// Empty if the script has nothing for that tick.
const CommandBatch& commands_at(const Scene& scene, std::uint64_t tick);

// Steps `world` on from its present tick, following the scene's script. Throws BackendError.
RunFigures run_scene(const Scene& scene, World& world, std::uint32_t ticks, const TickObserver& observer = {});

}  // namespace droveway
