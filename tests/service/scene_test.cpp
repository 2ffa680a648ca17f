#include "service/wire/scene.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "host/input_error.h"
#include "service/wire/scene_run.h"
#include "tests/support/files.h"

namespace droveway {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

// `rest` starts on line 2.
std::string scene_with(const std::string& rest) {
  return R"({"world": {"map": {"bounds": {"min": {}, "max": {"x": 10, "y": 10}}}},)" + ("\n" + rest) + "}";
}

TEST(SceneFile, EntriesMayComeInAnyOrderAndRepeatATick) {
  const TempFolder folder;
  const Scene scene = load_scene(folder.write("a.json", scene_with(R"("script": [
      {"tick": 5, "commands": [{"remove_obstacle": {"id": 1}}]},
      {"commands": [{"remove_obstacle": {"id": 2}}]},
      {"tick": 5, "commands": [{"remove_obstacle": {"id": 3}}]}])")));
  const auto removes = [](ObstacleId id) { return testing::VariantWith<RemoveObstacle>(testing::FieldsAre(id)); };
  const auto commands_at = [&](std::uint64_t tick) {
    const std::span commands = scene.script.at(tick).commands();
    return std::vector<Command>(commands.begin(), commands.end());
  };
  EXPECT_THAT(commands_at(0), ElementsAre(removes(2)));
  EXPECT_THAT(commands_at(5), ElementsAre(removes(1), removes(3)));
}

TEST(SceneFile, MayHaveAByteOrderMarkCrLfAndCamelCase) {
  const TempFolder folder;
  const std::string text = "\xEF\xBB\xBF" + scene_with("\"durationSeconds\":\r\n2.5\r\n") + "\r\n";
  EXPECT_EQ(load_scene(folder.write("a.json", text)).duration_seconds, 2.5);
}

TEST(SceneFile, AMapFileBesideItGivesTheCellsAndTheDefaults) {
  const TempFolder folder;
  const std::string map = folder.write("a.map", "type octile\nheight 2\nwidth 3\nmap\n..@\n...\n");
  const Scene scene = load_scene(folder.write("a.json", R"({"map_file": "a.map"})"));
  const Map& plain = scene.world.map;
  EXPECT_THAT(scene.map_files, ElementsAre(map));
  EXPECT_EQ(plain.cell_size, 1);
  EXPECT_EQ(plain.bounds, (Box{{0, 0}, {3, 2}}));
  EXPECT_THAT(plain.cells.blocked, ElementsAre(0, 0, 1, 0, 0, 0));

  const std::string scaled = folder.write("b.json", R"({"map_file": "a.map", "world": {"map": {"cell_size": 2}}})");
  EXPECT_EQ(load_scene(scaled).world.map.bounds, (Box{{0, 0}, {6, 4}}));
  const std::string bounded = folder.write("c.json", scene_with(R"("map_file": "a.map")"));
  EXPECT_EQ(load_scene(bounded).world.map.bounds, (Box{{0, 0}, {10, 10}}));
}

TEST(SceneFile, AnErrorNamesTheFileTheLineAndTheKey) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {scene_with(R"("duration": 3)"), R"(a.json:2: unknown key "duration")"},
      {scene_with(R"("script": [{"commands": [{"spawn": {"group": "radus\": [{,"}}]},
                      {"commands": [{"hold": {}},
                       {"spawn": {"radius": 1,
                        "radus": 1}}]}])"),
       R"(a.json:5: unknown key "radus" in script[1].commands[1].spawn)"},
      {scene_with("\"script\": [{\"commands\": [{\"spawn\": {\n\"maxSpeed\": \"fast\"}}]}]"),
       R"(a.json:3: script[0].commands[0].spawn.max_speed: invalid value "fast")"},
      {scene_with("\"script\": [{},\n{\"tick\": -1}]"), "a.json:3: script[1].tick: invalid value -1"},
      {scene_with("\"script\": [],\n\"version\": 1\n\"map_file\": \"\"\n"), "a.json:4: not valid JSON"},
      {"{\n\"script\": [\n", "a.json:2: not valid JSON: the file ends too soon"},
      {"{\n\"version\": 1\n,\"\n", "a.json:3: not valid JSON"},
      {"", "a.json:1: not valid JSON"},
      {"[]", "a.json:1: Root element"},
      {"{}", "a.json: world.map.bounds is missing"},
      {scene_with(R"("duration_seconds": "NaN")"), "a.json: duration_seconds must be"},
      {scene_with(R"("map_file": "none.map")"), "none.map: cannot be read"},
      {R"({"map_file": "a.map", "world": {"map": {"blocked_cells": {}}}})", "a.json: give map_file or"},
      {scene_with(R"("version": 2)"), "a.json: the file is version 2"},
      {scene_with(R"("weather": "rain", "version": 2)"), "a.json: the file is version 2"},
  };
  const TempFolder folder;
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { load_scene(folder.write("a.json", bad.first)); },
                ThrowsMessage<InputError>(HasSubstr(bad.second)));
  }
}

TEST(SceneRun, SecondsRoundToTheNearestTick) {
  EXPECT_EQ(ticks_in(0.1, 30), 3U);
  EXPECT_EQ(ticks_in(0.99, 20), 20U);
  for (const double seconds : {0.0, -1.0, 1e30, std::nan("")}) EXPECT_THROW(ticks_in(seconds, 30), InputError);
}

TEST(SceneRun, CountsAgentStepsAndRefusals) {
  const TempFolder folder;
  const Scene scene = load_scene(folder.write("a.json", scene_with(R"("script": [
      {"tick": 2, "commands": [
        {"spawn": {"first_id": 1, "radius": 0.5, "max_speed": 1, "positions": [{"x": 2, "y": 2}, {"x": 6, "y": 6}]}}]},
      {"tick": 6, "commands": [{}, {"despawn": {"agents": {"ids": [2]}}}, {"remove_obstacle": {"id": 1}}]}])")));
  World world(scene.world, {.kind = BackendKind::kCpu});
  const RunFigures figures = run_scene(scene, world, 10);
  EXPECT_EQ(world.tick(), 10U);
  EXPECT_EQ(figures.agent_steps, 4U * 2 + 4U * 1);
  EXPECT_EQ(figures.peak_agents, 2U);
  EXPECT_EQ(figures.final_agents, 1U);
  EXPECT_EQ(figures.refused_commands, 2U);
  EXPECT_GT(figures.tick_p50_seconds, 0);
  EXPECT_GE(figures.tick_p99_seconds, figures.tick_p50_seconds);
}

// Each line of the file has a name and a value.
std::map<std::string, std::string> pinned_hashes() {
  std::ifstream file(DROVEWAY_SCENES "/hashes.txt");
  std::map<std::string, std::string> pinned;
  for (std::string name, value; file >> name >> value;) pinned[name] = value;
  return pinned;
}

std::vector<std::string> scene_names() {
  std::vector<std::string> names;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(DROVEWAY_SCENES)) {
    if (file.extension() == ".json") names.push_back(file.stem());
  }
  std::ranges::sort(names);
  return names;
}

class PinnedScene : public testing::TestWithParam<std::string> {};

TEST_P(PinnedScene, EndsOnTheHashOfThisSimulationVersion) {
  std::map<std::string, std::string> pinned = pinned_hashes();
  ASSERT_EQ(pinned["simulation_version"], std::to_string(kSimulationVersion)) << "run scripts/pin_hashes.sh";
  const Scene scene = load_scene(DROVEWAY_SCENES "/" + GetParam() + ".json");
  World world(scene.world, {.kind = BackendKind::kCpu, .threads = 1});
  const RunFigures figures = run_scene(scene, world, ticks_in(scene.duration_seconds, scene.world.tick_rate));
  EXPECT_EQ(fmt::format("{:016x}", figures.state_hash), pinned[GetParam()])
      << "if behaviour is meant to change, raise kSimulationVersion; then run scripts/pin_hashes.sh";
}

INSTANTIATE_TEST_SUITE_P(Shipped, PinnedScene, testing::ValuesIn(scene_names()));

TEST(ShippedScenes, StartWithNoCommandRefused) {
  int scenes = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(DROVEWAY_SCENES)) {
    if (file.extension() != ".json") continue;
    const Scene scene = load_scene(file);
    World world(scene.world, {.kind = BackendKind::kCpu});
    const RunFigures figures = run_scene(scene, world, 2);
    EXPECT_EQ(figures.refused_commands, 0U) << file;
    EXPECT_GT(figures.peak_agents, 0U) << file;
    EXPECT_LT(scene.script.rbegin()->first, ticks_in(scene.duration_seconds, scene.world.tick_rate)) << file;
    ++scenes;
  }
  EXPECT_GT(scenes, 0);
}

}  // namespace
}  // namespace droveway
