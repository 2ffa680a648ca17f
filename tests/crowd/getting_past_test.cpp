// What used to hold an agent up for good. Each is modelled on a public report about some other crowd library.
#include "tests/crowd/posed.h"

namespace droveway::test {
namespace {

class GettingPast : public Posed {
 protected:
  [[nodiscard]] static Spawn walker(AgentId id, Vec2 place, float speed = 3, Manner manner = {}) {
    return sized(spawn(id, std::to_string(id), {place}, manner), 0.4F, speed);
  }

  [[nodiscard]] float worst_overlap() const {
    const Points all = places();
    float worst = 0;
    for (std::size_t a = 0; a < all.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) worst = std::max(worst, 1 - distance(all[a], all[b]) / (2 * kRadius));
    }
    return worst;
  }
};
INSTANTIATE_TEST_SUITE_P(Each, GettingPast, every_pose());

TEST_P(GettingPast, ASlowerAgentExactlyInLineIsOvertaken) {
  step({walker(1, {-30, 0}, 1), go("1", Vec2{35, 0})});
  step({walker(2, {-35, 0}, 5), go("2", Vec2{32, 0})});
  EXPECT_TRUE(trial_.until_status(16, 2, Status::kArrived));
}

TEST_P(GettingPast, APlayerExactlyInLineIsWalkedRound) {
  step({sized(spawn(2, "player", {{0, 0}}), 0.6F), Drive{"player", {}}, walker(1, {-15, 0}), go("1", Vec2{15, 0})});
  EXPECT_TRUE(trial_.until_status(12, 1, Status::kArrived));
}

TEST_P(GettingPast, ASlowCartIsOvertakenFromAnywhereBehindIt) {
  const float y = Dice(seed()).between(-1.5F, 1.5F);
  step({walker(1, {-30, y}), go("1", Vec2{24, y}), AddObstacle{1, box(-13, -2, -10, 2), {0.5F, 0}}});
  EXPECT_TRUE(trial_.until_status(23, 1, Status::kArrived));
}

TEST_P(GettingPast, OneWhoIsLeavingADeadEndIsLetOut) {
  step({AddObstacle{1, box(0, -25, 20, -0.7F)}, AddObstacle{2, box(0, 0.7F, 20, 25)},
        AddObstacle{3, box(20, -25, 25, 25)}, walker(1, {19, 0}), walker(2, Dice(seed()).in(box(-10, -4, -3, 4))),
        go("2", Vec2{19.5F, 0})});
  trial_.wait(2);
  step({go("1", Vec2{-10, -5})});
  ASSERT_TRUE(until_arrived(90, 2));
  EXPECT_LT(distance(at(1), {-10, -5}), 0.5);
  EXPECT_LT(distance(at(2), {19.5F, 0}), 0.5);
}

TEST(CrossingStreams, FourInTheOpenDoNotLock) {
  constexpr std::size_t kEach = 900;
  const std::array exits{box(-48, -48, -44, 48), box(44, -48, 48, 48), box(-48, -48, 48, -44), box(-48, 44, 48, 48)};
  const Points all = scattered(4 * kEach, box(-42, -42, 42, 42), 1);
  Commands commands;
  for (std::size_t stream = 0; stream < exits.size(); ++stream) {
    const std::string group = std::to_string(stream);
    const auto own = std::span(all).subspan(kEach * stream, kEach);
    commands.emplace_back(sized(spawn(1 + kEach * stream, group, {own.begin(), own.end()}), 0.4F, 1.4F));
    commands.emplace_back(leave(group, exits[stream], Planner::kFlowField));
  }
  Trial trial(box(-50, -50, 50, 50));
  trial.step(commands);
  for (int second = 0; second < 30; ++second) {
    trial.wait(1);
    ASSERT_LT(trial.count(Status::kStuck), 20) << "after " << second << " s";
  }
  EXPECT_TRUE(trial.until_only(70, 0));
}

TEST_P(GettingPast, AgentsTooWideForAGapRestClearOfIt) {
  step(wall_with({{0, 2}}, 2) +
       Commands{sized(spawn(1, "big", block(2, 4, 3.5F, {-12, 0})), 1.3F, 2), go("big", Vec2{20, 0})});
  ASSERT_TRUE(trial_.until(30, [&] { return trial_.count(Status::kUnreachable) == 8; }));
  step({spawn(101, "small", scattered(20, box(-30, -7, -23, 7), seed())),
        leave("small", box(19, -5, 24, 5), planner())});
  EXPECT_TRUE(trial_.until_only(40, 8));
}

TEST_P(GettingPast, AnAgentWithNoSpeedShutsADoorForAsLongAsItHasNone) {
  step(wall_with({{0, 1.6F}, {15, 4}}) + Commands{sized(spawn(9, "rooted", {{0.5F, 0}}), 0.6F, 0), walker(1, {-15, 0}),
                                                  leave("1", Vec2{15, 0}, planner())});
  EXPECT_TRUE(trial_.until_only(16, 1));
  step({Change{.agents = "rooted", .max_speed = 3.0F}, walker(2, {-5, 0}), leave("2", Vec2{5, 0}, planner())});
  EXPECT_TRUE(trial_.until_only(7, 1)) << "the way round takes 10 s";
}

TEST_P(GettingPast, ABuildingPushesNobodyThroughASealedWall) {
  step({AddObstacle{1, box(0, -25, 0.3F, 25)}, spawn(1, "all", scattered(8, box(-4, -3, -0.6F, 3), seed()))});
  step({AddObstacle{2, box(-6, -4, 0, 4)}});
  EXPECT_EQ(trial_.events(EventKind::kPushedOut).size(), 8U);
  EXPECT_EQ(count_where(0, [](Vec2 at) { return at.x > 0; }), 0);
}

TEST_P(GettingPast, ABuildingPushesNobodyOntoAnother) {
  step({spawn(1, "all", block(16, 16, 1.25F))});
  step({AddObstacle{1, box(-5, -5, 5, 5)}});
  EXPECT_EQ(trial_.events(EventKind::kPushedOut).size(), 64U);
  EXPECT_LT(worst_overlap(), 0.11);
}

TEST_P(GettingPast, AQueueForALadderIsCalmAndNotStuck) {
  step(wall_with({}) + Commands{SetLink{1, {.from = {-1, 0}, .to = {2, 0}, .duration = 2.0F, .capacity = 1}},
                                spawn(1, "all", scattered(12, box(-15, -3, -6, 3), seed())),
                                leave("all", Circle{{12, 0}, 2}, planner())});
  EXPECT_TRUE(trial_.until_only(45, 0));
  EXPECT_TRUE(trial_.events(EventKind::kStuck).empty());
  EXPECT_LT(trial_.quality().reversals_per_agent_second, 0.5);
}

TEST_P(GettingPast, NobodyLandsOnThoseWhoStandAtTheEndOfALink) {
  step(wall_with({}) + Commands{SetLink{1, {.from = {-1, 0}, .to = {2, 0}, .duration = 0.0F}},
                                spawn(1, "all", scattered(6, box(-15, -3, -6, 3), seed())), spawn(7, "idle", {{2, 0}}),
                                go("all", Vec2{2.5F, 0})});
  trial_.wait(20, [&] { ASSERT_LT(worst_overlap(), 0.25); });
  EXPECT_EQ(trial_.count(Status::kArrived), 6);
}

TEST_P(GettingPast, LimitedAccelerationBrakesForACorner) {
  step({AddObstacle{1, box(-45, -16, 0, 25)}, AddObstacle{2, box(4, -25, 10, 25)},
        AddObstacle{3, box(-45, -25, 4, -20)}, walker(1, {-38, -18}, 6, {.max_acceleration = 2.0F}),
        go("1", Vec2{2, 12})});
  Vec2 before = trial_.velocity(1);
  EXPECT_TRUE(trial_.until(30, [&] {
    EXPECT_LT(distance(trial_.velocity(1), before) * 30, 2.2) << "at " << trial_.now() << " s";
    before = trial_.velocity(1);
    return trial_.status(1) == Status::kArrived;
  }));
}

TEST(FarFromTheOrigin, SlowStepsAreNotLost) {
  for (const float far : {2e4F, -3.2e4F}) {
    const Vec2 corner{far, far};
    const Vec2 velocity{0.5F, 0.03F};
    Trial trial({corner, corner + Vec2{40, 40}}, 60);
    Spawn flyer = spawn(2, "all", {corner + Vec2{5, 15}});
    flyer.flies = true;
    flyer.z = {5};
    trial.step({spawn(1, "all", {corner + Vec2{5, 5}}), flyer, Steer{"all", velocity},
                AddObstacle{1, Circle{corner + Vec2{5, 30}, 1}, velocity}});
    trial.wait(20);
    EXPECT_LT(distance(trial.at(1) - corner, Vec2{5, 5} + velocity * 20), 0.1);
    EXPECT_LT(distance(trial.at(2) - corner, Vec2{5, 15} + velocity * 20), 0.1);
    EXPECT_LT(distance(std::get<Circle>(trial.inspector().obstacles().at(0).shape).center - corner,
                       Vec2{5, 30} + velocity * 20),
              0.1);
  }
}

}  // namespace
}  // namespace droveway::test
