#include <gtest/gtest.h>

#include <cmath>

#include "host/levels/mesh.h"
#include "host/world/world.h"
#include "tests/levels/mesh_parts.h"

namespace droveway {
namespace {

constexpr float kBakedRadius = 0.5F;

// Three rooms in a row, as a bake leaves them. The first two share a door 1.05 m wide, which has become a strip of 5
// cm. The last is behind a wall of no thickness.
class BakedRooms : public testing::TestWithParam<float> {
 public:
  [[nodiscard]] static Vec2 turned(Vec2 point) {
    const Vec2 along{std::cos(GetParam()), std::sin(GetParam())};
    return along * point.x + left_of(along) * point.y + Vec2{GetParam(), 0};
  }

  // Where an agent from the first room ends up, from its goal.
  [[nodiscard]] static float miss(float radius, Vec2 goal) {
    Mesh mesh;
    parts::add_plane(mesh, {{0.5F, 0.5F}, {5.5F, 5.5F}}, 0);
    parts::add_plane(mesh, {{5.5F, 1}, {6.5F, 1.05F}}, 0);
    parts::add_plane(mesh, {{11.5F, 0.5F}, {6.5F, 5.5F}}, 0);  // wound the other way
    parts::add_plane(mesh, {{12.5F, 0.5F}, {17.5F, 5.5F}}, 0);
    for (std::size_t x = 0; x < mesh.vertices.size(); x += 3) {
      const Vec2 at = turned({mesh.vertices[x], mesh.vertices[x + 1]});
      mesh.vertices[x] = at.x;
      mesh.vertices[x + 1] = at.y;
    }
    World world({.map = map_of_mesh(mesh, {.axes = Axes::kZUp, .baked_radius = kBakedRadius})},
                {.kind = BackendKind::kCpu, .threads = 1});
    world.step(std::vector<Command>{Spawn{1, "", radius, 4, {turned({2, 4})}},
                                    Move{.agents = std::vector<AgentId>{1}, .goal = turned(goal)}});
    for (int tick = 0; tick < 300; ++tick) world.step();
    AgentColumns agents;
    world.read_agents(agents);
    return std::sqrt(length_squared(Vec2{agents.x[0], agents.y[0]} - turned(goal)));
  }
};

TEST_P(BakedRooms, TheBakedSizeGetsWhereItDidAndNobodyPassesAWall) {
  EXPECT_LT(miss(kBakedRadius, {10, 4}), 0.6F);
  EXPECT_LT(miss(0.05F, {0.2F, 3}), 0.1F);
  EXPECT_GT(miss(0.8F, {10, 4}), 3);
  EXPECT_GT(miss(0.05F, {15, 3}), 2.5F);
}

INSTANTIATE_TEST_SUITE_P(Turned, BakedRooms, testing::Values(0, 0.3F, 0.785F, 1.2F, 2));

}  // namespace
}  // namespace droveway
