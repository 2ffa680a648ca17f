// Floors and flyers over the wire and on the command line.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/input_error.h"
#include "service/wire/map.h"
#include "tests/service/server_fixture.h"
#include "tests/support/process.h"

namespace droveway {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

using Heights = ServerTest;

TEST_F(Heights, AFlatWorldSendsNoneUntilItHasAFlyer) {
  EXPECT_EQ(
      stepped(request("w", 0, R"({"spawn": {"radius": 0.5, "positions": [{"x": 2, "y": 2}]}})")).agents().z_size(), 0);
  reply = stepped(request("w", 1, R"(
      {"add_obstacle": {"id": 1, "shape": {"box": {"min": {"z": 6}, "max": {"x": 20, "y": 20, "z": 7}}}}},
      {"add_obstacle": {"id": 2, "kind": 5, "shape": {"sphere": {"center": {"x": 5, "y": 5, "z": 4}, "radius": 1}}}},
      {"set_profile": {"faction": 1, "kind": 5, "ignored": true}},
      {"spawn": {"first_id": 1, "flies": true, "radius": 0.5, "positions": [{"x": 5, "y": 5, "z": 1}]}},
      {"spawn": {"first_id": 2, "flies": true, "radius": 0.5, "faction": 1, "avoids": 0, "positions": [{"x": 5, "y": 5, "z": 1}]}},
      {"spawn": {"first_id": 3, "flies": true, "radius": 0.5, "positions": [{"x": 9, "y": 9, "z": 8}]}},
      {"drive": {"agents": {"ids": [1, 2, 3]}, "velocity": {"z": 3}}})",
                          60));
  EXPECT_THAT(reply.agents().z(), ElementsAre(0, FloatNear(2.5, 0.01), FloatNear(5.5, 0.01), FloatNear(14, 0.01)));
  EXPECT_THAT(reply.agents().vz(), ElementsAre(0, 0, 0, FloatNear(3, 0.01)));
  EXPECT_NEAR(reply.agents().facing_z(3), 1, 0.01);

  v1::StepRequest quantised = request("w", 61);
  quantised.mutable_view()->set_position_step(0.5F);
  quantised.mutable_view()->set_changed_only(true);
  EXPECT_THAT(stepped(quantised).agents().quantised_z(), ElementsAre(0, 5, 11, 28));
}

TEST_F(Heights, PickTheFloorOfASpawnATeleportAndAQuery) {
  ASSERT_THAT(client.create("m", from_json<v1::World>(R"({"map": {"mesh": {"axes": "AXES_Z_UP",
      "vertices": [0,0,0, 9,0,0, 9,9,0, 0,9,0, 0,0,3, 9,0,3, 9,9,3, 0,9,3], "indices": [0,1,2, 0,2,3, 4,5,6, 4,6,7]}}})")),
              has_code(grpc::OK));
  reply = stepped(request("m", 0, R"(
      {"spawn": {"radius": 0.5, "max_speed": 1, "positions": [{"x": 2, "y": 2}, {"x": 2, "y": 2, "z": 3.5}, {"x": 5, "y": 5}]}},
      {"teleport": {"agents": {"ids": [2]}, "position": {"x": 6, "y": 6, "z": 4}}},
      {"move": {"agents": {"ids": [1]}, "goal": {"point": {"x": 2, "y": 2, "z": 0}}}})"));
  EXPECT_THAT(reply.agents().z(), ElementsAre(FloatNear(0, 0.02), FloatNear(3, 0.02), FloatNear(3, 0.02)));
  ASSERT_GE(reply.events_size(), 1);
  EXPECT_EQ(reply.events(0).kind(), v1::EVENT_KIND_UNREACHABLE);
  EXPECT_NEAR(reply.events(0).position().z(), 3, 0.02);
}

TEST(Air, SurvivesTheWire) {
  const Map map{.bounds = {{0, 0}, {3, 1}},
                .air = {-1, 9, 2, {3, 1, 3, {1, 0, 0, 0, 1, 0, 0, 1, 1}}, {{1, 2, 3}, {4, 5, 6}, {7, 8, 10}}}};
  const Air air = decode_map(encode_map(map)).air;
  EXPECT_THAT(air, testing::FieldsAre(-1, 9, 2, testing::FieldsAre(3, 1, 3, map.air.voxels.solid), map.air.triangles));
  v1::Map huge = encode_map(map);
  huge.mutable_air()->mutable_voxels()->set_slices(1U << 30U);
  EXPECT_THAT([&] { decode_map(huge); }, testing::ThrowsMessage<InputError>(HasSubstr("air.voxels may have")));
}

TEST(Air, PathAnswersVoxelQueriesInThreeDimensions) {
  const TempFolder folder;
  const Outcome run = run_droveway({"path", folder.write("m.3dmap", "voxel 3 1 2\n1 0 0\n"), "--scen",
                                    folder.write("q", "version 1\nm\n0 0 0 2 0 0 4 2\n0 0 0 1 0 0 0 0\n"), "--radius",
                                    "0.25", "--out", folder.path("out")});
  EXPECT_THAT(run, testing::FieldsAre(0, HasSubstr("1 found, 1 unreachable"), ""));
  EXPECT_THAT(contents_of(folder.path("out")),
              AllOf(HasSubstr("[[0.5,0.5,0.5],"), HasSubstr(",[2.5,0.5,0.5]]"), HasSubstr(",1.")));
}

TEST(Air, TheSampleSceneEndsWithEveryoneThereAndItsTrajectoryHasHeights) {
  const TempFolder folder;
  const std::string scene = DROVEWAY_SCENES "/escort.json";
  const Outcome run = run_droveway({"simulate", scene, "--backend", "cpu", "--trajectory", folder.path("t.csv")});
  ASSERT_THAT(run, testing::FieldsAre(0, testing::_, ""));
  const std::string rows = contents_of(folder.path("t.csv"));
  EXPECT_THAT(rows, testing::StartsWith("tick,id,x,y,vx,vy,status,z\n"));
  EXPECT_THAT(rows.substr(rows.find("\n1800,")),
              AllOf(HasSubstr(",arrived,1"), testing::Not(testing::ContainsRegex("moving|stuck|unreachable"))));
}

}  // namespace
}  // namespace droveway
