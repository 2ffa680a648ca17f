#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "droveway/v1/scene.pb.h"
#include "tests/service/messages.h"
#include "tests/support/process.h"

namespace droveway {
namespace {

// Ten are driven east in file, 2 m apart at 2 m/s, and one west. Another is teleported over the line, and one passes
// its end.
std::string measured_scene(const std::string& measures) {
  std::string file;
  for (int index = 0; index < 10; ++index) file += R"({"y": 2, "x": )" + std::to_string(1 + 2 * index) + "},";
  return R"({"world": {"map": {"bounds": {"min": {}, "max": {"x": 50, "y": 12}}}}, "duration_seconds": 11,
    "measures": )" +
         measures + R"(, "script": [{"commands": [
      {"spawn": {"first_id": 1, "group": "east", "radius": 0.4, "max_speed": 2, "positions": [)" +
         file + R"({"x": 19, "y": 11}]}},
      {"spawn": {"first_id": 20, "radius": 0.4, "max_speed": 2, "positions": [{"x": 41, "y": 5}, {"x": 10, "y": 7}]}},
      {"drive": {"agents": {"group": "east"}, "velocity": {"x": 2}}},
      {"drive": {"agents": {"ids": [20]}, "velocity": {"x": -2}}}]},
      {"tick": 9, "commands": [{"teleport": {"agents": {"ids": [21]}, "position": {"x": 30, "y": 7}}}]}]})";
}

TEST(Measures, GiveFlowDensityAndSpeedOverTimeAndAPlot) {
  const TempFolder folder;
  const std::string scene = folder.write("a.json", measured_scene(R"({"sample_seconds": 2,
      "lines": [{"name": "<gate> & é", "from": {"x": 20}, "to": {"x": 20, "y": 8}}],
      "areas": [{"name": "road", "shape": {"box": {"min": {"x": 12, "y": 1}, "max": {"x": 16, "y": 3}}}}]})"));
  const Outcome run =
      run_droveway({"simulate", scene, "--report", folder.path("r.json"), "--plot", folder.path("p.svg")});
  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(run.out, testing::HasSubstr("<gate> & é: 10 forward, 1 backward; steadily 1.00 a second"));
  const auto report = from_json<v1::Report>(contents_of(folder.path("r.json")));
  EXPECT_EQ(report.sample_seconds(), 2);
  EXPECT_THAT(report.lines(0).forward_flow(), testing::ElementsAre(1, 1, 1, 1, 1, 0));
  EXPECT_THAT(report.lines(0).backward_flow(), testing::ElementsAre(0, 0, 0, 0, 0, 1));  // the last sample is short
  EXPECT_NEAR(report.areas(0).density(1), 0.25, 0.005);
  EXPECT_NEAR(report.areas(0).speed(1), 2, 0.001);
  EXPECT_EQ(report.areas(0).density(4), 0);
  EXPECT_THAT(contents_of(folder.path("p.svg")),
              testing::AllOf(testing::HasSubstr(">&lt;gate&gt; &amp; é<"), testing::HasSubstr("Weidmann")));
}

TEST(Measures, ThatMakeNoSenseAreRefusedByName) {
  const TempFolder folder;
  for (const auto& [measures, message] : std::vector<std::pair<std::string, std::string>>{
           {"{}", "--plot needs lines or areas"},
           {R"({"sample_seconds": -1})", "measures.sample_seconds"},
           {R"({"lines": [{"name": "a", "from": {}, "to": {}}]})",
            "measures.lines[0] needs a from and a to that differ"},
           {R"({"lines": [{"name": "a\n"}]})", "measures.lines[0].name"},
           {R"({"areas": [{"name": "a"}, {"name": "a"}]})", R"(measures.areas has the name "a" twice)"},
           {R"({"areas": [{"name": "a", "shape": {"point": {}}}]})", "measures.areas[0].shape"}}) {
    const Outcome run =
        run_droveway({"simulate", folder.write("a.json", measured_scene(measures)), "--plot", folder.path("p.svg")});
    EXPECT_THAT(run, testing::FieldsAre(1, "", testing::HasSubstr(message)));
  }
}

}  // namespace
}  // namespace droveway
