#pragma once

#include <atomic>
#include <memory>

#include "kernels/check_in.h"

namespace droveway {

// A world's share of the process's oneTBB threads.
class Workers {
 public:
  // 0 takes every core.
  explicit Workers(int threads);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  [[nodiscard]] int threads() const { return threads_; }

  // Calls job(index) for each index below `count`, in any order, and waits for them all. It checks in between jobs.
  template <class Job>
  void for_each(int count, const Job& job) {
    if (threads_ == 1 || count <= 1) {
      for (int index = 0; index < count; ++index) {
        check_in();
        job(index);
      }
      return;
    }
    // oneTBB orders memory by itself, but inside a library that ThreadSanitizer cannot see. These atomics show it.
    const auto run_one = [&](int index) {
      const Meeting on_leaving{finished_, std::memory_order_release};
      job(index);
    };
    const Meeting on_leaving{finished_, std::memory_order_acquire};
    task_.store(&run_one, std::memory_order_release);
    run(count, [](Workers& self, int index) {
      (*static_cast<const decltype(run_one)*>(self.task_.load(std::memory_order_acquire)))(index);
    });
  }

 private:
  // At the end of a scope, so that it holds when a job throws too.
  struct Meeting {
    ~Meeting() { place.fetch_add(1, order); }

    std::atomic<unsigned>& place;
    std::memory_order order;
  };

  void run(int count, void (*call)(Workers&, int));

  struct Arena;
  int threads_;
  std::unique_ptr<Arena> arena_;
  std::atomic<const void*> task_{nullptr};
  std::atomic<unsigned> finished_{0};
};

}  // namespace droveway
