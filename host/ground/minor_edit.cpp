#include "host/ground/minor_edit.h"

#include <algorithm>
#include <cstring>

namespace droveway {
namespace {

constexpr int kMostChangedCells = 160;
constexpr int kMargin = 15;
constexpr int kSide = 64;
static_assert(kTileSide + 2 * kMargin + 2 <= kSide);

// Some cells round an edit, with a border of one that stands for the world outside.
class Window {
 public:
  Window(const Grid& grid, Cell low, Cell high, const OldSteps& steps_of)
      : columns_(high.x - low.x + 1), rows_(high.y - low.y + 1) {
    std::fill_n(labels_.begin(), (rows_ + 2) * kSide, kOutside);
    for (int y = 0; y < rows_; ++y) {
      for (int x = 0; x < columns_;) {
        const Cell cell = low + Cell{x, y};
        const int run = std::min(columns_ - x, kTileSide - cell.x % kTileSide);
        std::memcpy(&steps_[index_of(x, y)], &steps_of(grid.tile_of(cell))[local_index(cell)], run);
        std::fill_n(&labels_[index_of(x, y)], run, 0);
        x += run;
      }
    }
  }

  // For each cell round the edge that has a step out of the window: the first such cell that it is joined to inside.
  std::vector<std::uint16_t> ways_through() {
    std::vector<std::uint16_t> firsts;
    for_edge([&](int index) {
      if (!leads_out(index)) return;
      if (labels_[index] == 0) flood(index);
      firsts.push_back(labels_[index]);
    });
    return firsts;
  }

  [[nodiscard]] bool has_open_edge() const {
    unsigned steps = 0xff;
    for_edge([&](int index) { steps &= steps_[index]; });
    return steps == 0xff;
  }

 private:
  static constexpr std::uint16_t kOutside = 0xffff;

  static int index_of(int x, int y) { return (y + 1) * kSide + x + 1; }
  static int beyond(int index, int step) { return index + step_offset(step).y * kSide + step_offset(step).x; }

  template <class Visit>
  void for_edge(const Visit& visit) const {
    for (int y = 0; y < rows_; ++y) {
      for (int x = 0; x < columns_; x += y == 0 || y == rows_ - 1 ? 1 : std::max(columns_ - 1, 1))
        visit(index_of(x, y));
    }
  }

  [[nodiscard]] bool leads_out(int index) const {
    for (int step = 0; step < kSteps; ++step) {
      if (has_step(steps_[index], step) && labels_[beyond(index, step)] == kOutside) return true;
    }
    return false;
  }

  void flood(int first) {
    labels_[first] = stack_[0] = static_cast<std::uint16_t>(first);
    for (int depth = 1; depth > 0;) {
      const int index = stack_[--depth];
      DW_UNROLL
      for (int step = 0; step < kSteps; ++step) {
        const int next = beyond(index, step);
        if (labels_[next] != 0 || !has_step(steps_[index], step)) continue;
        labels_[next] = labels_[first];
        stack_[depth++] = static_cast<std::uint16_t>(next);
      }
    }
  }

  int columns_;
  int rows_;
  std::array<std::uint8_t, kSide * kSide> steps_;
  std::array<std::uint16_t, kSide * kSide> labels_;
  std::array<std::uint16_t, kSide * kSide> stack_;
};

}  // namespace

bool is_minor_edit(const PassableCells& passable, int tile, const OldSteps& old_steps) {
  const Grid& grid = passable.grid();
  const TileSteps& before = old_steps(tile);
  const TileSteps& after = passable.tile(tile).steps;
  Cell low{grid.columns, grid.rows};
  Cell high{-1, -1};
  int changed = 0;
  const Cell corner = grid.first_cell(tile);
  for (int index = 0; index < kTileCells; ++index) {
    if (index % kTileSide == 0 && std::memcmp(&before[index], &after[index], kTileSide) == 0) index += kTileSide - 1;
    if (before[index] == after[index]) continue;
    const Cell cell = corner + local_cell(index);
    low = {std::min(low.x, cell.x), std::min(low.y, cell.y)};
    high = {std::max(high.x, cell.x), std::max(high.y, cell.y)};
    ++changed;
  }
  if (changed == 0 || changed > kMostChangedCells) return changed == 0;
  const OldSteps new_steps = [&](int index) -> const TileSteps& { return passable.tile(index).steps; };
  // Any window is proof enough. One may fail merely because another edit lies on its edge.
  return std::ranges::any_of(std::array{4, 7, 11, kMargin}, [&](int margin) {
    const Cell first{std::max(low.x - margin, 0), std::max(low.y - margin, 0), corner.floor};
    const Cell last{std::min(high.x + margin, grid.columns - 1), std::min(high.y + margin, grid.rows - 1)};
    Window was(grid, first, last, old_steps);
    Window is(grid, first, last, new_steps);
    if (was.has_open_edge() && is.has_open_edge()) return true;
    const std::vector<std::uint16_t> ways = was.ways_through();
    // With no way out, the window holds the whole of an island, and says nothing of it.
    return !ways.empty() && ways == is.ways_through();
  });
}

}  // namespace droveway
