#include "service/server/heaps.h"

#include <gtest/gtest.h>
#include <malloc.h>

#include <cstdio>
#include <cstdlib>
#include <latch>
#include <string>
#include <thread>
#include <vector>

namespace droveway::test {
namespace {

// With more threads than cores, all of which hold memory at once.
int heaps_after_many_threads() {
  const int thread_count = static_cast<int>(std::thread::hardware_concurrency()) + 4;
  std::vector<std::string> held(thread_count);
  std::latch all_hold(thread_count);
  {
    std::vector<std::jthread> threads;
    threads.reserve(held.size());
    for (std::string& text : held) {
      threads.emplace_back([&] {
        text.resize(4096);
        all_hold.arrive_and_wait();
      });
    }
  }
  std::string report(1 << 20, '\0');
  FILE* const stream = fmemopen(report.data(), report.size(), "w");
  malloc_info(0, stream);
  static_cast<void>(std::fclose(stream));
  int heaps = 0;
  for (auto at = report.find("<heap nr"); at != std::string::npos; at = report.find("<heap nr", at + 1)) ++heaps;
  return heaps;
}

// Each runs in a new process, where no thread has started yet.
class HeapsDeathTest : public testing::Test {
 protected:
  void SetUp() override {
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
    GTEST_SKIP() << "a sanitizer has its own allocator";
#endif
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }
  void TearDown() override { unsetenv("MALLOC_ARENA_MAX"); }

  [[noreturn]] static void report_heaps() {
    keep_one_heap_per_core();
    static_cast<void>(std::fputs(("heaps: " + std::to_string(heaps_after_many_threads()) + ".").c_str(), stderr));
    std::_Exit(0);
  }
};

TEST_F(HeapsDeathTest, ThereIsOneForEachCore) {
  unsetenv("MALLOC_ARENA_MAX");
  const std::string cores = std::to_string(std::thread::hardware_concurrency());
  EXPECT_EXIT(report_heaps(), testing::ExitedWithCode(0), "heaps: " + cores + "[.]");
}

TEST_F(HeapsDeathTest, TheEnvironmentHasTheLastWord) {
  const std::string wanted = std::to_string(std::thread::hardware_concurrency() + 1);
  setenv("MALLOC_ARENA_MAX", wanted.c_str(), 1);
  EXPECT_EXIT(report_heaps(), testing::ExitedWithCode(0), "heaps: " + wanted + "[.]");
}

}  // namespace
}  // namespace droveway::test
