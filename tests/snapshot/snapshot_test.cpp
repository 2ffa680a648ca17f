#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>

#include "host/limits.h"
#include "host/snapshot/archive.h"
#include "host/snapshot/envelope.h"
#include "tests/snapshot/busy_game.h"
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
  const auto event = [](const Event& e) { return std::tuple(e.kind, e.agent, e.status, e.link, e.position); };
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
  for (int seed = 1; seed <= count_from_environment("DROVEWAY_SEEDS", 3); ++seed) {
    const BusyGame game{.seed = static_cast<std::uint64_t>(seed)};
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
    orders.emplace_back(move_to(Ids{id}, Vec2{static_cast<float>(id % 2 * 70 + 5), 44}));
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
  const std::string archive = unseal_snapshot(whole);
  EXPECT_THAT(restoring(seal_snapshot(archive + '\0', 1)), ThrowsMessage<InputError>(HasSubstr("length")));
  EXPECT_THAT(restoring(seal_snapshot(archive.substr(0, 9000), 1)), ThrowsMessage<InputError>(HasSubstr("length")));
}

template <class Number>
std::string archived(Number number) {
  Archive io;
  io(number);
  return std::move(io).written();
}

// `add` gives the command that puts one thing on the map, under the id that it is given.
template <class Add>
void expect_no_room_for_one_more(std::uint32_t most, const Add& add) {
  constexpr std::uint64_t kFirst = 0x5eed'0000'0000;  // found nowhere else in the archive
  Commands commands;
  for (std::uint64_t id = kFirst; id < kFirst + most; ++id) commands.emplace_back(add(id));
  World world(BusyGame().settings(), kOneThread);
  world.step(commands);
  const std::string full = world.save();
  EXPECT_NO_THROW(restoring(full)());

  std::string archive = unseal_snapshot(full);
  const std::string list_start = archived(most) + archived(kFirst);
  const std::size_t start = archive.find(list_start);
  ASSERT_NE(start, std::string::npos);
  const std::size_t after_id = start + list_start.size();
  const std::string entry = archive.substr(after_id, archive.find(archived(kFirst + 1)) - after_id);
  archive.replace(start, sizeof most, archived(most + 1) + archived(kFirst - 1) + entry);
  EXPECT_THAT(restoring(seal_snapshot(archive, 1)), ThrowsMessage<InputError>(HasSubstr("obstacles or areas")));
}

TEST(Snapshot, OpensWithTheMostAreasAndIsRefusedWithOneMore) {
  expect_no_room_for_one_more(limits::kAreas, [](AreaId id) { return SetArea{id, {.shape = Box{{1, 1}, {2, 2}}}}; });
}

TEST(Snapshot, OpensWithTheMostObstaclesAndIsRefusedWithOneMore) {
  const Box off_the_map{{-100, -100}, {-99, -99}};  // touches no tile, so a million are quick to add
  expect_no_room_for_one_more(limits::kObstacles, [&](ObstacleId id) { return AddObstacle{id, off_the_map}; });
}

TEST(Snapshot, TheCallerCanRefuseAWorldByItsSettings) {
  const auto admit = [](const WorldSettings& settings) {
    throw std::range_error(std::to_string(settings.map.bounds.max.x));
  };
  EXPECT_THAT([&] { const World world(busy_snapshot(), kOneThread, admit); },
              ThrowsMessage<std::range_error>(HasSubstr("80")));
}

// To add the fixture of a new format, run this with DROVEWAY_WRITE_FIXTURES set. Never replace an older one.
TEST(Snapshot, OneOfEachFormatStillOpensWhole) {
  const auto file_of = [](std::uint32_t version) {
    return DROVEWAY_FIXTURES "/world-" + std::to_string(version) + ".snapshot";
  };
  if (std::getenv("DROVEWAY_WRITE_FIXTURES") != nullptr)
    std::ofstream(file_of(kSnapshotVersion), std::ios::binary) << busy_snapshot();
  for (std::uint32_t version = 1; version <= kSnapshotVersion; ++version) {
    const std::string bytes = contents_of(file_of(version));
    EXPECT_EQ(read_snapshot_header(bytes).version, version);
    World world(bytes, kOneThread);
    EXPECT_EQ(world.tick(), 60U);
    EXPECT_EQ(world.settings().map.bounds, BusyGame().bounds);
    if (version == kSnapshotVersion) {
      EXPECT_TRUE(unseal_snapshot(world.save()) == unseal_snapshot(bytes));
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
