// Times whole fields on one thread against heap fast marching, and prints JSON.
// Usage: droveway-fields [FILE.map ...]. With no file it takes an open and a strewn map of 1024 by 1024 cells.

#include <fmt/format.h>

#include <cmath>

#include "bench/fields/fast_marching.h"
#include "bench/fields/whole_fields.h"
#include "host/levels/moving_ai.h"
#include "kernels/stopwatch.h"

namespace droveway::bench {
namespace {

constexpr int kSide = 1024;

Map map_of(const BlockedCells& cells) {
  return {{{0, 0}, {static_cast<float>(cells.columns), static_cast<float>(cells.rows)}}, 1, cells};
}

// Ours may be a little cheaper, since it also steps diagonally.
void require_like_costs(const Grid& grid, const Table<FieldTile>& tiles, const FastMarching& marching) {
  double ours = 0;
  double theirs = 0;
  for (int index = 0; index < grid.columns * grid.rows; ++index) {
    const Cell cell{index % grid.columns, index / grid.columns};
    if (std::isinf(marching.cost(cell))) continue;
    ours += static_cast<double>(tiles[grid.tile_of(cell)].cells[local_index(cell)].cost) / kCellCost;
    theirs += marching.cost(cell);
  }
  if (std::abs(ours - theirs) > theirs / 10) {
    throw std::runtime_error(
        fmt::format("our costs add up to {:.0f}, and those of fast marching to {:.0f}", ours, theirs));
  }
}

// The mean over a few goals of the best of a few runs.
std::string time_case(const std::string& name, const Map& map) {
  constexpr int kGoals = 4;
  constexpr int kRuns = 3;
  const WholeFields fields(map);
  FastMarching marching(map.cells);
  const std::unique_ptr<Backend> backend = make_backend({.kind = BackendKind::kCpu, .threads = 1});
  double ours = 0;
  double theirs = 0;
  for (const Cell goal : fields.open_cells(kGoals)) {
    double our_best = kHuge;
    double their_best = kHuge;
    for (int run = 0; run < kRuns; ++run) {
      our_best = std::min(our_best, fields.seconds_to_solve(*backend, {&goal, 1}));
      Stopwatch watch;
      marching.solve(goal);
      their_best = std::min(their_best, watch.lap());
    }
    require_like_costs(fields.passable().grid(), backend->tables().field_tiles, marching);
    ours += our_best;
    theirs += their_best;
  }
  return fmt::format(R"({{"name": {:?}, "ours_ms": {:.2f}, "fast_marching_ms": {:.2f}}})", name, ours * 1e3 / kGoals,
                     theirs * 1e3 / kGoals);
}

}  // namespace
}  // namespace droveway::bench

int main(int argc, char** argv) try {
  using namespace droveway::bench;
  std::vector<std::string> cases;
  for (const std::filesystem::path file : std::span(argv + 1, argc - 1)) {
    cases.push_back(time_case(file.stem(), map_of(droveway::read_moving_ai_map(file))));
  }
  if (cases.empty()) {
    cases = {time_case("open", map_of({kSide, kSide, std::vector<std::uint8_t>(kSide * kSide)})),
             time_case("strewn with walls", strewn_map(kSide))};
  }
  fmt::print("{{\"cases\": [\n{}\n]}}\n", fmt::join(cases, ",\n"));
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
