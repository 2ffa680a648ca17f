// What real games send: a radius for each agent, orders one at a time, and edits all match long.
#include <gmock/gmock.h>

#include <memory>
#include <set>

#include "tests/routes/support.h"
#include "tests/support/environment.h"
#include "tests/support/interruption.h"
#include "tests/support/lockstep.h"

namespace droveway::test {
namespace {

using testing::HasSubstr;

constexpr Box kMap{{0, 0}, {160, 96}};

std::size_t count_fields(const Simulation& sim) { return sim.world.inspector().fields(0).size(); }

Vec2 place_in_block(AgentId id) {
  const AgentId row = id / 10;
  return Vec2{5, 5} + Vec2{static_cast<float>(id % 10), static_cast<float>(row)} * 1.5F;
}

// Across the map at x = 80, with one door from y = 40.
Commands wall_with_door(float width) {
  return {AddObstacle{1, Box{{80, 0}, {81, 40}}}, AddObstacle{2, Box{{80, 40 + width}, {81, 96}}}};
}

TEST(MixedSizes, AHundredRadiiInFourFactionsShareAFewFields) {
  Simulation sim(open_ground(kMap));
  Random random(1);
  Commands commands = wall_with_door(6);
  for (AgentId id = 0; id < 100; ++id)
    commands.emplace_back(of_faction(spawn_at(id, "all", {place_in_block(id)}, random.between(0.26F, 0.5F)), id % 4));
  commands.emplace_back(move_to("all", Vec2{120, 60}));
  sim.step(commands);
  EXPECT_LE(count_fields(sim), 8U);
  ASSERT_TRUE(play_out(sim, 3000));
  EXPECT_EQ(sim.count(Status::kArrived), 100);
}

class Untidy : public BothPlanners {};
INSTANTIATE_TEST_SUITE_P(By, Untidy, kBothPlanners, planner_name);

TEST_P(Untidy, SharingAPlanWithALargerAgentNeverClosesTheOnlyDoor) {
  Simulation sim(open_ground(kMap));
  sim.step(wall_with_door(2));
  // Both radii are in one band, and the door is between them.
  sim.step({AddObstacle{3, Box{{80, 41.94F}, {81, 42}}}, spawn_at(1, "", {{70, 41}}, 0.94F),
            spawn_at(2, "", {{60, 60}}, 0.99F), move_to(Ids{1}, Vec2{90, 41}, GetParam()),
            move_to(Ids{2}, Vec2{90, 60}, GetParam())});
  ASSERT_TRUE(play_out(sim, 900));
  EXPECT_EQ(sim.status(1), Status::kArrived);
  EXPECT_EQ(sim.status(2), Status::kUnreachable);
}

TEST_P(Untidy, AnAgentResumesWhenADoorOpensForItButNotForALargerOneOfItsBand) {
  Simulation sim(open_ground(kMap));
  sim.step(wall_with_door(1.5F));
  sim.step({spawn_at(1, "", {{70, 41}, {60, 60}}, 0.99F), Change{.agents = Ids{1}, .radius = 0.94F}});
  sim.step({move_to(Ids{1}, Vec2{90, 41}, GetParam())});
  ASSERT_TRUE(play_out(sim, 900));
  ASSERT_EQ(sim.status(1), Status::kUnreachable);
  sim.step({RemoveObstacle{2}, AddObstacle{3, Box{{80, 41.94F}, {81, 96}}}});
  ASSERT_TRUE(play_out(sim, 900));
  EXPECT_EQ(sim.status(1), Status::kArrived);
}

TEST(CoarsePlans, AllGetTheirRoutesThoughTheirGoalMovesOnEveryTick) {
  WorldSettings settings = open_ground(kMap);
  settings.budgets.search_nodes = 1000;  // for 1,024 to be sent on routes in a tick
  Simulation sim(settings);
  sim.step({spawn_in(0, "all", 2500, Box{{0, 0}, {100, 96}})});
  for (int tick = 0; tick < 5; ++tick)
    sim.step({move_to("all", Vec2{150, 40 + static_cast<float>(tick)}, Planner::kAStar)});
  EXPECT_EQ(sim.world.inspector().routes().size(), 2500U);
}

TEST(LargeField, GrowsAtFullPaceForAnAgentThatItWasWronglyTrustedToReach) {
  // Agent 2 is in the field's margin, in a pen whose only way out is far to the north.
  WorldSettings settings = open_ground({{0, 0}, {256, 256}}, 1);
  settings.budgets.field_tiles = 12;
  Simulation sim(settings);
  const Vec2 goal{200, 8};
  sim.step({AddObstacle{1, Box{{40, 40}, {41, 230}}}, AddObstacle{2, Box{{50, 40}, {51, 230}}},
            AddObstacle{3, Box{{40, 39}, {51, 40}}}, spawn_at(1, "", {{4, 8}, {45, 45}}),
            move_to(Ids{1}, goal, Planner::kFlowField)});
  sim.run(10);
  sim.step({move_to(Ids{2}, goal, Planner::kFlowField)});
  sim.run(12);  // a refresh would take over twice as long
  EXPECT_GT(velocity_of(sim, 2).y, 2.5);
}

TEST(SharedGoal, OrdersGivenSinglyShareOneFieldThatOutlivesThem) {
  Simulation sim(open_ground(kMap));
  const Box goal{{100, 40}, {140, 80}};
  Commands commands;
  for (AgentId id = 0; id < 200; ++id)
    commands.insert(commands.end(), {spawn_at(id, "all", {place_in_block(id)}), move_to(Ids{id}, goal)});
  sim.step(commands);
  EXPECT_EQ(count_fields(sim), 1U);
  EXPECT_TRUE(sim.world.inspector().routes().empty());
  sim.step({Stop{std::string("all")}});
  sim.run(5);
  sim.step({move_to(Ids{7}, goal)});
  EXPECT_TRUE(sim.world.inspector().routes().empty()) << "a lone agent would have had a route";
}

TEST(SharedGoal, OrdersThatTrickleInGetAFieldOnceThereAreEnough) {
  Simulation sim(open_ground(kMap));
  for (AgentId id = 0; id < 60; ++id)
    sim.step({spawn_at(id, "", {place_in_block(id)}), move_to(Ids{id}, Vec2{150, 80})});
  EXPECT_EQ(count_fields(sim), 1U);
  EXPECT_EQ(sim.world.inspector().routes().size(), 16U);
}

TEST(LargeField, ItsAgentsSetOffAtOnceAndTurnToTheDoorWhenItIsSolved) {
  WorldSettings settings = open_ground(kMap);
  settings.budgets.field_tiles = 4;
  Simulation sim(settings);
  sim.step(wall_with_door(4));
  sim.step({spawn_at(1, "", {{70, 5}}), move_to(Ids{1}, Vec2{150, 5}, Planner::kFlowField)});
  EXPECT_EQ(sim.world.count_unplanned(), 1U);
  EXPECT_GT(velocity_of(sim, 1).x, 2.9);
  sim.run(30);
  EXPECT_EQ(sim.world.count_unplanned(), 0U);
  EXPECT_GT(velocity_of(sim, 1).y, 2.5);
}

TEST(MassHold, IsSpreadOverTicksAndThenBlocksTheWay) {
  WorldSettings settings = open_ground(kMap);
  settings.budgets.field_tiles = 16;
  Simulation sim(settings);
  sim.step(wall_with_door(1.5F));
  sim.step({spawn_at(0, "all", {{80.5F, 40.75F}}), spawn_in(1, "all", 600, kMap)});
  sim.step({Hold{std::string("all")}});
  for (int tick = 0; tick < 40; ++tick, sim.step()) EXPECT_LE(sim.last.tiles_rebuilt, 12U) << "of 60";
  EXPECT_EQ(sim.last.tiles_rebuilt, 0U);
  EXPECT_FALSE(sim.world.ask(IsReachable{kWalker, Vec2{0.5F, 0.5F}, Vec2{159.5F, 0.5F}}).found);
  sim.step({Stop{std::string("all")}});
  EXPECT_TRUE(sim.world.ask(IsReachable{kWalker, Vec2{0.5F, 0.5F}, Vec2{159.5F, 0.5F}}).found);
}

// The crate is in the middle of a tile, so only a ground that is measured for a giant rebuilds others.
std::size_t tiles_for_a_crate(Simulation& sim, ObstacleId id) {
  return sim.step({AddObstacle{id, Box{{39.5F, 39.5F}, {40.5F, 40.5F}}}}).tiles_rebuilt;
}

TEST(Giants, OneThatIsRefusedOrHasGoneMakesNoEditDearer) {
  Simulation sim(open_ground(kMap));
  sim.step({spawn_at(0, "", {{5, 5}})});
  EXPECT_EQ(sim.try_step({spawn_in(1, "", 50, Box{{100, 20}, {150, 70}}, 16)}).results[0].refusal, Refusal::kNoRoom);
  EXPECT_EQ(tiles_for_a_crate(sim, 1), 1U);
  sim.step({spawn_at(1, "", {{120, 48}}, 16)});
  EXPECT_GT(tiles_for_a_crate(sim, 2), 1U);
  sim.step({Despawn{Ids{1}}});
  sim.run(260);
  EXPECT_EQ(tiles_for_a_crate(sim, 3), 1U);
}

TEST(Explain, NamesTheLinkThatIsTheOnlyWayAndStopsWhenItIsNoLongerWanted) {
  Simulation sim(open_ground(kMap));
  sim.step({AddObstacle{1, Box{{80, 0}, {81, 96}}}, SetLink{7, {.from = {83, 40}, .to = {78, 40}, .one_way = true}},
            spawn_at(1, "", {{70, 5}}), move_to(Ids{1}, Vec2{150, 5})});
  {
    const Interruption at_once;
    EXPECT_THROW((void)sim.world.inspector().explain(1), std::runtime_error);
  }
  const Explanation why = sim.world.inspector().explain(1);
  EXPECT_EQ(why.cause, Cause::kNoRoute);
  EXPECT_THAT(why.text, HasSubstr("link 7, which leads only the other way"));
}

TEST(AQuery, ThatIsInterruptedAnywhereChangesNoTickAndNoLaterAnswer) {
  const Commands start{AddObstacle{1, Box{{80, 0}, {81, 80}}}, spawn_in(1, "all", 20, Box{{60, 5}, {70, 15}}),
                       move_to("all", Vec2{150, 5})};
  const FindPath wide{{1.9F}, {5, 5}, {150, 5}};
  int interrupted = 0;
  for (int after = 0; after < 500; after += 1 + after / 3) {
    Simulation calm(open_ground(kMap));
    Simulation asked(open_ground(kMap));
    for (Simulation* sim : {&calm, &asked}) sim->step(start);
    try {
      const Interruption later(after);
      asked.world.ask(wide);
    } catch (const std::runtime_error&) {
      ++interrupted;
    }
    for (Simulation* sim : {&calm, &asked}) sim->step({AddObstacle{2, Box{{80, 90}, {81, 96}}}});
    EXPECT_EQ(asked.last.tiles_rebuilt, calm.last.tiles_rebuilt) << after;
    for (Simulation* sim : {&calm, &asked}) sim->run(3);
    ASSERT_TRUE(same_tick(calm, asked)) << after;
    EXPECT_EQ(asked.world.ask(wide).cost, calm.world.ask(wide).cost) << after;
  }
  EXPECT_GE(interrupted, 10);
}

TEST(Despawns, OfAFewOrOfManyLeaveTheRestInOrderAndInTheirGroup) {
  Simulation sim(open_ground(kMap));
  sim.step({spawn_in(0, "all", 2000, kMap)});
  std::set<AgentId> left(sim.agents.id.begin(), sim.agents.id.end());
  Random random(1);
  for (const int count : {1, 5, 20, 700, 3, 8}) {
    std::set<AgentId> going;
    while (std::ssize(going) < count) going.insert(sim.agents.id[random.below(sim.agents.id.size())]);
    std::erase_if(left, [&](AgentId id) { return going.contains(id); });
    const AgentId newcomer = 5000 + count;  // takes a row that has been used
    sim.step({Despawn{Ids(going.rbegin(), going.rend())}});
    sim.step({spawn_at(newcomer, "", {{1, 1}}), Hold{std::string("all")}});
    EXPECT_EQ(sim.status(newcomer), Status::kIdle);
    left.insert(newcomer);
    ASSERT_EQ(sim.agents.id, Ids(left.begin(), left.end()));
  }
}

// Budgets are so small that fields are solved in slices and agents wait, while all else goes on.
struct UntidyGame {
  [[nodiscard]] static WorldSettings settings() {
    WorldSettings result = open_ground({{0, 0}, {96, 64}});
    result.budgets = {.search_nodes = 200, .field_tiles = 6};
    return result;
  }

  [[nodiscard]] Commands commands(int tick) const {
    constexpr AgentId kAgents = 40;
    Random random(seed * 1000 + tick);
    const Box map = settings().map.bounds;
    Commands list;
    if (tick == 0) {
      list = {AddObstacle{1, Box{{20, 0}, {20.3F, 10.1F}}}, AddObstacle{2, Box{{20, 10.7F}, {20.3F, 50}}}};
      for (AgentId id = 0; id < kAgents; ++id) {
        const float radius = random.between(0.15F, 0.45F);
        list.emplace_back(of_faction(spawn_at(id, "all", {place_in_block(id)}, radius, 8), id % 3));
      }
      list.emplace_back(move_to("all", Box{{80, 5}, {90, 15}}, Planner::kFlowField));
    }
    const Ids one{static_cast<AgentId>(random.below(kAgents))};
    if (tick % 2 == 1) list.emplace_back(move_to(one, random.one_of({Vec2{90, 60}, Vec2{40, 10}, Vec2{70, 30}})));
    if (tick % 11 == 5) list.emplace_back(Hold{one});
    if (tick % 3 == 2) list.emplace_back(AddObstacle{static_cast<ObstacleId>(100 + tick), random.area(map, 1.5F)});
    if (tick % 3 == 2 && tick > 12) list.emplace_back(RemoveObstacle{static_cast<ObstacleId>(88 + tick)});
    if (tick == 50) list.emplace_back(SetArea{1, {.shape = Box{{30, 0}, {32, 30}}, .open_to = 1}});
    return list;
  }

  std::uint64_t seed = 1;
};

TEST(UntidyPlay, IsTheSameOnEveryBackEnd) {
  Lockstep worlds(UntidyGame::settings());
  int ticks_waiting = 0;
  for (int tick = 0; tick < 110; ++tick) {
    ASSERT_TRUE(worlds.step(UntidyGame().commands(tick)));
    ticks_waiting += worlds.first().world.count_unplanned() > 0 ? 1 : 0;
  }
  EXPECT_GT(ticks_waiting, 10);
  EXPECT_GT(std::ranges::max(worlds.first().agents.x), 22) << "some have squeezed through the door";
}

TEST(UntidyPlay, IsTheSameIfItIsSavedAndRestoredOnEveryOtherTick) {
  for (int seed = 1; seed <= count_from_environment("DROVEWAY_SEEDS", 1); ++seed) {
    const UntidyGame game{static_cast<std::uint64_t>(seed)};
    World undisturbed(UntidyGame::settings(), kOneThread);
    auto restored = std::make_unique<World>(UntidyGame::settings(), kOneThread);
    for (int tick = 0; tick < 150; ++tick) {
      if (tick % 2 == seed % 2) restored = std::make_unique<World>(restored->save(), kOneThread);
      ASSERT_EQ(restored->step(game.commands(tick)).state_hash, undisturbed.step(game.commands(tick)).state_hash)
          << "seed " << seed << ", tick " << tick;
    }
  }
}

}  // namespace
}  // namespace droveway::test
