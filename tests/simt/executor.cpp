// Built without TSan's instrumentation: the scheduler and the fibers share this file's state, and any ordering
// between them that TSan knew of would hide races in kernels.
#include "tests/simt/executor.h"

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "tests/simt/fault.h"
#include "tests/simt/fiber.h"

namespace droveway::simt {

Coordinates coordinates;

namespace {

struct Thread : Fiber {
  using Fiber::Fiber;
  unsigned index = 0;
  bool waiting = false;
  bool vote = false;
  std::source_location place;
};

// What the fibers see of the launch.
struct Running {
  const std::function<void()>* kernel = nullptr;
  Thread* thread = nullptr;
  void* shared = nullptr;
  std::size_t shared_bytes = 0;
  bool first_block = false;
  bool last_block = false;
  bool any_voted = false;
  char launch_edge = 0;
  char finish_edge = 0;
  // A thread reaches the next barrier before the others have left this one, so barriers take turns with two edges.
  char* barrier_edge = nullptr;
  std::array<char, 2> barrier_edges{};
} running;

// A fiber runs one thread of every block, so it needs only one edge at each end of a launch.
[[noreturn]] void run_threads(Fiber& fiber) {
  for (;;) {
    if (running.first_block) acquire(&running.launch_edge);
    (*running.kernel)();
    if (running.last_block) release(&running.finish_edge);
    fiber.suspend();
  }
}

std::string describe(const Thread& thread) {
  const std::string name = "thread " + std::to_string(thread.index);
  if (!thread.waiting) return name + " has returned";
  return name + " waits at " + thread.place.file_name() + ":" + std::to_string(thread.place.line());
}

bool at_same_place(const Thread& a, const Thread& b) {
  if (!a.waiting || !b.waiting) return a.waiting == b.waiting;
  return a.place.line() == b.place.line() && a.place.column() == b.place.column();
}

class Scheduler {
 public:
  void seed(std::uint64_t value) {
    const std::scoped_lock lock(mutex_);
    random_.seed(value);
  }

  void run_grid(unsigned blocks, unsigned threads, std::size_t shared_bytes, const std::function<void()>& kernel) {
    const std::scoped_lock lock(mutex_);
    while (pool_.size() < threads) pool_.emplace_back(run_threads);
    threads_.clear();
    for (unsigned i = 0; i < threads; ++i) threads_.push_back(&pool_[i]);

    std::vector<unsigned> order(blocks);
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::shuffle(order, random_);
    // Nothing orders one block after another, so to TSan they cannot take turns with one allocation.
    std::vector<std::vector<unsigned char>> shared(blocks, std::vector<unsigned char>(shared_bytes, kPoison));

    coordinates.blocks.x = blocks;
    coordinates.threads_per_block.x = threads;
    running.kernel = &kernel;
    running.shared_bytes = shared_bytes;
    release(&running.launch_edge);
    for (const unsigned block : order) {
      coordinates.block.x = block;
      running.shared = shared[block].data();
      running.first_block = block == order.front();
      running.last_block = block == order.back();
      run_block();
    }
    acquire(&running.finish_edge);
    running.kernel = nullptr;
  }

 private:
  void run_block() {
    // The same thread of two blocks seldom gets the same fiber, which lets TSan see a race between them.
    std::ranges::shuffle(threads_, random_);
    for (unsigned index = 0; Thread* thread : threads_) thread->index = index++;
    for (std::size_t round = 0;; ++round) {
      running.barrier_edge = &running.barrier_edges[round % 2];
      run_to_barrier();
      if (!threads_.front()->waiting) return;
    }
  }

  void run_to_barrier() {
    std::ranges::shuffle(threads_, random_);
    bool any_voted = false;
    for (Thread* thread : threads_) {
      running.thread = thread;
      coordinates.thread.x = thread->index;
      thread->waiting = false;
      thread->resume();
      any_voted |= thread->vote;
      if (!at_same_place(*thread, *threads_.front())) {
        fault("divergent barrier in block " + std::to_string(coordinates.block.x) + ": " + describe(*thread) +
              ", but " + describe(*threads_.front()));
      }
    }
    running.any_voted = any_voted;
  }

  std::mutex mutex_;
  std::mt19937_64 random_;
  std::deque<Thread> pool_;
  std::vector<Thread*> threads_;
};

Scheduler& scheduler() {
  static Scheduler instance;
  return instance;
}

}  // namespace

void run_grid(unsigned blocks, unsigned threads, std::size_t shared_bytes, const std::function<void()>& kernel) {
  scheduler().run_grid(blocks, threads, shared_bytes, kernel);
}

void seed_order(std::uint64_t seed) { scheduler().seed(seed); }

bool barrier(bool vote, std::source_location place) {
  Thread& thread = *running.thread;
  char* const edge = running.barrier_edge;
  thread.waiting = true;
  thread.vote = vote;
  thread.place = place;
  release(edge);
  thread.suspend();
  acquire(edge);
  return running.any_voted;
}

void* block_memory(std::size_t bytes) {
  if (bytes > running.shared_bytes) {
    fault("the kernel uses " + std::to_string(bytes) + " bytes of shared memory, but was launched with " +
          std::to_string(running.shared_bytes));
  }
  return running.shared;
}

}  // namespace droveway::simt
