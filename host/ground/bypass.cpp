#include "host/ground/bypass.h"

#include "host/ground/ground.h"

namespace droveway {
namespace {

constexpr int kUnvisited = -1;
constexpr int kInJam = -2;

}  // namespace

int& BypassSearch::flood_at(const Grid& grid, Cell cell) {
  const int tile = grid.tile_of(cell);
  if (!tiles_.contains(tile)) {
    tiles_.add(tile);
    flood_of_.resize(flood_of_.size() + kTileCells, kUnvisited);
  }
  return flood_of_[tiles_.place_of(tile) * kTileCells + local_index(cell)];
}

BypassSearch::Flood& BypassSearch::root_of(int flood) {
  while (floods_[flood].parent != flood) flood = floods_[flood].parent = floods_[floods_[flood].parent].parent;
  return floods_[flood];
}

void BypassSearch::reach_cell(const Grid& grid, const Visit& visit, Flood& flood) {
  int& earlier = flood_at(grid, visit.cell);
  if (earlier == kUnvisited) {
    earlier = flood.parent;
    ++flood.cells;
    ++flood.waiting;
    queue_.push_back(visit);
  } else if (earlier != kInJam && &root_of(earlier) != &flood) {
    Flood& other = root_of(earlier);
    flood.cells += other.cells;
    flood.waiting += other.waiting;
    other.parent = flood.parent;
    --sides_;
  }
}

bool BypassSearch::has_bypass(const Ground& ground, Size size, std::span<const Cell> jam, int reach,
                              std::int64_t& budget) {
  const Grid& grid = ground.grid();
  tiles_.clear();
  flood_of_.clear();
  floods_.clear();
  queue_.clear();
  for (const Cell cell : jam) flood_at(grid, cell) = kInJam;
  for (const Cell cell : jam) {
    for (int step = 0; step < kSteps; ++step) {
      const std::optional<Cell> next = ground.step_from(cell, step, size);
      if (!next || flood_at(grid, *next) != kUnvisited) continue;
      reach_cell(grid, {*next, 0}, floods_.emplace_back(Flood{static_cast<int>(floods_.size())}));
    }
  }
  sides_ = static_cast<int>(floods_.size());

  for (std::size_t index = 0; index < queue_.size() && sides_ > 1 && queue_[index].steps <= reach; ++index, --budget) {
    const Visit visit = queue_[index];
    Flood& flood = root_of(flood_at(grid, visit.cell));
    for (int step = 0; step < kSteps; ++step) {
      if (const std::optional<Cell> next = ground.step_from(visit.cell, step, size))
        reach_cell(grid, {*next, visit.steps + 1}, flood);
    }
    if (--flood.waiting > 0) continue;
    if (flood.cells > static_cast<int>(jam.size()) / 4) break;  // a whole side, shut in by the jam
    --sides_;
  }
  return sides_ <= 1;
}

}  // namespace droveway
