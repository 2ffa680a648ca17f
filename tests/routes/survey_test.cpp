#include "host/routes/survey.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/routes/path_finder.h"
#include "tests/levels/mesh_parts.h"

namespace droveway {
namespace {

TEST(Survey, ListsEachDoorThatHasNoWiderWayRoundWithTheRadiusThatIsRouted) {
  // Three rooms and a sealed one. The first wall has doors of 0.75 and 1.75 m, and the second one of 1.25 m.
  const Map map{.bounds = {{0, 0}, {40, 12}},
                .cell_size = 0.25F,
                .obstacles = {Box{{10, 0}, {11, 2}}, Box{{10, 2.75F}, {11, 7}}, Box{{10, 8.75F}, {11, 12}},
                              Box{{20, 0}, {21, 5}}, Box{{20, 6.25F}, {21, 12}}, Box{{30, 0}, {31, 12}}}};
  const Survey found = survey(map);
  ASSERT_EQ(found.islands.size(), 2U);
  EXPECT_FLOAT_EQ(found.islands[1].area, 9 * 12);
  EXPECT_GT(found.islands[1].middle.x, 31);
  ASSERT_EQ(found.narrows.size(), 2U);
  EXPECT_FLOAT_EQ(found.narrows[0].radius, 0.625F);
  EXPECT_LT(length(found.narrows[0].position - Vec2{20.5F, 5.625F}), 0.7F);
  EXPECT_FLOAT_EQ(found.narrows[1].radius, 0.875F);
  EXPECT_FALSE(PathFinder(map, 0.625F).find({5, 5}, {25, 5}).empty());
  EXPECT_TRUE(PathFinder(map, 0.63F).find({5, 5}, {25, 5}).empty());
}

TEST(Survey, AnIslandSpansTheFloorsThatARampJoins) {
  Mesh mesh;
  parts::add_plane(mesh, {{0, 0}, {30, 10}}, 0);
  parts::add_ramp(mesh, {{4, 4}, {14, 5.25F}}, 0, 4);
  parts::add_plane(mesh, {{14, 1}, {22, 9}}, 4);
  parts::add_plane(mesh, {{24, 1}, {29, 9}}, 4);
  const Survey found = survey(map_of_mesh(mesh, {.axes = Axes::kZUp}));
  ASSERT_EQ(found.islands.size(), 2U);
  EXPECT_FLOAT_EQ(found.islands[1].area, 5 * 8);
  EXPECT_NEAR(found.islands[1].middle.z, 4, 0.01);
  ASSERT_EQ(found.narrows.size(), 1U);
  EXPECT_FLOAT_EQ(found.narrows[0].radius, 0.625F);
}

}  // namespace
}  // namespace droveway
