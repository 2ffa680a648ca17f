#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/levels/level_checks.h"
#include "tests/levels/mesh_parts.h"

namespace droveway {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

template <class Number>
std::string packed(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

// A floor over x from 0 to 4 and z from -2 to 0, its triangles, the places of two instances, and its corners again as
// shorts, 8 bytes apart and in the order of a strip.
const std::string kFloorBuffer = packed<float>({0, 0, 0, 4, 0, 0, 4, 0, -2, 0, 0, -2}) +
                                 packed<std::uint16_t>({0, 1, 2, 0, 2, 3}) + packed<float>({0, 0, 0, 4, 0, -8}) +
                                 packed<std::int16_t>({0, 0, 0, 9, 4, 0, 0, 9, 0, 0, -2, 9, 4, 0, -2, 9});

// Mesh 0 has indices, 1 is a fan, 2 a strip of shorts, and 3 has a corner moved by a sparse accessor.
std::string gltf_of(const std::string& nodes, const std::string& uri = R"("uri": "floor%20data.bin",)") {
  return R"({"asset": {"version": "2.0"}, "nodes": [)" + nodes + R"(], "images": [{"uri": "gone.png"}],
    "meshes": [{"name": "Slab", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]},
               {"primitives": [{"attributes": {"POSITION": 0}, "mode": 6}, {"attributes": {"POSITION": 2}, "mode": 1}]},
               {"primitives": [{"attributes": {"POSITION": 3}, "mode": 5}]},
               {"primitives": [{"attributes": {"POSITION": 4}, "indices": 1}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                  {"bufferView": 0, "byteOffset": 48, "componentType": 5123, "count": 6, "type": "SCALAR"},
                  {"bufferView": 0, "byteOffset": 60, "componentType": 5126, "count": 2, "type": "VEC3"},
                  {"bufferView": 1, "componentType": 5122, "count": 4, "type": "VEC3"},
                  {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "sparse": {"count": 1,
                   "indices": {"bufferView": 0, "byteOffset": 52, "componentType": 5123},
                   "values": {"bufferView": 0, "byteOffset": 72}}}],
    "bufferViews": [{"buffer": 0, "byteLength": 84}, {"buffer": 0, "byteOffset": 84, "byteLength": 32, "byteStride": 8}],
    "buffers": [{)" +
         uri + R"( "byteLength": 116}]})";
}

std::string glb_of(const std::string& nodes) {
  std::string json = gltf_of(nodes, "");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto word = [](std::size_t number) { return packed<std::uint32_t>({static_cast<std::uint32_t>(number)}); };
  return "glTF" + word(2) + word(28 + json.size() + kFloorBuffer.size()) + word(json.size()) + "JSON" + json +
         word(kFloorBuffer.size()) + std::string("BIN\0", 4) + kFloorBuffer;
}

class Gltf : public LevelTest {
 public:
  // The winding is given, so that a floor that faces down is not turned over.
  [[nodiscard]] Box bounds_of(const std::string& nodes, LevelOptions options = {}) const {
    options.winding = Winding::kCounterclockwise;
    return read("a.glb", glb_of(nodes), options).map.bounds;
  }
};

TEST_F(Gltf, ReadsTheSameHoweverItWasSaved) {
  const std::string beside = folder.write("floor data.bin", kFloorBuffer);
  const Level text = read("a.gltf", "\xEF\xBB\xBF" + gltf_of(R"({"mesh": 0})"));
  EXPECT_EQ(text.map.bounds, (Box{{0, 0}, {4, 2}}));
  EXPECT_THAT(text.files, testing::Contains(beside));
  EXPECT_EQ(read("no extension", gltf_of(R"({"mesh": 0})")).map.floors.levels, text.map.floors.levels);
  for (const char* const node : {R"({"mesh": 0})", R"({"mesh": 1})", R"({"mesh": 2})"})
    EXPECT_EQ(read("b", glb_of(node), {.winding = Winding::kCounterclockwise}).map.floors.levels,
              text.map.floors.levels)
        << node;
  EXPECT_EQ(bounds_of(R"({"mesh": 3})"), (Box{{0, 0}, {4, 8}}));
}

TEST_F(Gltf, NodesPlaceTheirMeshesAndTheirChildren) {
  // A quarter turn about y takes x to -z, which is our y.
  const std::string turned =
      R"({"rotation": [0, 0.70710678, 0, 0.70710678], "translation": [10, 3, 0], "children": [1]},
                                {"mesh": 0, "scale": [2, 1, 1], "translation": [1, 0, 0]})";
  EXPECT_EQ(bounds_of(turned), (Box{{8, 1}, {10, 9}}));
  EXPECT_THAT(parts::heights_at(read("a.glb", glb_of(turned)).map, {9, 5}), ElementsAre(FloatNear(3, 1e-3F)));
  EXPECT_EQ(bounds_of(R"({"mesh": 0, "matrix": [0,0,-2,0, 0,1,0,0, 1,0,0,0, 10,3,-1,1]})"), (Box{{8, 1}, {10, 9}}));
  EXPECT_EQ(bounds_of(R"({"mesh": 0}, {"mesh": 0, "scale": [-1, 1, 1]})"), (Box{{-4, 0}, {4, 2}}));
  EXPECT_EQ(bounds_of(R"({"mesh": 0, "translation": [1, 0, 0],
                          "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}}})"),
            (Box{{1, 0}, {9, 10}}));
}

TEST_F(Gltf, NamesPickNodesWithTheirChildrenAndMeshes) {
  const std::string nodes = R"({"name": "Level", "mesh": 1, "children": [1]},
                               {"name": "Crate.001", "mesh": 1, "translation": [4, 0, 0]},
                               {"name": "Sky", "mesh": 0, "translation": [20, 0, 0]},
                               {"name": "Hero", "mesh": 1, "skin": 0, "translation": [40, 0, 0]})";
  EXPECT_EQ(bounds_of(nodes).max.x, 24);
  EXPECT_EQ(bounds_of(nodes, {.only = {"level"}}).max.x, 8);
  EXPECT_EQ(bounds_of(nodes, {.ignore = {"Slab", "crate*"}}).max.x, 4);
  EXPECT_THAT(complaint("a.glb", glb_of(nodes), {.only = {"Floor"}}), HasSubstr(R"(Its names include "Crate.001")"));
}

// In each engine the floor has a corner at the origin, and the far one is given in the engine's own coordinates.
TEST_F(Gltf, EachEnginesExportAgreesWithItsPositions) {
  const std::vector<std::pair<Axes, std::array<double, 3>>> far_corners = {
      {Axes::kUnity, {-4, 0, -2}}, {Axes::kGodot, {4, 0, -2}}, {Axes::kUnreal, {400, -200, 0}}};
  for (const auto& [engine, corner] : far_corners) {
    const auto [x, y, z] = from_source(corner, {.axes = engine});
    const Level level = read("a.glb", glb_of(R"({"mesh": 0})"), {.axes = engine});
    EXPECT_THAT(parts::heights_at(level.map, Vec2{static_cast<float>(x), static_cast<float>(y)} * 0.9F),
                testing::SizeIs(1));
    EXPECT_THAT(level.notes.warnings, testing::IsEmpty());
  }
  const std::string probuilder = "# ProBuilder 5.2\nv 0 0 0\nv 0 0 10\nv -20 0 10\nv -20 0 0\nf 3 2 1\nf 4 3 1\n";
  const Level level = read("a.obj", probuilder, {.axes = Axes::kUnityExport});
  EXPECT_EQ(level.map.bounds, (Box{{0, 0}, {20, 10}}));
  EXPECT_THAT(level.notes.warnings, testing::IsEmpty());
  EXPECT_THAT(read("a.obj", probuilder).notes.warnings, ElementsAre(HasSubstr("--axes unity-export")));
}

TEST_F(Gltf, AnErrorNamesTheCause) {
  const auto changed = [](std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
  };
  const std::string whole = glb_of(R"({"mesh": 0})");
  const std::string start = R"({"asset": {"version": "2.0"}, )";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {gltf_of(R"({"mesh": 0})"), "floor data.bin: is missing"},
      {whole.substr(0, whole.size() - 8), "the GLB ends too soon"},
      {glb_of(R"({"mesh": 7})"), "there is no mesh 7"},
      {glb_of(R"({"children": [1]}, {"children": [1]})"), "node 1 is in the scene twice"},
      {changed(whole, R"("count": 4)", R"("count": 9)"), "runs past the end of buffer view 0"},
      {changed(whole, R"("count": 4)", R"("count": 3)"), "a triangle has vertex 3, and its mesh has 3"},
      {start + R"("extensionsRequired": ["KHR_draco_mesh_compression"]})", "export it without compression"},
      {start + R"("extras": )" + std::string(100'000, '['), "nested over 128 deep"},
      {start + R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
         "accessors": [{"componentType": 5126, "count": 4000000000, "type": "VEC3"}]})",
       "over 8388608 triangles"},
      {start, "not valid glTF"}};
  for (const auto& [bytes, error] : cases) EXPECT_THAT(complaint("a.gltf", bytes), HasSubstr(error));
}

}  // namespace
}  // namespace droveway
