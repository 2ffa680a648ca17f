#include <map>

#include "tests/routes/support.h"

namespace droveway::test {
namespace {

constexpr float kSide = 256;

WorldSettings with_budgets(const Budgets& budgets) {
  WorldSettings settings = open_ground({{0, 0}, {kSide, kSide}}, 1);
  settings.budgets = budgets;
  return settings;
}

// Agents 0 to count - 1, too far apart to share a cached route, each sent through all the switchbacks.
Commands long_orders(AgentId count) {
  Commands commands = switchbacks(kSide);
  for (AgentId id = 0; id < count; ++id) {
    const float y = 5 + 8 * static_cast<float>(id);
    commands.emplace_back(spawn_at(id, "", {{8, y}}));
    commands.emplace_back(move_to(Ids{id}, Vec2{250, y}));
  }
  return commands;
}

// Steps until every search has ended. Gives the tick on which each agent's did.
std::map<AgentId, std::uint64_t> routed_on(
    Simulation& sim, const std::function<Commands()>& commands = [] { return Commands{}; }) {
  std::map<AgentId, std::uint64_t> ticks;
  for (int tick = 0; tick < 600 && ticks.size() < sim.agents.id.size(); ++tick, sim.step(commands())) {
    for (const RouteInfo& route : sim.world.inspector().routes()) {
      if (!route.is_awaited) ticks.try_emplace(route.agent, sim.last.tick);
    }
  }
  EXPECT_EQ(ticks.size(), sim.agents.id.size());
  return ticks;
}

TEST(SearchBudget, EveryoneSetsOffAtOnceAndIsRoutedInTurnUnderEachSharing) {
  for (const Sharing sharing : {Sharing::kBiased, Sharing::kEqual, Sharing::kProgressive}) {
    Simulation sim(with_budgets({.search_nodes = 500, .sharing = sharing}));
    sim.step(long_orders(24));
    for (const AgentId id : sim.agents.id) EXPECT_GT(length(velocity_of(sim, id)), 2.9) << id;
    const auto ticks = routed_on(sim);
    EXPECT_GT(ticks.at(0), 2U) << "one search takes several ticks";
    EXPECT_GT(ticks.at(23), 2 * ticks.at(0));
  }
}

TEST(SearchBudget, AnAgentThatWalksIntoADeadEndBeforeItsSearchEndsIsPendingAndSaysWhy) {
  Simulation sim(with_budgets({.search_nodes = 1}));
  sim.step(long_orders(1));
  sim.step({Change{.agents = Ids{0}, .max_speed = 20}});
  for (int tick = 0; tick < 400 && sim.status(0) == Status::kMoving; ++tick) sim.step();
  ASSERT_EQ(sim.status(0), Status::kPending);
  EXPECT_EQ(sim.world.inspector().explain(0).cause, Cause::kWaitingForBudget);
  for (int tick = 0; tick < 4000 && sim.status(0) == Status::kPending; ++tick) sim.step();
  EXPECT_EQ(sim.events.back().kind, EventKind::kRouteFound);
  EXPECT_EQ(sim.count(EventKind::kUnreachable), 0);
}

TEST(SearchBudget, AnAgentOnOpenGroundNeverStopsForItsSearch) {
  Simulation sim(with_budgets({.search_nodes = 1}));
  sim.step(
      {AddObstacle{1, Box{{230, 0}, {232, 200}}}, spawn_at(0, "", {{8, 8}}, 0.4F, 60), move_to(Ids{0}, Vec2{250, 8})});
  for (int tick = 0; tick < 40; ++tick) {
    sim.step();
    ASSERT_EQ(sim.status(0), Status::kMoving);
  }
  EXPECT_TRUE(sim.world.inspector().routes().at(0).is_awaited);
  EXPECT_GT(sim.position(0).x, 70);  // two tiles on
}

TEST(SearchBudget, AnUrgentOrderGoesFirstOnlyWhenSharingIsBiased) {
  const auto ticks_for_last = [](Sharing sharing) {
    Simulation sim(with_budgets({.search_nodes = 500, .sharing = sharing}));
    Commands commands = long_orders(24);
    std::get<Move>(commands.back()).urgent = true;
    sim.step(commands);
    return routed_on(sim).at(23);
  };
  EXPECT_LT(4 * ticks_for_last(Sharing::kBiased), ticks_for_last(Sharing::kEqual));
}

TEST(SearchBudget, ProgressiveSharingFavoursTheSearchThatHasRunLonger) {
  const auto ticks_for_first = [](Sharing sharing) {
    Simulation sim(with_budgets({.search_nodes = 24, .sharing = sharing}));
    const Commands all = long_orders(8);
    sim.step({all.begin(), all.end() - 14});
    sim.run(4);
    sim.step({all.end() - 14, all.end()});
    return routed_on(sim).at(0);
  };
  EXPECT_LT(ticks_for_first(Sharing::kProgressive), ticks_for_first(Sharing::kEqual));
}

TEST(SearchBudget, AnAgentAboutToRunOutOfRouteIsPromoted) {
  Simulation sim(with_budgets({.search_nodes = 500}));
  Commands commands = long_orders(24);
  commands.insert(commands.end(),
                  {spawn_at(24, "", {{23.5F, 63}}), move_to(Ids{24}, Vec2{250, 250})});  // a metre from its tile's edge
  sim.step(commands);
  const auto ticks = routed_on(sim);
  EXPECT_LT(ticks.at(24), ticks.at(16));
}

TEST(SearchBudget, EditsOnEveryTickCannotKeepASearchFromEnding) {
  Simulation sim(with_budgets({.search_nodes = 50}));
  sim.step(long_orders(2));
  bool planted = false;
  routed_on(sim, [&]() -> Commands {
    planted = !planted;
    return {planted ? Command(AddObstacle{99, Circle{{104, 100}, 1}}) : RemoveObstacle{99}};
  });
}

TEST(SearchBudget, TheFullRouteCarriesOnFromWhereTheQuickOneHasLed) {
  Simulation sim(with_budgets({.search_nodes = 2}));
  sim.step({AddObstacle{1, Box{{200, 100}, {202, 140}}}, spawn_at(1, "", {{2, 120}}, 0.4F, 9),
            move_to(Ids{1}, Vec2{250, 120})});
  ASSERT_TRUE(sim.world.inspector().routes().at(0).is_awaited);
  ASSERT_TRUE(play_out(sim, 1200, [&] { ASSERT_GE(velocity_of(sim, 1).x, 0); }));
}

TEST(SearchBudget, AgentsGoingTheSameWayShareOneSearch) {
  const auto ticks_to_route = [](float spacing) {
    Simulation sim(with_budgets({.search_nodes = 600}));
    Commands commands = switchbacks(kSide);
    for (AgentId id = 0; id < 30; ++id) {
      const auto column = static_cast<float>(id % 5);
      const auto row = static_cast<float>(id - id % 5) / 5;
      commands.emplace_back(spawn_at(id, "", {{1 + column, 1 + row}}, 0.3F, 0.1F));
      commands.emplace_back(move_to(Ids{id}, Vec2{250, 4 + spacing * static_cast<float>(id)}));
    }
    sim.step(commands);
    return routed_on(sim).at(29);
  };
  EXPECT_LT(2 * ticks_to_route(0.05F), ticks_to_route(8));
}

TEST(SearchBudget, ThreadsChangeNothing) {
  Simulation one(with_budgets({.search_nodes = 900}));
  Simulation four(with_budgets({.search_nodes = 900}), cpu(InstructionSet::kBest, 4));
  for (int tick = 0; tick < 40; ++tick) {
    const Commands commands = tick == 0 ? long_orders(30) : (tick == 9 ? Commands{RemoveObstacle{3}} : Commands{});
    one.step(commands);
    four.step(commands);
    ASSERT_TRUE(same_tick(one, four));
  }
}

TEST(Routes, AreRefinedOnlyAsTheAgentGetsThereAndStayShort) {
  WorldSettings settings = open_ground({{0, 0}, {80, 80}});
  settings.tick_rate = 10;
  Simulation sim(settings);
  Commands commands = switchbacks(80);
  commands.insert(commands.end(), {spawn_at(1, "", {{8, 2}}, 0.4F, 5), move_to(Ids{1}, Vec2{72, 78})});
  sim.step(commands);
  double walked = 0;
  ASSERT_TRUE(play_out(sim, 900, [&] { walked += length(velocity_of(sim, 1)) / 10; }));
  // Two legs from the ends to a wall's tip, three from tip to tip, and four walls' thickness.
  EXPECT_LT(walked, 1.03 * (std::hypot(8, 74) + std::hypot(7, 74) + 3 * std::hypot(15, 72) + 4));
}

Commands squads(int count, std::uint32_t size, Planner planner) {
  Commands commands;
  for (int squad = 0; squad < count; ++squad) {
    const int row = squad / 32;
    const Vec2 home{4 + 7.5F * static_cast<float>(squad % 32), 4 + 7.5F * static_cast<float>(row)};
    commands.emplace_back(
        spawn_in(100 * squad, std::to_string(squad), size, Box{home - Vec2{3, 3}, home + Vec2{3, 3}}, 0.3F));
    commands.emplace_back(move_to(std::to_string(squad), Vec2{kSide, kSide} - home, planner));
  }
  return commands;
}

TEST(PlannerChoice, AGroupGetsAFieldUnlessItIsSmallOrScatteredThin) {
  const auto fields_for = [](std::uint32_t count, const Box& area) {
    Simulation sim(with_budgets({}));
    sim.step({spawn_in(1, "all", count, area), move_to("all", Vec2{128, 128})});
    return sim.world.inspector().fields(64).size();
  };
  EXPECT_EQ(fields_for(7, {{2, 2}, {12, 12}}), 0U);
  EXPECT_EQ(fields_for(12, {{2, 2}, {12, 12}}), 1U);
  EXPECT_EQ(fields_for(12, {{0, 0}, {kSide, kSide}}), 0U);
  EXPECT_EQ(fields_for(200, {{0, 0}, {kSide, kSide}}), 1U);
}

TEST(PlannerChoice, AThousandGoalsGetFewFieldsAndAllSetOff) {
  Simulation sim(with_budgets({}));
  sim.step(squads(1000, 8, Planner::kChosen));
  sim.step();
  EXPECT_EQ(sim.count(Status::kPending), 0);
  EXPECT_LT(sim.world.inspector().fields(64).size(), 40U);
}

TEST(FieldBudget, MendingAFieldOnEveryTickLeavesATurnForNewOrders) {
  Simulation sim(with_budgets({.field_tiles = 16}));
  const Commands both = squads(2, 1, Planner::kFlowField);
  sim.step({both[0], both[1], both[2]});
  for (int tick = 0; tick < 12; ++tick) {
    Commands commands{SetArea{1, {Circle{{128 + static_cast<float>(tick), 128}, 4}, 5}}};
    if (tick == 0) commands.push_back(both[3]);
    sim.step(commands);
  }
  EXPECT_EQ(sim.count(Status::kMoving), 2);
}

TEST(FieldBudget, AFieldThatIsToGrowAtLeisureStillDoesWhenItIsExtendedMeanwhile) {
  // Agent 2 is in the field's margin, in a pen whose only way out is far to the north. Agent 3 is off the field.
  Simulation sim(with_budgets({.field_tiles = 40}));
  const Vec2 goal{200, 8};
  sim.step({AddObstacle{1, Box{{40, 40}, {41, 230}}}, AddObstacle{2, Box{{50, 40}, {51, 230}}},
            AddObstacle{3, Box{{40, 39}, {51, 40}}}, spawn_at(1, "", {{4, 8}, {45, 45}, {230, 110}}),
            move_to(Ids{1}, goal, Planner::kFlowField)});
  sim.step({move_to(Ids{2}, goal, Planner::kFlowField), move_to(Ids{3}, goal, Planner::kFlowField)});
  sim.run(30);
  EXPECT_GT(velocity_of(sim, 2).y, 2.5);
}

TEST(FieldBudget, FieldsWaitTheirTurnAndRoutesStandInOnceTheCacheIsFull) {
  Simulation sim(with_budgets({.field_tiles = 32, .field_cache_tiles = 150}));
  sim.step(squads(12, 1, Planner::kFlowField));
  EXPECT_LE(sim.world.inspector().fields(64).size(), 4U);
  EXPECT_EQ(sim.world.inspector().explain(1100).cause, Cause::kWaitingForBudget);
  EXPECT_GT(length(velocity_of(sim, 1100)), 2) << "it sets off meanwhile";
  sim.run(16);
  EXPECT_EQ(sim.count(Status::kMoving), 12);
  EXPECT_EQ(sim.world.count_unplanned(), 0U);
  const std::size_t fields = sim.world.inspector().fields(64).size();
  EXPECT_TRUE(fields >= 3 && fields <= 6) << fields;
  EXPECT_EQ(sim.world.inspector().routes().size(), 12 - fields);
}

}  // namespace
}  // namespace droveway::test
