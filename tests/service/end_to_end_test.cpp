// A gRPC client against the real program.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <set>

#include "droveway/v1/scene.pb.h"
#include "service/wire/scene.h"
#include "tests/levels/test_files.h"
#include "tests/service/client.h"
#include "tests/support/process.h"

namespace droveway {
namespace {

using testing::HasSubstr;

// The crowd starts in the north-east hall, and the obstacle lands in the neck that leads out of it.
constexpr const char* kAcrossDen520d = R"({
  "map_file": "den520d.map", "world": {"tick_rate": 20}, "duration_seconds": 300,
  "script": [
    {"tick": 0, "commands": [
      {"spawn": {"first_id": 1, "group": "named", "radius": 0.3, "max_speed": 4, "scatter":
        {"count": 50, "seed": 1, "area": {"box": {"min": {"x": 168, "y": 52}, "max": {"x": 244, "y": 112}}}}}},
      {"spawn": {"first_id": 1000, "group": "crowd", "radius": 0.25, "max_speed": 4, "scatter":
        {"count": 5000, "seed": 2, "area": {"box": {"min": {"x": 168, "y": 52}, "max": {"x": 244, "y": 112}}}}}},
      {"move": {"agents": {"group": "named"}, "planner": "PLANNER_A_STAR", "remove_on_arrival": true,
        "goal": {"box": {"min": {"x": 14, "y": 148}, "max": {"x": 54, "y": 176}}}}},
      {"move": {"agents": {"group": "crowd"}, "planner": "PLANNER_FLOW_FIELD", "remove_on_arrival": true,
        "goal": {"box": {"min": {"x": 14, "y": 148}, "max": {"x": 54, "y": 176}}}}}]},
    {"tick": 200, "commands": [
      {"add_obstacle": {"id": 1, "shape": {"box": {"min": {"x": 150, "y": 130}, "max": {"x": 170, "y": 134}}}}}]}]})";

bool is_inside(const v1::Box& box, float x, float y) {
  return x >= box.min().x() && x <= box.max().x() && y >= box.min().y() && y <= box.max().y();
}

int agents_inside(const v1::Box& box, const v1::AgentColumns& agents) {
  int count = 0;
  for (int i = 0; i < agents.id_size(); ++i) count += is_inside(box, agents.x(i), agents.y(i)) ? 1 : 0;
  return count;
}

v1::StepRequest request_for(const v1::Scene& scene, std::uint64_t tick) {
  v1::StepRequest request;
  request.set_world_id("w");
  request.set_tick(tick);
  for (const v1::ScriptEntry& entry : scene.script()) {
    if (entry.tick() == tick) request.mutable_commands()->MergeFrom(entry.commands());
  }
  return request;
}

// For a scene whose first entry ends by sending everyone to a box, and whose second adds a box in their way.
void expect_all_cross_with_the_simulators_hash(const std::string& file, std::size_t agent_count) {
  const v1::Scene scene = read_scene_message(file);
  const v1::Box& goal = scene.script(0).commands().rbegin()->move().goal().box();
  const v1::Box& obstacle = scene.script(1).commands(0).add_obstacle().shape().box();
  const std::uint64_t landing_tick = scene.script(1).tick();
  const double tick_rate = load_scene(file).world.tick_rate;

  const ServerProcess server;
  const Client client(server.address);
  ASSERT_TRUE(client.create("w", scene.world()).ok());
  std::vector<std::uint64_t> hashes = {0};  // by tick
  std::set<std::uint64_t> arrived;
  v1::StepResponse reply;
  do {
    const std::uint64_t tick = reply.tick();
    ASSERT_LT(tick, scene.duration_seconds() * tick_rate) << reply.agents().id_size() << " agents are still out";
    ASSERT_TRUE(client.step(request_for(scene, tick), reply).ok());
    hashes.push_back(reply.state_hash());
    for (const v1::CommandResult& result : reply.results()) ASSERT_EQ(result.message(), "");
    ASSERT_EQ(reply.agents().id_size() + arrived.size(), agent_count) << "at tick " << tick;
    ASSERT_TRUE(tick < landing_tick || agents_inside(obstacle, reply.agents()) == 0) << "at tick " << tick;
    for (const v1::Event& event : reply.events()) {
      if (event.kind() != v1::EVENT_KIND_ARRIVED) continue;
      ASSERT_GT(tick, landing_tick);
      ASSERT_TRUE(is_inside(goal, event.position().x(), event.position().y()));
      ASSERT_TRUE(arrived.insert(event.agent_id()).second);
    }
  } while (reply.agents().id_size() > 0);

  // The last hash is of an empty world, so compare one with the crowd in it too.
  for (const std::uint64_t tick : {2 * landing_tick, reply.tick()}) {
    const std::string seconds = std::to_string(static_cast<double>(tick) / tick_rate);
    EXPECT_THAT(run_droveway({"simulate", file, "--seconds", seconds}).out,
                HasSubstr(fmt::format("{:016x}", hashes.at(tick))));
  }
}

TEST(EndToEnd, ASmallCrowdCrossesTheKeepWithTheSimulatorsHash) {
  expect_all_cross_with_the_simulators_hash(DROVEWAY_SCENES "/keep.json", 125);
}

TEST(EndToEnd, FiveThousandAndFiftyCrossDen520dWithTheSimulatorsHash) {
  if (outside_data().empty()) GTEST_SKIP() << kNoOutsideData;
  const TempFolder folder;
  std::filesystem::copy_file(outside_data() / "grids/den520d.map", folder.path("den520d.map"));
  expect_all_cross_with_the_simulators_hash(folder.write("den.json", kAcrossDen520d), 5050);
}

TEST(EndToEnd, AClientsTextCannotForgeALogLine) {
  ServerProcess server;
  const v1::World world = read_scene_message(DROVEWAY_SCENES "/head-on.json").world();
  ASSERT_TRUE(Client(server.address).create("a\nforged\x1b[0m", world).ok());
  EXPECT_THAT(server.process.stop(SIGTERM).err, HasSubstr(R"(created world world="a\nforged\u001b[0m")"));
}

}  // namespace
}  // namespace droveway
