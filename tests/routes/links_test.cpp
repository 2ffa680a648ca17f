#include <map>

#include "tests/routes/support.h"
#include "tests/support/lockstep.h"

namespace droveway::test {
namespace {

// A wall from x = 30 to 32 parts the ground, but for a way round at the top that can be shut.
class Links : public BothPlanners {
 protected:
  Links() { sim_.step({AddObstacle{1, Box{{30, 0}, {32, 54}}}}); }

  void seal() { sim_.step({AddObstacle{2, Box{{30, 54}, {32, 60}}}}); }
  void send_squad(const Link& link, std::uint32_t count = 12) {
    sim_.step({SetLink{7, link}, spawn_in(1, "squad", count, Box{{10, 4}, {20, 16}}),
               leave_by("squad", Box{{44, 0}, {48, 20}}, GetParam())});
  }

  static constexpr Link kLadder{.from = {30, 10}, .to = {32, 10}};
  Simulation sim_{open_ground({{0, 0}, {64, 60}})};
};
INSTANTIATE_TEST_SUITE_P(By, Links, kBothPlanners, planner_name);

TEST_P(Links, ACrossingTakesItsDurationBetweenAnEnterAndALeaveEvent) {
  seal();
  Link link = kLadder;
  link.duration = 2;
  send_squad(link, 1);
  std::map<EventKind, std::uint64_t> ticks;
  ASSERT_TRUE(play_out(sim_, 600, [&] {
    for (const Event& event : sim_.last.events) {
      ticks[event.kind] = sim_.last.tick;
      if (event.kind == EventKind::kArrived) continue;
      EXPECT_EQ(event.link, 7U);
      EXPECT_EQ(event.status, Status::kMoving);
      EXPECT_LT(distance(event.position, event.kind == EventKind::kEnteredLink ? link.from : link.to), 1.3);
    }
  }));
  EXPECT_EQ(ticks[EventKind::kLeftLink] - ticks[EventKind::kEnteredLink] + 1, 60U);
  EXPECT_EQ(sim_.count(EventKind::kEnteredLink), 1);
  EXPECT_EQ(sim_.count(EventKind::kUnreachable) + sim_.count(EventKind::kPushedOut), 0);
}

TEST_P(Links, CapacityIsKeptAndTheRestQueue) {
  seal();
  Link link = kLadder;
  link.duration = 1;
  link.capacity = 2;
  send_squad(link);
  int most = 0;
  ASSERT_TRUE(play_out(sim_, 900, [&] {
    most = std::max(most, sim_.count(EventKind::kEnteredLink) - sim_.count(EventKind::kLeftLink));
  }));
  EXPECT_EQ(most, 2);
  EXPECT_EQ(sim_.count(EventKind::kArrived), 12);
  EXPECT_EQ(sim_.count(EventKind::kStuck), 0);
}

TEST_P(Links, AOneWayLinkOrOneForAnotherFactionLeavesTheGoalUnreachable) {
  seal();
  send_squad({.from = {32, 10}, .to = {30, 10}, .one_way = true});
  EXPECT_EQ(sim_.count(EventKind::kUnreachable), 12);
  sim_.step({SetLink{7, {.from = {32, 10}, .to = {30, 10}, .open_to = 2}}});
  sim_.run(3);
  EXPECT_EQ(sim_.count(Status::kPartial), 12);
  sim_.step({SetLink{7, {.from = {32, 10}, .to = {30, 10}}}});
  EXPECT_EQ(sim_.count(Status::kMoving), 12);
  ASSERT_TRUE(play_out(sim_, 900));
  EXPECT_EQ(sim_.count(EventKind::kArrived), 12);
}

TEST_P(Links, ATeleporterBehindTheAgentIsTakenWhenItIsTheCheaperWay) {
  sim_.step({SetLink{1, {.from = {2, 2}, .to = {60, 4}, .cost = 0, .duration = 0}}, spawn_at(1, "", {{8, 8}}),
             leave_by(Ids{1}, Vec2{56, 8}, GetParam())});
  EXPECT_TRUE(play_out(sim_, 170)) << "the two walks take 4.7 s";
  EXPECT_EQ(sim_.count(EventKind::kLeftLink), 1);
}

TEST_P(Links, SwitchingOneOffReroutesWithinThreeTicksAndOnAgainToo) {
  send_squad(kLadder);
  sim_.run(20);
  const auto heading_round = [&] { return std::ranges::count_if(sim_.agents.vy, [](float vy) { return vy > 2; }); };
  ASSERT_LE(heading_round(), 1);
  sim_.step({SwitchLink{7, false}});
  sim_.run(2);
  EXPECT_GE(heading_round(), 11);
  sim_.run(60);
  EXPECT_EQ(sim_.count(EventKind::kEnteredLink), 0);
  sim_.step({SwitchLink{7, true}});
  sim_.run(2);
  EXPECT_LE(heading_round(), 1);
}

TEST_P(Links, NobodySetsOffOverOneThatIsOffButThoseOnItFinish) {
  Link link = kLadder;
  link.duration = 2;
  link.capacity = 2;
  send_squad(link);
  for (int tick = 0; tick < 600 && sim_.count(EventKind::kEnteredLink) < 2; ++tick) sim_.step();
  sim_.run(20);
  sim_.step({SwitchLink{7, false}});
  ASSERT_TRUE(play_out(sim_, 1500));
  EXPECT_EQ(sim_.count(EventKind::kEnteredLink), 2);
  EXPECT_EQ(sim_.count(EventKind::kLeftLink), 2);
  EXPECT_EQ(sim_.count(EventKind::kArrived), 12);
}

TEST_P(Links, RaisingTheCostMovesTheCrowdToTheDetour) {
  // The detour is about 60 m longer.
  Link link = kLadder;
  link.cost = 30;
  send_squad(link, 30);
  ASSERT_TRUE(play_out(sim_, 1500));
  EXPECT_EQ(sim_.count(EventKind::kEnteredLink), 30);
  sim_.events.clear();
  send_squad(link, 30);
  sim_.run(10);
  link.cost = 110;
  sim_.step({SetLink{7, link}});
  ASSERT_TRUE(play_out(sim_, 1800));
  EXPECT_EQ(sim_.count(EventKind::kEnteredLink), 0);
  EXPECT_EQ(sim_.count(EventKind::kArrived), 30);
}

TEST_P(Links, AgentsAlongA28MetreLinkCrossWhereTheyStand) {
  seal();
  std::vector<Vec2> places(14);
  for (std::size_t index = 0; index < places.size(); ++index) places[index] = {24, 11 + 2 * static_cast<float>(index)};
  sim_.step({SetLink{1, {.from = {30, 24}, .to = {32, 24}, .width = 28}}, spawn_at(0, "line", places),
             leave_by("line", Box{{44, 0}, {48, 60}}, GetParam())});
  ASSERT_TRUE(play_out(sim_, 300));
  EXPECT_EQ(sim_.count(EventKind::kLeftLink), 14);
  for (const Event& event : sim_.events) EXPECT_NEAR(event.position.y, places[event.agent].y, 1) << event.agent;
}

TEST_P(Links, AConnectionThatLandsInASealedYardIsPassedBy) {
  seal();
  sim_.step({AddObstacle{3, Box{{32, 12}, {64, 13}}},
             SetLink{1, {.from = {30, 12}, .to = {32, 12}, .width = 20, .one_way = true}},
             spawn_at(1, "", {{29.3F, 4}}), leave_by(Ids{1}, Vec2{40, 20}, GetParam())});
  ASSERT_TRUE(play_out(sim_, 400));
  EXPECT_EQ(sim_.count(EventKind::kArrived), 1);
}

TEST_P(Links, OneIsStillTakenWhileAnAreaMovesOnEveryTick) {
  seal();
  send_squad(kLadder, 3);
  for (int tick = 0; tick < 450 && !sim_.agents.id.empty(); ++tick) {
    sim_.step({SetArea{1, {Circle{{20 + static_cast<float>(tick % 2), 25}, 2}, 5}}});
  }
  EXPECT_EQ(sim_.count(EventKind::kArrived), 3);
}

TEST(LinkRules, AnAgentThatChangesFactionCannotSlipOverWhileItsFieldWaits) {
  WorldSettings settings = open_ground({{0, 0}, {64, 60}});
  settings.budgets.field_tiles = 1;
  Simulation sim(settings);
  sim.step({AddObstacle{1, Box{{30, 0}, {32, 60}}}, SetLink{1, {.from = {30, 10}, .to = {32, 10}, .open_to = 1}},
            spawn_at(1, "", {{29, 10}}), move_to(Ids{1}, Vec2{40, 10}, Planner::kFlowField)});
  sim.step({Change{.agents = Ids{1}, .manner = {.faction = 1}}});
  sim.run(60);
  EXPECT_EQ(sim.count(EventKind::kEnteredLink), 0);
  EXPECT_EQ(sim.count(EventKind::kUnreachable), 1);
}

TEST(LinkRules, AHubTakes64AndRefusesTheNext) {
  Simulation sim(open_ground({{0, 0}, {64, 60}}));
  Commands commands;
  for (LinkId id = 0; id <= 64; ++id)
    commands.emplace_back(SetLink{id, {.from = {5, 5}, .to = {50, 20 + static_cast<float>(id) / 2}}});
  commands.push_back(commands[0]);
  const std::vector<CommandResult>& results = sim.try_step(commands).results;
  EXPECT_EQ(std::ranges::count(results, Refusal::kNone, &CommandResult::refusal), 65);
  EXPECT_EQ(results[64].refusal, Refusal::kOverLimit);
}

TEST_P(Links, OrdersGivenOnOneTakeEffectAtItsFarEnd) {
  seal();
  sim_.step({SetLink{7, {.from = {30, 10}, .to = {32, 10}, .width = 12, .duration = 2}},
             spawn_at(1, "all", {{28, 6}, {28, 9}, {28, 12}, {28, 15}}),
             leave_by("all", Box{{44, 0}, {48, 20}}, GetParam())});
  sim_.run(45);
  ASSERT_EQ(sim_.count(EventKind::kEnteredLink), 4);
  sim_.step({move_to(Ids{1}, Vec2{40, 2}, GetParam()), Hold{Ids{2}}, Teleport{Ids{3}, {50, 30}}, Despawn{Ids{4}},
             RemoveLink{7}});
  EXPECT_EQ(sim_.count(EventKind::kLeftLink), 2);
  ASSERT_TRUE(play_out(sim_, 300));
  EXPECT_EQ(sim_.count(EventKind::kLeftLink), 4);
  EXPECT_EQ(sim_.count(EventKind::kArrived), 2);
  EXPECT_NEAR(sim_.position(2).x, 32.75, 0.3);
  EXPECT_EQ(sim_.count(EventKind::kUnreachable) + sim_.count(EventKind::kPushedOut), 0);
}

TEST(BackendsAgree, OnLinksAreasFactionsAndSlowRefreshes) {
  WorldSettings settings = open_ground({{0, 0}, {40, 16}}, 1);
  settings.tick_rate = 5;
  settings.budgets = {.search_nodes = 60, .field_tiles = 4};
  Lockstep worlds(settings);
  const Box goal{{34, 0}, {40, 16}};
  ASSERT_TRUE(worlds.step(
      {AddObstacle{1, Box{{20, 0}, {21, 12}}}, SetArea{1, {.shape = Box{{20, 12}, {21, 16}}, .open_to = 2}},
       SetArea{2, {Circle{{14, 8}, 3}, 3}}, SetLink{1, {.from = {20, 4}, .to = {21, 4}, .width = 4, .capacity = 3}},
       SetLink{2, {.from = {12, 14}, .to = {33, 3}, .cost = 2, .duration = 0, .one_way = true}},
       spawn_in(1, "field", 20, Box{{8, 0}, {18, 16}}),
       of_faction(spawn_in(101, "owners", 9, Box{{8, 0}, {18, 16}}), 1),
       spawn_in(201, "named", 9, Box{{8, 0}, {18, 16}}), leave_by("field", goal, Planner::kFlowField),
       leave_by("owners", goal, Planner::kFlowField), leave_by("named", goal, Planner::kAStar)}));
  for (int tick = 0; tick < 24; ++tick) {
    Commands commands;
    if (tick == 4) commands = {AddObstacle{2, Circle{{26, 6}, 0.5F}}};
    if (tick == 10) commands = {SwitchLink{2, false}};
    ASSERT_TRUE(worlds.step(commands));
  }
  EXPECT_GE(worlds.first().count(EventKind::kLeftLink), 10);
}

}  // namespace
}  // namespace droveway::test
