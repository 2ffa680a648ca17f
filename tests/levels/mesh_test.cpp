#include "host/levels/mesh.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numbers>

#include "host/input_error.h"
#include "tests/levels/mesh_parts.h"

namespace droveway {
namespace {

using namespace parts;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr MeshOptions kZUp{.axes = Axes::kZUp};

auto near(float height, float error = 0.006F) { return testing::FloatNear(height, error); }

Mesh yard(Vec2 size = {20, 20}) {
  Mesh mesh;
  add_plane(mesh, {{0, 0}, size}, 0);
  return mesh;
}

std::string complaint(const Mesh& mesh, const MeshOptions& options = kZUp) {
  try {
    map_of_mesh(mesh, options);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

// The greatest difference in height between cells side by side, on the top surface along a line of x.
float greatest_rise(const Map& map, float from, float to, float y) {
  float rise = 0;
  for (int cell = 0; from + static_cast<float>(cell + 1) * map.cell_size < to; ++cell) {
    const float x = from + static_cast<float>(cell) * map.cell_size;
    const std::vector<float> here = heights_at(map, {x, y});
    const std::vector<float> next = heights_at(map, {x + map.cell_size, y});
    if (here.empty() || next.empty()) return HUGE_VALF;
    rise = std::max(rise, std::abs(next.back() - here.back()));
  }
  return rise;
}

// Pairs of cells side by side that are within a step, and on different floors.
int seam_length(const Map& map) {
  int length = 0;
  for (int cell = 0; cell < map.floors.columns * map.floors.rows; ++cell) {
    const int row = cell / map.floors.columns;
    const Vec2 at =
        map.bounds.min +
        Vec2{static_cast<float>(cell % map.floors.columns) + 0.5F, static_cast<float>(row) + 0.5F} * map.cell_size;
    for (int pair = 0; pair < map.floors.count * map.floors.count; ++pair) {
      const int a = pair / map.floors.count;
      const int b = pair % map.floors.count;
      for (const Vec2 step : {Vec2{map.cell_size, 0}, Vec2{0, map.cell_size}}) {
        if (a != b && std::abs(height_on(map, a, at) - height_on(map, b, at + step)) <= 0.5F) ++length;
      }
    }
  }
  return length;
}

TEST(MeshImport, APlaneIsCoveredToItsEdgesAcrossTiles) {
  Mesh mesh;
  add_plane(mesh, {{-13, 2}, {27, 22}}, 1.5F);
  const Map map = map_of_mesh(mesh, kZUp);
  EXPECT_EQ(map.bounds, (Box{{-13, 2}, {27, 22}}));
  ASSERT_EQ(map.floors.levels.size(), 160U * 80);
  EXPECT_THAT(map.floors.levels, testing::Each(map.floors.levels[0]));
  EXPECT_THAT(heights_at(map, {0, 10}), ElementsAre(near(1.5F, 1e-5F)));
}

TEST(MeshImport, OnlyAVastLevelWithNoDetailAndNoSlopeGetsLargerCells) {
  const auto cells_for = [](const Mesh& mesh) {
    try {
      map_of_mesh(mesh, kZUp, nullptr, [](std::int64_t cells) { throw std::range_error(std::to_string(cells)); });
    } catch (const std::range_error& before_any_memory) {
      return std::stoi(before_any_memory.what());
    }
    return 0;
  };
  EXPECT_EQ(cells_for(yard({2000, 2000})), 2000 * 2000);
  EXPECT_EQ(cells_for(yard({500, 500})), 2000 * 2000);
  Mesh with_a_hut = yard({2000, 2000});
  add_block(with_a_hut, {{2, 2}, {6, 6}}, 0, 3);
  EXPECT_EQ(cells_for(with_a_hut), 8000 * 8000);
  Mesh with_a_hill = yard({2000, 2000});
  add_face(with_a_hill, {{0, 0, 0}, {200, 0, 150}, {200, 200, 150}, {0, 200, 0}});
  EXPECT_EQ(cells_for(with_a_hill), 4000 * 4000);
}

TEST(MeshImport, PlatformsKeepTheirHeightsAndTheirEdges) {
  Mesh mesh = yard();
  add_block(mesh, {{2, 2}, {6, 6}}, 0, 0.4F);
  add_block(mesh, {{10, 2}, {14, 6}}, 0, 0.8F);
  const Map map = map_of_mesh(mesh, kZUp);
  EXPECT_EQ(map.floors.count, 1);
  for (const float x : {1.9F, 6.1F, 9.9F, 14.1F}) EXPECT_THAT(heights_at(map, {x, 4}), ElementsAre(near(0))) << x;
  for (const float x : {2.1F, 5.9F}) EXPECT_THAT(heights_at(map, {x, 4}), ElementsAre(near(0.4F))) << x;
  for (const float x : {10.1F, 13.9F}) EXPECT_THAT(heights_at(map, {x, 4}), ElementsAre(near(0.8F))) << x;
}

TEST(MeshImport, ADeckHasTheCellsWhoseCentresAreOverIt) {
  Mesh mesh = yard();
  add_face(mesh, {{10, 2.03F, 3}, {18, 10.03F, 3}, {10, 18.03F, 3}, {2, 10.03F, 3}});
  const Map map = map_of_mesh(mesh, kZUp);
  for (int cell = 0; cell < 80 * 80; ++cell) {
    const int row = cell / 80;
    const Vec2 at = Vec2{static_cast<float>(cell % 80) + 0.5F, static_cast<float>(row) + 0.5F} * 0.25F;
    const bool is_over = std::abs(at.x - 10) + std::abs(at.y - 10.03F) < 8;
    ASSERT_EQ(heights_at(map, at).size(), is_over ? 2U : 1U) << at.x << ", " << at.y;
  }
}

TEST(MeshImport, AWallWithNoThicknessStillBlocksWhicheverComesFirst) {
  for (const bool wall_first : {false, true}) {
    Mesh mesh = wall_first ? Mesh{} : yard();
    add_face(mesh, {{10.1F, 0, 0}, {10.1F, 20, 0}, {10.1F, 20, 3}, {10.1F, 0, 3}});
    if (wall_first) add_plane(mesh, {{0, 0}, {20, 20}}, 0);
    EXPECT_THAT(heights_at(map_of_mesh(mesh, kZUp), {10.1F, 7}), IsEmpty());
  }
}

TEST(MeshImport, GroundNeedsHeadRoom) {
  Mesh mesh = yard();
  add_block(mesh, {{2, 2}, {6, 6}}, 1.95F, 2.2F);
  add_block(mesh, {{10, 2}, {14, 6}}, 2, 2.2F);
  const Map map = map_of_mesh(mesh, kZUp);
  EXPECT_THAT(heights_at(map, {4, 4}), ElementsAre(near(2.2F)));
  EXPECT_THAT(heights_at(map, {12, 4}), ElementsAre(near(0), near(2.2F)));
}

TEST(MeshImport, EverySlopeUpToTheLimitIsJoinedAndASteeperOneIsNot) {
  for (const auto& [limit, step] : {std::pair(45.0F, 0.5F), {45.0F, 0.2F}, {60.0F, 0.3F}, {30.0F, 0.05F}}) {
    for (const float degrees : {limit, limit + 1}) {
      Mesh mesh = yard({4, 4});
      const float top = 4 * std::tan(degrees * std::numbers::pi_v<float> / 180);
      add_ramp(mesh, {{4, 0}, {8, 4}}, 0, top);
      add_plane(mesh, {{8, 0}, {12, 4}}, top);
      const Map map = map_of_mesh(mesh, {.axes = Axes::kZUp, .max_slope_degrees = limit, .step_height = step});
      EXPECT_EQ(greatest_rise(map, 1.001F, 11, 2) <= step, degrees == limit) << degrees << " with " << step;
    }
  }
}

TEST(MeshImport, ARampsCellHasTheHeightOfItsCentre) {
  Mesh mesh;
  add_ramp(mesh, {{0, 0}, {8, 4}}, 0, 6);
  EXPECT_THAT(heights_at(map_of_mesh(mesh, kZUp), {4.125F, 2}), ElementsAre(near(4.125F * 0.75F, 0.011F)));
}

TEST(MeshImport, SteepStairsAreJoined) {
  Mesh mesh = yard();
  for (int stair = 0; stair < 12; ++stair) {
    const auto n = static_cast<float>(stair);
    add_block(mesh, {{5.1F + 0.27F * n, 5}, {12, 7}}, 0.45F * n, 0.45F * (n + 1));
  }
  EXPECT_THAT(greatest_rise(map_of_mesh(mesh, kZUp), 1.1F, 11, 6), near(0.45F));
}

TEST(MeshImport, ACellTooLargeForTheSlopeIsRemarkedOn) {
  Notes notes;
  map_of_mesh(yard(), {.axes = Axes::kZUp, .cell_size = 1}, &notes);
  EXPECT_THAT(notes.warnings, ElementsAre(HasSubstr("slopes of over 27 degrees")));
}

TEST(MeshImport, ATallLevelKeepsItsHeightsAndItsRampsUnbroken) {
  Mesh mesh;
  add_ramp(mesh, {{0, 0}, {400, 2}}, -50, 250);
  add_plane(mesh, {{0, 0}, {4, 2}}, 900.3F);
  const Map map = map_of_mesh(mesh, kZUp);
  EXPECT_THAT(heights_at(map, {1.125F, 1}), ElementsAre(near(-49.156F, 0.02F), near(900.3F, 0.02F)));
  EXPECT_THAT(greatest_rise(map, 5.1F, 399, 1), near(0.1875F, 0.03F));
}

TEST(MeshImport, TheInsidesOfSolidsAndSpecksAreLeftOut) {
  Mesh mesh = yard({30, 20});
  add_block(mesh, {{2, 2}, {6, 6}}, 0, 4);
  add_block(mesh, {{8.1F, 2.1F}, {12.1F, 6.1F}}, -1, 4);
  add_walls(mesh, {{14, 2}, {18, 6}}, 0, 4);  // with no bottom
  add_plane(mesh, {{14, 2}, {18, 6}}, 4);
  add_block(mesh, {{20, 2}, {20.5F, 2.5F}}, 0, 1);
  const Map map = map_of_mesh(mesh, kZUp);
  for (const float x : {4.0F, 10.0F, 16.0F}) EXPECT_THAT(heights_at(map, {x, 4}), ElementsAre(near(4))) << x;
  EXPECT_THAT(heights_at(map, {20.3F, 2.3F}), IsEmpty());
  EXPECT_EQ(map.floors.count, 1);
}

TEST(MeshImport, ASealedStoreyUnderAOneSidedFloorIsKept) {
  for (const bool has_walls : {false, true}) {
    Mesh mesh = yard();
    add_plane(mesh, {{0, 0}, {20, 20}}, 3);
    if (has_walls) add_walls(mesh, {{0, 0}, {20, 20}}, 3, 0);
    EXPECT_THAT(heights_at(map_of_mesh(mesh, kZUp), {10, 10}), ElementsAre(near(0), near(3))) << has_walls;
  }
}

TEST(MeshImport, ABridgeOnPillarsIsTwoFloorsCutOnceAcrossEachRamp) {
  Mesh mesh = yard({40, 20});
  add_ramp(mesh, {{2, 8}, {14, 11}}, 0, 4);
  add_block(mesh, {{14, 8}, {26, 11}}, 3.7F, 4);
  add_ramp(mesh, {{26, 8}, {38, 11}}, 4, 0);
  add_block(mesh, {{19, 8}, {21, 9}}, 0, 3.7F);
  add_face(mesh, {{2, 8, 0}, {14, 8, 0}, {14, 8, 4}});  // the ramp's edge is over this wall, not over ground
  const Map map = map_of_mesh(mesh, kZUp);
  ASSERT_EQ(map.floors.count, 2);
  EXPECT_THAT(height_on(map, 0, {17, 10}), near(0));
  EXPECT_THAT(height_on(map, 1, {17, 10}), near(4));
  EXPECT_THAT(height_on(map, 1, {20, 8.5F}), near(4));
  EXPECT_EQ(seam_length(map), 2 * 12);
}

TEST(MeshImport, StoreysAreNumberedFromTheLowestWhateverTheirSizes) {
  Mesh mesh;
  add_plane(mesh, {{0, 0}, {6, 6}}, -3);
  add_plane(mesh, {{0, 0}, {20, 20}}, 3);
  add_plane(mesh, {{0, 0}, {9, 9}}, 0);
  const Map map = map_of_mesh(mesh, kZUp);
  ASSERT_EQ(map.floors.count, 3);
  for (int floor = 0; floor < 3; ++floor) {
    EXPECT_THAT(height_on(map, floor, {3, 3}), near(3 * static_cast<float>(floor - 1)));
  }
}

// Each engine is described by what its editor shows, and not by the importer's formulas.
struct Engine {
  Axes axes;
  Point right;  // of someone who stands upright, and faces `ahead`
  Point ahead;
  Point up;
  float units_per_metre;
  bool is_clockwise;
};

constexpr Engine kEngines[] = {{Axes::kYUp, {1, 0, 0}, {0, 0, -1}, {0, 1, 0}, 1, false},
                               {Axes::kZUp, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, 1, false},
                               {Axes::kGodot, {1, 0, 0}, {0, 0, -1}, {0, 1, 0}, 1, true},
                               {Axes::kUnity, {1, 0, 0}, {0, 0, 1}, {0, 1, 0}, 1, true},
                               {Axes::kUnreal, {0, 1, 0}, {1, 0, 0}, {0, 0, 1}, 100, false}};

// Takes x as right, y as ahead and z as up.
Mesh built_in(const Engine& engine, Mesh mesh) {
  for (std::size_t first = 0; first < mesh.vertices.size(); first += 3) {
    const Point given{mesh.vertices[first], mesh.vertices[first + 1], mesh.vertices[first + 2]};
    for (int axis = 0; axis < 3; ++axis) {
      mesh.vertices[first + axis] =
          engine.units_per_metre *
          (given[0] * engine.right[axis] + given[1] * engine.ahead[axis] + given[2] * engine.up[axis]);
    }
  }
  if (engine.is_clockwise) std::ranges::reverse(mesh.indices);
  return mesh;
}

TEST(MeshImport, ACorridorThatTurnsRightDoesSoUnderEveryEnginesAxes) {
  Mesh level;  // of closed slabs, so that no guess can put a wrong winding right
  add_block(level, {{-1, -1}, {1, 11}}, -0.2F, 0);
  add_block(level, {{1, 9}, {7, 11}}, -0.2F, 0.3F);
  for (const Engine& engine : kEngines) {
    const MeshOptions options{.axes = engine.axes};
    const Map map = map_of_mesh(built_in(engine, level), options);
    const auto ours = from_source({engine.ahead[0] * engine.units_per_metre, engine.ahead[1] * engine.units_per_metre,
                                   engine.ahead[2] * engine.units_per_metre},
                                  options);
    const Vec2 ahead{static_cast<float>(ours[0]), static_cast<float>(ours[1])};
    SCOPED_TRACE(static_cast<int>(engine.axes));
    EXPECT_THAT(heights_at(map, ahead * 5), ElementsAre(near(0)));
    EXPECT_THAT(heights_at(map, ahead * 10 + right_of(ahead) * 6), ElementsAre(near(0.3F)));
    EXPECT_THAT(heights_at(map, ahead * 10 + left_of(ahead) * 6), IsEmpty());
  }
}

TEST(MeshImport, GroundWoundTheOtherWayIsTurnedOverUnlessTheWindingIsGiven) {
  Mesh mesh = yard();
  std::ranges::reverse(mesh.indices);
  Notes notes;
  EXPECT_THAT(heights_at(map_of_mesh(mesh, kZUp, &notes), {5, 5}), ElementsAre(near(0)));
  EXPECT_THAT(notes.warnings, ElementsAre(HasSubstr("taken to be clockwise")));
  EXPECT_THAT(complaint(mesh, {.axes = Axes::kZUp, .winding = Winding::kCounterclockwise}), HasSubstr("no ground"));
}

TEST(MeshImport, BadArraysAndOptionsAreRefusedByName) {
  EXPECT_THAT(complaint({{0, 0, 0, 1}, {0, 0, 0}}), HasSubstr("vertices has 4 numbers"));
  EXPECT_THAT(complaint({{0, 0, 0}, {0, 0, 1}}), HasSubstr("indices[2] is 1"));
  EXPECT_THAT(complaint({{0, 0, NAN}, {0, 0, 0}}), HasSubstr("the vertex (0, 0, nan)"));
  EXPECT_THAT(complaint({}), HasSubstr("no triangles"));
  EXPECT_THAT(complaint(yard(), {}), HasSubstr("check the axes"));
  EXPECT_THAT(complaint(yard(), {.step_height = 1}), HasSubstr("under half of head_room"));
  EXPECT_THAT(complaint(yard(), {.max_slope_degrees = NAN}), HasSubstr("max_slope_degrees must be"));
}

TEST(MeshImport, AHugeLevelIsRefusedBeforeItIsRasterised) {
  EXPECT_THAT(complaint(yard({16000, 16000})), HasSubstr("16000 by 16000 cells is too many"));
  Mesh layered;
  for (int layer = 0; layer < 600; ++layer) add_plane(layered, {{0, 0}, {250, 250}}, 0);
  EXPECT_THAT(complaint(layered), HasSubstr("the triangles cover about"));
  Mesh tower;
  for (int storey = 0; storey < 65; ++storey) add_plane(tower, {{0, 0}, {2, 2}}, 3 * static_cast<float>(storey));
  EXPECT_THAT(complaint(tower), HasSubstr("on 65 floors is too many"));
}

TEST(MeshImport, TheCallerIsAskedBeforeEachFloorsMemoryIsTaken) {
  Mesh mesh = yard();
  add_plane(mesh, {{0, 0}, {5, 5}}, 3);
  std::vector<std::int64_t> asked;
  map_of_mesh(mesh, kZUp, nullptr, [&](std::int64_t cells) { asked.push_back(cells); });
  EXPECT_THAT(asked, ElementsAre(80 * 80, 2 * 80 * 80));
}

TEST(MeshIslands, TheStepOrSlopeThatPartsLargeOnesIsNamed) {
  const auto remarks_on = [](const Mesh& mesh) {
    Notes notes;
    map_of_mesh(mesh, {.axes = Axes::kZUp, .explains_islands = true}, &notes);
    std::erase_if(notes.remarks, [](const std::string& remark) { return remark.starts_with("islands left out"); });
    return notes.remarks;
  };
  Mesh mesh;
  parts::add_plane(mesh, {{0, 0}, {10, 10}}, 0);
  parts::add_block(mesh, {{2, 2}, {4, 4}}, 0, 0.6F);  // a table
  parts::add_block(mesh, {{0, 10}, {10, 20}}, 0, 3);  // a house
  EXPECT_THAT(remarks_on(mesh), testing::IsEmpty());
  parts::add_block(mesh, {{-10, 0}, {0, 10}}, 0, 0.7F);
  EXPECT_THAT(remarks_on(mesh),
              testing::ElementsAre(testing::ContainsRegex(R"(a step of 0.70 m at \(-?0.*--step-height is 0.5)")));
  parts::add_ramp(mesh, {{10, 0}, {12, 5}}, 0, 2.86F);
  parts::add_plane(mesh, {{12, 0}, {20, 5}}, 2.86F);
  EXPECT_THAT(remarks_on(mesh),
              testing::Contains(testing::ContainsRegex(R"(a slope of 55 degrees at \(1[01].*is 45)")));
}

}  // namespace
}  // namespace droveway
