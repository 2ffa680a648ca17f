#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>

#include "cub_platform.cuh"
#include "cuda_platform.cuh"
#include "tests/simt/device_array.h"

namespace droveway::simt {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr unsigned kPoisonWord = 0xDBDBDBDB;

// A stream, and one word each of device and pinned memory.
class Runtime : public testing::Test {
 public:
  void SetUp() override {
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    ASSERT_EQ(cudaMallocHost(&pinned, 4), cudaSuccess);
  }
  void TearDown() override {
    EXPECT_EQ(cudaFreeHost(pinned), cudaSuccess);
    EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
    cudaGetLastError();
  }
  cudaError_t upload() const { return cudaMemcpyAsync(word.data(), pinned, 4, cudaMemcpyHostToDevice, stream); }
  cudaError_t download() const { return cudaMemcpyAsync(pinned, word.data(), 4, cudaMemcpyDeviceToHost, stream); }

  cudaStream_t stream = nullptr;
  unsigned* pinned = nullptr;
  DeviceArray<unsigned> word{1};
};
using RuntimeDeathTest = Runtime;

TEST_F(Runtime, DeviceMemoryStartsPoisoned) { EXPECT_THAT(word.read(), Each(kPoisonWord)); }

TEST_F(Runtime, ACopyReachesTheHostOnlyWhenItsStreamIsSynchronised) {
  *pinned = 42;
  ASSERT_EQ(upload(), cudaSuccess);
  ASSERT_EQ(download(), cudaSuccess);
  ASSERT_EQ(cudaMemsetAsync(word.data(), 0, 4, stream), cudaSuccess);
  ASSERT_EQ(cudaStreamSynchronize(nullptr), cudaSuccess);
  EXPECT_EQ(*pinned, kPoisonWord);
  ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT_EQ(*pinned, 42U);
  EXPECT_THAT(word.read(), Each(0U));
}

TEST_F(RuntimeDeathTest, StopsIfAPinnedSourceIsReusedTooSoon) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH((upload(), ++*pinned, cudaStreamSynchronize(stream)), "pinned source");
}

TEST_F(Runtime, RefusesMemoryOfTheWrongKindOrSize) {
  const DeviceArray<unsigned> pair(2);
  EXPECT_EQ(cudaMemcpyAsync(word.data(), pair.data(), 4, cudaMemcpyHostToDevice, stream), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyAsync(word.data(), pair.data(), 4, cudaMemcpyDeviceToHost, stream), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyAsync(word.data(), pinned, 4, cudaMemcpyDeviceToDevice, stream), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyAsync(word.data(), pair.data(), 8, cudaMemcpyDeviceToDevice, stream), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyAsync(pinned, pair.data(), 8, cudaMemcpyDeviceToHost, stream), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemsetAsync(pinned, 0, 4, stream), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFree(pinned), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyAsync(word.data(), pair.data() + 1, 4, cudaMemcpyDeviceToDevice, stream), cudaSuccess);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST_F(Runtime, EventsHaveATimeOnlyOnceRecordedAndSynchronised) {
  cudaEvent_t event = nullptr;
  float milliseconds = -1;
  ASSERT_EQ(cudaEventCreate(&event), cudaSuccess);
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, event, event), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault), cudaSuccess);
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, event, event), cudaErrorNotReady);
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, event, event), cudaSuccess);
  EXPECT_EQ(milliseconds, 0);
  EXPECT_EQ(cudaEventDestroy(event), cudaSuccess);
}

TEST_F(Runtime, FailsOnlyTheChosenAllocation) {
  fail_allocation_after(1);
  const DeviceArray<int> before(1);
  void* refused = nullptr;
  EXPECT_EQ(cudaMalloc(&refused, 4), cudaErrorMemoryAllocation);
  const DeviceArray<int> after(1);
}

__global__ void idle_kernel() {}

TEST_F(Runtime, CountsItsWork) {
  const Counters before = counters();
  DeviceArray<int>{3}.read().clear();
  ASSERT_EQ(upload(), cudaSuccess);
  cuda::launch_kernel(idle_kernel, 2, 2, 0, stream);
  const Counters after = counters();
  EXPECT_EQ(after.launches - before.launches, 1U);
  EXPECT_EQ(after.synchronisations - before.synchronisations, 1U);
  EXPECT_EQ(after.allocations - before.allocations, 1U);
  EXPECT_EQ(after.live_allocations, 2U);
  EXPECT_EQ(after.bytes_to_device - before.bytes_to_device, 4U);
  EXPECT_EQ(after.bytes_to_host - before.bytes_to_host, 12U);
}

TEST_F(Runtime, TheSortKeepsOrderAndHeedsOnlyItsBitsAndNeedsItsScratch) {
  const DeviceArray<unsigned> keys({3, 5, 2, 1});
  const DeviceArray<unsigned> values({10, 20, 30, 40});
  const DeviceArray<unsigned> sorted_keys(4);
  const DeviceArray<unsigned> sorted_values(4);
  const auto sort = [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data(), sorted_keys.data(), values.data(),
                                           sorted_values.data(), 4, 0, 2, stream);
  };
  std::size_t bytes = 0;
  ASSERT_EQ(sort(nullptr, bytes), cudaSuccess);
  const DeviceArray<char> scratch(bytes);
  ASSERT_EQ(sort(scratch.data(), bytes), cudaSuccess);
  EXPECT_THAT(sorted_values.read(), ElementsAre(20, 40, 30, 10));
  EXPECT_EQ(sort(scratch.data(), --bytes), cudaErrorInvalidValue);
}

}  // namespace
}  // namespace droveway::simt
