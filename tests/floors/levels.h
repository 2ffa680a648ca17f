#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "host/levels/mesh.h"
#include "host/shape_math.h"
#include "tests/routes/support.h"

namespace droveway::test {

// A small mesh, which also knows its own exact heights.
class Level {
 public:
  // It rises from `low` at its least x or y to `high` at its greatest.
  Level& slope(const Box& box, float low, float high, bool along_x = true) {
    patches_.push_back({box, low, high, along_x});
    const auto corner = [&](Vec2 at) { return std::array{at.x, at.y, patches_.back().height_at(at)}; };
    return quad({corner(box.min), corner({box.max.x, box.min.y}), corner(box.max), corner({box.min.x, box.max.y})});
  }
  Level& deck(const Box& box, float z) { return slope(box, z, z); }

  // A solid that stands on `base`.
  Level& block(const Box& box, float top, float base = 0) {
    const std::array<Vec2, 5> round{{box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}, box.min}};
    for (int side = 0; side < 4; ++side) {
      const auto [a, b] = std::pair(round[side], round[side + 1]);
      quad({{{a.x, a.y, base}, {b.x, b.y, base}, {b.x, b.y, top}, {a.x, a.y, top}}});
    }
    return deck(box, top);
  }

  [[nodiscard]] WorldSettings world(float step_height = 0.5F) const {
    return {.map = map_of_mesh(mesh_, {.axes = Axes::kZUp, .step_height = step_height})};
  }

  // How far a point is over or under the nearest surface.
  [[nodiscard]] float height_off(Spot spot) const {
    float least = kHuge;
    for (const Patch& patch : patches_) {
      if (contains(patch.box, spot)) least = std::min(least, std::abs(patch.height_at(spot) - spot.z));
    }
    return least;
  }

 private:
  struct Patch {
    Box box;
    float low;
    float high;
    bool along_x;

    [[nodiscard]] float height_at(Vec2 at) const {
      const float part =
          along_x ? (at.x - box.min.x) / (box.max.x - box.min.x) : (at.y - box.min.y) / (box.max.y - box.min.y);
      return low + (high - low) * part;
    }
  };

  Level& quad(const std::array<std::array<float, 3>, 4>& corners) {
    const auto first = static_cast<std::uint32_t>(mesh_.vertices.size() / 3);
    for (const auto& corner : corners) mesh_.vertices.insert(mesh_.vertices.end(), corner.begin(), corner.end());
    for (const std::uint32_t index : {0, 1, 2, 0, 2, 3}) mesh_.indices.push_back(first + index);
    return *this;
  }

  Mesh mesh_;
  std::vector<Patch> patches_;
};

inline constexpr float kDeck = 4;

// A field, with a bridge along x from a ramp at each end. The deck is over x = 24 to 56 and y = 26 to 34.
inline Level bridge() {
  Level level;
  level.deck({{0, 0}, {80, 60}}, 0).deck({{24, 26}, {56, 34}}, kDeck);
  return level.slope({{14, 26}, {24, 34}}, 0, kDeck).slope({{56, 26}, {66, 34}}, kDeck, 0);
}

// Rooms of 20 x 20 m, 3 m over one another. The ramps go round their outside.
inline Level tower(int storeys) {
  Level level;
  for (int storey = 0; storey < storeys; ++storey) {
    const auto z = static_cast<float>(3 * storey);
    level.deck({{0, 0}, {20, 20}}, z);
    if (storey + 1 == storeys) break;
    level.deck({{20, 0}, {24, 4}}, z).slope({{21, 4}, {24, 16}}, z, z + 3, false).deck({{20, 16}, {24, 20}}, z + 3);
  }
  return level;
}

inline Spot spot_in_row(const Simulation& sim, std::size_t row) {
  return {sim.position_in_row(row), sim.agents.z.at(row)};
}

inline Spot spot_of(const Simulation& sim, AgentId id) {
  return spot_in_row(sim, std::ranges::find(sim.agents.id, id) - sim.agents.id.begin());
}

inline Spawn at_height(Spawn spawn, float z) {
  if (spawn.scatter) spawn.scatter->z = z;
  spawn.z.assign(spawn.positions.size(), z);
  return spawn;
}

inline Move at_height(Move move, float z) {
  move.z = {z};
  return move;
}

}  // namespace droveway::test
