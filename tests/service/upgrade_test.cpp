// What other releases stored: the fixtures of format 1, and format 2 under another simulation version.

#include "host/saves/envelope.h"
#include "host/saves/format1/journal.h"
#include "host/shape_math.h"
#include "service/store/stored_tick.h"
#include "service/wire/encode.h"
#include "service/wire/map_file.h"
#include "service/wire/scene.h"
#include "service/wire/scene_run.h"
#include "tests/service/store_fixture.h"

namespace droveway {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

constexpr BackendOptions kOneCpu{.kind = BackendKind::kCpu, .threads = 1};

std::string old_file(const std::string& name) { return DROVEWAY_FIXTURES "/format-1/" + name; }

// As release 3ee8bd9 sent it.
v1::StepResponse old_frame(int tick) {
  return from_json<v1::StepResponse>(contents_of(old_file(fmt::format("tick-{}.frame.json", tick))));
}

AgentColumns agents_of(const World& world) {
  AgentColumns agents;
  world.read_agents(agents);
  return agents;
}

std::vector<int> statuses_of(const AgentColumns& agents) {
  std::vector<int> statuses;
  statuses.reserve(agents.status.size());
  for (const Status status : agents.status) statuses.push_back(encode_status(status));
  return statuses;
}

void expect_as_in(const v1::AgentColumns& old, const AgentColumns& agents) {
  EXPECT_THAT(agents.id, ElementsAreArray(old.id()));
  EXPECT_THAT(statuses_of(agents), ElementsAreArray(old.status()));
  for (const auto& [now, then] : {std::pair(&agents.x, &old.x()),
                                  {&agents.y, &old.y()},
                                  {&agents.z, &old.z()},
                                  {&agents.vx, &old.vx()},
                                  {&agents.vy, &old.vy()},
                                  {&agents.vz, &old.vz()},
                                  {&agents.facing_x, &old.facing_x()},
                                  {&agents.facing_y, &old.facing_y()},
                                  {&agents.facing_z, &old.facing_z()}})
    EXPECT_THAT(*now, ElementsAreArray(*then));
}

// The game ends as it did in that release: each agent with the same status, and in its own group's crowd.
void expect_the_old_ending(const AgentColumns& agents) {
  const v1::AgentColumns old = old_frame(1200).agents();
  ASSERT_THAT(agents.id, ElementsAreArray(old.id()));
  EXPECT_THAT(statuses_of(agents), ElementsAreArray(old.status()));
  for (int row = 0; row < old.id_size(); ++row) {
    const AgentId id = old.id(row);
    const bool is_in_crowd = id / 100 == 2 || id / 100 == 10 || id / 100 == 12 || id / 10 == 61;
    const bool has_area = id / 100 == 3 || id / 10 == 85;
    EXPECT_LT(std::hypot(agents.x[row] - old.x(row), agents.y[row] - old.y(row), agents.z[row] - old.z(row)),
              is_in_crowd ? 5 : (has_area ? 2.5 : 0.7))
        << "agent " << id;
  }
}

void play_to_the_end(World& world) {
  Scene game = load_scene(old_file("game.json"));
  // That release refused these three for their unknown ids, where this one applies them to the rest.
  constexpr std::array<std::size_t, 3> kRefused{0, 1, 6};
  CommandBatch applied;
  const std::span<const Command> given = game.script.at(60).commands();
  for (std::size_t index = 0; index < given.size(); ++index) {
    if (std::ranges::count(kRefused, index) == 0) applied.add(given[index]);
  }
  game.script.at(60) = applied;
  run_scene(game, world, static_cast<std::uint32_t>(1200 - world.tick()));
  expect_the_old_ending(agents_of(world));
}

TEST(Format1, ASnapshotOpensWithEveryAgentAsItWasAndItsCrowdGoesOnToArrive) {
  for (const int tick : {40, 75}) {
    World world(contents_of(old_file(fmt::format("tick-{}.snapshot", tick))), kOneCpu);
    const v1::StepResponse old = old_frame(tick);
    EXPECT_EQ(world.tick(), old.tick());
    EXPECT_EQ(world.state_hash(), old.state_hash());
    EXPECT_EQ(world.map_revision(), old.map_revision());
    expect_as_in(old.agents(), agents_of(world));
    play_to_the_end(world);
  }
}

TEST(Format1, ASnapshotKeepsTheMapAndWhatWasPutOnIt) {
  World old(contents_of(old_file("tick-40.snapshot")), kOneCpu);
  const Scene game = load_scene(old_file("game.json"));
  World played(game.world, kOneCpu);
  run_scene(game, played, 40);
  EXPECT_EQ(stored_map(old.settings().map), stored_map(game.world.map));
  EXPECT_EQ(old.settings().budgets.search_nodes, 300U);
  // The steps of a moving obstacle are rounded otherwise than in that release.
  const auto same_obstacle = [](const ObstacleInfo& a, const ObstacleInfo& b) {
    return std::tie(a.id, a.moving, a.floor, a.is_aloft) == std::tie(b.id, b.moving, b.floor, b.is_aloft) &&
           (a.shape == b.shape || (a.moving && a.shape.index() == b.shape.index() &&
                                   length(middle_of(a.shape) - middle_of(b.shape)) < 1e-4F));
  };
  const auto area = [](const SetArea& a) { return std::pair(a.id, a.area); };
  const auto link = [](const SetLink& l) { return std::pair(l.id, l.link); };
  const auto agent = [](const AgentInfo& a) {
    return std::tuple(a.id, a.group, a.radius, a.max_speed, a.layers, a.avoids, a.flies);
  };
  const Inspector& a = old.inspector();
  const Inspector& b = played.inspector();
  EXPECT_TRUE(std::ranges::equal(a.obstacles(), b.obstacles(), same_obstacle));
  EXPECT_TRUE(std::ranges::equal(a.areas(), b.areas(), {}, area, area));
  EXPECT_TRUE(std::ranges::equal(a.links(), b.links(), {}, link, link));
  EXPECT_TRUE(std::ranges::equal(a.agents(), b.agents(), {}, agent, agent));
  EXPECT_EQ(old.step(std::vector<Command>{Stop{"gone"}}).results[0].message, "") << "an empty group is still known";
}

TEST(Format1, ASnapshotThatIsCutShortAnywhereIsRefused) {
  const std::string archive = unseal_snapshot(contents_of(old_file("tick-40.snapshot")));
  for (std::size_t size = 0; size < archive.size(); size += 997)
    EXPECT_THROW(World(seal_snapshot(archive.substr(0, size), 1, 1), kOneCpu), InputError) << size;
}

TEST(Format1, ImportedMapsOpenUnchanged) {
  for (const std::string name : {"bridge", "keep", "tiled", "voxels"}) {
    const std::string file = old_file(name + ".map.json");
    EXPECT_EQ(stored_map(load_level(file).map), contents_of(file)) << name;
  }
}

TEST(Format1, ACommandThatNamesAnAgentWhoIsNotThereIsRefusedWhole) {
  const auto judging = [](const Command& command) {
    return [=] { format1::judge(command, [](AgentId id) { return id < 10; }); };
  };
  using Ids = std::vector<AgentId>;
  EXPECT_NO_THROW(judging(Follow{Ids{1, 2}, 3})());
  EXPECT_NO_THROW(judging(Stop{"group"})());
  for (const Command& command : std::vector<Command>{Despawn{Ids{1, 10}}, Move{Ids{10, 1}}, Follow{"group", 10}})
    EXPECT_THAT(judging(command), testing::ThrowsMessage<InputError>(testing::HasSubstr("there is no agent 10")));
}

TEST(Format1, WhatThatReleaseDidNotKnowOfACommandIsTakenOut) {
  const std::string stop("\x32\x05\x0a\x03\x0a\x01g");
  const std::string later_kind("\xa2\x06\x00", 3);
  v1::JournalEntry entry;
  ASSERT_TRUE(entry.mutable_tick()->ParseFromString("\x0a\x0a" + stop + later_kind + "\x0a\x03" + later_kind));
  format1::migrate_entry(entry);
  EXPECT_EQ(entry.tick().commands(), "\x0a\x07" + stop + std::string("\x0a\x00", 2));
}

TEST(Format2, ASaveOfAnotherSimulationVersionOpensWithEveryAgentAsItWasAndItsCrowdGoesOnToArrive) {
  const Scene game = load_scene(old_file("game.json"));
  World played(game.world, kOneCpu);
  run_scene(game, played, 40);
  World world(seal_snapshot(played.begin_save()(), kSimulationVersion + 1), kOneCpu);
  EXPECT_TRUE(world.inspector().routes().empty()) << "its resume part was read";
  const AgentColumns before = agents_of(played);
  const AgentColumns after = agents_of(world);
  EXPECT_TRUE(before.id == after.id && before.status == after.status && before.x == after.x && before.y == after.y &&
              before.z == after.z);
  play_to_the_end(world);
}

class Upgrade : public Store {
 public:
  void copy_old_state(const std::string& name) const { std::filesystem::copy(old_file(name), state); }
  [[nodiscard]] std::string original(std::uint32_t version) const {
    return fmt::format("{}.simulation-{}", journal, version);
  }
  static v1::StepRequest step_of(std::uint64_t tick, std::uint32_t ticks) {
    return from_json<v1::StepRequest>(fmt::format(R"({{"world_id": "w", "tick": {}, "ticks": {}}})", tick, ticks));
  }
  static void expect_it_to_go_on(Host& host) {
    host.step(step_of(75, 125));
    host.step(step_of(200, 1000));
    expect_the_old_ending(host.agents());
  }
};

TEST_F(Upgrade, AFolderOfFormat1AfterACleanStopOpensAsItWasLeft) {
  copy_old_state("stopped");
  Host host(state, BackendKind::kCpu, 300);
  expect_as_in(old_frame(75).agents(), host.agents());
  EXPECT_FALSE(std::filesystem::exists(original(1))) << "no tick was played again";
  expect_it_to_go_on(host);
}

TEST_F(Upgrade, AFolderOfFormat1AfterAKillOpensAtItsLastTickAndKeepsItsOriginal) {
  copy_old_state("killed");
  const std::string before = contents_of(journal);
  {
    Host host(state);
    const auto frame = host.step(step_of(74, 0));  // the last step, sent again
    EXPECT_EQ(frame->tick, 75U);
    EXPECT_THAT(host.agents().id, testing::Contains(200)) << "it was despawned beside an unknown id";
    EXPECT_THAT(host.agents().id, testing::AllOf(testing::Contains(1400), testing::Not(testing::Contains(201))));
  }
  EXPECT_TRUE(contents_of(original(1)) == before);
  Host host(state, BackendKind::kCpu, 300);
  expect_it_to_go_on(host);
  host.worlds.remove("w", {});
  EXPECT_FALSE(std::filesystem::exists(original(1)));
}

// Under its own rules, agent 1 had left before these commands and agent 3 had not. Here it is the other way round.
TEST(Format2, UnderOtherRulesEachCommandKeepsItsFirstOutcome) {
  World world({.map = {.bounds = {{0, 0}, {20, 20}}}}, kOneCpu);
  world.step(std::vector<Command>{Spawn{1, "", 0.4F, 3, {{2, 2}, {4, 2}}}});
  v1::JournalEntry::Tick tick;
  tick.set_commands(commands_of(from_json<v1::StepRequest>(R"({"commands": [
      {"despawn": {"agents": {"ids": [1, 2]}}},
      {},
      {"spawn": {"first_id": 1, "radius": 0.4, "max_speed": 3, "positions": [{"x": 9, "y": 9}]}},
      {"hold": {"agents": {"ids": [2, 3]}}}]})"))
                        .bytes);
  record_refusals(std::vector<CommandResult>{{Refusal::kUnknownId}, {Refusal::kInvalidValue}, {}, {}}, tick);

  const StoredTick stored(tick, {.simulation = kSimulationVersion + 1});
  std::vector<Refusal> refusals;
  for (const CommandResult& result : stored.results_of(stored.play(world))) refusals.push_back(result.refusal);
  EXPECT_THAT(refusals, ElementsAre(Refusal::kUnknownId, Refusal::kInvalidValue, Refusal::kNone, Refusal::kNone));
  EXPECT_THAT(agents_of(world).x, ElementsAre(9, 4));
  EXPECT_THAT(agents_of(world).status, ElementsAre(Status::kIdle, Status::kHolding));
}

}  // namespace
}  // namespace droveway
