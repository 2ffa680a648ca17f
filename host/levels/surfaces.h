#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <ranges>
#include <span>
#include <vector>

#include "host/levels/mesh.h"
#include "kernels/check_in.h"

// The steps from a mesh to floors. Here x and y are in cells from the map's corner, and z is in levels.
namespace droveway::meshes {

enum class Facing : std::uint8_t { kGround, kSteep, kDown };

struct Face {
  std::array<std::array<float, 3>, 3> corners;
  Vec2 outward;  // the level part of its normal, in square metres of the face
  Facing facing;
};

struct Space {
  int columns = 0;
  int rows = 0;
  int top = 0;  // level L is the heights from L to L + 1, and no face above this one matters
  int step = 0;
  int head_room = 0;
  int half_rise = 0;                      // of the steepest slope, from a cell's centre to its corner
  bool keeps_every_touched_cell = false;  // even at a drop, where its centre is off the ground
};

struct Surface {
  std::uint16_t level = Floors::kNoSurface;  // which also marks one that has been dropped
  bool at_drop = false;                      // beside a cell with nothing in it at this height
  bool under_a_back = false;                 // the next face above is seen from behind
};

// Each cell's surfaces, from the lowest. They are stored tile by tile, as they are found.
struct Surfaces {
  static constexpr int kSide = 64;

  Space space;
  std::vector<std::uint32_t> starts;  // of each cell in `all`, and then the end
  std::vector<Surface> all;

  [[nodiscard]] int tile_columns() const { return (space.columns + kSide - 1) / kSide; }
  [[nodiscard]] int tile_rows() const { return (space.rows + kSide - 1) / kSide; }

  // Places in `all`.
  [[nodiscard]] auto in(int x, int y) const {
    const auto [column, row] = std::array{static_cast<unsigned>(x), static_cast<unsigned>(y)};  // which divide quicker
    const unsigned cell =
        ((row / kSide * tile_columns() + column / kSide) * kSide + row % kSide) * kSide + column % kSide;
    return std::views::iota(starts[cell], starts[cell + 1]);
  }
  [[nodiscard]] bool is_kept(std::uint32_t surface) const { return all[surface].level != Floors::kNoSurface; }

  // Calls visit(in(x, y)), row by row.
  template <class Visit>
  void for_each_cell(Visit visit) const {
    for (int y = 0; y < space.rows; ++y) {
      check_in();
      for (int x = 0; x < space.columns; ++x) visit(in(x, y));
    }
  }

  // Calls visit(a, b) once for each pair that an agent can step between.
  template <class Visit>
  void for_each_join(Visit visit) const {
    const auto between = [&](auto here, auto there) {
      for (const std::uint32_t a : here) {
        for (const std::uint32_t b : there) {
          if (std::abs(all[a].level - all[b].level) <= space.step && is_kept(a) && is_kept(b)) visit(a, b);
        }
      }
    };
    for (int y = 0; y < space.rows; ++y) {
      check_in();
      for (int x = 0; x < space.columns; ++x) {
        const auto here = in(x, y);
        if (here.empty()) continue;
        if (x > 0) between(in(x - 1, y), here);
        if (y > 0) between(in(x, y - 1), here);
      }
    }
  }
};

// Told each greater number of floors, as it is found to be needed. It may throw.
using AdmitFloors = std::function<void(int floors)>;

// Finds the ground that has head room. Throws InputError if that would take too long.
Surfaces rasterise(std::span<const Face> faces, const Space& space, const AdmitFloors& admit);

// Gives a navigation mesh back the `radius`, in cells, that was taken off its edges. What it kept apart stays apart.
Surfaces grow_back(const Surfaces& baked, double radius, const AdmitFloors& admit);

struct Clutter {
  int specks = 0;
  int insides = 0;
  int islands = 0;  // that are kept
};

// Drops islands of under `least_cells`, and those inside solids.
Clutter drop_clutter(Surfaces& surfaces, std::span<const Face> faces, double least_cells);

// Says which steps and slopes keep large islands apart. `walked` is what became of the faces, and then the map.
std::vector<std::string> explain_islands(const Surfaces& walked, std::vector<Face> faces, const Map& map,
                                         const MeshOptions& options);

// Fills in the size, the count and the levels. Seams between floors run level, and the longest are avoided first.
Floors assign_floors(const Surfaces& surfaces, const AdmitFloors& admit);

}  // namespace droveway::meshes
