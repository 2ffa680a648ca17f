#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/shape_math.h"
#include "tests/levels/tiled_maps.h"

namespace droveway {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Its first gid is 101.
std::string more_tiles(const std::string& tiles, const std::string& attributes = "") {
  return R"(<tileset firstgid="101" tilewidth="16" tileheight="16" )" + attributes + ">" + tiles + "</tileset>";
}

TEST_F(TiledMap, TheClassOfATileOrALayerMarksWalls) {
  const std::string tiles =
      more_tiles(R"(<tile id="0" type="Wall"/><tile id="1" class="solid"/><tile id="2" type="Rock"/>)");
  EXPECT_THAT(map_of(tmx(tiles + layer("101,102,103,1,1,1"))).cells.blocked, ElementsAre(1, 1, 0, 0, 0, 0));
  EXPECT_THAT(map_of(tmx(tiles + layer("101,102,103,1,1,1")), {.walls = {"rock"}}).cells.blocked,
              ElementsAre(0, 0, 1, 0, 0, 0));
  EXPECT_THAT(map_of(tmx(tiles + objects(R"(<object gid="101" x="16" y="16"/>)", "Props"))).obstacles,
              ElementsAre(Shape(Box{{1, 0}, {2, 1}})));
  EXPECT_THAT(map_of(tmx("<group class=\"collision\">" + layer("0,1,0,0,0,0") + "</group>")).cells.blocked,
              ElementsAre(0, 1, 0, 0, 0, 0));
}

TEST_F(TiledMap, AClassHasTheDefaultsThatTheProjectGivesIt) {
  const std::string project = folder.write("game.tiled-project", R"({"propertyTypes": [
      {"name": "Crate", "type": "class", "members": [{"name": "collides", "value": true}, {"name": "cost", "value": 0}]},
      {"name": "Mud", "type": "class", "members": [{"name": "cost", "value": 3}]}]})");
  std::filesystem::create_directory(folder.path("maps"));
  const Level level = read("maps/a.tmx",
                           tmx(more_tiles(R"(<tile id="0" type="Crate"/>)") + layer("101,0,0,0,0,0") +
                               layer("0,1,0,0,0,0", R"(class="Mud")") +
                               objects(R"(
      <object type="Crate" x="0" y="16" width="16" height="16"/>
      <object type="Crate" width="8" height="8"><properties><property name="collides" value="false"/></properties></object>)",
                                       "Props")),
                           {.cell_size = 1});
  EXPECT_THAT(level.map.cells.blocked, ElementsAre(1, 0, 0, 0, 0, 0));
  EXPECT_THAT(level.map.costs.sixteenths, ElementsAre(16, 48, 16, 16, 16, 16));
  EXPECT_THAT(level.map.obstacles, ElementsAre(Shape(Box{{0, 1}, {1, 2}})));
  EXPECT_THAT(level.files, testing::Contains(project));
}

TEST_F(TiledMap, BesideACollisionLayerATileLayerOfWallsIsArt) {
  const std::string art = layer("1,1,2,0,0,0", R"(name="Wall")");
  const std::string text = tmx(art + layer("0,0,0,1,0,0", R"(name="Collisions")"));
  const Level level = read("a.tmx", text);
  EXPECT_THAT(level.map.cells.blocked, ElementsAre(0, 0, 1, 1, 0, 0));
  EXPECT_THAT(level.notes.warnings, ElementsAre(HasSubstr(R"(--walls "Wall" --walls "Collisions")")));
  EXPECT_THAT(map_of(text, {.walls = {"Wall", "Collisions"}}).cells.blocked, ElementsAre(1, 1, 1, 1, 0, 0));
  EXPECT_THAT(map_of(tmx(art + objects(""))).cells.blocked, ElementsAre(1, 1, 1, 0, 0, 0));
}

TEST_F(TiledMap, AFaultMattersOnlyInWhatIsUsed) {
  const std::string dear = R"(<properties><property name="cost" value="100"/></properties>)";
  const std::string start = more_tiles("<tile id=\"0\">" + dear + "</tile>") + layer("2,0,0,0,0,0");
  EXPECT_EQ(complaint("a.tmx",
                      tmx(start + objects(dear + "<object x=\"?\">" + dear + "</object>", "Shop") +
                          layer("101,x", R"(name="Shop")")),
                      {.ignore = {"shop"}}),
            "");
  EXPECT_THAT(complaint("a.tmx", tmx(start + layer("101,0,0,0,0,0"))), HasSubstr("cost must be from 0.25 to 15"));
}

TEST_F(TiledMap, APolygonThatCrossesItselfFillsItsLoops) {
  EXPECT_THAT(map_of(tmx(objects(R"(<object><polygon points="0,0 32,32 32,0 0,32"/></object>)"))).obstacles,
              ElementsAre(Shape(Polygon{{{0, 0}, {1, 1}, {0, 2}}}), Shape(Polygon{{{2, 2}, {2, 0}, {1, 1}}})));
}

TEST_F(TiledMap, AScaledTileScalesItsOffsetAndMayKeepItsShape) {
  const std::string wide = objects(R"(<object gid="101" x="0" y="32" width="32" height="8"/>)");
  EXPECT_THAT(map_of(tmx(more_tiles(R"(<tileoffset x="4" y="-16"/>)") + wide)).obstacles,
              ElementsAre(Shape(Box{{0.5F, 1}, {2.5F, 1.5F}})));
  EXPECT_THAT(map_of(tmx(more_tiles("", R"(fillmode="preserve-aspect-fit")") + wide)).obstacles,
              ElementsAre(Shape(Box{{0.75F, 1.5F}, {1.25F, 2}})));
}

TEST_F(TiledMap, AnInfiniteMapGoesWhereItsLayersAreMoved) {
  const auto row = [](const std::string& attributes, const std::string& csv) {
    return "<layer " + attributes + R"(><data encoding="csv"><chunk x="0" y="0" width="2" height="1">)" + csv +
           "</chunk></data></layer>";
  };
  const Map map = map_of(
      tmx(R"(<group offsetx="72">)" + row("", "2,1") + row(R"(offsetx="-3")", "1,0") + "</group>", R"(infinite="1")"));
  EXPECT_EQ(map.bounds, (Box{{3.5F, 0}, {6.5F, 1}}));
  EXPECT_THAT(map.cells.blocked, ElementsAre(0, 1, 0));
}

}  // namespace
}  // namespace droveway
