#include "host/ground/census.h"

#include <bit>

namespace droveway {
namespace {

// Returns true if the key came or went.
template <class Key>
bool add_to(std::map<Key, std::int64_t>& counts, Key key, int change) {
  const auto [entry, is_new] = counts.try_emplace(key, 0);
  entry->second += change;
  if (entry->second != 0) return is_new;
  counts.erase(entry);
  return true;
}

}  // namespace

void Census::count(const AgentTraits& walker, int change) {
  const Size size = size_of(walker.radius, cell_size_);
  if (add_to(travellers_, {size, walker.faction}, change)) ++revision_;
  walkers_ += change;
  size_sum_ += std::int64_t{size} * change;
  count_speed(walker.max_speed, change);
}

void Census::count_speed(float speed, int change) {
  constexpr std::uint32_t kLowBits = 0xffff;  // of the mantissa; rounding them away keeps the map small
  if (speed > 0)
    add_to(speeds_, std::bit_cast<float>((std::bit_cast<std::uint32_t>(speed) + kLowBits) & ~kLowBits), change);
}

}  // namespace droveway
