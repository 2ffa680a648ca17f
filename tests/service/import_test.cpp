#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <png.h>

#include "droveway/v1/scene.pb.h"
#include "service/wire/decode.h"
#include "service/wire/map.h"
#include "service/wire/map_file.h"
#include "service/wire/scene.h"
#include "tests/levels/mesh_parts.h"
#include "tests/service/server_fixture.h"
#include "tests/support/process.h"

namespace droveway {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kBridge = DROVEWAY_SCENES "/bridge.obj";

// Two rooms of 4 by 5 tiles, with a door one tile wide between them.
constexpr const char* kRooms = R"(<map width="9" height="5" tilewidth="8" tileheight="8">
  <tileset firstgid="1" tilewidth="8" tileheight="8"/><layer name="Trees" width="9" height="5"><data encoding="csv">
  0,0,0,0,1,0,0,0,0, 0,0,0,0,0,0,0,0,0, 0,0,0,0,1,0,0,0,0, 0,0,0,0,1,0,0,0,0, 0,0,0,0,1,0,0,0,0</data></layer></map>)";

// 10 m square and 2 m up, with a second 3 m above it if asked, as Unity holds it.
v1::World unity_world(bool has_upstairs = false) {
  return from_json<v1::World>(std::string(R"({"map": {"mesh": {"axes": "AXES_UNITY", "vertices":
      [0,2,20, 0,2,30, 10,2,30, 10,2,20, 0,5,20, 0,5,30, 10,5,30], "indices": [0,1,2, 0,2,3)") +
                              (has_upstairs ? ", 4,5,6" : "") + "]}}}");
}

std::string hash_after(const std::string& scene) {
  const Outcome run = run_droveway({"simulate", scene, "--backend", "cpu"});
  EXPECT_THAT(run, FieldsAre(0, HasSubstr("state hash"), ""));
  return run.out.substr(run.out.rfind("state hash"));
}

TEST(StoredMap, OfVersionOneOpens) {
  const Map map = load_level(DROVEWAY_FIXTURES "/format-1/level-1.map.json").map;
  EXPECT_EQ(map.bounds, (Box{{-1, 2}, {2, 4}}));
  EXPECT_EQ(map.cell_size, 1);
  EXPECT_THAT(map.cells, FieldsAre(3, 2, ElementsAre(0, 0, 1, 0, 0, 0)));
  EXPECT_THAT(map.obstacles, ElementsAre(Shape(Box{{0, 2}, {0.5F, 2.5F}}), Shape(Circle{{1, 3}, 0.25F}),
                                         Shape(Polygon{{{-1, 3}, {0, 3}, {-1, 3.5F}}})));
  EXPECT_THAT(map.costs, FieldsAre(2, 1, ElementsAre(4, 240)));
  EXPECT_THAT(map.floors,
              FieldsAre(3, 2, 2, 0.5F, 2, -1, 0.01F, ElementsAre(1, 2, 3, 4, 5, 0, 0, 0, 0, 300, 301, 65535)));
  EXPECT_EQ(stored_map(map), contents_of(DROVEWAY_FIXTURES "/format-1/level-1.map.json"));
}

TEST(StoredMap, ThatIsNewerOrWrongIsRefused) {
  const TempFolder folder;
  const std::string bounds = R"({"map": {"bounds": {"min": {}, "max": {"x": 2, "y": 2}}, )";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"version": 2, "volumes": []})", "a.json: the file is version 2"},
      {"{\n\"mapp\": {}}", R"(a.json:2: unknown key "mapp")"},
      {"{}", "a.json: this JSON is neither"},
      {bounds + R"("floors": {"columns": 2, "rows": 2, "count": 1, "levels": "AAA="}}})", "levels has 2 bytes"},
      {bounds + R"("floors": {"columns": 8192, "rows": 8192, "count": 2}}})", "8192 by 8192 by 2; the limits are"},
      {bounds + R"("costs": {"columns": 1, "rows": 1, "sixteenths": "AA=="}}})", "a.json: map.costs must be from"},
      {bounds + R"("obstacles": [{"circle": {"center": {"z": 3}, "radius": 1}}]}})", "take no z"},
      {bounds + R"("mesh": {}}})", "mesh lays out the cells itself"}};
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { load_level(folder.write("a.json", bad.first)); },
                ThrowsMessage<InputError>(HasSubstr(bad.second)));
  }
}

TEST(MeshOnTheWire, IsRasterisedInItsEnginesAxes) {
  const Map map = decode_world(unity_world(true)).map;
  EXPECT_EQ(map.bounds, (Box{{0, 20}, {10, 30}}));
  EXPECT_THAT(parts::heights_at(map, {2, 28}), ElementsAre(FloatNear(2, 1e-3F), FloatNear(5, 1e-3F)));
  EXPECT_THAT(parts::heights_at(map, {8, 22}), ElementsAre(FloatNear(2, 1e-3F)));
}

TEST(MeshOnTheWire, EachFloorCountsTowardTheQuota) {
  ServerOptions options = on_loopback();
  options.quotas = {.map_cells = 5000};
  const Server server(options);
  const Client client(server.address());
  ASSERT_THAT(client.create("a", unity_world(true)), has_code(grpc::OK));
  EXPECT_THAT(client.create("b", unity_world(true)), has_code(grpc::RESOURCE_EXHAUSTED, "6400 map cells"));
  EXPECT_THAT(client.create("b", unity_world()), has_code(grpc::OK));
  v1::World bad = unity_world();
  bad.mutable_map()->mutable_mesh()->set_indices(5, 7);
  EXPECT_THAT(client.create("c", bad), has_code(grpc::INVALID_ARGUMENT, "world.map.mesh: indices[5] is 7"));
}

TEST(MeshOnTheWire, ItsNumbersAreNotCountedAsPartsOfTheRequest) {
  const Server server(on_loopback());
  v1::World world = unity_world();
  world.mutable_map()->mutable_mesh()->mutable_vertices()->Resize(4'500'000, 0);
  EXPECT_THAT(Client(server.address()).create("a", world), has_code(grpc::OK));
}

TEST(SceneMap, TakesItsOptionsInEitherSpellingAndKeepsItsOwnObstacles) {
  const TempFolder folder;
  const std::string rooms = folder.write("a.tmx", kRooms);
  const Scene scene = load_scene(folder.write("a.json", R"({"mapFile": "a.tmx",
      "mapOptions": {"walls": ["Trees"], "scale": 2},
      "world": {"map": {"obstacles": [{"circle": {"center": {"x": 3, "y": 3}, "radius": 1}}]}}})"));
  EXPECT_EQ(scene.world.map.bounds, (Box{{0, 0}, {18, 10}}));
  EXPECT_EQ(std::ranges::count(scene.world.map.cells.blocked, 1), 4);
  EXPECT_THAT(scene.world.map.obstacles, ElementsAre(Shape(Circle{{3, 3}, 1})));
  EXPECT_THAT([&] { load_scene(folder.write("b.json", R"({"map_file": "a.tmx"})")); },
              ThrowsMessage<InputError>(AllOf(HasSubstr(rooms), HasSubstr("map_options.walls"))));
}

TEST(SceneMap, BoundsThatWouldMoveAMeshAreRefused) {
  const TempFolder folder;
  const std::string scene = folder.write("a.json", std::string(R"({"map_file": ")") + kBridge + R"(",
      "world": {"map": {"bounds": {"min": {"x": -5}, "max": {"x": 50, "y": 50}}}}})");
  EXPECT_THAT([&] { load_scene(scene); }, ThrowsMessage<InputError>(HasSubstr("off its own coordinates")));
}

TEST(Import, SaysWhatItFoundAndWritesAMapThatRunsAsTheLevelDoes) {
  const TempFolder folder;
  const Outcome run = run_droveway({"import", kBridge, "--step-height", "0.4", "--out", folder.path("bridge.json")});
  EXPECT_THAT(run, FieldsAre(0,
                             AllOf(HasSubstr("40 by 24 m"), HasSubstr("floors     2,"), HasSubstr("islands    2\n"),
                                   HasSubstr("30.0 m² at (")),
                             ""));
  const std::string original = DROVEWAY_SCENES "/over-and-under.json";
  auto scene = from_json<v1::Scene>(contents_of(original));
  scene.set_map_file("bridge.json");
  scene.clear_map_options();
  std::string text;
  ASSERT_TRUE(google::protobuf::util::MessageToJsonString(scene, &text).ok());
  EXPECT_EQ(hash_after(folder.write("scene.json", text)), hash_after(original));
}

TEST(Import, DrawsATiledMapTheWayUpThatItsEditorDoes) {
  const TempFolder folder;
  const Outcome run = run_droveway({"import", "--walls", "Trees", folder.write("a.tmx", kRooms), "--out",
                                    folder.path("a.json"), "--png", folder.path("a.png")});
  EXPECT_THAT(run, FieldsAre(0, AllOf(HasSubstr("a radius of 0.5 m fits all 1"), HasSubstr(", 1.50)")), ""));
  png_image image{.version = PNG_IMAGE_VERSION};
  ASSERT_NE(png_image_begin_read_from_file(&image, folder.path("a.png").c_str()), 0);
  image.format = PNG_FORMAT_GRAY;
  std::vector<std::uint8_t> greys(image.width * image.height);
  ASSERT_NE(png_image_finish_read(&image, nullptr, greys.data(), 0, nullptr), 0);
  const auto in_the_wall_at = [&](int tenths_down) {
    return greys[image.height * tenths_down / 10 * image.width + image.width / 2];
  };
  EXPECT_GT(in_the_wall_at(3), 100);
  EXPECT_LT(in_the_wall_at(7), 50);
}

TEST(Import, WritesNothingWhenItFailsAndNeverOverItsInput) {
  const TempFolder folder;
  const std::string rooms = folder.write("a.tmx", kRooms);
  EXPECT_THAT(run_droveway({"import", rooms, "--out", folder.path("a.json")}),
              FieldsAre(1, "", HasSubstr(R"("Trees": 4 tiles)")));
  EXPECT_FALSE(std::filesystem::exists(folder.path("a.json")));
  EXPECT_THAT(run_droveway({"import", rooms, "--no-walls", "--out", rooms}), FieldsAre(1, "", HasSubstr("overwrite")));
  EXPECT_THAT(run_droveway({"import", kBridge, "--axes", "maya"}), FieldsAre(2, "", HasSubstr("unity")));
}

TEST(Path, TakesAnyLevelAndGivesHeightsWhereThereAreAny) {
  const TempFolder folder;
  const auto answer = [&](std::vector<std::string> arguments, const std::string& query) {
    arguments.insert(arguments.begin(), "path");
    arguments.insert(arguments.end(), {"--scen", folder.write("a.scen", "version 1\n0 a " + query + " 1\n"), "--out",
                                       folder.path("out")});
    EXPECT_THAT(run_droveway(arguments), FieldsAre(0, testing::StartsWith("1 found"), ""));
    return contents_of(folder.path("out"));
  };
  EXPECT_THAT(answer({folder.write("a.tmx", kRooms), "--walls", "Trees"}, "9 5 0 1 8 1"),
              HasSubstr("[[0.5,1.5],[8.5,1.5]]"));
  EXPECT_THAT(answer({kBridge}, "40 24 20 2 20 20"),
              testing::ContainsRegex(R"(\[\[20.5,2.5,[-0-9.e]+\],\[20.5,20.5,)"));
}

}  // namespace
}  // namespace droveway
