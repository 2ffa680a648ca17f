#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/input_error.h"
#include "kernels/cpu/host_picture.h"
#include "service/wire/decode.h"
#include "service/wire/encode.h"
#include "service/wire/encode_frame.h"
#include "service/wire/map.h"
#include "tests/service/messages.h"

namespace droveway {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

v1::StepResponse encode_step(const StepResult& step, std::span<const CommandResult> results, const AgentColumns& agents,
                             std::size_t max_bytes) {
  const auto picture = std::make_shared<HostPicture>(
      agents.id.size(), parts_of({}) & ~(part_bit(kZ) | part_bit(kVz) | part_bit(kFacingZ) | part_bit(kTargets)),
      std::make_shared<BlockCache>(std::pmr::new_delete_resource()));
  const PictureView& view = picture->view();
  std::ranges::copy(agents.id, view.ids);
  std::ranges::copy(agents.status, reinterpret_cast<Status*>(view.statuses()));
  for (const auto& [part, column] : {std::pair(kX, &agents.x),
                                     {kY, &agents.y},
                                     {kVx, &agents.vx},
                                     {kVy, &agents.vy},
                                     {kFacingX, &agents.facing_x},
                                     {kFacingY, &agents.facing_y}}) {
    std::fill_n(view.column(part), view.count, 0);
    std::ranges::copy(*column, view.column(part));
  }
  const Frame frame{.tick = step.tick,
                    .state_hash = step.state_hash,
                    .agents = picture->pack({}),
                    .events = {std::make_shared<TickEvents>(TickEvents{step.tick, step.events})},
                    .results = {results.begin(), results.end()}};
  const Payload payload = encode_frame(frame, max_bytes);
  std::string bytes;
  for (const std::string_view piece : payload.pieces) bytes += piece;
  v1::StepResponse message;
  EXPECT_TRUE(message.ParseFromString(bytes));
  EXPECT_EQ(bytes.size(), message.ByteSizeLong());
  return message;
}

CommandBatch decode(const std::string& commands) {
  CommandBatch batch;
  decode_commands(from_json<v1::StepRequest>(R"({"commands": [)" + commands + "]}").commands(), batch);
  return batch;
}

template <class Kind>
Kind decode_one(const std::string& command) {
  const CommandBatch batch = decode(command);
  if (batch.commands().size() != 1) throw std::runtime_error("refused: " + command);
  return std::get<Kind>(batch.commands()[0]);
}

v1::World small_world() { return from_json<v1::World>(R"({"map": {"bounds": {"min": {}, "max": {"x": 5, "y": 2}}}})"); }

TEST(Decode, KeepsEveryFieldOfSpawnAndMove) {
  const auto spawn = decode_one<Spawn>(R"({"spawn": {"first_id": "18446744073709551615", "group": "g", "radius": 0.5,
      "max_speed": 2, "positions": [{"x": 1, "y": 2}],
      "scatter": {"count": 3, "seed": 4, "area": {"circle": {"center": {"x": 5, "y": 6}, "radius": 7}}}}})");
  EXPECT_EQ(spawn.first_id, UINT64_MAX);
  EXPECT_EQ(spawn.group, "g");
  EXPECT_EQ(spawn.radius, 0.5F);
  EXPECT_EQ(spawn.max_speed, 2);
  EXPECT_THAT(spawn.positions, ElementsAre(Vec2{1, 2}));
  EXPECT_THAT(spawn.scatter, testing::Optional(testing::FieldsAre(3U, Shape(Circle{{5, 6}, 7}), 4U, Elevation())));

  const auto move = decode_one<Move>(R"({"move": {"agents": {"ids": [9, 8]}, "remove_on_arrival": true,
      "goal": {"box": {"min": {"x": 1, "y": 2}, "max": {"x": 3, "y": 4}}}, "planner": "PLANNER_A_STAR"}})");
  EXPECT_EQ(move.agents, Agents(std::vector<AgentId>{9, 8}));
  EXPECT_EQ(move.goal, Shape(Box{{1, 2}, {3, 4}}));
  EXPECT_TRUE(move.remove_on_arrival);
  EXPECT_EQ(move.planner, Planner::kAStar);
}

TEST(Decode, KeepsEveryFieldOfTheOtherCommands) {
  const auto added = decode_one<AddObstacle>(
      R"({"add_obstacle": {"id": 3, "shape": {"polygon": {"points": [{}, {"x": 1}, {"y": 2}]}}}})");
  EXPECT_EQ(added.id, 3U);
  EXPECT_EQ(added.shape, Shape(Polygon{{{0, 0}, {1, 0}, {0, 2}}}));
  EXPECT_EQ(decode_one<RemoveObstacle>(R"({"remove_obstacle": {"id": 4}})").id, 4U);
  EXPECT_EQ(decode_one<Despawn>(R"({"despawn": {"agents": {"group": "a"}}})").agents, Agents("a"));
  EXPECT_EQ(decode_one<Stop>(R"({"stop": {"agents": {"group": "b"}}})").agents, Agents("b"));
  EXPECT_EQ(decode_one<Hold>(R"({"hold": {"agents": {"group": "c"}}})").agents, Agents("c"));
  EXPECT_THAT(decode_one<Drive>(R"({"drive": {"agents": {"group": "d"}, "velocity": {"x": 1, "y": 2, "z": 3}}})"),
              testing::FieldsAre(Agents("d"), Vec2{1, 2}, 3.0F));
  EXPECT_THAT(decode_one<Steer>(R"({"steer": {"agents": {"group": "e"}, "preferred_velocity": {"y": 3, "z": 4}}})"),
              testing::FieldsAre(Agents("e"), Vec2{0, 3}, 4.0F));
}

TEST(Decode, KeepsEveryFieldOfAreasProfilesLinksAndBudgets) {
  const Circle pond{{1, 2}, 3};
  const std::string shape = R"("shape": {"circle": {"center": {"x": 1, "y": 2}, "radius": 3}})";
  EXPECT_EQ(decode_one<SetArea>(R"({"set_area": {)" + shape + "}}").area, Area{pond});
  EXPECT_THAT(decode_one<SetArea>(R"({"set_area": {"id": 7, "cost": 2, "kind": 5, "open_to": [0, 3], )" + shape + "}}"),
              testing::FieldsAre(7U, Area{pond, 2, 5, 0b1001}));
  EXPECT_THAT(decode_one<SetProfile>(R"({"set_profile": {"faction": 1, "kind": 2, "cost": 3, "barred": true}})"),
              testing::FieldsAre(1U, 2U, Profile{3, true}, false));
  EXPECT_EQ(decode_one<SetLink>(R"({"set_link": {"from": {}, "to": {"x": 1}}})").link, (Link{{}, {1, 0}}));
  EXPECT_THAT(decode_one<SetLink>(R"({"set_link": {"id": 9, "from": {"y": 1}, "to": {"x": 1}, "width": 2, "cost": 0,
      "duration": 4, "capacity": 5, "one_way": true, "off": true, "open_to": [15]}})"),
              testing::FieldsAre(9U, Link{{0, 1}, {1, 0}, 2, 0, 4, 5, true, true, 0x8000}));
  EXPECT_THAT(decode_one<SwitchLink>(R"({"switch_link": {"id": 9, "on": true}})"), testing::FieldsAre(9U, true));
  EXPECT_EQ(decode_one<RemoveLink>(R"({"remove_link": {"id": 9}})").id, 9U);
  EXPECT_EQ(decode_one<RemoveArea>(R"({"remove_area": {"id": 8}})").id, 8U);
  EXPECT_TRUE(decode_one<Move>(R"({"move": {"agents": {"ids": [1]}, "goal": {"point": {}}, "urgent": true}})").urgent);
  EXPECT_TRUE(decode(R"({"set_area": {"open_to": [32], )" + shape + "}}").commands().empty());

  v1::World world = small_world();
  *world.mutable_budgets() = from_json<v1::Budgets>(
      R"({"search_nodes": 1, "sharing": "SHARING_EQUAL", "field_tiles": 2, "field_cache_tiles": 3})");
  EXPECT_THAT(decode_world(world).budgets, testing::FieldsAre(1U, Sharing::kEqual, 2U, 3U));
}

TEST(Decode, KeepsAnUnsetValueApartFromZero) {
  constexpr auto kUnset = std::nullopt;
  const auto no_manner = testing::FieldsAre(kUnset, kUnset, kUnset, kUnset, kUnset, kUnset, kUnset, kUnset);
  EXPECT_THAT(decode_one<Spawn>(R"({"spawn": {}})").manner, no_manner);
  EXPECT_THAT(
      decode_one<Spawn>(R"({"spawn": {"priority": 1, "max_acceleration": 2, "layers": 3, "avoids": 0, "faction": 4}})")
          .manner,
      testing::FieldsAre(1U, 2.0F, 3U, 0U, 4U, kUnset, kUnset, kUnset));
  EXPECT_THAT(decode_one<Change>(R"({"change": {"agents": {"group": "a"}}})"),
              testing::FieldsAre(Agents("a"), kUnset, kUnset, no_manner));
  EXPECT_THAT(
      decode_one<Change>(R"({"change": {"agents": {"group": "a"}, "radius": 2, "max_speed": 0, "priority": 0}})"),
      testing::FieldsAre(Agents("a"), 2.0F, 0.0F,
                         testing::FieldsAre(0U, kUnset, kUnset, kUnset, kUnset, kUnset, kUnset, kUnset)));
  EXPECT_EQ(decode_one<Move>(R"({"move": {"agents": {"group": "a"}, "goal": {"point": {}}}})").snap_distance, kUnset);

  v1::World world = small_world();
  EXPECT_EQ(decode_world(world).settle_seconds, 1);
  world.set_settle_seconds(0);
  EXPECT_EQ(decode_world(world).settle_seconds, 0);
}

TEST(Decode, KeepsEveryFieldOfMovingObstaclesTeleportFollowAndAMovesOptions) {
  EXPECT_EQ(decode_one<AddObstacle>(R"({"add_obstacle": {"shape": {"point": {}}, "velocity": {"y": 2}}})").velocity,
            (Vec2{0, 2}));
  EXPECT_THAT(decode_one<MoveObstacle>(R"({"move_obstacle": {"id": 5, "velocity": {"x": 3, "z": 4}}})"),
              testing::FieldsAre(5U, std::nullopt, Vec2{3, 0}, Elevation(), 4.0F));
  EXPECT_THAT(
      decode_one<MoveObstacle>(R"({"move_obstacle": {"shape": {"circle": {"center": {"x": 1}, "radius": 2}}}})"),
      testing::FieldsAre(0U, Shape(Circle{{1, 0}, 2}), Vec2{}, Elevation(), 0.0F));
  EXPECT_THAT(decode_one<Teleport>(R"({"teleport": {"agents": {"group": "a"}, "position": {"x": 1, "y": 2, "z": 3}}})"),
              testing::FieldsAre(Agents("a"), Vec2{1, 2}, 3.0F));
  EXPECT_THAT(decode_one<Follow>(R"({"follow": {"agents": {"group": "a"}, "target_id": 7, "range": 3}})"),
              testing::FieldsAre(Agents("a"), 7U, 3.0F));
  const auto move = decode_one<Move>(R"({"move": {"agents": {"group": "a"}, "goal": {"point": {}},
      "other_goals": [{"point": {"x": 1}}, {"point": {"y": 2}}], "keep_formation": true, "snap_distance": 0}})");
  EXPECT_THAT(move.other_goals, ElementsAre(Shape(Vec2{1, 0}), Shape(Vec2{0, 2})));
  EXPECT_TRUE(move.keep_formation);
  EXPECT_EQ(move.snap_distance, 0.0F);
}

TEST(Decode, RefusesAMalformedCommandAndNamesTheField) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{}", "command is empty"},
      {R"({"add_obstacle": {}})", "add_obstacle.shape must hold"},
      {R"({"add_obstacle": {"shape": {"box": {"min": {}}}}})", "add_obstacle.shape.box.max is missing"},
      {R"({"spawn": {"scatter": {"area": {"circle": {}}}}})", "spawn.scatter.area.circle.center is missing"},
      {R"({"hold": {}})", "hold.agents must hold either"},
      {R"({"stop": {"agents": {"group": "g", "ids": [1]}}})", "stop.agents must hold either"},
      {R"({"move": {"agents": {"ids": [1]}}})", "move.goal must hold"},
      {R"({"move": {"agents": {"ids": [1]}, "goal": {"point": {}}, "planner": 9}})", "move.planner has the unknown"},
      {R"({"move": {"agents": {"ids": [1]}, "goal": {"point": {}}, "other_goals": [{}]}})", "move.other_goals must"},
      {R"({"move_obstacle": {"shape": {}}})", "move_obstacle.shape must hold"},
      {R"({"change": {"radius": 1}})", "change.agents must hold"},
      {R"({"teleport": {"agents": {"ids": [1]}}})", "teleport.position is missing"},
      {R"({"follow": {"target_id": 1}})", "follow.agents must hold"},
      {R"({"drive": {"agents": {"ids": [1]}}})", "drive.velocity is missing"},
      {R"({"steer": {"agents": {"ids": [1]}}})", "steer.preferred_velocity is missing"},
  };
  for (const auto& [command, error] : cases) {
    const CommandBatch batch = decode(command);
    EXPECT_TRUE(batch.commands().empty()) << command;
    EXPECT_THAT(batch.all_results({}), ElementsAre(testing::FieldsAre(Refusal::kInvalidValue, StartsWith(error),
                                                                      std::nullopt, testing::IsEmpty())));
  }
}

TEST(Decode, ResultsKeepTheOrderOfTheRequest) {
  const CommandBatch batch = decode(R"({}, {"remove_obstacle": {}}, {"hold": {}}, {"remove_obstacle": {}})");
  ASSERT_EQ(batch.commands().size(), 2U);
  const std::vector<CommandResult> from_world = {{.message = "first"}, {.message = "second"}};
  const auto says = [](const char* text) { return testing::Field(&CommandResult::message, StartsWith(text)); };
  EXPECT_THAT(batch.all_results(from_world), ElementsAre(says("command"), says("first"), says("hold"), says("second")));
}

TEST(Decode, AWorldTakesItsDefaults) {
  const WorldSettings settings = decode_world(small_world());
  EXPECT_EQ(settings.tick_rate, 30);
  EXPECT_EQ(settings.map.cell_size, 0.5F);
  EXPECT_EQ(settings.map.bounds, (Box{{0, 0}, {5, 2}}));
  EXPECT_EQ(settings.avoidance, Avoidance::kCrowd);
}

TEST(BlockedCellsOnTheWire, AreBitsFromTheLowestWithNoPaddingBetweenRows) {
  const BlockedCells cells{.columns = 5, .rows = 2, .blocked = {1, 0, 0, 0, 0, 0, 1, 1, 0, 1}};
  v1::World world = small_world();
  *world.mutable_map()->mutable_blocked_cells() = encode_map({.cells = cells}).blocked_cells();
  EXPECT_EQ(world.map().blocked_cells().bits(), "\xC1\x02");
  EXPECT_THAT(decode_world(world).map.cells, testing::FieldsAre(5, 2, cells.blocked));
}

TEST(BlockedCellsOnTheWire, AWrongByteCountOrAHugeSizeIsRefused) {
  v1::World world = small_world();
  v1::BlockedCells& cells = *world.mutable_map()->mutable_blocked_cells();
  cells.set_columns(5);
  cells.set_rows(2);
  cells.set_bits("x");
  EXPECT_THAT([&] { decode_world(world); }, ThrowsMessage<InputError>(HasSubstr("blocked_cells.bits has 1 bytes")));
  cells.set_columns(UINT32_MAX);
  cells.set_rows(UINT32_MAX);
  EXPECT_THAT([&] { decode_world(world); }, ThrowsMessage<InputError>(HasSubstr("the limits are")));
}

TEST(EncodeStep, DropsAgentsThenEventsExactlyWhenTheyDoNotFit) {
  const StepResult step{
      .tick = 7, .state_hash = 9, .events = {{EventKind::kPushedOut, 300, {{5, 6}, 4}, Status::kStuck}}};
  const AgentColumns agents{.id = {300},
                            .x = {1},
                            .y = {2},
                            .vx = {3},
                            .vy = {4},
                            .status = {Status::kHolding},
                            .facing_x = {0.6F},
                            .facing_y = {0.8F}};
  const std::vector<CommandResult> results = {{Refusal::kNoRoom, "full"}, {.snapped_goal = Spot({7, 8}, 9)}};
  const auto whole = from_json<v1::StepResponse>(R"({"tick": 7, "state_hash": 9,
      "agents": {"id": [300], "x": [1], "y": [2], "vx": [3], "vy": [4], "status": ["STATUS_HOLDING"],
                 "facing_x": [0.6], "facing_y": [0.8]},
      "events": [{"kind": "EVENT_KIND_PUSHED_OUT", "agent_id": 300, "position": {"x": 5, "y": 6, "z": 4},
                  "status": "STATUS_STUCK"}],
      "results": [{"refusal": "REFUSAL_NO_ROOM", "message": "full"}, {"snapped_goal": {"x": 7, "y": 8, "z": 9}}]})");
  v1::StepResponse no_agents = whole;
  no_agents.clear_agents();
  no_agents.set_agents_omitted(true);
  v1::StepResponse no_events = no_agents;
  no_events.clear_events();
  no_events.set_events_omitted(true);

  const auto within = [&](std::size_t bytes) { return encode_step(step, results, agents, bytes).DebugString(); };
  EXPECT_EQ(within(whole.ByteSizeLong()), whole.DebugString());
  EXPECT_EQ(within(whole.ByteSizeLong() - 1), no_agents.DebugString());
  EXPECT_EQ(within(no_agents.ByteSizeLong()), no_agents.DebugString());
  EXPECT_EQ(within(no_agents.ByteSizeLong() - 1), no_events.DebugString());
}

TEST(EncodeStep, SendsTheAgentsWhenOnlyTheEventsAreTooMany) {
  const AgentColumns agents{{1}, {1}, {2}, {3}, {4}, {Status::kMoving}, {1}, {0}};
  for (const std::size_t events : {10, 1000}) {
    const StepResult step{.events = std::vector<Event>(events, {EventKind::kOrdered, 1, {{5, 6}, 0}, Status::kMoving})};
    const v1::StepResponse reply = encode_step(step, {}, agents, 100);
    EXPECT_TRUE(reply.events_omitted());
    EXPECT_FALSE(reply.agents_omitted());
    EXPECT_THAT(reply.agents().id(), ElementsAre(1));
    EXPECT_LE(reply.ByteSizeLong(), 100U);
  }
}

TEST(EncodeStep, HoldsEveryColumnForIdsOfAnyLength) {
  for (const int count : {3, 200, 0, 64}) {
    AgentColumns agents;
    v1::StepResponse expected;
    v1::AgentColumns& columns = *expected.mutable_agents();
    for (int row = 0; row < count; ++row) {
      columns.add_id(agents.id.emplace_back(~AgentId{0} >> (row % 64)));
      columns.add_x(agents.x.emplace_back(row + 0.1F));
      columns.add_y(agents.y.emplace_back(row + 0.2F));
      columns.add_vx(agents.vx.emplace_back(row + 0.3F));
      columns.add_vy(agents.vy.emplace_back(row + 0.4F));
      columns.add_facing_x(agents.facing_x.emplace_back(row + 0.5F));
      columns.add_facing_y(agents.facing_y.emplace_back(row + 0.6F));
      agents.status.push_back(row % 2 == 0 ? Status::kStuck : Status::kIdle);
      columns.add_status(row % 2 == 0 ? v1::STATUS_STUCK : v1::STATUS_IDLE);
    }
    EXPECT_EQ(encode_step({}, {}, agents, 1 << 20).DebugString(), expected.DebugString()) << count;
  }
}

TEST(Encode, EachStatusEventKindAndCauseHasItsOwnName) {
  std::string statuses;
  std::string kinds;
  std::string causes;
  for (int value = 1; value <= static_cast<int>(Status::kStuck); ++value) {
    statuses += v1::Status_Name(encode_explanation(0, {.status = static_cast<Status>(value)}).status()).substr(6);
  }
  for (int value = 0; value <= static_cast<int>(EventKind::kLeftLink); ++value) {
    const v1::StepResponse reply = encode_step({.events = {{static_cast<EventKind>(value)}}}, {}, {}, 100);
    kinds += v1::EventKind_Name(reply.events(0).kind()).substr(10);
  }
  for (int value = 0; value <= static_cast<int>(Cause::kObstacle); ++value) {
    causes += v1::Cause_Name(encode_explanation(0, {.cause = static_cast<Cause>(value)}).cause()).substr(5);
  }
  EXPECT_EQ(statuses, "_IDLE_MOVING_ARRIVED_PARTIAL_UNREACHABLE_HOLDING_DRIVEN_PENDING_STUCK");
  EXPECT_EQ(kinds,
            "_ORDERED_ROUTE_FOUND_UNREACHABLE_ARRIVED_NEAREST_PLACE_GOAL_MOVED_TARGET_LOST_STUCK_UNSTUCK"
            "_DISPLACED_PUSHED_OUT_ENTERED_LINK_LEFT_LINK");
  EXPECT_EQ(causes, "_NONE_NO_ORDER_ARRIVED_TOLD_TO_STAND_WAITING_FOR_BUDGET_NO_ROUTE_TOO_WIDE_BLOCKED_OBSTACLE");
}

TEST(Encode, KeepsEveryFieldOfAnExplanation) {
  const Explanation why{Status::kStuck, Cause::kBlocked, "Why.", Gap{{{1, 2}, 6}, 3}, {5, 4}};
  EXPECT_EQ(encode_explanation(9, why).DebugString(), from_json<v1::Explanation>(R"({"agent_id": 9, "text": "Why.",
      "status": "STATUS_STUCK", "cause": "CAUSE_BLOCKED", "gap": {"position": {"x": 1, "y": 2, "z": 6}, "width": 3},
      "blocker_ids": [5, 4]})")
                                                          .DebugString());
}

}  // namespace
}  // namespace droveway
