#include "kernels/mirror.h"

#include "kernels/growth.h"

namespace droveway {

void Mirror::outdate(std::uint32_t count) {
  for (const Handle handle : fresh_) is_fresh_[handle] = 0;
  clear_and_trim(fresh_);
  clear_and_trim(wanted_);
  grow_gently(is_fresh_, count);
  fetches_ = 0;
}

bool Mirror::freshen(Handle handle) {
  if (!is_stale(handle)) return false;
  is_fresh_[handle] = 1;
  fresh_.push_back(handle);
  return true;
}

// Once a tick's waits have cost as much as fetching all the rest would, it does that. So a caller that reads rows one
// by one pays at most twice the price of the whole table.
void Mirror::fetch_wanted() {
  constexpr std::size_t kRowsPerWait = 4096;
  constexpr std::size_t kLeastFetches = 2;
  if (++fetches_ > kLeastFetches + is_fresh_.size() / kRowsPerWait) {
    wanted_.clear();
    for (Handle handle = 0; handle < is_fresh_.size(); ++handle) {
      if (is_stale(handle)) wanted_.push_back(handle);
    }
  }
  fetch_(wanted_);
}

}  // namespace droveway
