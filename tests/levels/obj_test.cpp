#include "host/levels/obj.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/input_error.h"

namespace droveway {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Obj, ReadsTheSameHoweverItWasWritten) {
  for (const char* const text : {
           "v 0 0 0\nv 2 0 0\nv 2 0 -1.5\nf 1 2 3\n",
           "v 0 0 0\r\nv 2 0 0\r\nv 2 0 -1.5\r\nf 1 2 3",
           "v 0 0 0\rv 2 0 0\rv 2 0 -1.5\rf 1 2 3\r",
           "# made by hand\\\n\n  v\t0  0 0 1\nv +2. 0 0 0.5 0.5 0.5\nv 2e0 .0 -15E-1 # far\n\nf\t-3 -2 -1 \n\n",
           "mtllib none.mtl\no a b\nv 0 0 0\nv 2 0 0\nv 2 0 -1.5\ng\nusemtl x\ns off\nf 1 2 3\nl 1 2\n",
           "v 0 0 0\nv 2 0 0\nv 2 0 -1.5\nvt 0 0\nvn 0 1 0\nf 1/1/1 2//1 3/1\n",
           "f 1 2 \\\n 3\nv 0 0 0\nv 2 0 0\nv 2 0 -1.5\n",
           "g floor \\\n  level1\nusemtl art\\\nv 0 0 0\nv 2 0 \\\n0\nv 2 0 -1.5\nf 1 2 3\n",
       }) {
    const Mesh mesh = parse_obj("a.obj", text);
    EXPECT_THAT(mesh.vertices, ElementsAre(0, 0, 0, 2, 0, 0, 2, 0, -1.5F)) << text;
    EXPECT_THAT(mesh.indices, ElementsAre(0, 1, 2)) << text;
  }
}

TEST(Obj, NegativeIndicesCountBackFromTheLatestVertex) {
  const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\n";
  EXPECT_THAT(parse_obj("a.obj", triangle + triangle).indices, ElementsAre(0, 1, 2, 3, 4, 5));
}

TEST(Obj, AConcaveFaceIsCoveredExactlyFromAnyFirstCornerAndEitherWayRound) {
  const std::vector<std::pair<std::vector<Vec2>, float>> faces = {
      {{{0, 0}, {10, 1}, {0, 2}, {9, 1}}, 1},  // the shorter diagonal is inside
      {{{0, 0}, {9, 1}, {0, 2}, {1, 1}}, 8},   // and here outside
      {{{0, 0}, {3, 0}, {6, 0}, {6, 5}, {4, 5}, {4, 2}, {2, 2}, {2, 5}, {0, 5}}, 24},
      {{{0, 0}, {4, 0}, {4, 2}, {2, 2}, {2, 4}, {0, 4}}, 12}};
  for (const auto& [corners, area] : faces) {
    for (std::size_t turn = 0; turn < 2 * corners.size(); ++turn) {
      const bool is_reversed = turn >= corners.size();
      std::string text;
      std::string face = "f";
      for (std::size_t i = 0; i < corners.size(); ++i) {
        text += "v " + std::to_string(corners[i].x - 50) + " 7 " + std::to_string(corners[i].y + 20) + "\n";
        face += " " + std::to_string((is_reversed ? turn - i : turn + i) % corners.size() + 1);
      }
      const Mesh mesh = parse_obj("a.obj", text + face);
      const auto at = [&](std::size_t i) {
        return Vec2{mesh.vertices[3 * mesh.indices[i]], mesh.vertices[3 * mesh.indices[i] + 2]};
      };
      float sum = 0;
      for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const float part = cross(at(i + 1) - at(i), at(i + 2) - at(i)) / (is_reversed ? -2.0F : 2.0F);
        EXPECT_GE(part, 0) << face;
        sum += part;
      }
      EXPECT_EQ(sum, area) << face;
    }
  }
}

TEST(Obj, AnErrorNamesTheLineAndTheCause) {
  const std::string three = "v 0 0 0\nv 1 0 0\n\nv 0 1 0\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {three + "v 1 2\n", "a.obj:5: a vertex needs 3 numbers"},
      {three + "v 1,5 2 3\n", R"(a.obj:5: "1,5" is not a finite number; write decimals with a point)"},
      {three + "v 1 nan 3\n", R"(a.obj:5: "nan" is not a finite)"},
      {three + "f 1 2\n", "a.obj:5: a face needs from 3"},
      {three + "f 0 1 2\n", "a.obj:5: \"0\" is not a corner"},
      {three + "f 1 2 99999999999\n", "a.obj:5: \"99999999999\" is not a corner"},
      {three + "f 1 2 3\nf 1 2 4\n", "a.obj:6: there is no vertex 4; the file has 3"},
      {three + "f -1 -2 -4\nv 0 0 1\n", "a.obj:5: vertex -4 is before the first"},
      {three + "surf 0 1 0 1 1 2 3\n", "a.obj:5: free-form surfaces"},
      {three + "F 1 2 3\n", R"(a.obj:5: "F" is not an OBJ statement)"},
      {three, "a.obj: there are no faces"}};
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { parse_obj("a.obj", bad.first); }, testing::ThrowsMessage<InputError>(HasSubstr(bad.second)));
  }
}

TEST(Obj, ObjectsAndGroupsArePickedByName) {
  const std::string text =
      "v 0 0 0\nv 1 0 0\nv 0 1 0\no Town Hall\nf 1 2 3\ng Roof tiles\nf 2 3 1\no Tree[1]\nf 3 1 2\n";
  EXPECT_THAT(parse_obj("a.obj", text, {{"town hall"}, {"roof"}}).indices, testing::SizeIs(3));
  EXPECT_THAT(parse_obj("a.obj", text, {{}, {"Tree[1]"}}).indices, testing::SizeIs(6));
  EXPECT_THAT(parse_obj("a.obj", text, {{"T*"}, {}}).indices, testing::SizeIs(9));
  EXPECT_THAT(
      [&] { parse_obj("a.obj", text, {{"Bush"}, {}}); },
      testing::ThrowsMessage<InputError>(testing::AllOf(HasSubstr("nothing called \"Bush\""), HasSubstr("Town Hall"))));
}

}  // namespace
}  // namespace droveway
