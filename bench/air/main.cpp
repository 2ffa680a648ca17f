// Times flyers' routes beside plain voxel A*, and their tick. docs/performance.md says what each figure is.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "bench/air/voxel_a_star.h"
#include "bench/figures.h"
#include "host/air/air_path_finder.h"
#include "host/levels/level.h"
#include "host/levels/voxels.h"
#include "host/routes/length_along.h"
#include "host/world/world.h"
#include "kernels/stopwatch.h"

namespace droveway::bench {
namespace {

constexpr float kRadius = 0.25F;
constexpr std::size_t kColdQueries = 300;
constexpr int kPasses = 3;

std::span<const Vec3> find(AirPathFinder& finder, const Map& map, const AirQuery& query) {
  const std::span<const Vec3> path = finder.find(centre_of(query.start, map), centre_of(query.goal, map));
  if (path.empty()) throw std::runtime_error("a query has no path");
  return path;
}

// Each from a map that has only been read.
void time_first_routes(const Map& map, std::span<const AirQuery> queries) {
  double eager = HUGE_VAL;
  std::uint64_t splits = 0;
  for (int pass = 0; pass < kPasses; ++pass) {
    Stopwatch watch;
    AirPathFinder finder(map, kRadius);
    finder.build_all();
    eager = std::min(eager, watch.lap());
    splits = finder.splits();
  }
  std::vector<double> times;
  for (const AirQuery& query : queries) {
    Stopwatch watch;
    AirPathFinder finder(map, kRadius);
    find(finder, map, query);
    times.push_back(watch.lap());
  }
  std::ranges::sort(times);
  const double mean = std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
  fmt::print("eager build    {:.0f} ms, {} splits\n", eager * 1e3, splits);
  fmt::print("first route    mean {:.1f} ms ({:.3f} of that), worst {:.1f} ms ({:.3f})\n", mean * 1e3, mean / eager,
             times.back() * 1e3, times.back() / eager);
}

void time_warm_routes(const Map& map, std::span<const AirQuery> queries) {
  VoxelAStar plain(map.air.voxels);
  const double theirs = least_seconds(kPasses, [&] {
    for (const AirQuery& query : queries) {
      if (std::abs(plain.find(query.start, query.goal) - query.optimal_length) > 0.01)
        throw std::runtime_error("voxel A* missed a published optimum");
    }
  });
  AirPathFinder finder(map, kRadius);
  finder.build_all();
  const double ours = least_seconds(kPasses, [&] {
    for (const AirQuery& query : queries) find(finder, map, query);
  });
  const auto count = static_cast<double>(queries.size());
  double mean = 0;
  double worst = 0;
  for (const AirQuery& query : queries) {
    const double ratio = length_along<double>(find(finder, map, query)) / query.optimal_length;
    mean += ratio / count;
    worst = std::max(worst, ratio);
  }
  fmt::print("warm route     {:.0f} us, length mean {:.3f} worst {:.3f} | voxel A* {:.0f} us, {:.1f}x\n",
             ours / count * 1e6, mean, worst, theirs / count * 1e6, theirs / ours);
}

// Two flocks that start mixed in the map's air, and leave by its two ends.
void time_ticks(const Map& map) {
  constexpr std::uint32_t kFlock = 5000;
  constexpr int kTicks = 150;
  World world({.map = map}, {.kind = BackendKind::kCpu, .threads = 1});
  const auto [low, high] = map.bounds;
  std::vector<Command> commands;
  for (const float end : {low.x, high.x - 2}) {
    const std::string group = fmt::format("{}", end);
    commands.emplace_back(Spawn{.first_id = commands.size() * kFlock,
                                .group = group,
                                .radius = 2 * kRadius,
                                .max_speed = 6,
                                .scatter = Scatter{kFlock, map.bounds, commands.size()},
                                .flies = true});
    commands.emplace_back(
        Move{.agents = group, .goal = Box{{end, low.y}, {end + 2, high.y}}, .remove_on_arrival = true});
  }
  world.step(commands);
  double steps = 0;
  Stopwatch watch;
  for (int tick = 0; tick < kTicks; ++tick) {
    world.step();
    steps += static_cast<double>(world.agent_count());
  }
  const double seconds = watch.lap();
  fmt::print("tick           {:.1f} ms with {:.0f} flyers\n", seconds / kTicks * 1e3, steps / kTicks);
}

}  // namespace
}  // namespace droveway::bench

int main(int argc, char** argv) try {
  using namespace droveway;
  if (argc != 2) {
    fmt::print(stderr, "usage: droveway-air MAP\nA MAP is a Moving AI .3dmap, with its .3dmap.3dscen beside it.\n");
    return 2;
  }
  const Map map = read_level(argv[1]).map;
  const std::vector<AirQuery> all = read_air_queries(std::string(argv[1]) + ".3dscen", map.air.voxels);
  std::vector<AirQuery> queries;
  for (std::size_t index = 0; index < all.size(); index += std::max<std::size_t>(all.size() / bench::kColdQueries, 1))
    queries.push_back(all[index]);
  if (queries.empty()) throw std::runtime_error("there are no queries");
  bench::time_first_routes(map, queries);
  bench::time_warm_routes(map, all);
  bench::time_ticks(map);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
