// What a world says of its agents: statuses, events, explanations and refusals.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "host/limits.h"
#include "tests/crowd/trial.h"

namespace droveway::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

class Outcomes : public testing::TestWithParam<Planner> {
 protected:
  static Move go(Vec2 goal) { return {"a", goal, false, GetParam()}; }
  [[nodiscard]] Explanation why() const { return trial_.inspector().explain(1); }
  Trial trial_;
};
INSTANTIATE_TEST_SUITE_P(Each, Outcomes, testing::ValuesIn(kPlanners), testing::PrintToStringParamName());

TEST_P(Outcomes, AnUnreachableGoalIsReportedApproachedAndReachedOnceItOpens) {
  trial_.step(wall_with({}) + Commands{spawn(1, "a", {{-10, -8}}), go({5, 3})});
  const auto reports = trial_.events(EventKind::kUnreachable);
  ASSERT_EQ(reports.size(), 1U);
  EXPECT_LT(distance(reports[0].position, {-kRadius, 3}), 0.75);
  EXPECT_EQ(trial_.status(1), Status::kPartial);

  ASSERT_TRUE(trial_.until_status(6, 1, Status::kUnreachable));
  EXPECT_EQ(trial_.events(EventKind::kNearestPlace).size(), 1U);
  EXPECT_LT(distance(trial_.at(1), {-kRadius, 3}), 1.25);
  EXPECT_EQ(why().cause, Cause::kNoRoute);

  trial_.step({RemoveObstacle{1}});
  EXPECT_TRUE(trial_.until_status(3, 1, Status::kArrived));
  EXPECT_FALSE(trial_.events(EventKind::kRouteFound).empty());
}

TEST_P(Outcomes, AnAgentThatIsTooWideIsToldOfTheWidestGap) {
  trial_.step(wall_with({{0, 1.2F}, {10, 2.2F}}) + Commands{sized(spawn(1, "a", {{-10, 0}}), 1.5F), go({10, 0})});
  ASSERT_TRUE(trial_.until_status(8, 1, Status::kUnreachable));
  const Explanation explanation = why();
  EXPECT_EQ(explanation.cause, Cause::kTooWide);
  ASSERT_TRUE(explanation.gap);
  EXPECT_NEAR(explanation.gap->width, 2.2, 0.25);
  EXPECT_LT(distance(explanation.gap->position, {0.5F, 10}), 1);
}

TEST_P(Outcomes, AHolderThatClosesTheOnlyWayIsNamed) {
  trial_.step(wall_with({{0, 1.6F}}) +
              Commands{spawn(7, "guard", {{0.5F, 0}}), Hold{"guard"}, spawn(1, "a", {{-10, 0}}), go({10, 0})});
  trial_.wait(12);
  EXPECT_THAT(trial_.status(1), testing::AnyOf(Status::kStuck, Status::kUnreachable));
  const Explanation explanation = why();
  EXPECT_EQ(explanation.cause, Cause::kBlocked);
  EXPECT_THAT(explanation.blockers, ElementsAre(7));
  ASSERT_TRUE(explanation.gap);
  EXPECT_LT(distance(explanation.gap->position, {0.5F, 0}), 1.5);

  trial_.step({Stop{"guard"}});
  EXPECT_TRUE(trial_.until_status(8, 1, Status::kArrived));
}

TEST_P(Outcomes, AnAgentIsStuckAfterFiveSecondsAndUnstuckWhenTheWayClears) {
  trial_.step(wall_with({{0, 1.6F}}) +
              Commands{spawn(7, "player", {{0.5F, 0}}), Drive{"player", {}}, spawn(1, "a", {{-3, 0}}), go({20, 0})});
  ASSERT_TRUE(trial_.until_status(8, 1, Status::kStuck));
  EXPECT_GE(trial_.now(), 5);
  trial_.wait(10);
  EXPECT_EQ(trial_.events(EventKind::kStuck).size(), 1U);
  EXPECT_EQ(trial_.quality().stuck_agents, 1U);
  EXPECT_EQ(why().cause, Cause::kBlocked);
  EXPECT_THAT(why().blockers, ElementsAre(7));

  trial_.step({Teleport{"player", {20, 20}}});
  EXPECT_TRUE(trial_.until_status(2, 1, Status::kMoving));
  EXPECT_EQ(trial_.events(EventKind::kUnstuck).size(), 1U);
  EXPECT_TRUE(trial_.until_status(8, 1, Status::kArrived));
}

TEST_P(Outcomes, ASlowWalkAwayFromTheGoalIsNotBeingStuck) {
  trial_.step(wall_with({{10, 4}}) + Commands{sized(spawn(1, "a", {{-2, 0}}), kRadius, 0.3F), go({3, 0})});
  EXPECT_TRUE(trial_.until_status(80, 1, Status::kArrived));
  EXPECT_TRUE(trial_.events(EventKind::kStuck).empty());
}

TEST_P(Outcomes, AGoalInAWallSnapsToTheNearestPlaceThatFits) {
  trial_.step({AddObstacle{1, box(0, -10, 20, 10)}, spawn(1, "a", {{-10, 5}})});
  EXPECT_FALSE(trial_.step({go({-5, 0})}).results[0].snapped_goal);
  const std::optional<Vec2> snapped = trial_.step({go({2, 1})}).results[0].snapped_goal;
  ASSERT_TRUE(snapped);
  EXPECT_LE(snapped->x, -kRadius + 0.001);
  EXPECT_LT(distance(*snapped, {-kRadius, 1}), 0.5);
  ASSERT_TRUE(trial_.until_status(5, 1, Status::kArrived));
  EXPECT_LT(distance(trial_.at(1), *snapped), 0.6);
  EXPECT_TRUE(trial_.events(EventKind::kUnreachable).empty());
}

TEST_P(Outcomes, AGoalBeyondTheSnapDistanceIsRefusedAndTheOldOrderStands) {
  trial_.step({AddObstacle{1, box(0, -10, 20, 10)}, spawn(1, "a", {{-10, 0}}), go({-20, 0})});
  Move deep = go({7, 0});
  Move shallow = go({2, 0});
  shallow.snap_distance = 2;
  for (const CommandResult& result : trial_.attempt({deep, shallow}).results) {
    EXPECT_EQ(result.refusal, Refusal::kNoRoom);
    EXPECT_THAT(result.message, StartsWith("move.goal"));
  }
  ASSERT_TRUE(trial_.until_status(4, 1, Status::kArrived));
  EXPECT_LT(distance(trial_.at(1), {-20, 0}), 0.6);
  deep.snap_distance = 9;
  EXPECT_TRUE(trial_.step({deep}).results[0].snapped_goal);
}

TEST(Arrival, AGroupSettlesBehindAStrangerWhoIsWedgedOnItsGoal) {
  Trial trial(box(-12, -0.75F, 0, 0.75F));
  trial.step(
      {spawn(1, "stranger", {{-0.5F, 0}}), spawn(2, "file", block(3, 1, 2, {-8, 0})), Move{"file", Vec2{-0.5F, 0}}});
  EXPECT_TRUE(trial.until(10, [&] { return trial.count(Status::kArrived) == 3; }));
  EXPECT_TRUE(trial.events(EventKind::kStuck).empty());
}

TEST(Explain, GivesTheEverydayCauses) {
  Trial trial;
  trial.step(wall_with({}) + Commands{spawn(1, "all", block(1, 6, 6, {-5, 0})), Move{ids({2}), Vec2{-44, -9}},
                                      Move{ids({3}), Vec2{-7, -3}}, Hold{ids({4})}, Move{ids({5}), Vec2{-30, 9}},
                                      Change{.agents = ids({5}), .max_speed = 0.0F}, Steer{ids({6}), {kSpeed, 0}}});
  trial.wait(8);
  AgentId id = 1;
  for (const Cause cause :
       {Cause::kNoOrder, Cause::kNone, Cause::kArrived, Cause::kToldToStand, Cause::kToldToStand, Cause::kObstacle}) {
    const Explanation explanation = trial.inspector().explain(id);
    EXPECT_EQ(explanation.cause, cause) << "agent " << id << ": " << explanation.text;
    EXPECT_EQ(explanation.status, trial.status(id));
    EXPECT_NE(explanation.text, "");
    ++id;
  }
  EXPECT_THROW((void)trial.inspector().explain(99), InputError);
}

TEST(Explain, BlamesAMovingObstacleThatFillsTheGate) {
  Trial trial;
  trial.step(wall_with({{0, 1.6F}}) + Commands{AddObstacle{9, Circle{{0.3F, 0}, 0.7F}, {0.02F, 0}},
                                               spawn(1, "a", {{-5, 0}}), Move{"a", Vec2{10, 0}}});
  ASSERT_TRUE(trial.until_status(10, 1, Status::kStuck));
  EXPECT_EQ(trial.inspector().explain(1).cause, Cause::kObstacle);
}

// Returns how many things it was shown.
std::size_t look_at_everything(const Inspector& inspector) {
  std::size_t seen = inspector.obstacles().size() + inspector.routes().size() + inspector.fields(2).size() +
                     inspector.portals().size() + inspector.clearance().values.size() + inspector.congestion().size();
  for (const AgentInfo& agent : inspector.agents()) {
    seen += inspector.explain(agent.id).blockers.size();
    seen += inspector.wall_penetration({{0, 5}, 0}, agent.radius) > 0 ? 1 : 0;
  }
  return seen;
}

TEST(Inspection, ChangesNoHash) {
  std::map<int, Commands> script;
  script[0] = wall_with({{0, 1.6F}, {15, 2.4F}}) + Commands{spawn(1, "crowd", scattered(60, box(-15, -6, -3, 6))),
                                                            Move{"crowd", Vec2{10, 0}},
                                                            sized(spawn(61, "giant", {{-20, 10}}), 2),
                                                            Move{"giant", Vec2{10, 10}, false, Planner::kAStar},
                                                            spawn(62, "guard", {{0.5F, 15}}),
                                                            Hold{"guard"}};
  script[101] = {sized(spawn(63, "mouse", {{-20, -10}}), 0.2F), Move{"mouse", Vec2{20, 0}}};
  script[201] = {RemoveObstacle{2}};
  World watched({30, Map{kArena}}, kOneThread);
  World unwatched({30, Map{kArena}}, kOneThread);
  for (int tick = 0; tick < 300; ++tick) {
    if (tick % 20 == 0) {
      EXPECT_GT(look_at_everything(watched.inspector()), 0U);
    }
    ASSERT_EQ(watched.step(script[tick]).state_hash, unwatched.step(script[tick]).state_hash) << "tick " << tick;
  }
}

struct BadInput {
  std::string field;
  Command command;
  Refusal refusal = Refusal::kInvalidValue;
};

std::vector<BadInput> bad_inputs() {
  const Vec2 nowhere{NAN, 0};
  const Vec2 too_fast{1e4, 0};
  const Vec2 goal{5, 5};
  std::vector<BadInput> inputs{
      {"add_obstacle.velocity", AddObstacle{2, box(9, 9, 10, 10), nowhere}},
      {"add_obstacle.velocity", AddObstacle{2, box(9, 9, 10, 10), too_fast}},
      {"add_obstacle.id", AddObstacle{1, box(9, 9, 10, 10), {1, 0}}, Refusal::kDuplicateId},
      {"add_obstacle.id", AddObstacle{3, box(9, 9, 10, 10)}, Refusal::kDuplicateId},
      {"move_obstacle.id", MoveObstacle{2, {}, {1, 0}}, Refusal::kUnknownId},
      {"move_obstacle.velocity", MoveObstacle{1, {}, nowhere}},
      {"move_obstacle.velocity", MoveObstacle{1, {}, too_fast}},
      {"move_obstacle.shape", MoveObstacle{1, goal}},
      {"move_obstacle.shape", MoveObstacle{1, Circle{nowhere, 1}}},
      {"change.agents", Change{"nobody", 1.0F}, Refusal::kUnknownId},
      {"change.radius", Change{"a", 0.0F}},
      {"change.radius", Change{"a", NAN}},
      {"change.radius", Change{"a", 1000.0F}},
      {"change.max_speed", Change{"a", 1.0F, -1.0F}},
      {"change.max_speed", Change{"a", {}, INFINITY}},
      {"teleport.agents", Teleport{"nobody", goal}, Refusal::kUnknownId},
      {"teleport.position", Teleport{"a", nowhere}},
      {"teleport.position", Teleport{"a", {500, 0}}},
      {"move.other_goals", Move{.agents = "a", .goal = goal, .other_goals = {goal, nowhere}}},
      {"move.other_goals", Move{.agents = "a", .goal = goal, .other_goals = std::vector<Shape>(limits::kGoals, goal)},
       Refusal::kOverLimit},
      {"move.snap_distance", Move{.agents = "a", .goal = goal, .snap_distance = -1.0F}},
      {"move.snap_distance", Move{.agents = "a", .goal = goal, .snap_distance = NAN}},
      {"move.keep_formation", Move{.agents = "a", .goal = goal, .other_goals = {goal}, .keep_formation = true}},
      {"move.keep_formation",
       Move{.agents = "a", .goal = goal, .planner = Planner::kFlowField, .keep_formation = true}},
      {"follow.agents", Follow{"nobody", 2, 1}, Refusal::kUnknownId},
      {"follow.target_id", Follow{"a", 99, 1}, Refusal::kUnknownId},
      {"follow.range", Follow{"a", 2, -1}},
      {"follow.range", Follow{"a", 2, NAN}}};
  const std::vector<std::pair<std::string, Manner>> manners{{"priority", {.priority = 256}},
                                                            {"max_acceleration", {.max_acceleration = -1.0F}},
                                                            {"max_acceleration", {.max_acceleration = NAN}},
                                                            {"layers", {.layers = 0x10000}},
                                                            {"avoids", {.avoids = 0x10000}}};
  for (const auto& [field, manner] : manners) {
    inputs.push_back({"spawn." + field, spawn(3, "c", {goal}, manner)});
    inputs.push_back({"change." + field, Change{"a", 1.0F, 1.0F, manner}});
  }
  return inputs;
}

TEST(BadInput, IsRefusedByNameAndChangesNothing) {
  const Commands start{AddObstacle{1, box(-9, -9, -8, -8)}, AddObstacle{3, Circle{{0, 20}, 1}, {1, 0}},
                       spawn(1, "a", {{0, 0}}), spawn(2, "b", {{0, 5}}), Move{"a", Vec2{40, 0}}};
  for (const BadInput& input : bad_inputs()) {
    SCOPED_TRACE(input.field);
    Trial trial;
    Trial undisturbed;
    trial.step(start);
    undisturbed.step(start);
    const StepResult& result = trial.attempt({input.command});
    EXPECT_EQ(result.results[0].refusal, input.refusal);
    EXPECT_THAT(result.results[0].message, StartsWith(input.field));
    EXPECT_EQ(result.state_hash, undisturbed.step().state_hash);
  }
}

TEST(BadInput, ASettleTimeMustBeFiniteAndNotNegative) {
  for (const float seconds : {-1.0F, NAN, INFINITY}) {
    EXPECT_THROW(World({.map = {kArena}, .settle_seconds = seconds}, kOneThread), InputError) << seconds;
  }
}

TEST_P(Outcomes, TheGapBesideAnAreaThatBarsTheAgentIsReported) {
  const Command over_part_of_the_gate = SetArea{1, {.shape = box(-3, 0.2F, 4, 3), .open_to = 2}};
  trial_.step(wall_with({{0, 4}}) +
              Commands{over_part_of_the_gate, sized(spawn(1, "a", {{-10, 0}}), 1.5F), go({10, 0})});
  ASSERT_TRUE(trial_.until_status(8, 1, Status::kUnreachable));
  const Explanation explanation = why();
  ASSERT_TRUE(explanation.gap);
  EXPECT_NEAR(explanation.gap->width, 2.2, 0.25);
  EXPECT_LT(distance(explanation.gap->position, {0.5F, -0.9F}), 1);
}

TEST_P(Outcomes, AnAreaBarredOnlyToOthersDoesNotNarrowTheGapThatIsReported) {
  const Command over_half_the_gap = SetArea{1, {.shape = box(-3, 10, 4, 14), .open_to = 1}};
  trial_.step(wall_with({{0, 1.2F}, {10, 2.2F}}) +
              Commands{over_half_the_gap, sized(spawn(1, "a", {{-10, 0}}), 1.5F), go({10, 0})});
  ASSERT_TRUE(trial_.until_status(8, 1, Status::kUnreachable));
  const Explanation explanation = why();
  ASSERT_TRUE(explanation.gap);
  EXPECT_NEAR(explanation.gap->width, 2.2, 0.25);
}

}  // namespace
}  // namespace droveway::test
