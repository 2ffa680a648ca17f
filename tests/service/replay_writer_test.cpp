#include "service/viewer/replay_writer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/viewer/replay_page.h"
#include "service/wire/scene_run.h"

namespace droveway {
namespace {

using testing::ElementsAre;

std::vector<std::uint64_t> ticks_of(const Series<int>& series) {
  std::vector<std::uint64_t> ticks;
  for (const auto& sample : series.samples()) ticks.push_back(sample.tick);
  return ticks;
}

ReplayWriter record(const Scene& scene, std::uint32_t ticks, const ReplayLimits& limits) {
  World world(scene.world, {.kind = BackendKind::kCpu});
  ReplayWriter replay_writer(scene.world, ticks, limits);
  run_scene(scene, world, ticks, [&](const StepResult& step, auto /*results*/) {
    replay_writer.add_tick(commands_at(scene, step.tick - 1).commands(), step, world);
  });
  return replay_writer;
}

TEST(Series, CoversALongRunEvenlyWithinItsBudget) {
  Series<int> series(1, 100);
  for (int tick = 1; tick <= 1000; ++tick) {
    if (series.is_due(tick)) series.add(tick, tick, 10);
  }
  EXPECT_THAT(ticks_of(series), ElementsAre(1, 129, 257, 385, 513, 641, 769, 897));
  EXPECT_TRUE(series.is_thinned());
}

TEST(Series, KeepsOnlyChangesAndThinningLosesNoLastingOne) {
  Series<int> series(1, 100);
  for (int tick = 1; tick <= 1000; ++tick) {
    if (series.is_due(tick)) series.add(tick, tick < 4 ? 0 : 1, 10);
  }
  EXPECT_THAT(ticks_of(series), ElementsAre(1, 4));
}

TEST(Series, KeepsItsFirstAndNewestSamplesWhateverTheyCost) {
  Series<int> series(2, 100);
  series.add(1, 1, 1'000'000);
  EXPECT_FALSE(series.is_due(1001));
  series.add(50, 2, 1'000'000);
  EXPECT_THAT(ticks_of(series), ElementsAre(1, 50));
}

TEST(Series, ThatStartsLateKeepsItsFirstTick) {
  Series<int> series(1, 100);
  for (int tick = 300; tick <= 1000; ++tick) {
    if (series.is_due(tick)) series.add(tick, tick, 10);
  }
  EXPECT_THAT(ticks_of(series), ElementsAre(300, 385, 513, 641, 769, 897));
}

TEST(Writer, WritesShortNumbersAndPointsAsSteps) {
  Writer out(0.01);
  out.number(300);
  out.signed_number(-2);
  out.point({0.1F, 0.05F});
  out.point({0.09F, 0.06F});
  out.byte(angle_of({0, -1}));
  EXPECT_EQ(out.bytes(), "\xAC\x02\x03\x14\x0A\x01\x02\xC0");
}

TEST(ReplayWriter, TenSecondsOfAGateTakeUnderAThirdOfAMegabyteWithNothingLeftOut) {
  const Scene scene = load_scene(DROVEWAY_SCENES "/gate-1.6.json");
  const ReplayWriter replay_writer = record(scene, 300, {});
  EXPECT_THAT(replay_writer.notes(), testing::IsEmpty());
  EXPECT_LT(replay_page(replay_writer.bytes("gate", {})).size(), 333'000U);
}

TEST(ReplayWriter, OfTooManyAgentsAShareIsKept) {
  const Scene scene = load_scene(DROVEWAY_SCENES "/thin-wall.json");  // 800 agents
  World world(scene.world, {.kind = BackendKind::kCpu});
  const std::span<const Command> commands = commands_at(scene, 0).commands();
  world.step(commands);
  AgentFrames frames(0.01, 1, 1000, 250);
  frames.add_tick(commands, world, true);
  EXPECT_THAT(frames.frames().samples().at(0).value,
              testing::SizeIs(testing::AllOf(testing::Gt(150), testing::Le(250))));
  EXPECT_THAT(record(scene, 1, {.agents = 250}).notes(), ElementsAre("One agent in 4 is shown."));
}

TEST(AgentFrames, TargetsTakeRoomOnlyOnceSomeAgentHasOne) {
  // One frame of two hostile agents, which stand 3 m apart.
  const auto bytes_with = [](float sight) {
    World world(WorldSettings{.map = {.bounds = {{0, 0}, {20, 20}}}}, {.kind = BackendKind::kCpu});
    Spawn hostile{.first_id = 2, .radius = 0.5F, .max_speed = 1, .positions = {{14, 10}}};
    hostile.manner.faction = 1;
    const std::vector<Command> commands = {
        Spawn{.first_id = 1, .radius = 0.5F, .max_speed = 1, .positions = {{10, 10}}}, hostile,
        SetRelation{.faction = 0, .other_faction = 1, .is_hostile = true},
        Engage{.agents = std::vector<AgentId>{1}, .sight = sight, .range = sight}};
    world.step(commands);
    while (world.tick() < 30) world.step();
    AgentFrames frames(0.01, 1, 1000, 1000);
    frames.add_tick(commands, world, true);
    Writer out(0.01);
    frames.write(out);
    return out.bytes();
  };
  const std::string with_no_rule = bytes_with(0);
  EXPECT_EQ(bytes_with(1), with_no_rule);
  EXPECT_EQ(bytes_with(5).size(), with_no_rule.size() + 3);  // the frame's number, and a byte for each agent
}

TEST(ExplanationLog, AsksNoMoreThanItsBudgetAllows) {
  const Scene scene = load_scene(DROVEWAY_SCENES "/gate-1.6.json");  // 200 agents, so an answer costs 200
  World world(scene.world, {.kind = BackendKind::kCpu});
  const AgentFrames frames(0.01, 1, 1000, 1000);
  ExplanationLog log(0.01, 90, 30, 0, 100 * 200);
  run_scene(scene, world, 90,
            [&](const StepResult& step, auto /*results*/) { log.add_tick(step, world, frames, false); });
  EXPECT_THAT(log.count(), testing::AllOf(testing::Gt(50), testing::Le(100)));
  EXPECT_TRUE(log.ran_short());
}

TEST(ExplanationLog, AFlyerThatClimbsAtFullSpeedIsNotTakenToBeHeldUp) {
  World world(WorldSettings{.map = {.bounds = {{0, 0}, {20, 20}}}}, {.kind = BackendKind::kCpu});
  std::vector<Command> commands = {
      Spawn{.first_id = 1, .radius = 0.5F, .max_speed = 2, .positions = {{10, 10}}, .z = {5.0F}, .flies = true},
      Steer{.agents = std::vector<AgentId>{1}, .preferred_velocity = {0, 0}, .climb = 2}};
  AgentFrames frames(0.01, 1, 1000, 1000);
  ExplanationLog log(0.01, 120, 30, 0, 1e6);
  const auto asked_by = [&](std::uint64_t tick) {
    while (world.tick() < tick) {
      const StepResult& step = world.step(commands);
      frames.add_tick(commands, world, false);
      log.add_tick(step, world, frames, false);
      commands.clear();
    }
    return log.count();
  };
  const std::uint64_t early = asked_by(60);
  EXPECT_GT(early, 0U);
  EXPECT_EQ(asked_by(120), early);
}

}  // namespace
}  // namespace droveway
