#include <algorithm>
#include <cmath>
#include <optional>

#include "host/disjoint_sets.h"
#include "host/levels/surfaces.h"

namespace droveway::meshes {
namespace {

struct Island {
  std::uint32_t cells = 0;
  std::uint32_t under_backs = 0;
  float fronts = 0;  // the area of the walls that face it
  float backs = 0;   // and of those that face away
  bool has_drop = false;

  // A roof seen from behind is not enough: so is a one-sided bridge, or the storey above.
  [[nodiscard]] bool is_inside_a_solid() const {
    return under_backs >= 0.9 * cells && (backs > 2 * fronts || (fronts == 0 && !has_drop));
  }
};

// The surface at the foot of a wall, `cells` out from its middle.
std::optional<std::uint32_t> surface_beside(const Surfaces& surfaces, const Face& wall, float cells) {
  const auto& [a, b, c] = wall.corners;
  const Vec2 at = Vec2{a[0] + b[0] + c[0], a[1] + b[1] + c[1]} * (1.0F / 3) +
                  wall.outward * (cells / std::sqrt(length_squared(wall.outward)));
  const Space& space = surfaces.space;
  if (!(at.x >= 0 && at.y >= 0 && at.x < static_cast<float>(space.columns) && at.y < static_cast<float>(space.rows))) {
    return std::nullopt;
  }
  const auto [foot, top] = std::minmax({a[2], b[2], c[2]});
  for (const std::uint32_t surface : surfaces.in(static_cast<int>(at.x), static_cast<int>(at.y))) {
    const int level = surfaces.all[surface].level;
    if (static_cast<float>(level + space.step) < top && static_cast<float>(level + space.head_room) > foot) {
      return surface;
    }
  }
  return std::nullopt;
}

}  // namespace

Clutter drop_clutter(Surfaces& surfaces, std::span<const Face> faces, double least_cells) {
  DisjointSets sets(surfaces.all.size());
  surfaces.for_each_join([&](std::uint32_t a, std::uint32_t b) { sets.join(a, b); });
  const DisjointSets::Numbering numbers = std::move(sets).number();

  std::vector<Island> islands(numbers.count);
  for (std::size_t surface = 0; surface < surfaces.all.size(); ++surface) {
    Island& island = islands[numbers.of[surface]];
    ++island.cells;
    island.under_backs += surfaces.all[surface].under_a_back ? 1 : 0;
    island.has_drop |= surfaces.all[surface].at_drop;
  }
  for (const Face& face : faces) {
    const float area = std::sqrt(length_squared(face.outward));
    if (face.facing != Facing::kSteep || area == 0) continue;
    if (const auto ahead = surface_beside(surfaces, face, 1.5F)) islands[numbers.of[*ahead]].fronts += area;
    if (const auto behind = surface_beside(surfaces, face, -1.5F)) islands[numbers.of[*behind]].backs += area;
  }

  const auto is_speck = [&](const Island& island) { return island.cells < least_cells; };
  for (std::size_t surface = 0; surface < surfaces.all.size(); ++surface) {
    const Island& island = islands[numbers.of[surface]];
    if (is_speck(island) || island.is_inside_a_solid()) surfaces.all[surface].level = Floors::kNoSurface;
  }
  Clutter clutter;
  for (const Island& island : islands) {
    if (is_speck(island)) {
      ++clutter.specks;
    } else if (island.is_inside_a_solid()) {
      ++clutter.insides;
    } else {
      ++clutter.islands;
    }
  }
  return clutter;
}

}  // namespace droveway::meshes
