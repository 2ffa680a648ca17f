#include <map>

#include "host/levels/obj.h"
#include "host/levels/text_file.h"
#include "tests/floors/levels.h"
#include "tests/levels/test_files.h"

namespace droveway::test {
namespace {

// The triangles of a mesh with y up, by the square metres that they may be over.
class TrueGround {
 public:
  explicit TrueGround(const Mesh& mesh) {
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
      Triangle corners;
      for (int i = 0; i < 3; ++i) {
        const float* const given = &mesh.vertices[3 * mesh.indices[first + i]];
        corners[i] = {{given[0], -given[2]}, given[1]};
      }
      if (cross(corners[1] - corners[0], corners[2] - corners[0]) <= 0) continue;
      const Box box = bounds_of(Polygon{{corners[0], corners[1], corners[2]}});
      for (int x = square_of(box.min).first; x <= square_of(box.max).first; ++x) {
        for (int y = square_of(box.min).second; y <= square_of(box.max).second; ++y)
          squares_[{x, y}].push_back(corners);
      }
    }
  }

  // How far a point is over or under the nearest that faces up.
  float height_off(Spot spot) {
    float least = kHuge;
    for (const auto& [a, b, c] : squares_[square_of(spot)]) {
      const float u = cross(spot - a, c - a) / cross(b - a, c - a);
      const float v = cross(b - a, spot - a) / cross(b - a, c - a);
      if (std::min({u, v, 1 - u - v}) < -1e-3F) continue;
      least = std::min(least, std::abs(a.z + (b.z - a.z) * u + (c.z - a.z) * v - spot.z));
    }
    return least;
  }

 private:
  using Triangle = std::array<Spot, 3>;

  static std::pair<int, int> square_of(Vec2 point) {
    return {static_cast<int>(std::floor(point.x)), static_cast<int>(std::floor(point.y))};
  }

  std::map<std::pair<int, int>, std::vector<Triangle>> squares_;
};

using Dungeon = BothPlanners;

TEST_P(Dungeon, ThreeHundredCrossItAndKeepToItsSurface) {
  if (outside_data().empty()) GTEST_SKIP() << kNoOutsideData;
  const std::filesystem::path file = outside_data() / "meshes/dungeon.obj";
  const Mesh mesh = parse_obj(file, read_text_file(file));
  TrueGround ground(mesh);
  const MeshOptions options;
  // From the round room's end, up to the foot of the spiral or down the curved stairs.
  for (const Spot goal : {Spot({19.5F, 70}, 15), Spot({-13, -3}, 1.5F)}) {
    Simulation sim({.map = map_of_mesh(mesh, options)});
    sim.step({at_height(spawn_in(1, "crowd", 300, Box{{13, -9}, {50, 5}}), 10),
              at_height(leave_by("crowd", Circle{goal, 2}, GetParam()), goal.z)});
    float worst = 0;
    EXPECT_TRUE(play_out(sim, 30 * 120, [&] {
      for (std::size_t row = 0; row < sim.agents.id.size(); ++row) {
        worst = std::max(worst, ground.height_off(spot_in_row(sim, row)));
      }
    }));
    EXPECT_EQ(sim.count(EventKind::kArrived), 300);
    EXPECT_LE(worst, options.step_height);
    std::cout << sim.world.tick() << " ticks, and " << worst << " m off the mesh at worst\n";
  }
}

INSTANTIATE_TEST_SUITE_P(, Dungeon, kBothPlanners, planner_name);

}  // namespace
}  // namespace droveway::test
