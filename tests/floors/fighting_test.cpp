#include "tests/floors/levels.h"

namespace droveway::test {
namespace {

TEST(FloorFighting, ASwordClimbsToATargetOverheadAndABowDoesNot) {
  Simulation sim(bridge().world());
  sim.step({SetRelation{0, 1, true}, of_faction(at_height(spawn_at(1, "enemy", {{40, 30}}), kDeck), 1),
            spawn_at(2, "sword", {{40, 30.2F}}), spawn_at(3, "bow", {{42, 30}}), Engage{"sword", 100, 0.3F},
            Engage{"bow", 100, 6}});
  sim.run(15);
  EXPECT_EQ(sim.status(2), Status::kMoving);
  EXPECT_EQ(sim.target(2), 1U);
  EXPECT_EQ(sim.status(3), Status::kEngaged);
  sim.run(750);
  EXPECT_EQ(sim.status(2), Status::kEngaged);
  EXPECT_NEAR(spot_of(sim, 2).z, kDeck, 0.2);
  EXPECT_NEAR(spot_of(sim, 3).z, 0, 0.2);
}

TEST(FloorFighting, ABlastKeepsToItsFloor) {
  Simulation sim(bridge().world());
  sim.step({at_height(spawn_at(1, "over", {{41, 30}}), kDeck), spawn_at(2, "under", {{41, 30}})});
  sim.step({Blast{{40, 30}, 8, 8, kDeck}});
  sim.run(30);
  EXPECT_GT(sim.position(1).x, 42.5);
  EXPECT_EQ(sim.position(2).x, 41);
}

TEST(FloorFighting, AWaypointOnADeckIsNotPassedUnderneath) {
  Simulation sim(bridge().world());
  Move move = move_to("all", Vec2{40, 50});
  move.via = {{Vec2{40, 30}, kDeck}};
  sim.step({spawn_in(1, "all", 20, Box{{36, 10}, {44, 18}}), move});
  ASSERT_TRUE(sim.settle(2000));
  EXPECT_EQ(sim.count(EventKind::kWaypoint), 20);
  for (const Event& event : sim.events)
    EXPECT_TRUE(event.kind != EventKind::kWaypoint || event.position.z > kDeck - 0.2F);
}

TEST(FloorFighting, ABarricadeOnADeckIsMetThere) {
  Simulation sim(bridge().world());
  sim.step({AddObstacle{.id = 1, .shape = Box{{39, 25}, {40, 35}}, .z = kDeck, .break_cost = 2},
            at_height(spawn_at(1, "one", {{30, 30}}), kDeck), at_height(move_to("one", Vec2{50, 30}), kDeck)});
  sim.run(150);
  EXPECT_EQ(sim.count(EventKind::kAtObstacle), 1);
  EXPECT_NEAR(sim.position(1).x, 38.3, 0.4);
}

}  // namespace
}  // namespace droveway::test
