#include "bench/fields/whole_fields.h"

#include <random>

#include "kernels/stopwatch.h"

namespace droveway::bench {
namespace {

constexpr float kRadius = 0.4F;

const Ground& built(Ground& ground, Workers& workers) {
  TileSet rebuilt(ground.grid());
  ground.serve(kRadius, 0);
  ground.update(workers, rebuilt);
  return ground;
}

}  // namespace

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

WholeFields::WholeFields(const Map& map)
    : ground_(map, walls_), passable_(built(ground_, workers_), {size_of(kRadius, 1)}, workers_) {}

std::vector<Cell> WholeFields::open_cells(int count) const {
  std::mt19937 random(2);
  std::vector<Cell> cells;
  while (std::ssize(cells) < count) {
    const Cell cell{static_cast<int>(random() % passable_.grid().columns),
                    static_cast<int>(random() % passable_.grid().rows)};
    if (passable_.is_open(cell)) cells.push_back(cell);
  }
  return cells;
}

FieldBatch WholeFields::prepare_batch(std::span<const Cell> goals, Table<FieldTile>& rows) const {
  const Grid& grid = passable_.grid();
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
      for (int index = 0; index < kTileCells; ++index) cells[index] = {.steps = passable_.tile(tile).steps[index]};
      if (pending.has_goal)
        cells[local_index(goal)] = {.cost = 0, .steps = cells[local_index(goal)].steps, .weight = kGoalWeight};
    }
  }
  return batch;
}

double WholeFields::seconds_to_solve(Backend& backend, std::span<const Cell> goals) const {
  const FieldBatch batch = prepare_batch(goals, backend.tables().field_tiles);
  Stopwatch watch;
  backend.solve_fields(batch);
  backend.step({});  // with no agents, this only waits for the device
  return watch.lap();
}

}  // namespace droveway::bench
