#include <gmock/gmock.h>

#include <cstdlib>
#include <deque>
#include <fstream>
#include <future>

#include "droveway/save/v2/save.pb.h"
#include "host/limits.h"
#include "host/saves/envelope.h"
#include "tests/saves/busy_game.h"
#include "tests/support/environment.h"
#include "tests/support/files.h"

namespace droveway::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

void play_until(World& world, const BusyGame& game, std::uint64_t tick) {
  while (world.tick() < tick) world.step(game.commands(world.tick()));
}

testing::AssertionResult step_alike(World& a, World& b, const BusyGame& game) {
  const Commands commands = game.commands(a.tick());
  const StepResult& first = a.step(commands);
  const StepResult& second = b.step(commands);
  const auto event = [](const Event& e) {
    return std::tuple(e.kind, e.agent, e.status, e.link, e.position, e.waypoint, e.obstacle);
  };
  const auto refusal = &CommandResult::refusal;
  if (first.state_hash == second.state_hash && first.tick == second.tick && first.map_revision == second.map_revision &&
      first.tiles_rebuilt == second.tiles_rebuilt &&
      std::ranges::equal(first.events, second.events, {}, event, event) &&
      std::ranges::equal(first.results, second.results, {}, refusal, refusal)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "seed " << game.seed << " differs on tick " << first.tick;
}

TEST(Snapshot, AWorldRestoredAfterEveryFewTicksStepsAsOneThatWasNeverSaved) {
  for (int seed = 1; seed <= count_from_environment("DROVEWAY_SEEDS", 4); ++seed) {
    const BusyGame game{.seed = static_cast<std::uint64_t>(seed), .is_at_war = seed % 2 == 0};
    World undisturbed(game.settings(), kOneThread);
    auto restored = std::make_unique<World>(game.settings(), kOneThread);
    for (int tick = 0; tick < 240; ++tick) {
      if (tick % 3 == seed % 3) {
        const std::string snapshot = restored->save();
        restored = std::make_unique<World>(snapshot, kOneThread);
        ASSERT_TRUE(restored->save() == snapshot && undisturbed.save() == snapshot)
            << "seed " << seed << ", tick " << tick;
        ASSERT_EQ(restored->state_hash(), undisturbed.state_hash());
      }
      ASSERT_TRUE(step_alike(undisturbed, *restored, game));
    }
  }
}

TEST(Snapshot, TakenInAJamWithSearchesWaitingItHoldsForAThousandTicks) {
  const BusyGame game;
  World saved(game.settings(), kOneThread);
  play_until(saved, game, 45);
  Commands orders;
  for (AgentId id = 1000; id < 1024; ++id)
    orders.emplace_back(
        move_to(Ids{id}, Vec2{static_cast<float>(id % 2 * 70 + 5), 44 - static_cast<float>(id % 32) / 16}));
  saved.step(orders);
  ASSERT_GE(std::ranges::count_if(saved.inspector().routes(), &RouteInfo::is_awaited), 10);
  const auto is_jammed = [&](const AgentInfo& one) {
    return saved.inspector().explain(one.id).cause == Cause::kBlocked;
  };
  ASSERT_GE(std::ranges::count_if(saved.inspector().agents(), is_jammed), 10);
  World restored(saved.save(), cpu(InstructionSet::kPortable, 2));
  for (int tick = 0; tick < 1000; ++tick) ASSERT_TRUE(step_alike(saved, restored, game));
}

TEST(Snapshot, MovesFromTheCpuToTheGpuAndBack) {
  const BusyGame game;
  World undisturbed(game.settings(), kOneThread);
  play_until(undisturbed, game, 40);
  World gpu(undisturbed.save(), kEmulatedCuda);
  for (int tick = 0; tick < 12; ++tick) ASSERT_TRUE(step_alike(undisturbed, gpu, game));
  const std::string snapshot = gpu.save();
  EXPECT_TRUE(snapshot == undisturbed.save());
  World back(snapshot, kOneThread);
  for (int tick = 0; tick < 60; ++tick) ASSERT_TRUE(step_alike(undisturbed, back, game));
}

TEST(Snapshot, OneThatIsBegunIsFinishedOnAnotherThreadAsTheWorldWasThen) {
  const BusyGame game;
  for (const BackendOptions& options : {kOneThread, kEmulatedCuda}) {
    auto world = std::make_unique<World>(game.settings(), options);
    play_until(*world, game, 12);
    const std::string expected = unseal_snapshot(world->save());
    auto meanwhile = std::async(std::launch::async, world->begin_save());
    const std::function<std::string()> afterwards = world->begin_save();
    play_until(*world, game, 18);
    world.reset();
    EXPECT_TRUE(meanwhile.get() == expected);
    EXPECT_TRUE(afterwards() == expected);
  }
}

TEST(Snapshot, OneThatWasExpectedIsTheSameWhetherOrNotTheWorldHasGrown) {
  const Box bounds{{0, 0}, {500, 500}};
  World world(open_ground(bounds, 4), kOneThread);
  world.step(Commands{spawn_in(1, "", 45'000, bounds, 0.3F)});
  for (const Commands& commands : {Commands{}, Commands{spawn_in(100'000, "", 9000, bounds, 0.3F)}}) {
    world.expect_save();
    world.step(commands);
    const std::string expected = world.begin_save()();
    EXPECT_TRUE(expected == world.begin_save()());
  }
}

TEST(Snapshot, AWorldWithNoOpenCellGoesOnOnceItIsUncovered) {
  const BusyGame game;
  World saved(game.settings(), kOneThread);
  saved.step(
      Commands{spawn_at(1, "crowd", {{5, 5}}), AddObstacle{7, Box{{-1, -1}, {90, 50}}}, move_to("crowd", Vec2{9, 9})});
  World restored(saved.save(), kOneThread);
  for (World* world : {&saved, &restored}) world->step(Commands{RemoveObstacle{7}, move_to("crowd", Vec2{9, 9})});
  for (int tick = 0; tick < 20; ++tick) ASSERT_TRUE(step_alike(saved, restored, game));
}

TEST(Snapshot, QueriesLeaveNoTraceInIt) {
  const BusyGame game;
  World asked(game.settings(), kOneThread);
  World quiet(game.settings(), kOneThread);
  for (int tick = 0; tick < 30; ++tick) {
    ASSERT_EQ(asked.ask(IsReachable{{.radius = 1.9F}, {5, 5}, Vec2{70, 40}}).refusal, Refusal::kNone);
    ASSERT_TRUE(step_alike(asked, quiet, game));
  }
  EXPECT_TRUE(asked.save() == quiet.save());
}

std::string busy_snapshot() {
  const BusyGame game;
  World world(game.settings(), kOneThread);
  play_until(world, game, 60);
  return world.save();
}

auto restoring(const std::string& snapshot) {
  return [=] { const World world(snapshot, kOneThread); };
}

TEST(Snapshot, ADamagedOneIsRefusedWithTheCause) {
  const std::string whole = busy_snapshot();
  EXPECT_THAT(restoring(""), ThrowsMessage<InputError>(HasSubstr("not one of Droveway's")));
  EXPECT_THAT(restoring(whole.substr(0, 12)), ThrowsMessage<InputError>(HasSubstr("cut short")));
  EXPECT_THAT(restoring(whole.substr(0, whole.size() - 1)), ThrowsMessage<InputError>(HasSubstr("checksum")));
  for (std::size_t place = 8; place < whole.size(); place += 1 + place / 8) {
    std::string flipped = whole;
    flipped[place] ^= 1;
    EXPECT_THAT(restoring(flipped), ThrowsMessage<InputError>(HasSubstr("checksum"))) << place;
  }
  const std::string save = unseal_snapshot(whole);
  for (const std::string& bytes : {save + '\0', save.substr(0, 9000)})
    EXPECT_THAT(restoring(seal_snapshot(bytes, kSimulationVersion)), ThrowsMessage<InputError>(HasSubstr("length")));
}

// `change` is given the snapshot's message.
template <class Change>
std::string changed(const std::string& snapshot, std::uint32_t simulation_version, const Change& change) {
  save::v2::Save save;
  EXPECT_TRUE(save.ParseFromString(unseal_snapshot(snapshot)));
  change(save);
  return seal_snapshot(save.SerializeAsString(), simulation_version);
}

// As a release with other rules would have saved it.
std::string of_another_version(const std::string& snapshot) {
  return changed(snapshot, kSimulationVersion + 1, [](save::v2::Save& save) { save.set_resume("other plans"); });
}

std::string facts_of(const std::string& snapshot) {
  return changed(snapshot, 0, [](save::v2::Save& save) {
    save.clear_resume();
    save::v2::Agents& agents = *save.mutable_facts()->mutable_agents();
    for (int row = 0; row < agents.id_size(); ++row) {  // the aim of one that makes for a goal is a plan
      if (agents.status(row) == save::v2::STATUS_ARRIVED || agents.status(row) == save::v2::STATUS_DRIVEN) continue;
      agents.set_aim_x(row, 0);
      agents.set_aim_y(row, 0);
    }
  });
}

TEST(Snapshot, OfAnotherVersionLosesNoFactAndCanBeSavedAndRestoredInItsTurn) {
  for (std::uint64_t seed = 1; seed <= 2; ++seed) {
    const BusyGame game{.seed = seed, .is_at_war = seed == 2};
    World saved(game.settings(), kOneThread);
    for (const std::uint64_t tick : {0, 1, 45, 110, 170}) {
      play_until(saved, game, tick);
      World replanned(of_another_version(saved.save()), kOneThread);
      ASSERT_TRUE(facts_of(replanned.save()) == facts_of(saved.save())) << "seed " << seed << ", tick " << tick;
      World again(replanned.save(), kOneThread);
      for (int later = 0; later < 15; ++later) ASSERT_TRUE(step_alike(replanned, again, game));
    }
  }
}

TEST(War, IsTheSameOnEveryBackEndAndAfterAMoveToTheGpu) {
  for (int seed = 1; seed <= count_from_environment("DROVEWAY_SEEDS", 1); ++seed) {
    const BusyGame game{.seed = static_cast<std::uint64_t>(seed), .is_at_war = true};
    std::deque<Simulation> worlds;
    for (const BackendOptions& backend : every_backend()) worlds.emplace_back(game.settings(), backend);
    std::optional<World> moved;
    for (std::uint64_t tick = 0; tick < 100; ++tick) {
      if (tick == 70) moved.emplace(worlds.back().world.save(), kEmulatedCuda);
      for (Simulation& world : worlds) {
        world.try_step(game.commands(tick));
        ASSERT_TRUE(same_tick(worlds.front(), world)) << "seed " << seed;
      }
      ASSERT_TRUE(!moved || moved->step(game.commands(tick)).state_hash == worlds.front().last.state_hash) << tick;
    }
    EXPECT_GT(worlds.front().count(EventKind::kEngaged), 10);
    EXPECT_GT(worlds.front().count(EventKind::kWaypoint), 0);
  }
}

TEST(War, ImpossibleFactsOfItAreRefusedByName) {
  using Facts = save::v2::Facts;
  const std::vector<std::pair<std::string, void (*)(Facts&)>> cases = {
      {"relation", [](Facts& facts) { facts.set_enemies(3, 1); }},
      {"column", [](Facts& facts) { facts.mutable_conducts()->mutable_sight()->RemoveLast(); }},
      {"column", [](Facts& facts) { facts.mutable_agents()->mutable_is_pedestrian()->RemoveLast(); }},
      {"area", [](Facts& facts) { facts.mutable_areas(0)->set_speed(0); }},
      {"turn_rate", [](Facts& facts) { facts.mutable_conducts()->set_turn_rate(0, 0); }},
      {"shove", [](Facts& facts) { facts.mutable_conducts()->set_shove_x(0, 1e9); }},
      {"target", [](Facts& facts) { facts.mutable_conducts()->set_phase(0, 3); }},
      {"row", [](Facts& facts) { facts.mutable_conducts()->set_faced(0, 1'000'000); }},
      {"itinerary", [](Facts& facts) { facts.mutable_itineraries(0)->mutable_last()->clear_goals(); }},
      {"queue", [](Facts& facts) { facts.mutable_queues(0)->set_itineraries(0, 99); }},
      {"break_cost", [](Facts& facts) { facts.mutable_obstacles(0)->set_break_cost(NAN); }}};
  const BusyGame game{.is_at_war = true};
  World world(game.settings(), kOneThread);
  play_until(world, game, 1);
  world.step(Commands{Move{.agents = "crowd", .goal = Vec2{5, 5}, .queued = true}});
  for (const auto& [word, spoil] : cases) {
    const auto change = [&, spoil = spoil](save::v2::Save& save) { spoil(*save.mutable_facts()); };
    EXPECT_THAT(restoring(changed(world.save(), kSimulationVersion + 1, change)),
                ThrowsMessage<InputError>(HasSubstr(word)));
  }
}

TEST(Snapshot, ImpossibleFactsAreRefusedByName) {
  using Facts = save::v2::Facts;
  const std::vector<std::pair<std::string, void (*)(Facts&)>> cases = {
      {"column", [](Facts& facts) { facts.mutable_agents()->mutable_y()->RemoveLast(); }},
      {"id", [](Facts& facts) { facts.mutable_agents()->set_id(1, facts.agents().id(0)); }},
      {"position", [](Facts& facts) { facts.mutable_agents()->set_x(0, NAN); }},
      {"radius", [](Facts& facts) { facts.mutable_agents()->set_radius(0, 0); }},
      {"faction", [](Facts& facts) { facts.mutable_agents()->set_faction(0, 16); }},
      {"floor", [](Facts& facts) { facts.mutable_agents()->set_floor(0, 1); }},
      {"status", [](Facts& facts) { facts.clear_orders(); }},
      {"order", [](Facts& facts) { *facts.add_orders() = save::v2::Order(facts.orders(0)); }},
      {"row", [](Facts& facts) { facts.mutable_orders(0)->set_agents(0, 1'000'000); }},
      {"group", [](Facts& facts) { facts.mutable_groups(1)->add_agents(facts.groups(0).agents(0)); }},
      {"shape", [](Facts& facts) { facts.mutable_obstacles(0)->mutable_shape()->clear_kind(); }},
      {"flyer", [](Facts& facts) { facts.mutable_flyers()->set_agent(0, facts.flyers().agent(1)); }}};
  const std::string whole = busy_snapshot();
  for (const auto& [word, spoil] : cases) {
    const auto change = [&, spoil = spoil](save::v2::Save& save) { spoil(*save.mutable_facts()); };
    EXPECT_THAT(restoring(changed(whole, kSimulationVersion + 1, change)), ThrowsMessage<InputError>(HasSubstr(word)));
  }
}

// `add` gives the command that puts one thing on the map, and `list_of` finds those things in the facts.
template <class Add, class ListOf>
void expect_no_room_for_one_more(std::uint32_t most, const Add& add, const ListOf& list_of) {
  Commands commands;
  for (std::uint64_t id = 1; id <= most; ++id) commands.emplace_back(add(id));
  World world(BusyGame().settings(), kOneThread);
  world.step(commands);
  const std::string full = world.save();
  EXPECT_NO_THROW(restoring(full)());

  const std::string over = changed(full, kSimulationVersion, [&](save::v2::Save& save) {
    auto& list = *(save.mutable_facts()->*list_of)();
    (*list.Add() = list[0]).set_id(0);
  });
  EXPECT_THAT(restoring(over), ThrowsMessage<InputError>(HasSubstr("obstacles or areas")));
}

template <class Message>
using ListOf = google::protobuf::RepeatedPtrField<Message>* (save::v2::Facts::*)();

TEST(Snapshot, OpensWithTheMostAreasAndIsRefusedWithOneMore) {
  expect_no_room_for_one_more(
      limits::kAreas, [](AreaId id) { return SetArea{id, {.shape = Box{{1, 1}, {2, 2}}}}; },
      ListOf<save::v2::Area>{&save::v2::Facts::mutable_areas});
}

TEST(Snapshot, OpensWithTheMostObstaclesAndIsRefusedWithOneMore) {
  const Box off_the_map{{-100, -100}, {-99, -99}};  // touches no tile, so a million are quick to add
  expect_no_room_for_one_more(
      limits::kObstacles, [&](ObstacleId id) { return AddObstacle{id, off_the_map}; },
      ListOf<save::v2::Obstacle>{&save::v2::Facts::mutable_obstacles});
}

TEST(Snapshot, TheCallerCanRefuseAWorldByItsSettings) {
  const auto admit = [](const WorldSettings& settings) {
    throw std::range_error(std::to_string(settings.map.bounds.max.x));
  };
  EXPECT_THAT([&] { const World world(busy_snapshot(), kOneThread, admit); },
              ThrowsMessage<std::range_error>(HasSubstr("80")));
}

// The last must be of this simulation version. To add it, run this with DROVEWAY_WRITE_FIXTURES set. Never replace one.
TEST(Snapshot, OneOfEachSimulationVersionStillOpensWhole) {
  const auto file_of = [](std::uint32_t version) {
    return std::string(DROVEWAY_FIXTURES) + (version == 1 ? "/format-1" : "/format-2") + "/world-" +
           std::to_string(version) + ".snapshot";
  };
  if (std::getenv("DROVEWAY_WRITE_FIXTURES") != nullptr && !std::filesystem::exists(file_of(kSimulationVersion)))
    std::ofstream(file_of(kSimulationVersion), std::ios::binary) << busy_snapshot();
  for (std::uint32_t version = 1; version <= kSimulationVersion; ++version) {
    const std::string bytes = contents_of(file_of(version));
    EXPECT_EQ(read_snapshot_header(bytes).simulation_version, version);
    World world(bytes, kOneThread);
    EXPECT_EQ(world.tick(), 60U);
    EXPECT_EQ(world.settings().map.bounds, BusyGame().bounds);
    if (version == kSimulationVersion) {
      EXPECT_TRUE(unseal_snapshot(world.save()) == unseal_snapshot(bytes))
          << "what a save holds has changed, so raise kSimulationVersion";
    }

    // Left alone, the crowd goes on through the gates.
    while (world.tick() < 900) world.step();
    AgentColumns agents;
    world.read_agents(agents);
    EXPECT_GT(std::ranges::count_if(std::span(agents.x).first(130), [](float x) { return x > 60; }), 125);
  }
}

}  // namespace
}  // namespace droveway::test
