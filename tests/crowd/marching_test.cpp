// Waypoints, patrols, queued moves and formations.
#include <gmock/gmock.h>

#include "tests/crowd/posed.h"

namespace droveway::test {
namespace {

class Marching : public Posed {
 protected:
  [[nodiscard]] static Move by_way_of(const Agents& agents, const std::vector<Shape>& stops, bool patrol = false) {
    Move move = go(agents, stops.back());
    for (const Shape& stop : std::span(stops).first(stops.size() - 1)) move.via.push_back({stop});
    move.patrol = patrol;
    return move;
  }
  [[nodiscard]] static Move then(Move move) {
    move.queued = true;
    return move;
  }
  [[nodiscard]] static Move in_ranks(Move move, std::uint32_t columns, std::optional<Vec2> facing = {}) {
    move.formation = {columns, 1.5F};
    move.facing = facing;
    return move;
  }

  [[nodiscard]] Box extent() const {
    const Points all = places();
    const auto [left, right] = std::ranges::minmax(all, {}, &Vec2::x);
    const auto [bottom, top] = std::ranges::minmax(all, {}, &Vec2::y);
    return box(left.x, bottom.y, right.x, top.y);
  }
  [[nodiscard]] Vec2 size() const { return extent().max - extent().min; }
  [[nodiscard]] Vec2 middle() const { return (extent().max + extent().min) * 0.5F; }
  [[nodiscard]] std::vector<std::uint32_t> waypoints_of(AgentId agent) const {
    std::vector<std::uint32_t> passed;
    for (const Event& event : trial_.events(EventKind::kWaypoint, agent)) passed.push_back(event.waypoint);
    return passed;
  }
};
INSTANTIATE_TEST_SUITE_P(Each, Marching, every_pose());

TEST_P(Marching, AGroupFlowsThroughItsWaypointsWithoutStopping) {
  const Points stops{{0, -15}, {30, 0}, {-20, 12}};
  step({spawn(1, "all", scattered(60, box(-40, -20, -26, -6), seed())),
        by_way_of("all", {stops[0], stops[1], stops[2]})});
  EXPECT_THAT(trial_.inspector().explain(1).text, testing::HasSubstr("waypoint 0 next"));
  // The way is 118 m, which takes 34 s at full speed.
  ASSERT_TRUE(until_arrived(45, 60));
  EXPECT_EQ(trial_.events(EventKind::kArrived).size(), 60U);
  for (AgentId id = 1; id <= 60; ++id) EXPECT_THAT(waypoints_of(id), testing::ElementsAre(0, 1));
  for (const Event& event : trial_.events(EventKind::kWaypoint)) {
    EXPECT_LT(distance(pose_.undone(event.position), stops[event.waypoint]), 8);
    EXPECT_EQ(event.status, Status::kMoving);
  }
}

TEST_P(Marching, AWaypointChoosesTheGateAndIsNotPassedThroughAWall) {
  step(wall_with({{0, 4}, {18, 4}}) + Commands{spawn(1, "all", scattered(30, box(-25, -5, -15, 5), seed())),
                                               by_way_of("all", {Vec2{4, 18}, Vec2{20, 0}})});
  int by_far_gate = 0;
  std::vector<bool> is_past(31);
  ASSERT_TRUE(trial_.until(40, [&] {
    for (AgentId id = 1; id <= 30; ++id) {
      if (is_past[id] || at(id).x < 0.5F) continue;
      is_past[id] = true;
      by_far_gate += at(id).y > 10 ? 1 : 0;
    }
    return trial_.count(Status::kArrived) == 30;
  }));
  EXPECT_EQ(by_far_gate, 30);
}

TEST_P(Marching, AWaypointThatCannotBeReachedIsPassedAsNearAsMayBe) {
  step(walls_round(box(-3, 10, 3, 16)) +
       Commands{spawn(1, "one", {{-20, 0}}), by_way_of("one", {Vec2{0, 13}, Vec2{20, 0}})});
  ASSERT_TRUE(until_arrived(20, 1));
  EXPECT_EQ(trial_.events(EventKind::kUnreachable).size(), 1U);
  EXPECT_LT(distance(at(1), {20, 0}), 0.6);
}

TEST_P(Marching, APatrolOfMixedSpeedsKeepsTogether) {
  step({spawn(1, "all", scattered(40, box(-35, -20, -24, -9), seed())),
        Change{.agents = ids({1, 2, 3}), .max_speed = 2.5F},
        by_way_of("all", {Vec2{25, -12}, Vec2{20, 12}, Vec2{-25, 5}}, true)});
  trial_.wait(100);
  trial_.wait(60, [&] { ASSERT_LT(norm(size()), 20); });
  const std::vector<std::uint32_t> passed = waypoints_of(1);
  ASSERT_GE(passed.size(), 7U);
  for (std::size_t index = 0; index < passed.size(); ++index) EXPECT_EQ(passed[index], index % 3);
  EXPECT_EQ(trial_.events(EventKind::kArrived).size(), 0U);
}

TEST_P(Marching, APatrolWithNoWaypointsGoesToAndFro) {
  step({spawn(1, "one", {{-10, 0}}), by_way_of("one", {Vec2{10, 0}}, true)});
  trial_.wait(20);
  const std::vector<Event> turns = trial_.events(EventKind::kWaypoint);
  ASSERT_EQ(turns.size(), 3U);
  for (const Event& turn : turns)
    EXPECT_LT(distance(pose_.undone(turn.position), {turn.waypoint == 0 ? 10.0F : -10.0F, 0}), 1.5);
}

TEST_P(Marching, QueuedMovesRunInTurnUntilAnotherOrderDropsThem) {
  step({spawn(1, "one", {{0, 0}}), then(go("one", Vec2{10, 0})), then(go("one", Vec2{10, 10})),
        then(go("one", Vec2{0, 10})), then(go("one", Vec2{-20, 0}))});
  ASSERT_TRUE(trial_.until(12, [&] { return trial_.events(EventKind::kArrived).size() == 2; }));
  EXPECT_LT(distance(at(1), {10, 10}), 0.6);
  trial_.wait(1);
  step({go("one", Vec2{0, 10})});
  trial_.wait(8);
  EXPECT_EQ(trial_.status(1), Status::kArrived);
  EXPECT_LT(distance(at(1), {0, 10}), 0.6);
}

TEST_P(Marching, EachAgentStartsAQueuedMoveWhenItsOwnOrderEnds) {
  step({spawn(1, "all", {{0, 0}, {0, 5}, {0, -5}}), spawn(9, "leader", {{30, -20}}), go(ids({1}), Vec2{3, 0}),
        go(ids({2}), Vec2{30, 5}), Follow{ids({3}), 9, 2}, then(go("all", Circle{{-20, 0}, 3}))});
  trial_.wait(6);
  EXPECT_LT(at(1).x, -10);
  EXPECT_GT(at(2).x, 15);
  trial_.wait(10);
  EXPECT_GT(at(3).x, 25) << "a follow lasts as long as its target";
  step({Despawn{"leader"}});
  trial_.wait(20);
  EXPECT_EQ(count_where(1, [](Vec2 place) { return distance(place, {-20, 0}) < 3.5F; }), 3);
}

TEST_P(Marching, AFormationEndsInRanksSquareToItsFacing) {
  step({spawn(1, "all", scattered(57, box(-35, -10, -15, 10), seed())),
        in_ranks(go("all", Vec2{20, 5}), 10, Vec2{0, -2})});
  ASSERT_TRUE(until_arrived(40, 57));
  trial_.wait(3);
  EXPECT_LT(distance(size(), {9 * 1.5F, 5 * 1.5F}), 0.3);
  EXPECT_LT(distance(middle(), {20, 5}), 0.3);
  EXPECT_EQ(count_where(1, [](Vec2 place) { return place.y > 8; }), 7) << "the short rank is at the back";
  for (AgentId id = 1; id <= 57; ++id) EXPECT_LT(facing(id).y, -0.999);
}

TEST_P(Marching, AFormationKeepsThePaceOfItsSlowestNarrowsAtAGateAndFormsAgain) {
  step(wall_with({{0, 5}}) + Commands{spawn(1, "all", block(4, 12, 1.5F, {-25, 0})),
                                      Change{.agents = ids({1}), .max_speed = 2.0F},
                                      in_ranks(go("all", Vec2{40, 0}), 12)});
  trial_.wait(6);
  EXPECT_NEAR(middle().x, -25 + 6 * 1.8, 1);
  EXPECT_LT(size().x, 6);
  ASSERT_TRUE(trial_.until(70, [&] { return extent().max.x > 32; }));
  EXPECT_NEAR(size().y, 11 * 1.5, 1);
  EXPECT_LT(size().x, 3 * 1.5 + 2);
  EXPECT_TRUE(until_arrived(15, 48));
}

TEST_P(Marching, AFormationBesideAWallStaysOnTheSideThatWasClicked) {
  step({AddObstacle{1, box(20, -18, 21, 18)}, spawn(1, "all", scattered(40, box(-20, -8, -5, 8), seed())),
        in_ranks(go("all", Vec2{18, 0}), 5)});
  ASSERT_TRUE(until_arrived(40, 40));
  EXPECT_LT(extent().max.x, 20);
}

TEST_P(Marching, AFormationKeepsItsShapeFromWaypointToWaypoint) {
  step({spawn(1, "all", block(4, 6, 1.5F, {-30, -10})),
        in_ranks(by_way_of("all", {Vec2{10, -12}, Vec2{25, 10}, Vec2{-10, 12}}), 6, Vec2{1, 0})});
  trial_.wait(25, [&] { ASSERT_LT(distance(size(), {3 * 1.5F, 5 * 1.5F}), 2.5); });
  EXPECT_TRUE(until_arrived(20, 24));
  EXPECT_THAT(waypoints_of(1), testing::ElementsAre(0, 1));
}

}  // namespace
}  // namespace droveway::test
