#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <thread>
#include <vector>

#include "cuda_platform.cuh"
#include "tests/simt/device_array.h"

namespace droveway::simt {
namespace {

using cuda::launch_kernel;
using cuda::shared_memory;
using testing::Each;
using testing::ElementsAre;

struct Row {
  unsigned values[1024];
};

__global__ void __launch_bounds__(1024) scan_blocks(unsigned* values) {
  Row& row = shared_memory<Row>();
  unsigned& value = values[blockIdx.x * blockDim.x + threadIdx.x];
  row.values[threadIdx.x] = value;
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    const unsigned before = threadIdx.x >= step ? row.values[threadIdx.x - step] : 0;
    __syncthreads();
    row.values[threadIdx.x] += before;
  }
  value = row.values[threadIdx.x];
}

void expect_scan(unsigned blocks, unsigned threads) {
  std::vector<unsigned> values(blocks * threads);
  std::iota(values.begin(), values.end(), 7U);
  const DeviceArray<unsigned> array(values);
  launch_kernel(scan_blocks, blocks, threads, sizeof(Row), nullptr, array.data());
  for (auto block = values.begin(); block != values.end(); block += threads) {
    std::partial_sum(block, block + threads, block);
  }
  EXPECT_EQ(array.read(), values) << threads << " threads";
}

TEST(Executor, RunsAScanWithBarriers) {
  for (const unsigned threads : {1U, 31U, 33U, 256U, 1024U}) expect_scan(3, threads);
}

TEST(Executor, TakesLaunchesFromSeveralHostThreads) {
  const auto work = [] {
    for (int i = 0; i < 20; ++i) expect_scan(2, 33);
  };
  const std::jthread other(work);
  work();
}

// Thread t votes in rounds 0 to t - 1.
__global__ void count_rounds(unsigned* rounds) {
  unsigned round = 0;
  while (__syncthreads_or(round < threadIdx.x ? 1 : 0) != 0) ++round;
  rounds[blockIdx.x * blockDim.x + threadIdx.x] = round;
}

TEST(Executor, TellsEveryThreadOfOneVote) {
  const DeviceArray<unsigned> rounds(80);
  launch_kernel(count_rounds, 2, 40, 0, nullptr, rounds.data());
  EXPECT_THAT(rounds.read(), Each(39U));
}

__global__ void use_atomics(unsigned* words, unsigned long long* wide) {
  atomicAdd(&words[0], gridDim.x);
  atomicOr(&words[1], 1U << threadIdx.x);
  atomicMax(&words[2], blockIdx.x * 100 + threadIdx.x);
  if (atomicExch(&words[3], 1U) == 0) atomicAdd(wide, 1ULL << 40);
}

TEST(Executor, AtomicsCombineAcrossBlocks) {
  const DeviceArray<unsigned> words({0, 0, 0, 0});
  const DeviceArray<unsigned long long> wide(std::vector<unsigned long long>{5});
  launch_kernel(use_atomics, 3, 8, 0, nullptr, words.data(), wide.data());
  EXPECT_THAT(words.read(), ElementsAre(72, 0xFF, 207, 1));
  EXPECT_THAT(wide.read(), ElementsAre((1ULL << 40) + 5));
}

__global__ void take_tickets(unsigned* next, unsigned* tickets) {
  tickets[blockIdx.x * blockDim.x + threadIdx.x] = atomicAdd(next, 1U);
}

std::vector<unsigned> running_order(unsigned blocks, unsigned threads, std::uint64_t seed) {
  const DeviceArray<unsigned> next(std::vector<unsigned>{0});
  const DeviceArray<unsigned> tickets(blocks * threads);
  seed_order(seed);
  launch_kernel(take_tickets, blocks, threads, 0, nullptr, next.data(), tickets.data());
  return tickets.read();
}

TEST(Executor, ShufflesThreadsAndBlocksByTheSeed) {
  EXPECT_FALSE(std::ranges::is_sorted(running_order(1, 32, 1)));
  EXPECT_FALSE(std::ranges::is_sorted(running_order(32, 1, 1)));
  EXPECT_EQ(running_order(8, 8, 1), running_order(8, 8, 1));
  EXPECT_NE(running_order(8, 8, 1), running_order(8, 8, 2));
}

__global__ void read_then_clear_shared(unsigned* seen) {
  seen[blockIdx.x] = shared_memory<unsigned>();
  shared_memory<unsigned>() = 0;
}

TEST(Executor, GivesEachBlockPoisonedSharedMemory) {
  const DeviceArray<unsigned> seen({0, 0, 0});
  launch_kernel(read_then_clear_shared, 3, 1, sizeof(unsigned), nullptr, seen.data());
  EXPECT_THAT(seen.read(), Each(0xDBDBDBDB));
}

__global__ void do_nothing() {}

cudaError_t try_launch(unsigned blocks, unsigned threads, std::size_t shared_bytes) {
  launch_kernel(do_nothing, blocks, threads, shared_bytes, nullptr);
  return cudaGetLastError();
}

TEST(Executor, RefusesLaunchesThatAGpuWould) {
  EXPECT_EQ(try_launch(0, 32, 0), cudaErrorInvalidConfiguration);
  EXPECT_EQ(try_launch(1, 0, 0), cudaErrorInvalidConfiguration);
  EXPECT_EQ(try_launch(1, 1025, 0), cudaErrorInvalidConfiguration);
  EXPECT_EQ(try_launch(1, 32, 49153), cudaErrorInvalidValue);
  EXPECT_EQ(try_launch(1, 1024, 49152), cudaSuccess);
}

__global__ void leave_before_barrier() {
  if (threadIdx.x == 5) return;
  __syncthreads();
}

__global__ void wait_at_two_barriers() {
  if (threadIdx.x < 5) __syncthreads();
  if (threadIdx.x >= 5) __syncthreads();
}

TEST(ExecutorDeathTest, StopsAtABarrierThatSomeThreadsMiss) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(launch_kernel(leave_before_barrier, 1, 32, 0, nullptr), "divergent barrier.*thread 5 has returned");
  EXPECT_DEATH(launch_kernel(wait_at_two_barriers, 1, 32, 0, nullptr), "divergent barrier.*waits at.*waits at");
}

TEST(ExecutorDeathTest, StopsAKernelLaunchedWithTooLittleSharedMemory) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(launch_kernel(scan_blocks, 1, 1, 16, nullptr, nullptr), "uses 4096 bytes of shared memory");
}

}  // namespace
}  // namespace droveway::simt
