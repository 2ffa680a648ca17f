#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "droveway/world.h"
#include "tests/support/process.h"

namespace droveway::client {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Settings kField{.world_id = "field", .min = Vec3(0, 0), .max = Vec3(60, 20)};

template <class T>
std::vector<std::remove_const_t<T>> listed(std::span<T> values) {
  return {values.begin(), values.end()};
}

World lined_up(const Host& host) {
  World world = World::create(host, kField);
  world.spawn(
      {.first_id = 1, .group = "all", .radius = 0.4F, .max_speed = 3, .positions = {{5, 10}, {8, 13}, {50, 10}}});
  world.step();
  return world;
}

class TypedCalls : public testing::TestWithParam<bool> {
 public:
  TypedCalls() {
    if (GetParam()) host.address = server.emplace().address.c_str();
  }

  std::optional<ServerProcess> server;
  Host host{};
};

INSTANTIATE_TEST_SUITE_P(, TypedCalls, testing::Bool(), [](const auto& it) { return it.param ? "Server" : "Process"; });

TEST_P(TypedCalls, GiveWhatTheSameCommandsDoAsJson) {
  World typed = lined_up(host);
  typed.change(
      {.agents = {3}, .max_speed = 1, .avoids = 0, .faction = 2, .moves_forward = true, .gait = DW_GAIT_PEDESTRIAN});
  typed.set_relation({.other_faction = 2, .relation = DW_RELATION_HOSTILE});
  typed.set_area({.id = 4, .shape = box({9, 0}, {20, 20}), .open_to = {0, 2}, .speed = 0.5F});
  typed.engage({.agents = {2}, .sight = 60, .range = 1, .needs_line_of_sight = true});
  typed.move({.agents = {1, 77},
              .goal = point({30, 3}),
              .facing = Vec3(0, 1),
              .via = {circle({7, 5}, 1), point({20, 5})},
              .formation = desc::Formation{.columns = 2}});
  World json = lined_up({});
  for (
      const char* const command :
      {R"({"change": {"agents": {"ids": [3]}, "max_speed": 1, "avoids": 0, "faction": 2, "moves_forward": true, "gait": 2}})",
       R"({"set_relation": {"other_faction": 2, "relation": "RELATION_HOSTILE"}})",
       R"({"set_area": {"id": 4, "shape": {"box": {"min": {"x": 9}, "max": {"x": 20, "y": 20}}}, "open_to": [0, 2], "speed": 0.5}})",
       R"({"engage": {"agents": {"ids": [2]}, "sight": 60, "range": 1, "needs_line_of_sight": true}})",
       R"({"move": {"agents": {"ids": [1, 77]}, "goal": {"point": {"x": 30, "y": 3}}, "facing": {"y": 1}, "formation": {"columns": 2},
            "via": [{"circle": {"center": {"x": 7, "y": 5}, "radius": 1}}, {"point": {"x": 20, "y": 5}}]}})"}) {
    json.send_json(command);
  }
  const Frame frame = typed.step(450);
  EXPECT_TRUE(frame.refusals.empty());
  EXPECT_EQ(frame.state_hash, json.step(450).state_hash);
  EXPECT_THAT(listed(frame.unknown_ids), ElementsAre(77));
  EXPECT_THAT(listed(frame.target_id), ElementsAre(1, 3, 3));
  std::vector<std::uint32_t> waypoints;
  for (std::size_t index = 0; index < frame.events.size(); ++index) {
    if (frame.events[index].kind != DW_EVENT_WAYPOINT) continue;
    waypoints.push_back(frame.event_waypoint[index]);
    EXPECT_THAT(frame.event_tick[index], testing::AllOf(testing::Gt(10), testing::Lt(frame.tick)));
  }
  EXPECT_THAT(waypoints, ElementsAre(0, 1));
}

TEST_P(TypedCalls, AskAndSetUp) {
  World world = World::create(
      host, kField, {.map = {.obstacles = {box({30, 0}, {31, 20})}}, .budgets = desc::Budgets{.search_nodes = 5000}});
  EXPECT_FALSE(world.reachable({.asker = {.radius = 0.4F}, .from = {5, 5}, .to = {50, 5}}).found);
  const Answer hit = world.raycast({.from = {5, 5}, .to = {50, 5}});
  EXPECT_NEAR(hit.point.x, 30, 0.01);
  EXPECT_EQ(hit.normal.x, -1);
  world.set_link({.id = 7, .from = {29, 5}, .to = {32, 5}});
  world.spawn({.first_id = 1, .radius = 0.4F, .max_speed = 3}, {{5, 5}, {9, 5}});
  world.move({1}, point({30.2F, 15}));
  EXPECT_THAT(listed(world.step().snapped_commands), ElementsAre(2));
  EXPECT_THAT(world.path({.asker = {.radius = 0.4F}, .from = {5, 5}, .to = {50, 5}}).path,
              testing::Contains(testing::Field(&Corner::link_id, testing::Optional(7))));
  EXPECT_THAT(world.nearest_agents({.point = {10, 5}, .count = 2}).agent_ids, ElementsAre(2, 1));
  EXPECT_EQ(world.explain_fully(2).cause, DW_CAUSE_NO_ORDER);
  EXPECT_THAT([&] { World::create(host, {.level_file = DROVEWAY_SCENES "/bridge.obj"}, {}, {.ignore = {"Moon"}}); },
              ThrowsMessage<Error>(HasSubstr("nothing called \"Moon\"")));
}

TEST_P(TypedCalls, AViewCutsDownAStepsFrame) {
  World world = lined_up(host);
  world.set_view({.columns = {DW_COLUMN_POSITION}, .position_step = 0.25F, .omit_unchanged_ids = true});
  world.step();
  const Frame frame = world.step();
  EXPECT_THAT(listed(frame.id), ElementsAre(1, 2, 3));
  EXPECT_THAT(listed(frame.x), ElementsAre(5, 8, 50));
  EXPECT_THAT(listed(frame.status), ElementsAre(0, 0, 0));
  EXPECT_THAT([&] { world.set_view({.position_step = -1}); }, ThrowsMessage<Error>(HasSubstr("position_step")));
}

TEST_P(TypedCalls, AWatcherSeesWhoComesAndGoes) {
  World world = lined_up(host);
  Watcher watcher = world.watch({.regions = {around(1, 10), around(99, 1)}});
  EXPECT_THAT(listed(watcher.next_frame(0).value_or(Frame{}).id), ElementsAre(1, 2));
  EXPECT_FALSE(watcher.next_frame(0.02));
  world.teleport({1}, {45, 10});
  world.hold({3});
  world.step();
  const Frame frame = watcher.next_frame(60).value_or(Frame{});
  EXPECT_THAT(listed(frame.entered_ids), ElementsAre(3));
  EXPECT_THAT(listed(frame.left_ids), ElementsAre(2));
  EXPECT_THAT(listed(frame.events), testing::Contains(testing::Field(&Event::status, DW_STATUS_HOLDING)));
  world.destroy();
  EXPECT_THAT([&] { watcher.next_frame(60); },
              testing::Throws<Error>(testing::Property(&Error::result, DW_UNKNOWN_WORLD)));
}

TEST(ServerCalls, ItRewindsAndKeepsTheClockAndAWatcherOutlivesItsRestart) {
  const TempFolder folder;
  std::optional<ServerProcess> server(std::vector<std::string>{"--state-dir", folder.path("state")});
  const std::string address = server->address;
  World world = lined_up({.address = address.c_str()});
  world.move("all", point({30, 10}));
  world.step(5);
  const std::uint64_t hash = world.step().state_hash;
  world.rewind(6);
  EXPECT_EQ(world.step().state_hash, hash);

  Watcher watcher = Watcher::open({.address = address.c_str()}, "field");
  EXPECT_EQ(watcher.next_frame(0).value_or(Frame{}).tick, 7);
  server->process.stop(SIGKILL);
  const Process again(droveway_program(), {"serve", "--listen", address, "--state-dir", folder.path("state")});
  EXPECT_TRUE(watcher.next_frame(60).value_or(Frame{}).fell_behind);

  world.set_clock(true);
  world.stop("nobody");
  EXPECT_EQ(world.flush().refusals.size(), 1);
  EXPECT_GT(watcher.next_frame(60).value_or(Frame{}).tick, 7);
  world.set_clock(false);
  EXPECT_GT(world.step().tick, 8);
  EXPECT_THAT([] { lined_up({}).set_clock(true); }, ThrowsMessage<Error>(HasSubstr("only a server")));
}

TEST(Descs, AnOlderStructLeavesNewFieldsUnsetAndANewerOneIsRefused) {
  World world = lined_up({});
  const DwAgents all{.group = "all"};
  DwEngageDesc rule[2]{{.struct_size = offsetof(DwEngageDesc, sight), .agents = &all, .sight = -1}};
  EXPECT_EQ(dw_send_engage(world.handle(), rule), DW_OK);
  EXPECT_TRUE(world.step().refusals.empty());
  for (const std::size_t size : {std::size_t{0}, sizeof(DwEngageDesc) + 8}) {
    rule[0].struct_size = size;
    EXPECT_EQ(dw_send_engage(world.handle(), rule), DW_INVALID);
  }
  EXPECT_THAT(dw_last_error(), HasSubstr("newer release"));
  EXPECT_EQ(dw_send_engage(world.handle(), nullptr), DW_INVALID);
}

// Programs that were compiled for the first release depend on these.
static_assert(sizeof(DwVec3) == 16 && sizeof(DwShape) == 64 && sizeof(DwHost) == 56 && sizeof(DwSettings) == 64);
static_assert(sizeof(DwAgents) == 24 && sizeof(DwSpawn) == 40 && sizeof(DwEvent) == 40 && sizeof(DwRefusal) == 16);
static_assert(offsetof(DwFrame, refusal_count) == 136);

}  // namespace
}  // namespace droveway::client
