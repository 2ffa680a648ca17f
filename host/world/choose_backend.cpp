#include "host/world/choose_backend.h"

#include <fmt/core.h>

#include "host/world/world.h"

namespace droveway {
namespace {

// A tick on a GPU is some twenty launches and a wait, however few the agents. This is an estimate of where that pays.
constexpr int kAutoGpuAgents = 2000;

// Small, but it runs every stage: a field, routes, walls of each kind, a cart, a sleeper and a press at a gate.
std::vector<Command> comparison_script() {
  return {AddObstacle{1, Box{{0, -12}, {1, -1}}},
          AddObstacle{2, Polygon{{{0, 1}, {1.5F, 1.2F}, {1, 12}, {0, 12}}}},
          AddObstacle{3, Circle{{-3, 2}, 0.7F}},
          Spawn{1, "crowd", 0.4F, 4, {}, Scatter{140, Box{{-10, -6}, {-0.5F, 6}}, 1}},
          Spawn{1001, "named", 0.6F, 3, {}, Scatter{3, Box{{2, -4}, {6, 4}}, 2}},
          Spawn{2001, "guard", 0.5F, 3, {{-12, 0}}},
          Spawn{2002, "idler", 0.5F, 3, {{8, 8}}},
          AddObstacle{4, Box{{-8, 7}, {-6, 8}}, {0, -2}},
          Hold{"guard"},
          Move{"crowd", Circle{{3, 0}, 1}, true, Planner::kFlowField},
          Move{"named", Vec2{-14, 5}, false, Planner::kAStar}};
}

// Throws BackendError if the GPU cannot be used.
void compare_gpu_with_cpu() {
  compare_backends({.kind = BackendKind::kCuda, .threads = 1}, {.kind = BackendKind::kCpu, .threads = 1});
}

}  // namespace

void compare_backends(const BackendOptions& tried, const BackendOptions& trusted) {
  constexpr int kTicks = 20;
  for (const Avoidance avoidance : {Avoidance::kCrowd, Avoidance::kPlainOrca}) {
    const WorldSettings settings{.map = {.bounds = {{-16, -12}, {16, 12}}}, .avoidance = avoidance};
    World world(settings, tried);
    World reference(settings, trusted);
    std::vector<Command> commands = comparison_script();
    for (int tick = 0; tick < kTicks; ++tick) {
      if (world.step(commands).state_hash != reference.step(commands).state_hash) {
        throw BackendError(
            fmt::format("{} disagreed with the CPU on tick {} of the start-up comparison", world.backend_name(), tick));
      }
      commands.clear();
    }
  }
}

ChosenBackend choose_backend(const BackendOptions& wanted) {
  ChosenBackend chosen{wanted, ""};
  if (wanted.kind == BackendKind::kCuda) compare_gpu_with_cpu();
  if (wanted.kind != BackendKind::kAuto) return chosen;
  try {
    compare_gpu_with_cpu();
    chosen.options.kind = BackendKind::kCuda;
    chosen.options.gpu_from_agents = kAutoGpuAgents;
    chosen.reason =
        fmt::format("the GPU gave the CPU's hashes in the start-up comparison; it takes worlds of {} agents or more",
                    kAutoGpuAgents);
  } catch (const BackendError& error) {
    chosen.options.kind = BackendKind::kCpu;
    chosen.reason = error.what();
  }
  return chosen;
}

}  // namespace droveway
