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
    : ground_(map, walls_), passable_(built(ground_, workers_), {size_of(kRadius, 1)}, false, {}, workers_) {}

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

FieldBatch WholeFields::prepare_batch(std::span<const Cell> goals, Tables& tables) const {
  FieldBatch batch{passable_.grid()};
  const auto tiles = static_cast<std::uint32_t>(batch.grid.tile_count());
  for (std::uint32_t tile = tables.ground_tiles.size(); tile < tiles; ++tile) {
    GroundTile& ground = tables.ground_tiles.edit(tables.ground_directory.edit(tile) = tile);
    std::ranges::copy(passable_.tile(static_cast<int>(tile)).steps, ground.steps);
    std::ranges::fill(ground.weights, kPlainWeight);
  }
  for (const Cell goal : goals) {
    const auto field = static_cast<std::uint32_t>(batch.fields.size());
    tables.goal_cells.edit(field) = {batch.grid.tile_of(goal), local_index(goal)};
    batch.fields.push_back({{field * tiles, tiles}, {field, 1}, 0});
    for (int tile = 0; tile < batch.grid.tile_count(); ++tile)
      batch.tiles.push_back({tile, static_cast<int>(batch.tiles.size())});
  }
  return batch;
}

double WholeFields::seconds_to_solve(Backend& backend, std::span<const Cell> goals) const {
  const FieldBatch batch = prepare_batch(goals, backend.tables());
  Stopwatch watch;
  backend.solve_fields(batch);
  backend.step({}, {});  // with no agents, this only waits for the device
  return watch.lap();
}

}  // namespace droveway::bench
