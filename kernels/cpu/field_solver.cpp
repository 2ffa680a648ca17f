#include "kernels/cpu/field_solver.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace droveway {
namespace {

constexpr int kEdgeCells = 4 * (kTileSide - 1);

// The cells just inside a tile's border, each once.
constexpr std::array<Cell, kEdgeCells> kEdge = [] {
  constexpr int kLast = kTileSide - 1;
  std::array<Cell, kEdgeCells> cells;
  for (int along = 0; along < kLast; ++along) {
    cells[along] = {along, 0};
    cells[kLast + along] = {kLast, along};
    cells[2 * kLast + along] = {along + 1, kLast};
    cells[3 * kLast + along] = {0, along + 1};
  }
  return cells;
}();

unsigned steps_out_of_tile(Cell edge) {
  constexpr unsigned kWestward = kNorthward << 2U;
  constexpr unsigned kSouthward = kNorthward << 4U;
  return (edge.x == 0 ? kWestward : 0) | (edge.x == kTileSide - 1 ? kEastward : 0) | (edge.y == 0 ? kSouthward : 0) |
         (edge.y == kTileSide - 1 ? kNorthward : 0);
}

}  // namespace

void FieldSolver::fill(const FieldBatch& batch, const BatchField& field) {
  const FillView view = fill_view(batch.grid, batch.tiles.data(), tables_);
  pending_.clear();
  for (auto place = static_cast<int>(field.tiles.first); pending_.size() < field.tiles.count; ++place) {
    const BatchTile& source = batch.tiles[place];
    PendingTile& tile = pending_.emplace_back(PendingTile{source.row});
    for (int step = 0; step < kSteps; ++step) tile.beside[step] = place_beside(view, field.tiles, place, step);
    FieldTile& cells = view.field_tiles[source.row];
    const Range goals = goal_cells_in(view, field.goal_cells, source.tile);
    tile.has_goal = goals.count > 0;
    if (field.ground == kFilledIn) {
      if (field.goal_cells.count == 0)
        tile.has_goal = std::ranges::count(cells.cells, kGoalWeight, &FieldCell::weight) > 0;
      continue;
    }
    const GroundTile& ground = ground_of(view, field, source.tile);
    const std::uint8_t* prices = prices_of(view, field, source.tile);
    for (int index = 0; index < kTileCells; ++index) cells.cells[index] = unsolved_cell(ground, prices, index);
    for (std::uint32_t goal = 0; goal < goals.count; ++goal) mark_goal(cells, view.goal_cells[goals.first + goal]);
  }
}

void FieldSolver::abandon() {
  heap_.clear();
  headed_ = end_;
  links_ = {};
}

void FieldSolver::begin(const FieldBatch& batch, const BatchField& whole) {
  fill(batch, whole);
  const Range field = whole.tiles;
  headed_ = first_ = field.first;
  end_ = field.first + field.count;
  links_ = {std::ranges::lower_bound(batch.links, first_ * kTileCells, {}, &FieldLink::from),
            std::ranges::lower_bound(batch.links, end_ * kTileCells, {}, &FieldLink::from)};
  links_by_end_.assign(links_.begin(), links_.end());
  std::ranges::sort(links_by_end_, {}, &FieldLink::to);
  waiting_.assign(field.count, {});
  heap_.clear();
  heap_.reserve(field.count);
  for (std::uint32_t tile = first_; tile < end_; ++tile) {
    if (!pending(tile).has_goal) continue;
    const FieldCell* cells = cells_of(tile).cells;
    seed(tile * kTileCells + (std::ranges::min_element(cells, cells + kTileCells, {}, &FieldCell::cost) - cells));
  }
}

void FieldSolver::advance(int tiles) {
  constexpr int kVisitsPerTile = 4;  // more than most maps take, so that little is left for finish
  work(std::int64_t{tiles} * kVisitsPerTile);
}

void FieldSolver::finish() {
  work(std::numeric_limits<std::int64_t>::max());
  for (const FieldLink& link : std::exchange(links_, {}))
    head_along_link(cell(link.from), link, cell(link.to).cost + link.cost);
}

void FieldSolver::work(std::int64_t visits) {
  while (!heap_.empty() && visits > 0) {
    std::ranges::pop_heap(heap_, std::greater());
    const std::uint64_t entry = heap_.back();
    heap_.pop_back();
    const auto tile = static_cast<std::uint32_t>(entry);
    if (waiting_[tile - first_].cost != entry >> 32U) continue;
    relax(tile);
    --visits;
  }
  for (; headed_ < end_ && visits > 0; ++headed_, --visits) {
    load_rim(headed_);
    stages_.set_headings(cells_of(headed_), *space_);
  }
}

void FieldSolver::wake(std::uint32_t tile, std::uint32_t cost, Cell entry) {
  Waiting& waiting = waiting_[tile - first_];
  if (cost >= waiting.cost) return;
  waiting.cost = cost;
  waiting.entry = entry;
  heap_.push_back(std::uint64_t{cost} << 32U | tile);
  std::ranges::push_heap(heap_, std::greater());
}

void FieldSolver::seed(std::uint32_t node) {
  wake(node / kTileCells, cell(node).cost, local_cell(static_cast<int>(node % kTileCells)));
  waiting_[node / kTileCells - first_].is_seeded = true;
}

void FieldSolver::load_rim(std::uint32_t tile) {
  for (int step = 0; step < kSteps; ++step) {
    const Cell way = step_offset(step);
    const Cell along{way.x == 0 ? 1 : 0, way.y == 0 ? 1 : 0};
    const std::int32_t beside = pending(tile).beside[step];
    const FieldCell* cells = beside < 0 ? nullptr : cells_of(beside).cells;
    Cell outside{way.x > 0 ? kTileSide : way.x, way.y > 0 ? kTileSide : way.y};
    for (int left = step % 2 == 0 ? kTileSide : 1; left > 0; --left, outside = outside + along) {
      space_->rimmed[rimmed_index(outside)] = cells == nullptr ? kUnreached : cells[local_index(outside)].cost;
    }
  }
}

void FieldSolver::relax(std::uint32_t tile) {
  const Waiting waiting = std::exchange(waiting_[tile - first_], {});
  FieldTile& own = cells_of(tile);
  std::array<std::uint32_t, kEdgeCells> before;
  for (int index = 0; index < kEdgeCells; ++index) {
    before[index] = waiting.is_seeded ? kUnreached : own.cells[local_index(kEdge[index])].cost;
  }
  load_rim(tile);
  if (!stages_.relax_tile(own, *space_, waiting.entry) && !waiting.is_seeded) return;
  for (int index = 0; index < kEdgeCells; ++index) {
    if (own.cells[local_index(kEdge[index])].cost < before[index]) wake_beyond(tile, kEdge[index]);
  }
  spread_along_links(tile);
}

// Wakes the tiles whose cells this one may now lower.
void FieldSolver::wake_beyond(std::uint32_t tile, Cell edge) {
  const FieldCell from = cells_of(tile).cells[local_index(edge)];
  for (unsigned steps = from.steps & steps_out_of_tile(edge); steps != 0; steps &= steps - 1) {
    const int step = __builtin_ctz(steps);
    const Cell outside = edge + step_offset(step);
    if (space_->rimmed[rimmed_index(outside)] <= from.cost) continue;
    const std::int32_t beside = pending(tile).beside[step_to_tile_of(outside)];
    if (beside < 0) continue;
    const FieldCell to = cells_of(beside).cells[local_index(outside)];
    const bool may_gain = step % 2 == 0 || from.cost + diagonal_cost(crossing_cost(to.weight)) < to.cost;
    if (may_gain && to.weight != kGoalWeight) wake(beside, from.cost, outside);
  }
}

void FieldSolver::spread_along_links(std::uint32_t tile) {
  const auto tile_of_end = [](const FieldLink& link) { return link.to / kTileCells; };
  for (const FieldLink& link : std::ranges::equal_range(links_by_end_, tile, {}, tile_of_end)) {
    FieldCell& start = cell(link.from);
    const std::uint32_t offer = cell(link.to).cost + link.cost;
    if (start.weight == kGoalWeight || offer >= start.cost) continue;
    start.cost = offer;
    seed(link.from);
  }
}

}  // namespace droveway
