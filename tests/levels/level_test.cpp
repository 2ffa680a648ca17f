#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/levels/level_checks.h"
#include "tests/levels/mesh_parts.h"

namespace droveway {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kSquare = "v 0 1 0\nv 4 1 0\nv 4 1 -2\nv 0 1 -2\nf 1 2 3 4\n";
constexpr std::string_view kLetters = "type octile\nheight 1\nwidth 2\nmap\n.@\n";

using LevelFile = LevelTest;

TEST_F(LevelFile, ItsFormatIsKnownByItsNameInAnyCaseOrElseByItsText) {
  for (const char* const name : {"a.obj", "Niveau été 2.OBJ", "a.txt"}) {
    const Map map = read(name, "\xEF\xBB\xBF" + std::string(kSquare)).map;
    EXPECT_EQ(map.bounds, (Box{{0, 0}, {4, 2}}));
    EXPECT_THAT(parts::heights_at(map, {1, 1}), ElementsAre(testing::FloatNear(1, 1e-4F)));
  }
  for (const char* const name : {"a.MAP", "a"}) EXPECT_THAT(read(name, kLetters).map.cells.blocked, ElementsAre(0, 1));
  EXPECT_THAT(complaint("a.fbx", "Kaydara"), HasSubstr("a.fbx: this kind of mesh is not supported; export it as glTF"));
  EXPECT_THAT(complaint("a.txt", "hello"), HasSubstr("a.txt: this is not a glTF or OBJ mesh, a Tiled map"));
}

TEST_F(LevelFile, AnOptionForAnotherFormatIsRefused) {
  EXPECT_THAT(complaint("a.obj", kSquare, {.walls = {"x"}}),
              HasSubstr("--walls (map_options.walls in a scene) is only"));
  EXPECT_THAT(complaint("a.map", kLetters, {.step_height = 1}), HasSubstr("--step-height"));
  EXPECT_THAT(complaint("a.map", kLetters, {.scale = 2, .cell_size = 1}), HasSubstr("scale and cell_size differ"));
  EXPECT_THAT(complaint("a.obj", kSquare, {.scale = 0}), HasSubstr("a.obj: scale must be from"));
}

TEST(OutsideLevels, AllLoad) {
  if (outside_data().empty()) GTEST_SKIP() << kNoOutsideData;
  int count = 0;
  for (const char* const folder : {"grids", "grids/odd", "meshes", "tiled"}) {
    for (const auto& entry : std::filesystem::directory_iterator(outside_data() / folder)) {
      const std::filesystem::path& file = entry.path();
      if (!testing::Value(file.extension().string(), testing::AnyOf(".map", ".obj", ".tmx", ".json"))) continue;
      // Nothing in that one marks a wall.
      const Map map =
          read_level(file, file.stem() == "orthogonal-outside" ? LevelOptions{.walls = {"Fringe"}} : LevelOptions{})
              .map;
      EXPECT_GT(std::ranges::count(map.cells.blocked, 1) + map.floors.count + map.obstacles.size(), 0U) << file;
      ++count;
    }
  }
  EXPECT_GE(count, 22);
}

TEST(OutsideLevels, OneTownIsTheSameInXmlAndJson) {
  if (outside_data().empty()) GTEST_SKIP() << kNoOutsideData;
  EXPECT_EQ(read_level(outside_data() / "tiled/tuxemon-town.tmx").map.cells.blocked,
            read_level(outside_data() / "tiled/tuxemon-town.json").map.cells.blocked);
}

}  // namespace
}  // namespace droveway
