// Each kernel takes a parameter that plants a bug. Without it every build must be silent; with it the sanitizer must
// not.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <vector>

#include "cuda_platform.cuh"
#include "tests/simt/device_array.h"

namespace droveway::simt {
namespace {

using cuda::launch_kernel;
using testing::Each;

constexpr unsigned kThreads = 100;

struct SharedRow {
  unsigned values[kThreads];
};

__global__ void fill(unsigned* values, unsigned offset) { values[threadIdx.x + offset] = 1; }

std::vector<unsigned> run_fill(unsigned offset) {
  const DeviceArray<unsigned> values(kThreads);
  launch_kernel(fill, 1, kThreads, 0, nullptr, values.data(), offset);
  return values.read();
}

// The barrier that may be left out follows one that is kept, which must not stand in for it.
__global__ void mirror(unsigned* sums, unsigned offset, bool synchronise) {
  unsigned* row = cuda::shared_memory<SharedRow>().values;
  __syncthreads();
  row[threadIdx.x + offset] = threadIdx.x;
  if (synchronise) __syncthreads();
  sums[blockIdx.x * kThreads + threadIdx.x] = threadIdx.x + row[kThreads - 1 - threadIdx.x];
  __syncthreads();
}

std::vector<unsigned> run_mirror(unsigned offset, bool synchronise) {
  const DeviceArray<unsigned> sums(3 * kThreads);
  launch_kernel(mirror, 3, kThreads, sizeof(SharedRow), nullptr, sums.data(), offset, synchronise);
  return sums.read();
}

__global__ void count_blocks(unsigned* count, bool atomically) {
  if (threadIdx.x != 0) return;
  if (atomically) {
    atomicAdd(count, 1U);
  } else {
    ++*count;
  }
}

unsigned run_count_blocks(bool atomically) {
  const DeviceArray<unsigned> count(std::vector<unsigned>{0});
  launch_kernel(count_blocks, 8, kThreads, 0, nullptr, count.data(), atomically);
  return count.read()[0];
}

TEST(Sanitizers, AreSilentOnCorrectKernels) {
  EXPECT_THAT(run_fill(0), Each(1U));
  EXPECT_THAT(run_mirror(0, true), Each(kThreads - 1));
  EXPECT_EQ(run_count_blocks(true), 8U);
}

#ifdef DROVEWAY_SIMT_ASAN
TEST(AsanDeathTest, CatchesAGlobalOverrun) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(run_fill(1), "heap-buffer-overflow.*WRITE of size 4.*fill");
}

TEST(AsanDeathTest, CatchesASharedOverrun) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(run_mirror(1, true), "heap-buffer-overflow.*WRITE of size 4.*mirror");
}
#endif

#ifdef DROVEWAY_SIMT_TSAN
// TSan carries on after a race, and fails the program as it exits.
TEST(TsanDeathTest, CatchesAMissingBarrier) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH((run_mirror(0, false), std::exit(0)), "data race.*mirror");
}

TEST(TsanDeathTest, CatchesARaceBetweenBlocksWithNoBarriers) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH((run_count_blocks(false), std::exit(0)), "data race.*count_blocks");
}
#endif

}  // namespace
}  // namespace droveway::simt
