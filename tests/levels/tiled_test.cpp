#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/levels/level.h"
#include "host/shape_math.h"
#include "tests/levels/tiled_maps.h"

namespace droveway {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// The tiles 2, 1, 3, 0, 1 and 2, the last with its flip bits set, as Python's zlib, gzip and zstd's program pack them.
const std::vector<std::pair<std::string, std::string>> kPacked = {
    {"", "AgAAAAEAAAADAAAAAAAAAAEAAAACAADg"},
    {"zlib", "eJxjYmBgYARiZgYIALGZGBgeAAABfADq"},
    {"gzip", "H4sIAAAAAAACA2NiYGBgBGJmBggAsZkYGB4AAPaj/PAYAAAA"},
    {"zstd", "KLUv/QRYwQAAAgAAAAEAAAADAAAAAAAAAAEAAAACAADgpGQm/Q=="},
};

TEST_F(TiledMap, EveryEncodingGivesTheSameWallsAndCosts) {
  std::vector<std::string> texts = {
      tmx(layer("2,1,3,\n0,1,3758096386\n")),
      tmx(R"(<layer width="3" height="2"><data><tile gid="2"/><tile gid="1"/><tile gid="3"/><tile/><tile gid="1"/>
             <tile gid="2"/></data></layer>)"),
      tmj(R"({"type": "tilelayer", "width": 3, "height": 2, "data": [2, 1, 3, 0, 1, 3758096386]})"),
      R"({"width": 3, "height": 2, "tileWidth": 16, "tile_height": 16,
          "tilesets": [{"firstGid": 1, "tilewidth": 16, "tileheight": 16,
                        "tileproperties": {"1": {"collides": true}, "2": {"cost": "2.5"}}}],
          "layers": [{"type": "tilelayer", "width": 3, "height": 2, "data": [2, 1, 3, 0, 1, 2]}]})"};
  for (const auto& [compression, data] : kPacked) {
    texts.push_back(tmx(std::string(R"(<layer width="3" height="2"><data encoding="base64" compression=")")
                            .append(compression + "\">\n   ")
                            .append(data + "\n</data></layer>")));
    texts.push_back(
        tmj(std::string(R"({"type": "tilelayer", "width": 3, "height": 2, "encoding": "base64", "compression": ")")
                .append(compression + R"(", "data": ")")
                .append(data + "\"}")));
  }
  for (const std::string& text : texts) {
    const Map map = map_of(text);
    EXPECT_EQ(map.bounds, (Box{{0, 0}, {3, 2}})) << text;
    EXPECT_THAT(map.cells.blocked, ElementsAre(1, 0, 0, 0, 0, 1)) << text;
    EXPECT_THAT(map.costs.sixteenths, ElementsAre(16, 16, 40, 16, 16, 16)) << text;
  }
}

TEST_F(TiledMap, ReadsTheSameHoweverItWasSavedOrNamed) {
  std::string windows = "\xEF\xBB\xBF";
  for (const char letter : tmx(layer("2,1,1,\n\t1,1,1")) + "\n\n")
    windows += letter == '\n' ? "\r\n" : std::string{letter};
  for (const char* const name : {"Forêt 1.TMX", "a.xml", "no extension"}) {
    EXPECT_THAT(read(name, windows).map.cells.blocked, ElementsAre(1, 0, 0, 0, 0, 0));
  }
}

TEST_F(TiledMap, ACollisionShapeFollowsEachFlipOfItsTile) {
  constexpr std::uint32_t kAcross = 0x80000000;
  constexpr std::uint32_t kUpsideDown = 0x40000000;
  constexpr std::uint32_t kDiagonal = 0x20000000;
  const std::vector<std::pair<std::uint32_t, Box>> cases = {
      {0, {{1, 1}, {1.25F, 1.5F}}},
      {kAcross, {{1.75F, 1}, {2, 1.5F}}},
      {kUpsideDown, {{1, 1.5F}, {1.25F, 2}}},
      {kDiagonal, {{1, 1}, {1.5F, 1.25F}}},
      {kDiagonal | kAcross, {{1.5F, 1}, {2, 1.25F}}},  // the editor's quarter turn clockwise
      {kDiagonal | kUpsideDown, {{1, 1.75F}, {1.5F, 2}}}};
  for (const auto& [flips, box] : cases) {
    const std::string tiles = "0,0,0,0," + std::to_string(4 | flips) + ",0";
    EXPECT_THAT(map_of(tmx(layer(tiles))).obstacles, ElementsAre(Shape(box))) << flips;
    EXPECT_THAT(map_of(tmj(R"({"type": "tilelayer", "width": 3, "height": 2, "data": [)" + tiles + "]}")).obstacles,
                ElementsAre(Shape(box)));
  }
}

TEST_F(TiledMap, ObjectsAreExactAndTurnClockwiseAboutTheirCorner) {
  const Map xml = map_of(tmx(objects(R"(
      <object x="16" y="0" width="16" height="8" rotation="90"/>
      <object x="32" y="16" width="16" height="16"><ellipse/></object>
      <object x="0" y="16"><polygon points="0,0 16,8 0,16"/></object>
      <object x="8" y="8"><point/></object>
      <object gid="1" x="32" y="8" width="8" height="8"/>
      <object gid="2147483652" x="0" y="32" width="32" height="16"/>)")));
  const Map json = map_of(tmj(R"({"type": "objectgroup", "name": "Collisions", "objects": [
      {"x": 16, "y": 0, "width": 16, "height": 8, "rotation": 90},
      {"x": 32, "y": 16, "width": 16, "height": 16, "ellipse": true},
      {"x": 0, "y": 16, "polygon": [{"x": 0, "y": 0}, {"x": 16, "y": 8}, {"x": 0, "y": 16}]},
      {"x": 8, "y": 8, "point": true},
      {"gid": 1, "x": 32, "y": 8, "width": 8, "height": 8},
      {"gid": 2147483652, "x": 0, "y": 32, "width": 32, "height": 16}]})"));
  EXPECT_THAT(xml.obstacles, ElementsAre(Shape(Box{{0.5F, 0}, {1, 1}}), Shape(Circle{{2.5F, 1.5F}, 0.5F}),
                                         Shape(Polygon{{{0, 1}, {1, 1.5F}, {0, 2}}}), Shape(Box{{2, 0}, {2.5F, 0.5F}}),
                                         Shape(Box{{1.5F, 1}, {2, 1.5F}})));
  EXPECT_EQ(json.obstacles, xml.obstacles);
  EXPECT_FLOAT_EQ(xml.cell_size, 1.0F / 3);
}

TEST_F(TiledMap, SlantedBoxesEllipsesAndLinesCoverWhatTheEditorShows) {
  const auto covers = [&](const std::string& object, Vec2 point) {
    return std::ranges::any_of(map_of(tmx(objects(object))).obstacles,
                               [&](const Shape& shape) { return contains(shape, point); });
  };
  const std::string plank = R"(<object x="16" y="0" width="32" height="4" rotation="45"/>)";
  EXPECT_TRUE(covers(plank, {2, 1.1F}));
  EXPECT_FALSE(covers(plank, {2, 0.9F}));
  const std::string oval = R"(<object x="0" y="0" width="48" height="16"><ellipse/></object>)";
  EXPECT_TRUE(covers(oval, {0.05F, 0.5F}));
  EXPECT_FALSE(covers(oval, {0.2F, 0.1F}));
  const std::string fence = R"(<object x="8" y="8"><polyline points="0,0 32,0 32,16"/></object>)";
  EXPECT_TRUE(covers(fence, {2.5F, 1.2F}));
  EXPECT_FALSE(covers(fence, {2.3F, 0.7F}));
}

TEST_F(TiledMap, OptionsChooseTheWallsAndTheScale) {
  const std::string text = tmx(layer("2,0,0,0,0,0") + layer("0,1,0,0,0,0", R"(name="Trees")") +
                               layer("0,0,1,0,0,0", R"(name="WALLS" visible="0")") +
                               objects(R"(<object class="Rock" x="0" y="16" width="8" height="8"/>)", "Things"));
  EXPECT_THAT(map_of(text).cells.blocked, ElementsAre(1, 0, 1, 0, 0, 0));
  EXPECT_THAT(map_of(text, {.walls = {"trees"}}).cells.blocked, ElementsAre(1, 1, 0, 0, 0, 0));
  EXPECT_THAT(map_of(text, {.ignore = {"Ground"}}).cells.blocked, ElementsAre(0, 0, 1, 0, 0, 0));
  EXPECT_THAT(map_of(text, {.wall_property = "solid"}).cells.blocked, ElementsAre(0, 0, 1, 0, 0, 0));
  EXPECT_TRUE(map_of(text, {.no_walls = true}).cells.blocked.empty());
  EXPECT_THAT(map_of(text, {.scale = 2, .walls = {"Rock"}}).obstacles, ElementsAre(Shape(Box{{0, 2}, {1, 3}})));
  EXPECT_THAT(map_of(tmx(layer("0,2,0,0,0,0")), {.scale = 1, .cell_size = 0.5F}).cells.blocked,
              ElementsAre(0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
}

TEST_F(TiledMap, GroupsPassOnTheirOffsetsAndProperties) {
  const Map map = map_of(tmx(R"(<group offsetx="4"><properties><property name="collides" value="true"/></properties>)" +
                             layer("1,0,0,0,0,0", R"(offsety="8")") + "</group>"));
  EXPECT_THAT(map.obstacles, ElementsAre(Shape(Box{{0.25F, 0.5F}, {1.25F, 1.5F}})));
}

TEST_F(TiledMap, AnObjectsCostCoversTheCellsUnderIt) {
  const std::string road = R"(<object x="16" y="0" width="32" height="16">
      <properties><property name="slow" value="0.5"/></properties></object>)";
  EXPECT_THAT(map_of(tmx(layer("2,3,3,3,1,1") + objects(road, "Roads")), {.cost_property = "slow"}).costs.sixteenths,
              ElementsAre(16, 8, 8, 16, 16, 16));
}

TEST_F(TiledMap, AnInfiniteMapEndsWhereItsTilesDo) {
  for (
      const std::string& text :
      {tmx(R"(<layer width="30" height="20"><data encoding="csv"><chunk x="-2" y="-2" width="2" height="2">0,0,0,2</chunk>
               <chunk x="0" y="0" width="2" height="2">1,2,0,0</chunk></data></layer>)",
           R"(infinite="1")"),
       tmj(R"({"type": "tilelayer", "chunks": [{"x": -2, "y": -2, "width": 2, "height": 2, "data": [0, 0, 0, 2]},
                                                {"x": 0, "y": 0, "width": 2, "height": 2, "data": [1, 2, 0, 0]}]})",
           R"("infinite": true, )")}) {
    const Map map = map_of(text);
    EXPECT_EQ(map.bounds, (Box{{-1, -1}, {2, 1}}));
    EXPECT_THAT(map.cells.blocked, ElementsAre(1, 0, 0, 0, 0, 1));
  }
}

TEST_F(TiledMap, TilesetsAndTemplatesAreReadFromBesideIt) {
  std::filesystem::create_directory(folder.path("art é"));
  const std::string tsx =
      folder.write("art é/a b.tsx", R"(<tileset tilewidth="16" tileheight="16">)" + std::string(kTiles) + "</tileset>");
  const std::string tsj = folder.write("b.tsj", "{" + std::string(kJsonTiles) + "}");
  const std::string post = folder.write("art é/post.tx", R"(<template><tileset firstgid="5" source="a b.tsx"/>
      <object gid="8" width="16" height="16"/></template>)");
  const Level level = read("a.tmx",
                           R"(<map width="3" height="2" tilewidth="16" tileheight="16">
      <tileset firstgid="1" source="art é\a b.tsx"/><tileset firstgid="101" source="b.tsj"/>)" +
                               layer("2,101,102,0,0,0") +
                               objects(R"(<object template="art é/post.tx" x="16" y="32"/>)", "Props") + "</map>",
                           {.cell_size = 1});
  EXPECT_THAT(level.map.cells.blocked, ElementsAre(1, 0, 1, 0, 0, 0));
  EXPECT_THAT(level.map.obstacles, ElementsAre(Shape(Box{{1, 1}, {1.25F, 1.5F}})));
  EXPECT_THAT(level.files, ElementsAre(folder.path("a.tmx"), tsx, tsj, post));
}

TEST_F(TiledMap, ALargeTemplateUsedOverAndOverIsRefused) {
  std::ignore = folder.write("a.tx", "<template><object/>" + std::string(1 << 20, ' ') + "</template>");
  std::string uses;
  for (int use = 0; use < 65; ++use) uses += R"(<object template="a.tx"/>)";
  EXPECT_THAT(complaint("a.tmx", tmx(objects(uses))), HasSubstr("the copies of templates come to over 64 MiB"));
}

TEST_F(TiledMap, AMissingTilesetIsAnErrorUnlessALayerGivesTheWalls) {
  const std::string start =
      "<map width=\"3\" height=\"2\" tilewidth=\"16\" tileheight=\"16\">\n"
      "<tileset firstgid=\"1\" source=\"gone.tsx\"/>";
  EXPECT_THAT(complaint("a.tmx", start + layer("1,1,1,1,1,1") + "</map>"),
              AllOf(HasSubstr("line 2: the tileset"), HasSubstr("gone.tsx is missing"), HasSubstr("--walls")));
  const Level level = read("a.tmx", start + layer("1,0,0,0,0,0", R"(name="Collision")") + "</map>");
  EXPECT_THAT(level.map.cells.blocked, ElementsAre(1, 0, 0, 0, 0, 0));
  EXPECT_THAT(level.notes.warnings, testing::Contains(HasSubstr("gone.tsx is missing")));
}

TEST_F(TiledMap, WhereNothingSaysWhatBlocksItListsTheLayersAndTheOption) {
  const std::string text =
      tmx(layer("1,1,1,1,0,0") + objects(R"(<object type="Chest" width="8" height="8"/>)", "Loot"));
  const auto lists_them =
      AllOf(HasSubstr(R"("Ground": 4 tiles)"), HasSubstr(R"("Loot": 1 objects, of the classes "Chest")"));
  EXPECT_THAT(complaint("a.tmx", text), AllOf(lists_them, HasSubstr("--walls (map_options.walls")));
  EXPECT_THAT(complaint("a.tmx", text, {.walls = {"Wals"}}), AllOf(lists_them, HasSubstr(R"(nothing called "Wals")")));
}

TEST_F(TiledMap, AnErrorNamesTheLineAndTheCause) {
  const auto packed = [](const std::string& compression, const std::string& data, const std::string& size) {
    return tmx("<layer " + size + R"(><data encoding="base64" compression=")" + compression + "\">" + data +
               "</data></layer>");
  };
  const std::string usual = R"(width="3" height="2")";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {tmx(layer("1,2,3")), ":6: the data has 3 tiles, but its width and height call for 6"},
      {tmx(layer("1,2,x,4,5,6")), R"(:6: tile 3 of the data is "x")"},
      {tmx("\n<layer></data>"), ":7: not valid XML"},
      {tmj("\n{\"type\": \"tilelayer\",, }"), ":6: not valid JSON"},
      {tmj("\n\n{\"type\": \"tilelayer\", \"width\": 3, \"height\": -2}"), ":7: height must be a whole number"},
      {packed("lzma", "AAAA", usual), ":6: compression must be zlib, gzip or zstd"},
      {packed("zlib", "AA*A", usual), R"(:6: the base64 data holds "*")"},
      {packed("zlib", kPacked[1].second.substr(0, 12), usual), ":6: the compressed data is damaged"},
      {packed("zstd", kPacked[3].second.substr(0, 24), usual), ":6: the compressed data is damaged"},
      {packed("gzip", kPacked[2].second, R"(width="2" height="2")"), ":6: the data has more tiles"},
      {packed("zlib", kPacked[1].second, R"(width="8000" height="8000")"), ":6: the data has 6 tiles"},
      {packed("zlib", kPacked[1].second, R"(width="900000" height="900000")"),
       ":6: 900000 by 900000 cells is too many"},
      {tmx(objects(R"(<object x="1,5" width="1" height="1"/>)")), R"(:6: x must be a number, not "1,5")"},
      {tmx(objects(R"(<object><properties><property name="cost" value="99"/></properties></object>)")),
       ":6: cost must be from 0.25 to 15, and is 99"},
      {tmx(objects(R"(<object template="none.tx"/>)")), "none.tx is missing"},
      {tmx(R"(<layer><data encoding="csv"><chunk x="0" y="0" width="1" height="1">2</chunk>
              <chunk x="9000000" y="0" width="1" height="1">2</chunk></data></layer>)",
           R"(infinite="1")"),
       "9000001 by 1 cells is too many"},
      {R"(<map orientation="round"/>)",
       R"(:1: orientation must be orthogonal, isometric, staggered or hexagonal, not "round")"},
      {"<tileset/>", ":1: this is a tileset, and not a map"}};
  for (const auto& [text, error] : cases) EXPECT_THAT(complaint("a.tmx", text), HasSubstr(error));
}

}  // namespace
}  // namespace droveway
