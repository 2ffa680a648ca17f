#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "droveway/v1/scene.pb.h"
#include "service/wire/scene_run.h"
#include "tests/service/messages.h"
#include "tests/support/process.h"

namespace droveway {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kMap = DROVEWAY_SCENES "/keep.map";
constexpr const char* kQueries = DROVEWAY_SCENES "/keep.map.scen";
constexpr const char* kScene = R"({"world": {"map": {"bounds": {"min": {}, "max": {"x": 20, "y": 20}}}},
  "duration_seconds": 0.1, "script": [{"commands": [
    {"spawn": {"first_id": 7, "radius": 0.5, "max_speed": 1, "positions": [{"x": 3, "y": 4.5}, {"x": 9, "y": 9}]}},
    {"hold": {"agents": {"ids": [7]}}},
    {"hold": {"agents": {"group": "nobody"}}},
    {"move": {"agents": {"ids": [8]}, "goal": {"point": {"x": 17, "y": 12}}}}]}]})";

auto fails_with(int exit_code, const std::string& text) { return testing::FieldsAre(exit_code, "", HasSubstr(text)); }

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

TEST(Program, GivesItsVersionAndAnExampleInEachHelp) {
  EXPECT_THAT(run_droveway({"--version"}), testing::FieldsAre(0, StartsWith("droveway 0."), ""));
  for (const std::string command : {"serve", "simulate", "import", "path", "stress"}) {
    EXPECT_THAT(run_droveway({command, "--help"}).out, HasSubstr("Example:\n  droveway " + command));
  }
}

TEST(Program, BadUsageExitsWithTwo) {
  EXPECT_THAT(run_droveway({}), fails_with(2, "simulate"));
  EXPECT_THAT(run_droveway({"simulat"}), fails_with(2, "simulat"));
  EXPECT_THAT(run_droveway({"simulate", "a.json", "--backend", "gpu"}), fails_with(2, "--backend"));
  EXPECT_THAT(run_droveway({"simulate", "a.json", "--threads", "-1"}), fails_with(2, "--threads"));
  EXPECT_THAT(run_droveway({"simulate", "a.json", "--png-kind", "density"}), fails_with(2, "requires --png"));
}

TEST(Simulate, EndsWithItsFiguresAndReportsARefusalWithoutFailing) {
  const TempFolder folder;
  const Outcome run = run_droveway({"simulate", folder.write("my scene.json", kScene), "--backend", "cpu"});
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, AllOf(HasSubstr("cpu"), HasSubstr("agent-steps/s"), HasSubstr("p99"), HasSubstr("stages"),
                             testing::ContainsRegex("state hash +[0-9a-f]{16}\n")));
  EXPECT_THAT(split(run.err, '\n'),  // and no progress, since this is no terminal
              testing::ElementsAre(HasSubstr("my scene.json: tick 0, command 3 of 4 refused: hold.agents")));
}

TEST(Simulate, TheTrajectoryHoldsTheWorldsExactBits) {
  const TempFolder folder;
  const std::string file = folder.write("a.json", kScene);
  ASSERT_EQ(run_droveway({"simulate", file, "--trajectory", folder.path("a.csv")}).exit_code, 0);
  const std::vector<std::string> rows = split(contents_of(folder.path("a.csv")), '\n');
  ASSERT_EQ(rows.size(), 1U + 3 * 2);
  EXPECT_EQ(rows[0], "tick,id,x,y,vx,vy,status");
  EXPECT_EQ(rows[1], "1,7,3,4.5,0,0,holding");

  const Scene scene = load_scene(file);
  World world(scene.world, {.kind = BackendKind::kCpu});
  run_scene(scene, world, 3);
  AgentColumns agents;
  world.read_agents(agents);
  const auto reads_as = [](float value) {
    return testing::ResultOf([](const std::string& text) { return std::stof(text); }, value);
  };
  EXPECT_THAT(split(rows[6], ','), testing::ElementsAre("3", "8", reads_as(agents.x[1]), reads_as(agents.y[1]),
                                                        reads_as(agents.vx[1]), reads_as(agents.vy[1]), "moving"));
}

TEST(Simulate, TheReportHoldsTheRunsFigures) {
  const TempFolder folder;
  const Outcome run =
      run_droveway({"simulate", folder.write("a.json", kScene), "--seconds", "1", "--report", folder.path("r.json")});
  ASSERT_EQ(run.exit_code, 0);
  const std::string hash = run.out.substr(run.out.size() - 17, 16);
  EXPECT_THAT(contents_of(folder.path("r.json")),
              AllOf(HasSubstr(R"("version": 1,)"), HasSubstr(R"("ticks": 30,)"), HasSubstr(R"("agent_steps": 60,)"),
                    HasSubstr(R"("refused_commands": 1,)"), HasSubstr(R"("state_hash": ")" + hash)));
}

TEST(Simulate, TheReportAndTheSummaryHoldTheQuality) {
  const TempFolder folder;
  // The two walkers touch the goal after 4 s and 7 s. The two that hold overlap by a fifth.
  const std::string scene =
      folder.write("a.json", R"({"world": {"map": {"bounds": {"min": {}, "max": {"x": 20, "y": 20}}}},
    "script": [{"commands": [
      {"spawn": {"first_id": 1, "radius": 0.4, "max_speed": 1, "positions": [{"x": 5.5, "y": 3}, {"x": 2.5, "y": 9}]}},
      {"spawn": {"first_id": 3, "radius": 0.5, "max_speed": 1, "positions": [{"x": 3, "y": 17}, {"x": 3.8, "y": 17}]}},
      {"hold": {"agents": {"ids": [3, 4]}}},
      {"move": {"agents": {"ids": [1, 2]}, "remove_on_arrival": true,
                "goal": {"box": {"min": {"x": 10, "y": 0}, "max": {"x": 14, "y": 12}}}}}]}]})");
  const Outcome run = run_droveway({"simulate", scene, "--seconds", "10", "--report", folder.path("r.json")});
  EXPECT_THAT(run.out, AllOf(HasSubstr("s for 2 agents\n"), HasSubstr("worst 20.0%"), HasSubstr("0 ever")));
  const v1::Quality quality = from_json<v1::Report>(contents_of(folder.path("r.json"))).quality();
  EXPECT_NEAR(quality.clear_seconds(), 7, 0.6);
  EXPECT_NEAR(quality.longest_stall_seconds(), 3, 0.3);
  EXPECT_NEAR(quality.overlap_worst(), 0.2, 1e-3);

  EXPECT_THAT(run_droveway({"simulate", scene, "--seconds", "6", "--report", folder.path("r.json")}).out,
              HasSubstr("none: 1 of 2 have touched their goal"));
  EXPECT_FALSE(from_json<v1::Report>(contents_of(folder.path("r.json"))).quality().has_clear_seconds());
}

TEST(Simulate, AHugeCrowdsQualityIsMeasuredOnlyForAReport) {
  const TempFolder folder;
  const std::string scene = folder.write("a.json", R"({"duration_seconds": 0.04,
    "world": {"map": {"cell_size": 4, "bounds": {"min": {}, "max": {"x": 400, "y": 400}}}},
    "script": [{"commands": [{"spawn": {"radius": 0.2, "max_speed": 1,
      "scatter": {"count": 20001, "area": {"box": {"min": {}, "max": {"x": 400, "y": 400}}}}}}]}]})");
  EXPECT_THAT(run_droveway({"simulate", scene}).out, HasSubstr("add --report"));
  EXPECT_THAT(run_droveway({"simulate", scene, "--report", folder.path("r.json")}).out, HasSubstr("reversals"));
}

TEST(Simulate, AReplayAndAPictureLeaveTheHashAlone) {
  const TempFolder folder;
  const auto hash_with = [](std::vector<std::string> options) {
    options.insert(options.begin(), {"simulate", DROVEWAY_SCENES "/door-shuts.json", "--seconds", "8"});
    const std::string out = run_droveway(options).out;
    return out.substr(out.rfind("state hash"));
  };
  EXPECT_EQ(hash_with({"--html", folder.path("a.html"), "--png", folder.path("a.png")}), hash_with({}));
}

TEST(Simulate, ABadSceneFailsAndLeavesOldOutputAlone) {
  const TempFolder folder;
  const std::string old = folder.write("old.csv", "kept");
  const auto run = [&](const char* scene) {
    return run_droveway({"simulate", folder.write("a.json", scene), "--trajectory", old});
  };
  EXPECT_THAT(run("{\n\"wrld\": {}}"), fails_with(1, R"(a.json:2: unknown key "wrld")"));
  EXPECT_THAT(run(R"({"world": {"map": {"bounds": {"min": {}, "max": {"x": 9, "y": 9}}}}})"),
              fails_with(1, "give duration_seconds"));
  EXPECT_THAT(run(R"({"world": {"map": {"bounds": {"min": {}, "max": {}}}}, "duration_seconds": 1})"),
              fails_with(1, "bounds"));
  EXPECT_EQ(contents_of(old), "kept");
}

TEST(Simulate, AFailedWriteIsAnError) {
  const TempFolder folder;
  const std::string scene = folder.write("a.json", kScene);
  for (const char* const option : {"--trajectory", "--report", "--html", "--png"}) {
    EXPECT_THAT(run_droveway({"simulate", scene, option, "/dev/full"}), fails_with(1, "No space left"));
    EXPECT_THAT(run_droveway({"simulate", scene, option, folder.path("no/a")}), fails_with(1, "no/a: cannot be"));
  }
}

TEST(Program, AnOutputNeverOverwritesAnInputOrAnotherOutput) {
  const TempFolder folder;
  const std::string map = folder.write("a.map", contents_of(kMap));
  const std::string text = R"({"map_file": "a.map", "duration_seconds": 1})";
  const std::string scene = folder.write("a.json", text);
  std::filesystem::create_symlink(scene, folder.path("link"));
  const auto refused = fails_with(1, "would overwrite");
  EXPECT_THAT(run_droveway({"simulate", scene, "--report", folder.path("link")}), refused);
  EXPECT_THAT(run_droveway({"simulate", scene, "--trajectory", map}), refused);
  EXPECT_THAT(run_droveway({"simulate", scene, "--trajectory", folder.path("b"), "--report", folder.path("./b")}),
              refused);
  EXPECT_THAT(run_droveway({"simulate", scene, "--html", scene}), refused);
  EXPECT_THAT(run_droveway({"simulate", scene, "--png", map}), refused);
  EXPECT_THAT(run_droveway({"path", map, "--scen", kQueries, "--out", map}), refused);
  EXPECT_EQ(contents_of(scene), text);
  EXPECT_EQ(contents_of(map), contents_of(kMap));
}

TEST(Path, WritesALinePerQueryBetweenCellCentres) {
  const TempFolder folder;
  const Outcome run = run_droveway({"path", kMap, "--scen", kQueries, "--out", folder.path("a.jsonl")});
  EXPECT_THAT(run, testing::FieldsAre(0, StartsWith("3 found, 1 unreachable"), ""));
  EXPECT_THAT(
      split(contents_of(folder.path("a.jsonl")), '\n'),
      testing::ElementsAre(R"({"status":"found","points":[[2.5,2.5],[10.5,2.5]]})", testing::EndsWith(",[44.5,10.5]]}"),
                           testing::EndsWith(",[26.5,22.5]]}"), R"({"status":"unreachable","points":[]})"));
}

TEST(Path, RefusesABadRadiusAndQueriesForAnotherMap) {
  const TempFolder folder;
  const std::string out = folder.path("a.jsonl");
  EXPECT_THAT(run_droveway({"path", kMap, "--scen", kQueries, "--radius", "-1", "--out", out}),
              fails_with(1, "radius"));
  const std::string other = folder.write("a.scen", "version 1\n0 b.map 64 64 1 1 2 2 1.41\n");
  EXPECT_THAT(run_droveway({"path", kMap, "--scen", other, "--out", out}),
              fails_with(1, "a.scen:2: the query is for a map of 64 by 64"));
  EXPECT_FALSE(std::filesystem::exists(out));
}

TEST(Serve, PrintsThePortItTookAndStopsCleanlyOnASignal) {
  for (const int signal : {SIGINT, SIGTERM}) {
    ServerProcess server;
    EXPECT_THAT(server.address, testing::MatchesRegex(R"(127\.0\.0\.1:[1-9][0-9]*)"));
    EXPECT_THAT(run_droveway({"serve", "--listen", server.address}), fails_with(1, "the port is in use"));
    EXPECT_EQ(server.process.stop(signal).exit_code, 0);
  }
}

TEST(Demo, TheScriptLeavesAReplayAndSaysWhere) {
  const TempFolder folder;
  const std::string programs = std::filesystem::path(droveway_program()).parent_path();
  const std::string replay = std::filesystem::weakly_canonical(folder.path("a replay.html"));
  const Outcome run = Process(DROVEWAY_DEMO_SCRIPT, {programs, folder.write("a.json", kScene), replay}).wait();
  EXPECT_THAT(run,
              testing::FieldsAre(0, AllOf(HasSubstr("have arrived"), testing::EndsWith(replay + "\n")), testing::_));
  EXPECT_THAT(contents_of(replay), StartsWith("<!doctype html>"));
}

TEST(Demo, GetsEveryoneThroughAndFailsWithoutAServer) {
  ServerProcess server;
  const Outcome run = Process(DROVEWAY_DEMO, {"--server", server.address}).wait();
  EXPECT_THAT(run, testing::FieldsAre(0, AllOf(HasSubstr("The door shuts"), HasSubstr("All 153 have arrived")), ""));
  EXPECT_THAT(server.process.stop(SIGTERM).err, HasSubstr("deleted world"));
  EXPECT_THAT(Process(DROVEWAY_DEMO, {"--server", server.address}).wait(), fails_with(1, "no server answers"));
}

}  // namespace
}  // namespace droveway
