#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/stack_context.hpp>
#include <cstddef>

namespace droveway::simt {

// A stack that the sanitizers know about. To TSan each fiber is a thread, and a switch orders nothing.
// Fibers are pooled: one is never destroyed, and its function never returns.
class Fiber {
 public:
  explicit Fiber(void (*function)(Fiber&));
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // Runs the fiber until it suspends.
  void resume();
  // Called on the fiber; goes back to whoever resumed it.
  void suspend();

 private:
  static void enter(boost::context::detail::transfer_t from);

  void (*function_)(Fiber&);
  boost::context::stack_context stack_;
  boost::context::detail::fcontext_t context_ = nullptr;
  boost::context::detail::fcontext_t caller_ = nullptr;
  [[maybe_unused]] const void* caller_stack_ = nullptr;
  [[maybe_unused]] std::size_t caller_stack_bytes_ = 0;
  [[maybe_unused]] void* tsan_fiber_ = nullptr;
  [[maybe_unused]] void* tsan_caller_ = nullptr;
};

// Tells TSan that all work before a release() of `edge` precedes all work after a later acquire() of it.
void release(void* edge);
void acquire(void* edge);

}  // namespace droveway::simt
