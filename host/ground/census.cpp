#include "host/ground/census.h"

#include <bit>

#include "host/tally.h"

namespace droveway {

void Census::count(const AgentTraits& walker, int change) {
  const Size size = size_of(walker.radius, cell_size_);
  if (tally(travellers_, {size, walker.faction}, change)) ++revision_;
  walkers_ += change;
  if (walker.temperament != 0) pedestrians_ += change;
  size_sum_ += std::int64_t{size} * change;
  count_speed(walker.max_speed, change);
}

void Census::count_speed(float speed, int change) {
  constexpr std::uint32_t kLowBits = 0xffff;  // of the mantissa; rounding them away keeps the map small
  if (speed > 0)
    tally(speeds_, std::bit_cast<float>((std::bit_cast<std::uint32_t>(speed) + kLowBits) & ~kLowBits), change);
}

}  // namespace droveway
