#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <source_location>

// Runs a kernel on the calling thread: one block at a time, a fiber per thread, both in shuffled order.
namespace droveway::simt {

struct Index {
  unsigned x = 0;
};

struct Coordinates {
  Index thread;
  Index block;
  Index threads_per_block;
  Index blocks;
};

// Those of the kernel thread that is running.
extern Coordinates coordinates;

// Calls `kernel` once per thread. Grids run one after another, whichever host threads ask for them.
void run_grid(unsigned blocks, unsigned threads, std::size_t shared_bytes, const std::function<void()>& kernel);

// Restarts the sequence of orders in which blocks and threads run.
void seed_order(std::uint64_t seed);

// Waits for the whole block, and returns whether any thread voted. It is a fault if a thread of the block
// returns instead, or waits at another place.
bool barrier(bool vote, std::source_location place);

// The running block's shared memory. It is a fault if the launch asked for less than `bytes`.
void* block_memory(std::size_t bytes);

}  // namespace droveway::simt
