// Leaving a failed GPU, on a table of worlds in this process.

#include <gmock/gmock.h>

#include "tests/service/store_fixture.h"
#include "tests/simt/runtime.h"
#include "tests/support/files.h"

namespace droveway {
namespace {

TEST_F(Store, AGpuThatFailsWhileAWorldIsLoadedLosesNoTick) {
  store_ticks(3);
  const std::string bytes = contents_of(journal);
  const std::uint64_t hash = game.hashes(4)[4];
  for (int allowed = 0; allowed < 60; allowed += 3) {
    write_journal(bytes);
    simt::fail_allocation_after(allowed);
    EXPECT_EQ(Host(state, BackendKind::kCuda).play(game, 3, 4), hash) << allowed;
  }
  simt::fail_allocation_after(-1);
}

// Spawns make the GPU's buffers grow now and then, and so do the first tick, its field and its checkpoints.
TEST_F(Store, AGpuThatFailsInAStepLosesNoTick) {
  const std::vector<std::uint64_t> hashes = game.hashes(24);
  for (const auto& [tick, allowed] : {std::pair(0U, 0), {0U, 4}, {0U, 25}, {1U, 0}, {1U, 6}, {21U, 0}}) {
    Host host("", BackendKind::kCuda);
    host.worlds.create("w", SiegeGame::world());
    host.play(game, 0, tick);
    simt::fail_allocation_after(allowed);
    v1::StepRequest failing = game.step(tick);
    if (tick > 1) {  // no agent, so no change of hash, but more room on the GPU
      *failing.add_commands() =
          from_json<v1::Command>(R"({"spawn": {"first_id": 9000, "group": "brief", "radius": 0.3, "max_speed": 3,
          "scatter": {"count": 150, "area": {"box": {"min": {"x": 30, "y": 1}, "max": {"x": 55, "y": 31}}}}}})");
      *failing.add_commands() = from_json<v1::Command>(R"({"despawn": {"agents": {"group": "brief"}}})");
    }
    EXPECT_EQ(host.step(failing)->state_hash, hashes[tick + 1]);
    simt::fail_allocation_after(-1);
    const std::uint64_t launches = simt::counters().launches;
    const std::uint64_t hash = host.play(game, tick + 1, 24);
    if (tick <= 1) {
      EXPECT_EQ(hash, hashes[24]);
    }
    EXPECT_EQ(simt::counters().launches, launches) << "it is still on the GPU after " << tick << ", " << allowed;
  }
}

TEST_F(Store, AWorldThatWouldEatIntoAGpusReserveGoesOnOnTheCpu) {
  Host host("", BackendKind::kCuda);
  host.worlds.create("w", SiegeGame::world());
  keep_gpu_memory_free(1 - 1e4 / simt::kDeviceBytes);
  host.play(game, 0, 2);
  keep_gpu_memory_free(0);
  const std::uint64_t launches = simt::counters().launches;
  EXPECT_EQ(host.play(game, 2, 4), game.hashes(4)[4]);
  EXPECT_EQ(simt::counters().launches, launches);
}

TEST_F(Store, AfterAStickyGpuErrorOldNewAndRestoredWorldsGoOnOnTheCpu) {
  const std::vector<std::uint64_t> hashes = game.hashes(30);
  const auto changes_at = [&](const char* id, std::uint64_t tick) {
    v1::StepRequest request = game.step(tick);
    request.set_world_id(id);
    request.mutable_view()->set_changed_only(true);
    return request;
  };
  // Whichever call meets the error first.
  for (const std::string first : {"step", "create", "restore"}) {
    Gpus gpus;
    gpus.set_sound(0, true);
    Host host("", BackendKind::kCuda, 20, &gpus);
    host.worlds.create("w", SiegeGame::world());
    host.play(game, 0, 9);
    host.rewind(8);  // so that its recent states are on the GPU too
    for (std::uint64_t tick = 8; tick < 20; ++tick) host.step(changes_at("w", tick));
    std::string snapshot;
    host.worlds.find("w")->ask([] {}, [&](const World& world) { snapshot = world.save(); });
    EXPECT_EQ(host.worlds.census().gpus.sound, 1);

    simt::set_broken(true);
    if (first == "step") host.step(changes_at("w", 20));
    if (first == "create") host.worlds.create("first", SiegeGame::world());
    host.worlds.restore("restored", snapshot);
    host.worlds.create("new", SiegeGame::world());
    EXPECT_EQ(host.step(changes_at("new", 0))->state_hash, hashes[1]);
    for (const char* id : {"w", "restored"}) EXPECT_EQ(host.step(changes_at(id, 20))->state_hash, hashes[21]) << first;
    EXPECT_EQ(host.rewind(17), hashes[17]);
    EXPECT_THAT(host.hosting.metrics.scrape(host.worlds.census()), testing::HasSubstr("droveway_lost_gpus 1"));
    simt::set_broken(false);
  }
}

TEST_F(Store, AKernelsFaultThatShowsInTheFramesWaitLosesItsGpu) {
  Gpus gpus;
  gpus.set_sound(0, true);
  Host host("", BackendKind::kCuda, 300, &gpus);
  host.worlds.create("w", SiegeGame::world());
  host.play(game, 0, 3);
  v1::StepRequest idle;
  idle.set_world_id("w");
  for (const std::uint64_t tick : {3, 4, 5}) {
    if (tick == 5) simt::break_at_next_wait();
    idle.set_tick(tick);
    EXPECT_EQ(host.step(idle)->tick, tick + 1);
  }
  simt::set_broken(false);
  EXPECT_EQ(gpus.census().lost, 1);
}

TEST_F(Store, APausedWorldThatHasLeftItsGpuCanStillBeWatched) {
  Host host("", BackendKind::kCuda);
  host.worlds.create("w", SiegeGame::world());
  host.play(game, 0, 3);
  const auto watch = [&] { return host.worlds.find("w")->take_seat()->wait({}).value().state->picture->pack({}); };
  const std::string before(watch().parts[kX]);
  simt::set_broken(true);
  host.agents();
  EXPECT_EQ(watch().parts[kX], before);
  simt::set_broken(false);
}

}  // namespace
}  // namespace droveway
