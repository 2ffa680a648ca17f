#include <gmock/gmock.h>

#include "tests/routes/support.h"

namespace droveway::test {
namespace {

class Areas : public BothPlanners {
 protected:
  // Sends agent 1 from the west to the east, and returns how far it strays from the straight line.
  float detour_of(std::uint32_t faction) {
    sim_.step({of_faction(spawn_at(1, "", {{4, 20}}), faction), leave_by(Ids{1}, Vec2{76, 20}, GetParam())});
    float farthest = 0;
    EXPECT_TRUE(play_out(sim_, 1500, [&] { farthest = std::max(farthest, std::abs(sim_.position(1).y - 20)); }));
    EXPECT_EQ(sim_.status(1), Status::kArrived);
    return farthest;
  }

  Simulation sim_{open_ground({{0, 0}, {80, 40}})};
};
INSTANTIATE_TEST_SUITE_P(By, Areas, kBothPlanners, planner_name);

TEST_P(Areas, ASwampIsSkirtedUnlessThatCostsMore) {
  // Round it is about 4 m farther.
  const Box swamp{{35, 9}, {45, 31}};
  sim_.step({SetArea{1, {swamp, 4}}});
  EXPECT_GT(detour_of(0), 10.5);
  sim_.step({SetArea{1, {swamp, 1.125F}}});
  EXPECT_LT(detour_of(0), 3);
}

TEST_P(Areas, ARoadIsWorthGoingOutOfTheWayFor) {
  sim_.step({SetArea{1, {Box{{6, 27}, {74, 29}}, 0.25F}}});
  EXPECT_THAT(detour_of(0), testing::FloatNear(8, 1.2F));
}

TEST_P(Areas, TheHighestIdSetsTheCost) {
  sim_.step({SetArea{5, {Box{{30, 19}, {50, 21}}, 1}}, SetArea{2, {Box{{35, 9}, {45, 31}}, 15}}});
  EXPECT_LT(detour_of(0), 1.5);
  sim_.step({RemoveArea{5}});
  EXPECT_GT(detour_of(0), 10.5);
}

TEST_P(Areas, AProfileSwaysOnlyItsFactionAndItsKind) {
  sim_.step({SetProfile{1, 7, {.cost = 8}}, SetArea{1, {.shape = Box{{35, 9}, {45, 31}}, .kind = 7}},
             SetProfile{2, 7, {.barred = true}}, SetProfile{3, 6, {.barred = true}}});
  EXPECT_LT(detour_of(0), 1);
  EXPECT_GT(detour_of(1), 10.5);
  EXPECT_GT(detour_of(2), 11.39);
  EXPECT_LT(detour_of(3), 1);
  sim_.step({SetProfile{2, 7, {}}});
  EXPECT_LT(detour_of(2), 1);
}

TEST_P(Areas, AGateThatChangesOwnerReroutesBothSidesWithinThreeTicks) {
  const Box gate{{40, 4}, {41, 8}};
  sim_.step({AddObstacle{1, Box{{40, 0}, {41, 4}}}, AddObstacle{2, Box{{40, 8}, {41, 35}}},
             SetArea{1, {.shape = gate, .open_to = 1U << 1U}},
             of_faction(spawn_at(1, "old", {{6, 3}, {6, 6}, {6, 9}}), 1),
             of_faction(spawn_at(11, "new", {{18, 3}, {18, 6}, {18, 9}}), 2),
             leave_by("old", Box{{60, 0}, {64, 10}}, GetParam()), leave_by("new", Box{{60, 0}, {64, 10}}, GetParam())});
  sim_.run(30);
  ASSERT_LT(std::abs(velocity_of(sim_, 2).y), 1);
  ASSERT_GT(velocity_of(sim_, 12).y, 1.5);
  sim_.step({SetArea{1, {.shape = gate, .open_to = 1U << 2U}}});
  sim_.run(2);
  for (const AgentId id : {1, 2, 3}) EXPECT_GT(velocity_of(sim_, id).y, 1.2) << id;
  for (const AgentId id : {11, 12, 13}) EXPECT_LT(velocity_of(sim_, id).y, 0.5) << id;
  EXPECT_TRUE(play_out(sim_, 1500, [&] {
    for (const AgentId id : sim_.agents.id) {
      const Vec2 at = sim_.position(id);
      ASSERT_TRUE(at.x < 40 || at.x > 41 || (at.y < 8) == (id > 10)) << id;
    }
  }));
  EXPECT_EQ(sim_.count(EventKind::kArrived), 6);
}

TEST_P(Areas, TheOnlyGateBeingBarredIsReportedAndTheOrderResumesWhenItOpens) {
  const Box wall{{40, -1}, {41, 41}};
  sim_.step({SetArea{1, {.shape = wall, .open_to = 2}}, spawn_at(1, "", {{30, 20}}),
             move_to(Ids{1}, Vec2{50, 20}, GetParam())});
  EXPECT_EQ(sim_.count(EventKind::kUnreachable), 1);
  EXPECT_EQ(sim_.world.inspector().explain(1).cause, Cause::kNoRoute);
  ASSERT_TRUE(play_out(sim_, 300));
  sim_.step({Change{.agents = Ids{1}, .manner = {.faction = 1}}});
  ASSERT_TRUE(play_out(sim_, 300));
  EXPECT_EQ(sim_.status(1), Status::kArrived);
}

TEST(BarredAreas, StopEvenThoseWhoAreDrivenOrShovedAndPushOutThoseInside) {
  Simulation sim(open_ground({{0, 0}, {30, 6}}));
  sim.step({spawn_in(1, "crowd", 30, Box{{5, 0}, {19, 6}}), spawn_at(50, "ram", {{2, 3}}, 1, 9),
            spawn_at(60, "inside", {{20.3F, 1}}), of_faction(spawn_at(70, "owner", {{19, 5}}), 3)});
  sim.step({SetArea{1, {.shape = Box{{20, -1}, {22, 7}}, .open_to = 1U << 3U}}, Steer{"crowd", {3, 0}},
            Drive{"ram", {9, 0}}, Steer{"owner", {3, 0}}});
  EXPECT_EQ(sim.count(EventKind::kPushedOut), 1);
  for (int tick = 0; tick < 120; ++tick, sim.step()) {
    for (const AgentId id : sim.agents.id) ASSERT_TRUE(id == 70 || sim.position(id).x < 19.61) << id;
  }
  EXPECT_GT(sim.position(70).x, 25);
}

TEST(MapCommands, BadOnesNameTheFieldAndChangeNothing) {
  const Box box{{1, 1}, {2, 2}};
  const std::vector<std::pair<Command, std::string>> cases{
      {SetArea{1, {Vec2{1, 1}}}, "set_area.shape"},
      {SetArea{1, {box, 0.1F}}, "set_area.cost"},
      {SetArea{1, {box, NAN}}, "set_area.cost"},
      {SetArea{1, {box, 1, 0, 1U << 16U}}, "set_area.open_to"},
      {RemoveArea{1}, "remove_area.id"},
      {SetProfile{16}, "set_profile.faction"},
      {SetProfile{0, 0, {16}}, "set_profile.cost"},
      {SetLink{1, {{-1, 1}, {5, 5}}}, "set_link.from"},
      {SetLink{1, {{5, 5}, {5, 5}}}, "set_link.to"},
      {SetLink{1, {{1, 1}, {NAN, 5}}}, "set_link.to"},
      {SetLink{1, {{1, 1}, {5, 5}, -1}}, "set_link.width"},
      {SetLink{1, {{1, 1}, {5, 5}, 0, -1}}, "set_link.cost"},
      {SetLink{1, {{1, 1}, {5, 5}, 0, 1, INFINITY}}, "set_link.duration"},
      {SwitchLink{1}, "switch_link.id"},
      {RemoveLink{1}, "remove_link.id"},
      {of_faction(spawn_at(1, "", {{5, 5}}), 16), "spawn.faction"}};
  Simulation sim(open_ground({{0, 0}, {10, 10}}));
  Simulation spared(open_ground({{0, 0}, {10, 10}}));
  for (const auto& [command, field] : cases) {
    EXPECT_THAT(sim.try_step({command}).results[0].message, testing::StartsWith(field));
    spared.step();
    EXPECT_TRUE(same_tick(sim, spared));
  }
  EXPECT_EQ(sim.last.map_revision, 0U);
}

}  // namespace
}  // namespace droveway::test
