#include "tests/simt/fiber.h"

#include <boost/context/protected_fixedsize_stack.hpp>

#ifdef DROVEWAY_SIMT_ASAN
#include <sanitizer/common_interface_defs.h>
#define UNDER_ASAN(...) __VA_ARGS__
#else
#define UNDER_ASAN(...)
#endif

#ifdef DROVEWAY_SIMT_TSAN
#include <sanitizer/tsan_interface.h>
#define UNDER_TSAN(...) __VA_ARGS__
#else
#define UNDER_TSAN(...)
#endif

namespace droveway::simt {
namespace {

// The raw switch is used because boost::context::fiber cannot tell the sanitizers about it.
namespace fcontext = boost::context::detail;

constexpr std::size_t kStackBytes = 256 << 10;

// Stacks that all began on a page boundary would compete for the same few cache sets.
std::size_t next_stack_offset() {
  static std::size_t count = 0;
  return count++ * 5 % 64 * 64;
}

}  // namespace

Fiber::Fiber(void (*function)(Fiber&))
    : function_(function), stack_(boost::context::protected_fixedsize_stack(kStackBytes).allocate()) {
  const std::size_t offset = next_stack_offset();
  context_ = fcontext::make_fcontext(static_cast<char*>(stack_.sp) - offset, stack_.size - offset, enter);
  UNDER_TSAN(tsan_fiber_ = __tsan_create_fiber(0));
}

void Fiber::resume() {
  UNDER_ASAN(void* fake_stack = nullptr);
  UNDER_ASAN(__sanitizer_start_switch_fiber(&fake_stack, static_cast<char*>(stack_.sp) - stack_.size, stack_.size));
  UNDER_TSAN(tsan_caller_ = __tsan_get_current_fiber());
  UNDER_TSAN(__tsan_switch_to_fiber(tsan_fiber_, __tsan_switch_to_fiber_no_sync));
  context_ = fcontext::jump_fcontext(context_, this).fctx;
  UNDER_ASAN(__sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr));
}

void Fiber::suspend() {
  UNDER_ASAN(void* fake_stack = nullptr);
  UNDER_ASAN(__sanitizer_start_switch_fiber(&fake_stack, caller_stack_, caller_stack_bytes_));
  UNDER_TSAN(__tsan_switch_to_fiber(tsan_caller_, __tsan_switch_to_fiber_no_sync));
  caller_ = fcontext::jump_fcontext(caller_, nullptr).fctx;
  UNDER_ASAN(__sanitizer_finish_switch_fiber(fake_stack, &caller_stack_, &caller_stack_bytes_));
}

void Fiber::enter(fcontext::transfer_t from) {
  Fiber& fiber = *static_cast<Fiber*>(from.data);
  fiber.caller_ = from.fctx;
  UNDER_ASAN(__sanitizer_finish_switch_fiber(nullptr, &fiber.caller_stack_, &fiber.caller_stack_bytes_));
  fiber.function_(fiber);
}

void release([[maybe_unused]] void* edge) { UNDER_TSAN(__tsan_release(edge)); }
void acquire([[maybe_unused]] void* edge) { UNDER_TSAN(__tsan_acquire(edge)); }

}  // namespace droveway::simt
