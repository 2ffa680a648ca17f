#include "service/stress/measure.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "service/stress/largest_count.h"

namespace droveway::stress {
namespace {

constexpr BackendOptions kCpu{BackendKind::kCpu, 1};

TEST(Spread, TakesPercentilesByNearestRank) {
  std::vector<double> seconds;
  for (int value = 200; value > 0; --value) seconds.push_back(value);
  EXPECT_THAT(spread_of(seconds), testing::FieldsAre(100.5, 100, 198, 200));
  EXPECT_THAT(spread_of({7}), testing::FieldsAre(7, 7, 7, 7));
}

TEST(LargestCount, ComesWithinATwentiethOfTheLimitInFewTries) {
  for (const int limit : {20, 21, 39, 40, 1000, 123'456, 999'999}) {
    std::vector<int> tried;
    const int found = largest_count(20, 1'000'000, [&](int count) { return tried.emplace_back(count) <= limit; });
    EXPECT_LE(found, limit);
    EXPECT_GE(found * 1.05, limit);
    EXPECT_THAT(tried, testing::Contains(found).Times(1));
    EXPECT_LE(std::ranges::max(tried), std::min(2 * limit, 1'000'000));
    EXPECT_LE(tried.size(), 22U);
  }
}

TEST(LargestCount, StopsAtItsBounds) {
  EXPECT_EQ(largest_count(20, 777, [](int) { return true; }), 777);
  EXPECT_EQ(largest_count(20, 20, [](int) { return true; }), 20);
  EXPECT_EQ(largest_count(20, 777, [](int) { return false; }), 0);
}

TEST(Measure, TimesTheTicksAfterTheWarmUp) {
  Workload workload = make_workload({"two-streams", 100});
  std::vector<std::uint64_t> watched;
  const Measurement run = measure(workload, kCpu, 2, [&](const World& world) { watched.push_back(world.tick()); });
  EXPECT_THAT(watched, testing::ElementsAre(30, 31, 32));
  EXPECT_EQ(run.warm_up_ticks, 30);
  EXPECT_EQ(run.under_way, 100U);
  EXPECT_THAT(run.stages, testing::Contains(testing::Field(&StageSpread::name, "orca")));
}

TEST(Measure, WarmsUpUntilTheCrowdHasItsPlans) {
  Workload workload = make_workload({"city", 2000});
  workload.settings.budgets.field_tiles = 10;
  workload.warm_up_ticks = 1;
  const Measurement run = measure(workload, kCpu, 1);
  EXPECT_GT(run.warm_up_ticks, 1);
  EXPECT_GT(run.under_way, 1950U);
}

TEST(Measure, FailsOnARefusedCommand) {
  Workload workload = make_workload({"two-streams", 100});
  workload.script = [](const StepResult&) { return std::vector<Command>{Stop{"nobody"}}; };
  EXPECT_THAT([&] { measure(workload, kCpu, 1); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("tick 1 was refused: stop.agents")));
}

TEST(Measure, CountsTheMemoryThatTheRunTakesAndNotWhatWasThere) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer replaces the allocator";
#endif
  constexpr int kBytes = 32 << 20;
  Workload workload = make_workload({"two-streams", 100});
  const std::vector<char> before(kBytes, 1);
  std::vector<char> during;
  const Memory memory = measure(workload, kCpu, 1, [&](const World&) { during = before; }).memory;
  EXPECT_THAT(memory.heap_bytes, testing::AllOf(testing::Gt(kBytes), testing::Lt(2 * kBytes)));
  EXPECT_THAT(memory.resident_bytes, testing::AllOf(testing::Gt(kBytes / 2), testing::Lt(2 * kBytes)));
}

}  // namespace
}  // namespace droveway::stress
