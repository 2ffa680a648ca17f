#include <fmt/core.h>

#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "host/formats/moving_ai.h"
#include "host/input_error.h"
#include "host/routes/path_finder.h"
#include "service/cli/commands.h"
#include "service/cli/output_file.h"
#include "service/cli/progress.h"

namespace droveway {
namespace {

Vec2 corner_of(Cell cell) { return {.x = static_cast<float>(cell.x), .y = static_cast<float>(cell.y)}; }
Vec2 center_of(Cell cell) { return corner_of(cell) + Vec2{.x = 0.5F, .y = 0.5F}; }

// Queries written for another map would get answers that mean nothing.
void check_queries_fit(const PathOptions& options, const std::vector<PathQuery>& queries, const BlockedCells& cells) {
  for (const PathQuery& query : queries) {
    if (query.map_columns != cells.columns || query.map_rows != cells.rows) {
      throw InputError(
          Refusal::kInvalidValue,
          fmt::format("{}:{}: the query is for a map of {} by {} cells, but {} has {} by {}", options.queries.string(),
                      query.line, query.map_columns, query.map_rows, options.map.string(), cells.columns, cells.rows));
    }
  }
}

std::string as_json_line(std::span<const Vec2> path) {
  std::string points;
  for (const Vec2 point : path) points += fmt::format("{}[{},{}]", points.empty() ? "" : ",", point.x, point.y);
  return fmt::format(R"({{"status":"{}","points":[{}]}})", path.empty() ? "unreachable" : "found", points) + '\n';
}

}  // namespace

void find_paths(const PathOptions& options) {
  using Clock = std::chrono::steady_clock;
  Map map{.cell_size = 1, .cells = read_moving_ai_map(options.map)};
  map.bounds.max = corner_of({.x = map.cells.columns, .y = map.cells.rows});
  const std::vector<PathQuery> queries = read_moving_ai_queries(options.queries);
  check_queries_fit(options, queries, map.cells);
  check_outputs_are_separate({options.map, options.queries}, {options.out});
  PathFinder finder(map, options.radius);

  OutputFile out(options.out);
  Progress progress("query", queries.size());
  std::size_t done = 0;
  std::size_t found = 0;
  std::chrono::duration<double> searching{};
  for (const PathQuery& query : queries) {
    const Clock::time_point start = Clock::now();
    const auto path = finder.find(center_of(query.start), center_of(query.goal));
    searching += Clock::now() - start;
    found += path.empty() ? 0 : 1;
    out.write(as_json_line(path));
    progress.show(++done);
  }
  progress.clear();
  out.close();
  fmt::print("{} found, {} unreachable, in {:.3f} s of searching\n", found, done - found, searching.count());
}

}  // namespace droveway
