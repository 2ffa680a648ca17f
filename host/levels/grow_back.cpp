#include <algorithm>
#include <cmath>
#include <queue>
#include <unordered_map>

#include "host/input_error.h"
#include "host/levels/surfaces.h"
#include "kernels/core/grid.h"

namespace droveway::meshes {
namespace {

Cell way_between(Cell from, Cell to) { return {to.x - from.x, to.y - from.y}; }

// Ground that has spread from the nearest cell of the baked mesh.
struct Growth {
  Cell cell;
  Cell source;
  std::uint16_t level = 0;
  bool is_wall = false;

  [[nodiscard]] int distance_squared() const {
    const Cell way = way_between(source, cell);
    return way.x * way.x + way.y * way.y;
  }
  // In full, so that the order does not depend on the queue's.
  bool operator>(const Growth& other) const { return key() > other.key(); }
  [[nodiscard]] std::array<int, 6> key() const {
    return {distance_squared(), cell.y, cell.x, level, source.y, source.x};
  }
};

class Grower {
 public:
  Grower(const Surfaces& baked, double radius) : baked_(baked), space_(baked.space), radius_(radius) {}

  Surfaces grow(const AdmitFloors& admit) && {
    for (int y = 0; y < space_.rows; ++y) {
      check_in();
      for (int x = 0; x < space_.columns; ++x) {
        for (const std::uint32_t surface : baked_.in(x, y)) spread({{x, y}, {x, y}, baked_.all[surface].level});
      }
    }
    while (!waiting_.empty()) {
      check_in();
      Growth growth = waiting_.top();
      waiting_.pop();
      if (is_taken(growth.cell, growth.level)) continue;
      growth.is_wall = meets_another_side(growth);
      grown_[index_of(growth.cell)].push_back(growth);
      if (!growth.is_wall) spread(growth);
    }
    return merged(admit);
  }

 private:
  [[nodiscard]] bool is_on_map(Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < space_.columns && cell.y < space_.rows;
  }
  [[nodiscard]] int index_of(Cell cell) const { return cell.y * space_.columns + cell.x; }

  // A baked surface is its own source.
  template <class Test>
  [[nodiscard]] bool any_in(Cell cell, Test test) const {
    if (!is_on_map(cell)) return false;
    for (const std::uint32_t surface : baked_.in(cell.x, cell.y)) {
      if (test(Growth{cell, cell, baked_.all[surface].level})) return true;
    }
    const auto found = grown_.find(index_of(cell));
    return found != grown_.end() && std::ranges::any_of(found->second, test);
  }

  [[nodiscard]] bool is_taken(Cell cell, int level) const {
    return any_in(cell, [&](const Growth& there) { return std::abs(there.level - level) < space_.head_room; });
  }

  // The two sides of a wall were baked at least two radii apart, and each may have gained part of a cell.
  [[nodiscard]] bool are_on_one_side(Cell a, Cell b) const {
    const Cell way = way_between(a, b);
    return std::hypot(way.x, way.y) < std::max(2 * radius_ - 1.5, 1.9);
  }

  // A body could touch the cell from somewhere in the source's.
  [[nodiscard]] bool reaches(Cell source, Cell cell) const {
    const Cell way = way_between(source, cell);
    return std::hypot(std::max(std::abs(way.x) - 1, 0), std::max(std::abs(way.y) - 1, 0)) < radius_ - 1e-3;
  }

  // At the end of a wall, the baked way round it joins the two sides, and needs this cell.
  [[nodiscard]] bool is_in_a_doorway(const Growth& growth, Cell other_source) const {
    const int reach = static_cast<int>(radius_) + 1;
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        const Cell door = growth.cell + Cell{x, y};
        if (!is_on_map(door)) continue;
        const bool is_baked = std::ranges::any_of(baked_.in(door.x, door.y), [&](std::uint32_t surface) {
          return 2 * std::abs(baked_.all[surface].level - growth.level) < space_.head_room;
        });
        if (is_baked && reaches(door, growth.cell) && are_on_one_side(door, growth.source) &&
            are_on_one_side(door, other_source))
          return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool meets_another_side(const Growth& growth) const {
    return std::ranges::any_of(std::array{kEast, kNorth, kWest, kSouth}, [&](int step) {
      return any_in(growth.cell + step_offset(step), [&](const Growth& beside) {
        return !beside.is_wall && std::abs(beside.level - growth.level) <= space_.step &&
               !are_on_one_side(beside.source, growth.source) && !is_in_a_doorway(growth, beside.source);
      });
    });
  }

  void spread(const Growth& from) {
    for (const int step : {kEast, kNorth, kWest, kSouth}) {
      const Cell cell = from.cell + step_offset(step);
      if (is_on_map(cell) && !is_taken(cell, from.level) && reaches(from.source, cell))
        waiting_.push({cell, from.source, from.level});
    }
  }

  void add_cell(Cell cell, Surfaces& surfaces) const {
    const std::ptrdiff_t start = surfaces.starts.back();
    std::ignore = any_in(cell, [&](const Growth& there) {
      if (!there.is_wall) surfaces.all.push_back({there.level});
      return false;
    });
    std::ranges::sort(surfaces.all.begin() + start, surfaces.all.end(), {}, &Surface::level);
    surfaces.starts.push_back(static_cast<std::uint32_t>(surfaces.all.size()));
  }

  [[nodiscard]] Surfaces merged(const AdmitFloors& admit) const {
    constexpr int kTile = Surfaces::kSide;
    Surfaces surfaces{.space = space_, .starts = {0}};
    for (int tile = 0; tile < baked_.tile_columns() * baked_.tile_rows(); ++tile) {
      check_in();
      const Cell corner{tile % baked_.tile_columns() * kTile, tile / baked_.tile_columns() * kTile};
      for (int cell = 0; cell < kTile * kTile; ++cell) {
        const std::size_t before = surfaces.all.size();
        add_cell(corner + Cell{cell % kTile, cell / kTile}, surfaces);
        admit(static_cast<int>(surfaces.all.size() - before));
      }
    }
    return surfaces;
  }

  const Surfaces& baked_;
  const Space& space_;
  double radius_;
  std::priority_queue<Growth, std::vector<Growth>, std::greater<>> waiting_;  // the nearest to its source first
  std::unordered_map<int, std::vector<Growth>> grown_;                        // by cell
};

}  // namespace

Surfaces grow_back(const Surfaces& baked, double radius, const AdmitFloors& admit) {
  constexpr int kMostCells = 32;  // as for an agent
  if (radius > kMostCells)
    throw InputError(Refusal::kOverLimit, "baked_radius is over 32 cells; give a larger cell_size");
  return Grower(baked, radius).grow(admit);
}

}  // namespace droveway::meshes
