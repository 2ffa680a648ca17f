// Hostile factions, and the engage rule.
#include <gmock/gmock.h>

#include <set>

#include "tests/crowd/posed.h"

namespace droveway::test {
namespace {

constexpr Manner kRed{.faction = 1};
constexpr Manner kBlue{.faction = 2};

class Fighting : public Posed {
 protected:
  Fighting() { step({SetRelation{1, 2, true}}); }

  [[nodiscard]] float gap(AgentId a, AgentId b) const { return distance(at(a), at(b)) - 2 * kRadius; }
  [[nodiscard]] bool faces(AgentId agent, AgentId other) const {
    return dot(facing(agent), at(other) - at(agent)) > 0.99F * distance(at(agent), at(other));
  }
};
INSTANTIATE_TEST_SUITE_P(Each, Fighting, every_pose());

TEST_P(Fighting, AnIdleLineLetsFriendsThroughAndStopsEnemies) {
  const Points line = block(2, 49, 1.02F);
  step({spawn(1, "line", line, kRed), spawn(201, "enemies", block(2, 4, 1.5F, {-15, -10}), kBlue),
        go("enemies", Circle{{20, -10}, 4})});
  trial_.wait(25);
  for (AgentId id = 201; id <= 208; ++id) EXPECT_LT(at(id).x, 0);
  for (AgentId id = 1; id <= line.size(); ++id) EXPECT_LT(distance(at(id), line[id - 1]), 0.05);

  step({SetRelation{2, 1, false}});
  EXPECT_TRUE(until_arrived(40, 8));
}

TEST_P(Fighting, ADrivenPlayerIsStoppedByEnemiesUnlessItAvoidsNobody) {
  step({spawn(1, "line", block(1, 49, 1.02F), kRed), spawn(100, "player", {{-5, 0.3F}}, kBlue),
        Drive{"player", {4, 0}}});
  trial_.wait(4);
  EXPECT_LT(at(100).x, -0.8);
  EXPECT_EQ(count_where(1, [](Vec2 place) { return place.x > 0.02; }), 0);
  step({Change{.agents = "player", .manner = {.avoids = 0}}});
  trial_.wait(2);
  EXPECT_GT(at(100).x, 5);
}

TEST_P(Fighting, AnAttackMoveBreaksOffAndThenGoesOn) {
  step({spawn(1, "enemy", {{0, 9}}, kBlue), spawn(2, "archer", {{-35, 0}}, kRed), go("archer", Vec2{35, 0}),
        Engage{"archer", 12, 5}});
  trial_.wait(3);
  EXPECT_EQ(trial_.target(2), 2U) << "it is out of sight";
  ASSERT_TRUE(trial_.until_status(10, 2, Status::kEngaged));
  trial_.wait(3);
  EXPECT_EQ(trial_.target(2), 1U);
  EXPECT_EQ(trial_.target(1), 1U);
  EXPECT_NEAR(gap(1, 2), 4.75, 0.25);
  EXPECT_TRUE(faces(2, 1));
  EXPECT_EQ(trial_.velocity(2), Vec2{});
  EXPECT_EQ(trial_.inspector().explain(2).text, "It has agent 1 in range.");

  step({Despawn{"enemy"}});
  ASSERT_TRUE(trial_.until_status(15, 2, Status::kArrived));
  EXPECT_LT(distance(at(2), {35, 0}), 0.6);
  EXPECT_EQ(trial_.events(EventKind::kEngaged, 2).size(), 1U);
}

TEST_P(Fighting, AGuardGoesBackToItsPostAfterEveryFight) {
  step({spawn(1, "guard", {{-10, 0}}, kRed), go("guard", Vec2{-5, 0}), Engage{"guard", 15, 0.3F}});
  for (const float y : {10.0F, -10.0F}) {
    ASSERT_TRUE(trial_.until_status(8, 1, Status::kArrived));
    EXPECT_LT(distance(at(1), {-5, 0}), 0.6);
    step({spawn(2, "intruder", {{0, y}}, kBlue)});
    ASSERT_TRUE(trial_.until_status(6, 1, Status::kEngaged));
    step({Despawn{"intruder"}});
  }
  EXPECT_EQ(trial_.events(EventKind::kChasing, 1).size(), 4U) << "once as it sets off, and once as each falls";
}

TEST_P(Fighting, EndingTheRuleEndsTheFightAndTheColumn) {
  step({spawn(1, "a", {{0, 0}}, kRed), spawn(2, "b", {{3, 0}}, kBlue), Engage{"a", 10, 4}});
  EXPECT_EQ(trial_.status(1), Status::kEngaged);
  const std::vector<Event> events = step({Engage{"a", 0}}).events;
  ASSERT_EQ(events.size(), 1U);
  EXPECT_EQ(events[0].status, Status::kIdle);
  EXPECT_THAT(trial_.agents().target_id, testing::IsEmpty());
}

TEST_P(Fighting, AHordeGoesForTheNearestByWalkingAndThenTheNext) {
  step({AddObstacle{1, box(0, -25, 1, 20)}, spawn(1, "players", {{3, -15}, {-35, 10}}, kBlue), Hold{"players"},
        spawn(10, "horde", scattered(120, box(-20, -24, -2, -5), seed()), kRed), Engage{"horde", 1000, 0.2F}});
  trial_.wait(20);
  for (AgentId id = 10; id < 130; ++id) EXPECT_EQ(trial_.target(id), 2U);
  EXPECT_GE(trial_.count(Status::kEngaged), 5) << "six would fit round it";
  EXPECT_EQ(trial_.count(Status::kStuck), 0);
  step({Despawn{ids({2})}});
  trial_.wait(1);
  EXPECT_TRUE(trial_.until(30, [&] { return trial_.count(Status::kEngaged) >= 3; }));
}

TEST_P(Fighting, SightIsByWalkingButRangeIsNot) {
  step({AddObstacle{1, box(0, -25, 1, 20)}, spawn(1, "enemy", {{3, -10}}, kBlue), spawn(2, "sword", {{-3, -12}}, kRed),
        spawn(3, "mortar", {{-3, -8}}, kRed), Engage{"sword", 20, 0.3F}, Engage{"mortar", 20, 8}});
  trial_.wait(3);
  EXPECT_EQ(trial_.status(2), Status::kIdle);
  EXPECT_EQ(trial_.status(3), Status::kEngaged);
}

TEST_P(Fighting, AnArcherWalksRoundAWallToSee) {
  step({AddObstacle{1, box(0, -10, 1, 10)}, spawn(1, "enemy", {{3, 0}}, kBlue), spawn(2, "archer", {{-4, 1}}, kRed),
        Engage{"archer", 60, 8, true}});
  ASSERT_TRUE(trial_.until_status(15, 2, Status::kEngaged));
  EXPECT_GT(at(2).x, 1);
  EXPECT_LE(gap(1, 2), 8);
}

TEST_P(Fighting, HoldingAndDrivenAgentsTakeTargetsButStayAsTheyAre) {
  step({spawn(1, "enemy", {{0, 0}}, kBlue), spawn(2, "red", {{-20, 0}, {0, 4}, {-4, -3}}, kRed), Hold{ids({2, 3})},
        Drive{ids({4}), {0.5F, 0}}, Engage{"red", 30, 5}});
  trial_.wait(2);
  EXPECT_THAT(trial_.agents().target_id, testing::Each(1U));
  EXPECT_THAT(trial_.agents().status,
              testing::ElementsAre(Status::kIdle, Status::kHolding, Status::kEngaged, Status::kEngaged));
  EXPECT_LT(distance(at(2), {-20, 0}), 0.01);
  EXPECT_LT(distance(at(4), {-3, -3}), 0.05);
  EXPECT_TRUE(faces(3, 1));
  EXPECT_TRUE(faces(4, 1));
}

TEST_P(Fighting, ArchersMakeRoomForEachOtherAndKeepTheirDistance) {
  step({spawn(1, "enemy", {{10, 0}}, kBlue), spawn(2, "archers", scattered(80, box(-25, -8, -10, 8), seed()), kRed),
        Engage{"archers", 60, 9}});
  trial_.wait(30);
  EXPECT_GE(trial_.count(Status::kEngaged), 70) << "one row across their front would hold about 25";
  for (AgentId id = 2; id < 82; ++id) EXPECT_GT(gap(1, id), 4);
}

TEST_P(Fighting, AFleeingTargetIsKeptInRange) {
  step({spawn(1, "runner", {{-25, 0}}, kBlue), Drive{"runner", {2, 0}}, spawn(2, "chaser", {{-32, 2}}, kRed),
        Engage{"chaser", 20, 1}});
  ASSERT_TRUE(trial_.until_status(8, 2, Status::kEngaged));
  trial_.wait(15, [&] { ASSERT_EQ(trial_.status(2), Status::kEngaged); });
}

TEST_P(Fighting, ChasersTakeLinks) {
  step(wall_with({}) + Commands{SetLink{1, {.from = {-1, 15}, .to = {2, 15}}}, spawn(1, "enemy", {{20, -10}}, kBlue),
                                spawn(2, "pack", scattered(3, box(-20, -5, -10, 5), seed()), kRed),
                                Engage{"pack", 100, 0.5F}});
  trial_.wait(1);
  EXPECT_EQ(trial_.target(2), 1U);
  EXPECT_TRUE(trial_.until(30, [&] { return trial_.count(Status::kEngaged) == 3; }));
}

TEST_P(Fighting, TwoArmiesFormAFrontAndTheirTargetsDoNotFlicker) {
  constexpr int kSide = 100;
  step({spawn(1, "red", scattered(kSide, box(-28, -9, -12, 9), seed()), kRed),
        spawn(1 + kSide, "blue", scattered(kSide, box(12, -9, 28, 9), seed() + 1), kBlue), go("red", Vec2{35, 0}),
        go("blue", Vec2{-35, 0}), Engage{"red", 15, 0.3F}, Engage{"blue", 15, 0.3F}});
  trial_.wait(12);
  int changes = 0;
  float slide = 0;
  AgentColumns before = trial_.agents();
  trial_.wait(5, [&] {
    const AgentColumns& now = trial_.agents();
    for (std::size_t row = 0; row < now.id.size(); ++row) {
      changes += now.target_id[row] != before.target_id[row] ? 1 : 0;
      if (now.status[row] == Status::kEngaged) slide += norm({now.vx[row], now.vy[row]}) / 30;
    }
    before = now;
  });
  const int engaged = trial_.count(Status::kEngaged);
  EXPECT_GE(engaged, 30);
  EXPECT_LT(changes, kSide / 2) << "which is one in 20 s for each";
  EXPECT_LT(slide / static_cast<float>(engaged) / 5, 0.1);
  EXPECT_LT(trial_.quality().overlap_worst, 0.15);
}

}  // namespace
}  // namespace droveway::test
