#include <fmt/core.h>

#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "host/air/air_path_finder.h"
#include "host/ground/outline.h"
#include "host/input_error.h"
#include "host/levels/moving_ai.h"
#include "host/levels/voxels.h"
#include "host/routes/path_finder.h"
#include "service/cli/commands.h"
#include "service/cli/output_file.h"
#include "service/cli/progress.h"
#include "service/wire/map_file.h"

namespace droveway {
namespace {

// A query's squares are the map's cells, or whole blocks of them, such as a Tiled map's tiles. Queries written for
// another map would get answers that mean nothing.
void check_queries_fit(const PathOptions& options, const std::vector<PathQuery>& queries, const Grid& grid,
                       LevelFormat format) {
  for (const PathQuery& query : queries) {
    const int block = grid.columns / query.map_columns;
    const bool may_be_blocks = block == 1 || format != LevelFormat::kMovingAi;
    if (!may_be_blocks || query.map_columns * block != grid.columns || query.map_rows * block != grid.rows) {
      throw InputError(
          Refusal::kInvalidValue,
          fmt::format("{}:{}: the query is for a map of {} by {} cells, but {} has {} by {}", options.queries.string(),
                      query.line, query.map_columns, query.map_rows, options.map.string(), grid.columns, grid.rows));
    }
  }
}

Vec2 center_of(Cell square, const PathQuery& query, const Grid& grid) {
  const int block = grid.columns / query.map_columns;
  return grid.origin + (as_vector(square) + Vec2{0.5F, 0.5F}) * (static_cast<float>(block) * grid.cell_size);
}

// `x`, `y` and `z` are members of Point.
template <class Point>
std::string as_json_line(std::span<const Point> path, bool has_heights) {
  std::string points;
  for (const Point point : path) {
    points += fmt::format("{}[{},{}{}]", points.empty() ? "" : ",", point.x, point.y,
                          has_heights ? fmt::format(",{}", point.z) : "");
  }
  return fmt::format(R"({{"status":"{}","points":[{}]}})", path.empty() ? "unreachable" : "found", points) + '\n';
}

template <class Query, class Find>
void answer_all(const PathOptions& options, const std::vector<Query>& queries, bool has_heights, const Find& find) {
  using Clock = std::chrono::steady_clock;
  OutputFile out(options.out);
  Progress progress("query", queries.size());
  std::size_t done = 0;
  std::size_t found = 0;
  std::chrono::duration<double> searching{};
  for (const Query& query : queries) {
    const Clock::time_point start = Clock::now();
    const auto path = find(query);
    searching += Clock::now() - start;
    found += path.empty() ? 0 : 1;
    out.write(as_json_line(path, has_heights));
    progress.show(++done);
  }
  progress.clear();
  out.close();
  fmt::print("{} found, {} unreachable, in {:.3f} s of searching\n", found, done - found, searching.count());
}

}  // namespace

void find_paths(const PathOptions& options) {
  Level level = load_level(options.map, options.level);
  for (const std::string& warning : level.notes.warnings) fmt::print(stderr, "{}: {}\n", options.map.string(), warning);
  level.files.push_back(options.queries);
  check_outputs_are_separate(level.files, {options.out});
  const Map& map = level.map;
  if (!map.air.voxels.solid.empty()) {
    const std::vector<AirQuery> queries = read_air_queries(options.queries, map.air.voxels);
    AirPathFinder finder(map, options.radius);
    answer_all(options, queries, true, [&](const AirQuery& query) {
      return finder.find(centre_of(query.start, map), centre_of(query.goal, map));
    });
    return;
  }
  const Grid grid = grid_of(map);
  const std::vector<PathQuery> queries = read_moving_ai_queries(options.queries);
  check_queries_fit(options, queries, grid, level.format);
  PathFinder finder(map, options.radius);
  answer_all(options, queries, map.floors.count > 0, [&](const PathQuery& query) {
    return finder.find(center_of(query.start, query, grid), center_of(query.goal, query, grid));
  });
}

}  // namespace droveway
