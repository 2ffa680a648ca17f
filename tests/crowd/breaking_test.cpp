// Obstacles that planners may lead through.
#include <gmock/gmock.h>

#include "tests/crowd/posed.h"

namespace droveway::test {
namespace {

class Breaking : public Posed {
 protected:
  [[nodiscard]] static AddObstacle barricade(ObstacleId id, const Shape& shape, float cost) {
    return {.id = id, .shape = shape, .break_cost = cost};
  }
  [[nodiscard]] std::vector<ObstacleId> met_by(AgentId agent) const {
    std::vector<ObstacleId> met;
    for (const Event& event : trial_.events(EventKind::kAtObstacle, agent)) met.push_back(event.obstacle);
    return met;
  }
};
INSTANTIATE_TEST_SUITE_P(Each, Breaking, every_pose());

// The way by the far gate is about 26 m longer.
TEST_P(Breaking, TheCostIsWeighedAgainstTheWayRound) {
  step(wall_with({{0, 4}, {22, 4}}) +
       Commands{barricade(9, box(0, -2, 1, 2), 36), spawn(1, "one", {{-10, 0}}), go("one", Vec2{10, 0})});
  ASSERT_TRUE(until_arrived(20, 1));
  step({RemoveObstacle{9}, barricade(9, box(0, -2, 1, 2), 16), go("one", Vec2{-10, 0})});
  trial_.wait(10);
  EXPECT_THAT(met_by(1), testing::ElementsAre(9));
  EXPECT_LT(distance(at(1), {1.5F, 0}), 1.5);
  EXPECT_EQ(trial_.status(1), Status::kMoving);
  EXPECT_EQ(trial_.inspector().explain(1).text, "It is waiting for obstacle 9 to be broken.");
}

TEST_P(Breaking, ACrowdWaitsAsLongAsItTakesAndThenGoesThrough) {
  step(wall_with({{0, 4}}) + Commands{barricade(9, box(0, -2, 1, 2), 20),
                                      spawn(1, "all", scattered(60, box(-25, -8, -10, 8), seed())),
                                      go("all", Vec2{20, 0})});
  trial_.wait(45);
  EXPECT_EQ(trial_.count(Status::kMoving), 60);
  EXPECT_LT(trial_.quality().wall_penetration, 0.002);
  EXPECT_GE(trial_.events(EventKind::kAtObstacle).size(), 2U);  // the first to come may leave no room between them
  step({RemoveObstacle{9}});
  EXPECT_TRUE(until_arrived(25, 60));
}

TEST_P(Breaking, AWallOfBlocksIsBrokenOneAfterAnother) {
  Commands blocks;
  for (int index = 0; index < 100; ++index) {
    const Vec2 corner{static_cast<float>(index % 2),
                      static_cast<float>(index / 2) - 25};  // NOLINT(bugprone-integer-division)
    blocks.emplace_back(barricade(1 + index, Box{corner, corner + Vec2{1, 1}}, 5));
  }
  step(blocks + Commands{sized(spawn(1, "wide", {{-10, 0}}), 0.8F), go("wide", Vec2{10, 0})});
  std::size_t broken = 0;
  ASSERT_TRUE(trial_.until(40, [&] {
    if (const std::vector<ObstacleId> met = met_by(1); met.size() > broken) step({RemoveObstacle{met[broken++]}});
    return trial_.status(1) == Status::kArrived;
  }));
  EXPECT_GE(broken, 4U) << "it is two blocks wide";
  EXPECT_LE(broken, 8U);
}

TEST_P(Breaking, ARoundOneIsBrokenToo) {
  step(wall_with({{0, 3}}) +
       Commands{barricade(9, Circle{{0.5F, 0}, 1.6F}, 5), spawn(1, "one", {{-10, 5}}), go("one", Vec2{10, 0})});
  trial_.wait(6);
  EXPECT_THAT(met_by(1), testing::ElementsAre(9));
}

TEST_P(Breaking, NoWayLeadsThroughASolidWallBehindItOrAGapThatIsTooNarrow) {
  step(wall_with({{10, 0.6F}}) + Commands{barricade(8, box(-1, -2, 0, 2), 1), barricade(9, box(0, 9.7F, 1, 10.3F), 1),
                                          spawn(1, "one", {{-10, 0}}), go("one", Vec2{10, 0})});
  EXPECT_TRUE(trial_.until_status(10, 1, Status::kUnreachable));
  EXPECT_THAT(met_by(1), testing::IsEmpty());
}

TEST_P(Breaking, AHordeThatEngagesBreaksIn) {
  step(wall_with({{10, 3}}) + Commands{barricade(9, box(0, 8.5F, 1, 11.5F), 10), SetRelation{0, 1, true},
                                       spawn(1, "player", {{10, -5}}, {.faction = 1}),
                                       spawn(2, "horde", scattered(20, box(-25, -8, -15, 8), seed())),
                                       Engage{"horde", 200, 0.2F}});
  trial_.wait(12);
  EXPECT_GE(trial_.events(EventKind::kAtObstacle).size(), 2U);
  step({RemoveObstacle{9}});
  EXPECT_TRUE(trial_.until(12, [&] { return trial_.count(Status::kEngaged) >= 3; }));
}

}  // namespace
}  // namespace droveway::test
