#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/records.h"

namespace droveway {

// Knows which agents' rows the host has as they now are, and fetches the others when they are wanted. A tick on a GPU
// makes them all stale, but for those that come back with it. On the CPU none ever is.
class Mirror {
 public:
  // It must call `freshen` for each of them.
  using Fetch = std::function<void(std::span<const Handle>)>;

  void fetch_with(Fetch fetch) { fetch_ = std::move(fetch); }

  // For a back end, when a tick has changed its own copy of this many rows.
  void outdate(std::uint32_t count);
  // The caller is about to write all of its rows. Returns false if they were fresh already.
  bool freshen(Handle handle);

  [[nodiscard]] bool is_stale(Handle handle) const { return handle < is_fresh_.size() && is_fresh_[handle] == 0; }

  // Reading a row does this. Only one thread at a time may read stale rows.
  void need(Handle handle) {
    if (is_stale(handle)) need(std::span(&handle, 1));
  }
  // Call it before reading many, so that they cost one wait.
  void need(std::span<const Handle> handles) {
    need_if(handles, [](Handle /*handle*/) { return true; });
  }
  template <class Test>
  void need_if(std::span<const Handle> handles, const Test& is_wanted) {
    if (fresh_.size() == is_fresh_.size()) return;
    wanted_.clear();
    for (const Handle handle : handles) {
      if (is_stale(handle) && is_wanted(handle)) wanted_.push_back(handle);
    }
    if (!wanted_.empty()) fetch_wanted();
  }

 private:
  void fetch_wanted();

  Fetch fetch_;
  std::vector<std::uint8_t> is_fresh_;  // by handle; rows past its end are fresh
  std::vector<Handle> fresh_;
  std::vector<Handle> wanted_;
  std::size_t fetches_ = 0;  // since the last tick
};

}  // namespace droveway
