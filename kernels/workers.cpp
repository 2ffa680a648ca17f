#include "kernels/workers.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <thread>

#include "kernels/one_thread.h"

namespace droveway {
namespace {

thread_local bool is_kept_to_one = false;

}  // namespace

void keep_to_one_thread(bool is_kept) { is_kept_to_one = is_kept; }

struct Workers::Arena {
  tbb::task_arena tasks;
};

Workers::Workers(int threads)
    : threads_(threads > 0 ? std::min(threads, tbb::info::default_concurrency()) : tbb::info::default_concurrency()),
      arena_(std::make_unique<Arena>(Arena{tbb::task_arena(threads_)})) {}

Workers::~Workers() = default;

void Workers::run(int count, void (*call)(Workers&, int)) {
  // The threads are shared with the game, which may use oneTBB too. This gives them the caller's floating-point mode.
  tbb::task_group_context context(tbb::task_group_context::isolated, tbb::task_group_context::fp_settings);
  const bool is_overseen = Overseer::current() != nullptr;
  const auto run_one = [&](int index) {
    check_in();
    // A helper has no overseer to make way for it.
    if (is_overseen && Overseer::current() == nullptr) std::this_thread::yield();
    call(*this, index);
  };
  if (is_kept_to_one) {
    for (int index = 0; index < count; ++index) run_one(index);
    return;
  }
  arena_->tasks.execute([&] { tbb::parallel_for(0, count, run_one, context); });
}

}  // namespace droveway
