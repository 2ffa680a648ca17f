// Every crowd rule must give the same bits on every back end. The CUDA source runs under the SIMT executor.
#include <gtest/gtest.h>

#include <map>
#include <memory>

#include "tests/crowd/trial.h"

namespace droveway::test {
namespace {

constexpr float kTickRate = 20;
constexpr int kTicks = 200;

// A wall with two gates and a closed pen, on 2 x 2 tiles.
std::map<int, Commands> script() {
  std::map<int, Commands> at_tick;
  at_tick[0] =
      walls_round(box(9, -11, 13, -8), 10) +
      Commands{AddObstacle{1, box(0, -12, 1, -0.8F)}, AddObstacle{2, box(0, 0.8F, 1, 7)},
               AddObstacle{3, box(0, 8.6F, 1, 12)}, AddObstacle{4, Circle{{-12, -3}, 0.7F}, {2, 0}},
               AddObstacle{5, box(4, 9, 7, 10.5F)}, spawn(1, "crowd", block(6, 7, 1.1F, {-5, 0})),
               leave("crowd", box(12, -3, 15, 3), Planner::kFlowField),
               spawn(50, "oncoming", block(2, 2, 1.5F, {10, 0}), {.priority = 3, .max_acceleration = 4.0F}),
               Move{"oncoming", Vec2{-13, 0}, false, Planner::kAStar, {Circle{{-13, 6}, 1}}},
               spawn(60, "guard", {{0.5F, 7.8F}}), Hold{"guard"},
               spawn(61, "ghost", {{-12, 3}}, {.layers = 2, .avoids = 2}), Steer{"ghost", {2, -0.5F}},
               spawn(62, "squad", block(2, 2, 1.5F, {-12, 9})),
               Move{.agents = "squad", .goal = Vec2{-7, 9}, .keep_formation = true}, spawn(70, "prey", {{4, -5}}),
               Drive{"prey", {1, 0}}, spawn(71, "pack", block(2, 2, 1.2F, {4, -9})), Follow{"pack", 70, 2},
               // The pen is too small for these two to pass.
               sized(spawn(80, "penned", {{10, -9.5F}}), 0.9F), leave("penned", Vec2{12.1F, -9.5F}),
               sized(spawn(81, "plug", {{11.9F, -9.5F}}), 0.9F), Drive{"plug", {}},
               spawn(90, "sleepers", block(2, 2, 1.1F, {-12, -9}))};
  at_tick[30] = {MoveObstacle{4}, Change{.agents = "ghost", .radius = 0.8F, .max_speed = 1.0F}};
  at_tick[50] = {Teleport{"prey", {10, 6}}, Move{ids({62}), Vec2{11, -9}}};
  for (int tick = 60; tick < 80; ++tick) {
    const float x = 4 + 0.1F * static_cast<float>(tick - 59);
    at_tick[tick] = {MoveObstacle{5, box(x, 9, x + 3, 10.5F)}};
  }
  at_tick[120] = {Despawn{"prey"}, Stop{"guard"}, MoveObstacle{4, {}, {-1, -2}}};
  at_tick[140] = {AddObstacle{6, box(-12.2F, -11, -10, -9)}, Move{"ghost", Vec2{0.4F, -6}}};
  at_tick[160] = {Despawn{"plug"}};
  return at_tick;
}

TEST(EqualBits, EveryCrowdRuleGivesTheSameHashOnEveryBackEnd) {
  const WorldSettings settings{kTickRate, Map{box(-16, -12, 16, 12)}};
  Trial scalar(settings, {BackendKind::kCpu, 1, InstructionSet::kScalar});
  World portable(settings, {BackendKind::kCpu, 2, InstructionSet::kPortable});
  World widest(settings, {BackendKind::kCpu, 3, InstructionSet::kBest});
  World cuda(settings, {BackendKind::kCuda});

  auto at_tick = script();
  bool congested = false;
  AgentColumns columns;
  for (int tick = 0; tick < kTicks; ++tick) {
    const StepResult& expected = scalar.step(at_tick[tick]);
    for (World* world : {&portable, &widest, &cuda}) {
      SCOPED_TRACE(testing::Message() << world->backend_name() << ", tick " << tick);
      const StepResult& result = world->step(at_tick[tick]);
      ASSERT_EQ(result.state_hash, expected.state_hash);
      ASSERT_EQ(result.events.size(), expected.events.size());
      world->read_agents(columns);
      ASSERT_EQ(columns.status, scalar.agents().status);
      ASSERT_EQ(columns.facing_x, scalar.agents().facing_x);
    }
    for (const CostlyCell& cell : scalar.inspector().congestion()) congested |= distance(cell.position, {-1, 0}) < 3;
  }

  // The run must have met the rules that take time to act.
  EXPECT_TRUE(congested);
  for (const EventKind kind : {EventKind::kArrived, EventKind::kUnreachable, EventKind::kTargetLost, EventKind::kStuck,
                               EventKind::kPushedOut}) {
    EXPECT_FALSE(scalar.events(kind).empty()) << testing::PrintToString(kind);
  }
}

// Three crowds gather, round a click beside a wall, a building and a boss. Two agents meet in a dead end.
std::map<int, Commands> gathering_script() {
  std::map<int, Commands> at_tick;
  at_tick[0] = {AddObstacle{1, box(2, -12, 2.5F, -2)},
                spawn(1, "army", block(5, 6, 1.1F, {-7, -7})),
                Move{"army", Vec2{0, -7}},
                AddObstacle{2, box(-3, 5, -1, 7)},
                sized(spawn(41, "melee", block(3, 6, 0.9F, {-8, 6})), 0.4F),
                Move{"melee", box(-3.7F, 4.3F, -0.3F, 7.7F)},
                sized(spawn(61, "boss", {{11, 7}}), 1),
                sized(spawn(62, "pack", block(3, 5, 0.9F, {5, 7})), 0.4F),
                Follow{"pack", 61, 0},
                AddObstacle{3, box(12, -12, 16, -7.7F)},
                AddObstacle{4, box(12, -6.3F, 16, -2)},
                spawn(81, "out", {{15.4F, -7}}),
                spawn(82, "in", {{14.3F, -7}}),
                Move{"in", Vec2{15.4F, -7}},
                Move{"out", Vec2{6, -7}}};
  at_tick[150] = {Drive{"boss", {0, -1}}, Move{"army", Vec2{-1, -6}}};
  at_tick[170] = {Change{.agents = "boss", .max_speed = 0.0F}, Stop{"boss"}};
  return at_tick;
}

TEST(EqualBits, GatheringGivesTheSameHashOnEveryBackEndAndAfterEverySave) {
  const WorldSettings settings{kTickRate, Map{box(-16, -12, 16, 12)}};
  Trial widest(settings);
  World scalar(settings, {BackendKind::kCpu, 2, InstructionSet::kScalar});
  World cuda(settings, {BackendKind::kCuda});
  auto restored = std::make_unique<World>(settings, kOneThread);
  auto at_tick = gathering_script();
  for (int tick = 0; tick < 300; ++tick) {
    if (tick % 7 == 0) restored = std::make_unique<World>(restored->save(), kOneThread);
    const std::uint64_t expected = widest.step(at_tick[tick]).state_hash;
    for (World* world : {&scalar, &cuda, restored.get()})
      ASSERT_EQ(world->step(at_tick[tick]).state_hash, expected) << world->backend_name() << ", tick " << tick;
  }
  EXPECT_GT(widest.count(Status::kArrived), 55);
  EXPECT_FALSE(widest.events(EventKind::kGoalMoved).empty());
  EXPECT_FALSE(widest.events(EventKind::kUnstuck, 81).empty()) << "the other has to back off";
}

}  // namespace
}  // namespace droveway::test
