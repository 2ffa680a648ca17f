#include <fmt/core.h>

#include <random>

#include "bench/check/checks.h"
#include "host/ground/passage.h"
#include "kernels/stopwatch.h"

namespace droveway::bench {
namespace {

constexpr float kRadius = 0.4F;

// Cells of 1 m, with walls of up to 40 m strewn over them.
Map strewn_map(int side) {
  const auto metres = static_cast<float>(side);
  Map map{{{0, 0}, {metres, metres}}, 1, {side, side, std::vector<std::uint8_t>(side * side)}};
  std::mt19937 random(1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int wall = 0; wall < side * side / 500; ++wall) {
    Cell cell{below(side), below(side)};
    const Cell along = step_offset(below(2) == 0 ? kEast : kNorth);
    for (int left = 4 + below(37); left > 0 && cell.x < side && cell.y < side; --left, cell = cell + along) {
      map.cells.blocked[cell.y * side + cell.x] = 1;
    }
  }
  return map;
}

std::vector<Cell> open_cells(const Passage& passage, int count) {
  std::mt19937 random(2);
  std::vector<Cell> cells;
  while (std::ssize(cells) < count) {
    const Cell cell{static_cast<int>(random() % passage.grid().columns),
                    static_cast<int>(random() % passage.grid().rows)};
    if (passage.is_open(cell)) cells.push_back(cell);
  }
  return cells;
}

// A field on every tile of the map, for each goal.
FieldBatch prepare_batch(const Passage& passage, std::span<const Cell> goals, Table<FieldTile>& rows) {
  const Grid& grid = passage.grid();
  FieldBatch batch;
  rows.grow_to(static_cast<std::uint32_t>(goals.size() * grid.tile_count()));
  for (const Cell goal : goals) {
    const auto first = static_cast<std::int32_t>(batch.tiles.size());
    batch.fields.push_back({static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(grid.tile_count())});
    for (int tile = 0; tile < grid.tile_count(); ++tile) {
      PendingTile pending{.row = first + tile, .has_goal = tile == grid.tile_of(goal)};
      for (int step = 0; step < kSteps; ++step) {
        const int beside = grid.tile_beside(tile, step);
        pending.beside[step] = beside < 0 ? -1 : first + beside;
      }
      batch.tiles.push_back(pending);
      FieldCell* cells = rows.edit(pending.row).cells;
      for (int index = 0; index < kTileCells; ++index) cells[index] = {.steps = passage.tile(tile).steps[index]};
      if (pending.has_goal)
        cells[local_index(goal)] = {.cost = 0, .steps = cells[local_index(goal)].steps, .weight = kGoalWeight};
    }
  }
  return batch;
}

double seconds_to_solve(Backend& backend, const Passage& passage, std::span<const Cell> goals) {
  const FieldBatch batch = prepare_batch(passage, goals, backend.tables().field_tiles);
  Stopwatch watch;
  backend.solve_fields(batch);
  backend.step({});  // with no agents, this only waits for the device
  return watch.lap();
}

}  // namespace

bool time_fields(const Pairing& pairing, int field_count, int cells_per_side) {
  Tables walls;
  Workers workers(0);
  Ground ground(strewn_map(cells_per_side), walls);
  TileSet rebuilt(ground.grid());
  ground.serve(kRadius, 0);
  ground.update(workers, rebuilt);
  const Passage passage(ground, {size_of(kRadius, 1)}, workers);
  const std::vector<Cell> goals = open_cells(passage, field_count);

  const std::unique_ptr<Backend> subject = make_backend(pairing.subject);
  const std::unique_ptr<Backend> reference = make_backend(pairing.reference);
  seconds_to_solve(*subject, passage, goals);  // takes its memory, and loads its kernels
  const double subject_seconds = seconds_to_solve(*subject, passage, goals);
  const double reference_seconds = seconds_to_solve(*reference, passage, goals);
  subject->fetch_fields();
  reference->fetch_fields();

  const Table<FieldTile>& expected_tiles = reference->tables().field_tiles;
  const Table<FieldTile>& got_tiles = subject->tables().field_tiles;
  std::size_t reached = 0;
  std::string mismatch;
  for (int row = 0; row < static_cast<int>(expected_tiles.size()); ++row) {
    for (int index = 0; index < kTileCells; ++index) {
      const FieldCell expected = expected_tiles[row].cells[index];
      const FieldCell got = got_tiles[row].cells[index];
      reached += expected.cost < kUnreached ? 1 : 0;
      const bool equal =
          got.cost == expected.cost && got.heading_x == expected.heading_x && got.heading_y == expected.heading_y;
      if (equal || !mismatch.empty()) continue;
      const int tiles = ground.grid().tile_count();
      const Cell cell = ground.grid().first_cell(row % tiles) + local_cell(index);
      mismatch = fmt::format("**MISMATCH first in field {}, cell ({}, {})**: {} ({}, {}), not {} ({}, {})", row / tiles,
                             cell.x, cell.y, got.cost, got.heading_x, got.heading_y, expected.cost, expected.heading_x,
                             expected.heading_y);
    }
  }
  fmt::print("| {} | {} | {:.1f} | {:.2f} | {:.1f} | {} |\n", field_count, reached, subject_seconds * 1e3,
             subject_seconds * 1e3 / field_count, reference_seconds * 1e3, mismatch.empty() ? "equal" : mismatch);
  return mismatch.empty();
}

}  // namespace droveway::bench
