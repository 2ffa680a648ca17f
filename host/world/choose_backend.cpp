#include "host/world/choose_backend.h"

#include <fmt/core.h>

#include <cmath>

#include "host/world/world.h"
#include "kernels/cuda/cuda_backend.h"
#include "kernels/gpus.h"
#include "kernels/stopwatch.h"

namespace droveway {
namespace {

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

// Returns the first that is sound. Throws BackendError if none is.
int try_every_gpu(Gpus& gpus) {
  std::optional<int> first;
  std::string fault;
  for (int gpu = count_gpus() - 1; gpu >= 0; --gpu) {
    try {
      compare_backends({.kind = BackendKind::kCuda, .threads = 1, .gpu = gpu},
                       {.kind = BackendKind::kCpu, .threads = 1});
      first = gpu;
    } catch (const BackendError& error) {
      fault = error.what();
    }
    gpus.set_sound(gpu, first == gpu);
  }
  if (!first) throw BackendError(fault);
  return *first;
}

// The quickest of a few ticks with their frames, for two crowds that pass through each other.
double time_tick(const BackendOptions& options, int agents) {
  constexpr int kTicks = 6;
  const float side = std::sqrt(2 * static_cast<float>(agents));
  const Box square{{0, 0}, {side, side}};
  const auto half = static_cast<std::uint32_t>(agents / 2);
  World world({.map = {.bounds = square, .cell_size = 2}}, options);
  world.step(std::vector<Command>{Spawn{0, "east", 0.3F, 1.4F, {}, Scatter{half, square, 1}},
                                  Spawn{half, "west", 0.3F, 1.4F, {}, Scatter{half, square, 2}},
                                  Steer{"east", {1.4F, 0}}, Steer{"west", {-1.4F, 0}}});
  double quickest = kHuge;
  for (int tick = 0; tick < kTicks; ++tick) {
    Stopwatch watch;
    world.step({}, {}, [&] { static_cast<void>(world.picture()->pack({})); });
    quickest = std::min(quickest, watch.lap());
  }
  return quickest;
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

std::optional<int> find_crossover(const std::function<double(int)>& cpu_seconds,
                                  const std::function<double(int)>& gpu_seconds) {
  constexpr int kFewestAgents = 128;
  constexpr int kMostAgents = 1 << 18;
  constexpr double kLongestSeconds = 0.05;
  for (int agents = kFewestAgents; agents <= kMostAgents; agents *= 2) {
    const double on_gpu = gpu_seconds(agents);
    if (on_gpu < cpu_seconds(agents)) return agents;
    if (on_gpu > kLongestSeconds) break;
  }
  return std::nullopt;
}

ChosenBackend choose_backend(const BackendOptions& wanted) {
  static Gpus gpus;
  ChosenBackend chosen{wanted, ""};
  if (wanted.kind == BackendKind::kCpu) return chosen;
  chosen.options.gpus = &gpus;
  if (wanted.kind == BackendKind::kCuda) {
    try_every_gpu(gpus);
    return chosen;
  }
  chosen.options.kind = BackendKind::kCpu;
  try {
    const BackendOptions gpu{.kind = BackendKind::kCuda, .threads = wanted.threads, .gpu = try_every_gpu(gpus)};
    const std::optional<int> crossover = find_crossover([&](int agents) { return time_tick(chosen.options, agents); },
                                                        [&](int agents) { return time_tick(gpu, agents); });
    if (!crossover) return {chosen.options, "the GPU was slower than the CPU at every size of world that was timed"};
    chosen.options.kind = BackendKind::kCuda;
    chosen.options.gpu_from_agents = *crossover;
    chosen.reason = fmt::format(
        "the GPU gave the CPU's hashes in the start-up comparison, and was faster from {} agents", *crossover);
  } catch (const BackendError& error) {
    chosen.reason = error.what();
  }
  return chosen;
}

}  // namespace droveway
