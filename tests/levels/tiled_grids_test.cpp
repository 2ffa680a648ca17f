#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/shape_math.h"
#include "tests/levels/tiled_maps.h"

namespace droveway {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// 3 by 2 tiles. Tile 2 is twice as tall as the grid, and has a shape on the quarter of its diamond that is furthest up.
std::string slanted(const std::string& grid, const std::string& layers) {
  return R"(<map width="3" height="2" )" + grid + R"(><tileset firstgid="1" tilewidth="60" tileheight="60">
      <grid orientation="isometric" width="60" height="30"/>
      <tile id="1"><objectgroup><object width="15" height="15"/></objectgroup></tile></tileset>)" +
         layers + "</map>";
}

constexpr const char* kIsometric = R"(orientation="isometric" tilewidth="60" tileheight="30")";
constexpr const char* kSolid = R"(name="Solid")";

bool is_solid(const Map& map, Vec2 point) {
  return std::ranges::any_of(map.obstacles, [&](const Shape& shape) { return contains(shape, point); });
}

TEST_F(TiledMap, AnIsometricMapIsLaidOutInTiles) {
  const Map tiles = map_of(slanted(kIsometric, layer("0,0,1,1,0,0", kSolid)));
  EXPECT_EQ(tiles.bounds, (Box{{0, 0}, {3, 2}}));
  EXPECT_THAT(tiles.cells.blocked, ElementsAre(0, 0, 1, 1, 0, 0));
  EXPECT_THAT(map_of(slanted(kIsometric, layer("0,0,0,0,2,0"))).obstacles,
              ElementsAre(Shape(Box{{1, 1}, {1.5F, 1.5F}})));
  // An object's unit is a tile's height, and a tile object stands on its bottom middle.
  EXPECT_THAT(map_of(slanted(kIsometric, objects(R"(<object x="30" y="15" width="45" height="30"/>
                                                    <object gid="1" x="90" y="60"/>)")))
                  .obstacles,
              ElementsAre(Shape(Box{{1, 0.5F}, {2.5F, 1.5F}}), Shape(Box{{2, 1}, {3, 2}})));
}

TEST_F(TiledMap, AStaggeredTileIsWhereTheEditorDrawsItAndTheNotchesAreSolid) {
  struct Case {
    std::string grid;
    Vec2 first;  // the middle of tile (0, 0), in pixels
    Vec2 wall;   // of tile (1, 1)
    Vec2 pixel;  // on the ground
  };
  const std::string hexagons = R"(orientation="hexagonal" hexsidelength="16" )";
  const std::vector<Case> cases = {
      {hexagons + R"(tilewidth="28" tileheight="32" staggeraxis="y" staggerindex="odd")",
       {14, 16},
       {56, 40},
       {1 / 28.F, 1 / 28.F}},
      {hexagons + R"(tilewidth="28" tileheight="32" staggeraxis="y" staggerindex="even")",
       {28, 16},
       {42, 40},
       {1 / 28.F, 1 / 28.F}},
      {hexagons + R"(tilewidth="32" tileheight="28" staggeraxis="x" staggerindex="odd")",
       {16, 14},
       {40, 56},
       {1 / 32.F, 1 / 32.F}},
      {R"(orientation="staggered" tilewidth="64" tileheight="32")", {32, 16}, {128, 32}, {1.4142F / 64, 1.4142F / 32}}};
  for (const Case& one : cases) {
    const Map map = map_of(slanted(one.grid, layer("0,0,0,0,1,0", kSolid)));
    const auto is_solid_at = [&](Vec2 pixels) {
      return is_solid(map, {pixels.x * one.pixel.x, pixels.y * one.pixel.y});
    };
    EXPECT_TRUE(is_solid_at(one.wall + Vec2{13, 0}) && is_solid_at(one.wall - Vec2{0, 13})) << one.grid;
    EXPECT_FALSE(is_solid_at(one.first) || is_solid_at(one.wall - Vec2{20, 8})) << one.grid;
    EXPECT_TRUE(is_solid_at({1, 1})) << one.grid;
  }
}

}  // namespace
}  // namespace droveway
