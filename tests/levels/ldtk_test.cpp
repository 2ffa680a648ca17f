#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/levels/level_checks.h"

namespace droveway {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Layer 1 has values with no names. In layer 2, 1 is stone, in the group Walls, and 2 is a door. Tile 5 is tagged
// Solid.
std::string ldtk_of(const std::string& levels, const std::string& layout = "Free") {
  return R"({"defaultGridSize": 8, "worldLayout": ")" + layout + R"(", "worlds": [], "defs": {
      "layers": [{"uid": 1, "intGridValues": [{"value": 1, "identifier": null}, {"value": 2, "identifier": null}]},
                 {"uid": 2, "intGridValues": [{"value": 1, "identifier": "stone", "groupUid": 1}, {"value": 2, "identifier": "door"}],
                  "intGridValuesGroups": [{"uid": 1, "identifier": "Walls"}]}],
      "tilesets": [{"uid": 3, "enumTags": [{"enumValueId": "Solid", "tileIds": [5]}]}]},
      "levels": [)" +
         levels + "]}";
}

// 3 tiles by 1.
std::string room(const std::string& layers,
                 const std::string& more = R"("identifier": "Hall", "worldX": 0, "worldY": 0)") {
  return "{" + more + R"(, "pxWid": 24, "pxHei": 8, "layerInstances": [)" + layers + "]}";
}

std::string int_grid(const std::string& csv, int definition = 1, const std::string& name = "Collisions") {
  return R"({"__identifier": ")" + name +
         R"(", "__type": "IntGrid", "__cWid": 3, "__cHei": 1, "__gridSize": 8, "layerDefUid": )" +
         std::to_string(definition) + R"(, "intGridCsv": [)" + csv + "]}";
}

using Ldtk = LevelTest;

TEST_F(Ldtk, ValuesBlockByTheirOwnNamesOrElseByTheirLayers) {
  EXPECT_THAT(read("a.ldtk", ldtk_of(room(int_grid("1,0,2")))).map.cells.blocked, ElementsAre(1, 0, 1));
  const std::string named = ldtk_of(room(int_grid("1,0,2", 2)));
  const Level level = read("a.json", named);
  EXPECT_THAT(level.map.cells.blocked, ElementsAre(1, 0, 0));
  EXPECT_THAT(level.notes.warnings, ElementsAre(HasSubstr(R"(give --walls "Collisions")")));
  EXPECT_THAT(read("a.ldtk", named, {.walls = {"collisions"}}).map.cells.blocked, ElementsAre(1, 0, 1));
  EXPECT_THAT(read("a.ldtk", named, {.walls = {"door"}}).map.cells.blocked, ElementsAre(0, 0, 1));
  EXPECT_THAT(complaint("a.ldtk", named, {.walls = {"dor"}}), HasSubstr(R"("door", "stone")"));
  EXPECT_THAT(complaint("a.ldtk", ldtk_of(room(int_grid("1,0,2", 1, "Ground")))),
              HasSubstr("nothing says what blocks"));
  EXPECT_THAT(complaint("a.ldtk", ldtk_of(room(int_grid("1,0")))), HasSubstr("has 2 numbers, and needs 3"));
}

TEST_F(Ldtk, TilesAndEntitiesBlockOrCost) {
  const std::string text = ldtk_of(room(R"(
      {"__identifier": "Things", "__type": "Entities", "__gridSize": 8, "__pxTotalOffsetX": 8, "entityInstances": [
          {"__identifier": "Crate", "__tags": ["prop", "obstacle"], "px": [4, 8], "__pivot": [0.5, 1], "width": 4, "height": 6},
          {"__identifier": "Wall", "px": [0, 0], "fieldInstances": [{"__identifier": "collides", "__value": false}]},
          {"__identifier": "Mud", "px": [8, 0], "fieldInstances": [{"__identifier": "Cost", "__value": 2}]}]},
      {"__identifier": "Art", "__type": "Tiles", "__gridSize": 8, "__tilesetDefUid": 3,
       "gridTiles": [{"px": [0, 0], "t": 5}, {"px": [16, 0], "t": 4}]})"));
  const Map map = read("a.ldtk", text, {.cell_size = 1}).map;
  EXPECT_THAT(map.cells.blocked, ElementsAre(1, 0, 0));
  EXPECT_THAT(map.obstacles, ElementsAre(Shape(Box{{1.25F, 0.25F}, {1.75F, 1}})));
  EXPECT_THAT(map.costs.sixteenths, ElementsAre(16, 16, 32));
  EXPECT_THAT(read("a.ldtk", text, {.ignore = {"things"}}).map.obstacles, testing::IsEmpty());
}

TEST_F(Ldtk, LevelsLieWhereTheWorldHasThemAndTheRestIsSolid) {
  const std::string yard = R"("identifier": "Yard", "worldX": -8, "worldY": 8)";
  const std::string beside = folder.write("yard.ldtkl", room(int_grid("1,0,0"), yard));
  const std::string levels =
      room(int_grid("0,1,0")) + ", {" + yard +
      R"(, "pxWid": 24, "pxHei": 8, "layerInstances": null, "externalRelPath": "yard.ldtkl"}, )" +
      room(int_grid("0,0,1"), R"("identifier": "Cellar", "worldX": 0, "worldY": 0, "worldDepth": -1)");
  const Level world = read("a.ldtk", ldtk_of(levels));
  EXPECT_EQ(world.map.bounds, (Box{{-1, 0}, {3, 2}}));
  EXPECT_THAT(world.map.cells.blocked, ElementsAre(1, 0, 1, 0, 1, 0, 0, 1));
  EXPECT_THAT(world.notes.warnings, ElementsAre(HasSubstr(R"(1, such as "Cellar")")));
  EXPECT_THAT(world.files, testing::Contains(beside));
  EXPECT_THAT(read("a.ldtk", ldtk_of(levels), {.only = {"cellar"}}).map.cells.blocked, ElementsAre(0, 0, 1));
  EXPECT_EQ(read("a.ldtk", ldtk_of(levels, "LinearHorizontal"), {.only = {"Yard"}}).map.bounds, (Box{{0, 0}, {3, 1}}));
  EXPECT_EQ(read_level(beside).map.bounds, (Box{{-1, 1}, {2, 2}}));
}

}  // namespace
}  // namespace droveway
