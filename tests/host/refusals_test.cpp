#include <gmock/gmock.h>

#include "tests/support/simulation.h"

namespace droveway::test {
namespace {

TEST(NewOrders, ThatMakeNoSenseAreRefusedByNameAndChangeNothing) {
  const Vec2 goal{15, 15};
  const std::vector<std::pair<std::string, Command>> cases{
      {"set_relation.other_faction", SetRelation{1, 16, true}},
      {"set_relation.other_faction: a faction cannot be hostile to itself", SetRelation{1, 1, true}},
      {"engage.sight", Engage{"all", NAN}},
      {"engage.range", Engage{"all", 5, -1}},
      {"engage has a range of 6, which is more than its sight of 5", Engage{"all", 5, 6}},
      {"face needs either", Face{"all"}},
      {"face.direction", Face{"all", Vec2{}}},
      {"face.target_id", Face{"all", {}, 99}},
      {"push.velocity", Push{"all", {1e6, 0, 0}}},
      {"blast.radius", Blast{goal, 0, 1}},
      {"blast.speed", Blast{goal, 1, -1}},
      {"blast.center", Blast{goal, 1, 1, NAN}},
      {"change.turn_rate", Change{.agents = "all", .manner = {.turn_rate = 0.0F}}},
      {"add_obstacle.break_cost", AddObstacle{.id = 2, .shape = Circle{goal, 1}, .break_cost = -1}},
      {"move.facing", Move{.agents = "all", .goal = goal, .facing = Vec2{INFINITY, 0}}},
      {"move.via[1]", Move{.agents = "all", .goal = goal, .via = {{goal}, {Vec2{90, 90}}}}},
      {"move.via: a move takes at most 256", Move{.agents = "all", .goal = goal, .via = std::vector(257, Via{goal})}},
      {"move.patrol", Move{.agents = "all", .goal = goal, .remove_on_arrival = true, .patrol = true}},
      {"move.formation takes", Move{.agents = "all", .goal = goal, .keep_formation = true, .formation = Formation{}}},
      {"move.formation.spacing is 0.5", Move{.agents = "all", .goal = goal, .formation = Formation{2, 0.5F}}},
      {"move.formation would be", Move{.agents = "all", .goal = goal, .formation = Formation{3, 20'000}}}};
  const WorldSettings settings = open_ground({{0, 0}, {20, 20}});
  Simulation refusing(settings);
  Simulation plain(settings);
  for (Simulation* sim : {&refusing, &plain})
    sim->step({spawn_in(1, "all", 5, Box{{1, 1}, {9, 9}}), move_to("all", Vec2{5, 15})});
  for (const auto& [message, command] : cases) {
    EXPECT_THAT(refusing.try_step({command}).results[0].message, testing::StartsWith(message));
    plain.step();
    ASSERT_TRUE(same_tick(refusing, plain)) << message;
  }
}

TEST(NewOrders, AQueueHoldsSixtyFourMoves) {
  Simulation sim(open_ground({{0, 0}, {20, 20}}));
  const Move queued{.agents = "one", .goal = Vec2{15, 15}, .queued = true};
  sim.step({spawn_at(1, "one", {{1, 1}})});
  sim.step(Commands(65, queued));  // the first starts at once
  EXPECT_EQ(sim.try_step({queued}).results[0].refusal, Refusal::kOverLimit);
}

TEST(NewOrders, GivenToOneAgentFarAwayChangeNothingForTheRest) {
  const WorldSettings settings = open_ground({{0, 0}, {200, 40}});
  const Commands crowds{spawn_in(1, "a", 80, Box{{2, 10}, {20, 30}}), spawn_in(101, "b", 80, Box{{30, 10}, {48, 30}}),
                        spawn_at(999, "far", {{190, 20}}), move_to("a", Vec2{45, 20}), move_to("b", Vec2{5, 20})};
  Simulation with(settings);
  Simulation without(settings);
  for (Simulation* sim : {&with, &without}) sim->step(crowds);
  with.step({SetRelation{0, 5, true}, Engage{"far", 5, 1}, Face{"far", Vec2{1, 0}}});
  without.step();
  for (Simulation* sim : {&with, &without}) sim->run(450);
  EXPECT_EQ(with.agents.x, without.agents.x);
  EXPECT_EQ(with.agents.facing_x, without.agents.facing_x);
}

}  // namespace
}  // namespace droveway::test
