#include "host/routes/survey.h"

#include <algorithm>

#include "host/disjoint_sets.h"
#include "host/ground/ground.h"
#include "host/model/checks.h"

namespace droveway {
namespace {

constexpr float kWidestRadius = 1.5F;
constexpr float kLeastRoomArea = 2;  // a nook is not a place to get to
constexpr int kStoredSteps = kSteps / 2;

// Joins cells by their steps, from the roomiest. A step that is first to join two rooms is a narrows.
class Surveyor {
 public:
  Surveyor(const Ground& ground, Size cap)
      : ground_(ground), cap_(cap), sets_(grid_.cell_count()), steps_by_size_(cap + 1) {}

  Survey run() && {
    const int count = grid_.cell_count();
    regions_.reserve(count);
    for (int index = 0; index < count; ++index) {
      regions_.push_back({1, index, std::min(ground_.centre_clearance(cell_of(index)), cap_)});
    }
    for (int index = 0; index < count; ++index) {
      for (int step = 0; step < kStoredSteps && regions_[index].peak > 0; ++step) add_step(index, step);
    }
    for (int size = cap_ - 1; size > 0; --size) {
      for (const std::uint32_t code : steps_by_size_[size]) {
        const Cell cell = cell_of(code / kStoredSteps);
        join(cell, *heights_.beyond(cell, code % kStoredSteps), size);
      }
    }
    std::ranges::reverse(found_.narrows);
    for (int index = 0; index < count; ++index) {
      const Region& region = regions_[index];
      if (region.peak == 0 || static_cast<int>(sets_.find(index)) != index) continue;
      found_.islands.push_back({area_of(region), heights_.centre(cell_of(region.roomiest))});
    }
    std::ranges::stable_sort(found_.islands, std::greater(), &Survey::Island::area);
    return std::move(found_);
  }

 private:
  struct Region {
    int cells;
    int roomiest;
    Size peak;  // that cell's clearance
  };

  [[nodiscard]] Cell cell_of(int index) const {
    return {index % grid_.columns, index / grid_.columns % grid_.rows, index / grid_.columns / grid_.rows};
  }

  [[nodiscard]] float area_of(const Region& region) const {
    return static_cast<float>(region.cells) * grid_.cell_size * grid_.cell_size;
  }

  void add_step(int index, int step) {
    const Cell cell = cell_of(index);
    const std::optional<Cell> next = heights_.beyond(cell, step);
    if (!next) return;
    const Size size = ground_.clearance_toward(cell, step, *next);
    if (size >= cap_) {
      join(cell, *next, cap_);
    } else if (size > 0) {
      steps_by_size_[size].push_back(index * kStoredSteps + step);
    }
  }

  void join(Cell from, Cell to, int size) {
    const std::uint32_t a = sets_.find(grid_.index_of(from));
    const std::uint32_t b = sets_.find(grid_.index_of(to));
    if (a == b) return;
    // A ragged wall makes the clearance waver by half a cell.
    const int roomier = size + std::max(size / 4, static_cast<int>(kSizesPerCell / 2));
    const auto is_room = [&](const Region& region) {
      return region.peak >= roomier && area_of(region) >= kLeastRoomArea;
    };
    if (is_room(regions_[a]) && is_room(regions_[b])) {
      const Spot middle((grid_.centre(from) + grid_.centre(to)) * 0.5F, heights_.centre(from).z);
      found_.narrows.push_back({middle, from.floor, radius_of(size, grid_.cell_size)});
    }
    Region joined = regions_[a].peak >= regions_[b].peak ? regions_[a] : regions_[b];
    joined.cells = regions_[a].cells + regions_[b].cells;
    regions_[sets_.join(a, b)] = joined;
  }

  const Ground& ground_;
  const Grid& grid_ = ground_.grid();
  const FloorHeights& heights_ = ground_.heights();
  Size cap_;
  DisjointSets sets_;
  std::vector<Region> regions_;  // by the cell that names a set
  std::vector<std::vector<std::uint32_t>> steps_by_size_;
  Survey found_;
};

}  // namespace

Survey survey(const Map& map) {
  check_map("map", map);
  const float widest = std::clamp(kWidestRadius, map.cell_size, 12 * map.cell_size);
  const float measured = widest + std::max(widest / 4, map.cell_size / 2);
  Workers workers(0);
  Tables tables;
  Ground ground(map, tables);
  TileSet rebuilt(ground.grid());
  ground.serve(measured, 0);
  ground.update(workers, rebuilt);
  Survey found = Surveyor(ground, size_of(measured, map.cell_size)).run();
  found.widest_radius = widest;
  std::erase_if(found.narrows, [&](const Survey::Narrows& place) { return place.radius >= widest; });
  return found;
}

}  // namespace droveway
