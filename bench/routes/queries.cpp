#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "bench/figures.h"
#include "bench/routes/detour_paths.h"
#include "bench/routes/parts.h"
#include "bench/routes/plain_a_star.h"
#include "host/routes/length_along.h"
#include "host/routes/path_finder.h"
#include "kernels/stopwatch.h"

namespace droveway::bench {
namespace {

// The mean time of a call, in the quickest of some passes over the queries.
template <class Call>
double seconds_each(const Level& level, int passes, const Call& call) {
  const double least = least_seconds(passes, [&] {
    for (std::size_t index = 0; index < level.queries.size(); ++index) call(index);
  });
  return least / static_cast<double>(level.queries.size());
}

double megabytes_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

}  // namespace

Level::Level(const std::filesystem::path& file)
    : name(file.stem().string()), map{.cell_size = 1, .cells = read_moving_ai_map(file)} {
  constexpr std::size_t kSample = 300;
  map.bounds.max = {static_cast<float>(map.cells.columns), static_cast<float>(map.cells.rows)};
  const std::vector<PathQuery> all = read_moving_ai_queries(file.string() + ".scen");
  for (std::size_t index = 0; index < all.size(); index += std::max<std::size_t>(all.size() / kSample, 1)) {
    const PathQuery& query = all[index];
    if (query.map_columns == map.cells.columns && query.map_rows == map.cells.rows && query.optimal_length > 0)
      queries.push_back(query);
  }
  if (queries.empty()) throw std::runtime_error(name + " has no query that fits it");
}

double plain_query_seconds(const Level& level) {
  PlainAStar plain(level.map.cells);
  return seconds_each(level, 2, [&](std::size_t index) {
    const PathQuery& query = level.queries[index];
    if (std::abs(plain.find(query.start, query.goal) - query.optimal_length) > 0.01) {
      throw std::runtime_error(fmt::format("plain A* missed the optimum of line {}", query.line));
    }
  });
}

void time_queries(const Level& level) {
  const double plain = plain_query_seconds(level);
  PathFinder finder(level.map, kRadius, 1);  // it has no route cache
  const auto find = [&](const PathQuery& query) { return finder.find(centre_of(query.start), centre_of(query.goal)); };
  const auto time_ours = [&] { return seconds_each(level, 2, [&](std::size_t index) { find(level.queries[index]); }); };
  double ours = time_ours();
  DetourPaths detour(level.map.cells);
  std::vector<std::pair<DetourPaths::End, DetourPaths::End>> ends;
  ends.reserve(level.queries.size());
  for (const PathQuery& query : level.queries)
    ends.emplace_back(detour.end_at(centre_of(query.start)), detour.end_at(centre_of(query.goal)));
  double theirs = HUGE_VAL;
  for (int turn = 0; turn < 8; ++turn) {  // in turns, so that both meet the machine in the same moods
    theirs = std::min(
        theirs, seconds_each(level, 2, [&](std::size_t index) { detour.find(ends[index].first, ends[index].second); }));
    ours = std::min(ours, time_ours());
  }
  const auto short_of_goal =
      std::ranges::count_if(ends, [&](const auto& pair) { return !detour.find(pair.first, pair.second); });
  double mean = 0;
  double worst = 0;
  for (const PathQuery& query : level.queries) {
    const std::span<const Spot> path = find(query);
    if (path.empty()) throw std::runtime_error(fmt::format("no path for line {}", query.line));
    const double ratio = length_along<double>(path) / query.optimal_length;
    mean += ratio / static_cast<double>(level.queries.size());
    worst = std::max(worst, ratio);
  }
  fmt::print("{:16} {:6.1f} us, length mean {:.3f} worst {:.3f} | plain A* {:6.0f} us, {:5.1f}x", level.name,
             ours * 1e6, mean, worst, plain * 1e6, plain / ours);
  fmt::print(" | Detour {:6.1f} us, {:5.2f}x, {} of {} fell short\n", theirs * 1e6, theirs / ours, short_of_goal,
             ends.size());
}

void time_building(const Level& level) {
  const double plain = plain_query_seconds(level);
  double seconds = HUGE_VAL;
  double megabytes = 0;
  for (int pass = 0; pass < 3; ++pass) {
    const double before = megabytes_in_use();
    Stopwatch watch;
    const PathFinder finder(level.map, kRadius, 1);
    seconds = std::min(seconds, watch.lap());
    megabytes = megabytes_in_use() - before;
  }
  const double edit = building_edit_seconds(level);
  fmt::print(
      "{}: builds in {:.0f} ms ({:.1f} plain queries) and holds {:.1f} MB; a building takes {:.2f} ms ({:.3f} plain "
      "queries)\n",
      level.name, seconds * 1e3, seconds / plain, megabytes, edit * 1e3, edit / plain);
}

}  // namespace droveway::bench
