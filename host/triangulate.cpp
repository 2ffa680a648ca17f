#include "host/triangulate.h"

#include <algorithm>
#include <span>

namespace droveway {
namespace {

bool is_ear(std::span<const RingCorner> ring, Vec<double> a, Vec<double> b, Vec<double> c) {
  return cross(b - a, c - b) >= 0 && std::ranges::none_of(ring, [&](const RingCorner& other) {
           const Vec<double> at = other.at;
           const bool is_own = length_squared(at - a) * length_squared(at - b) * length_squared(at - c) == 0;
           return !is_own && cross(b - a, at - a) > 0 && cross(c - b, at - b) > 0 && cross(a - c, at - c) >= 0;
         });
}

}  // namespace

void triangulate(std::vector<RingCorner> ring, std::vector<std::uint32_t>& indices) {
  std::size_t before = 0;
  std::size_t misses = 0;
  while (ring.size() >= 3) {
    const std::size_t count = ring.size();
    before %= count;
    const RingCorner& a = ring[before];
    const RingCorner& b = ring[(before + 1) % count];
    const RingCorner& c = ring[(before + 2) % count];
    if (count > 3 && misses < count && !is_ear(ring, a.at, b.at, c.at)) {
      ++before;
      ++misses;
      continue;
    }
    indices.insert(indices.end(), {a.vertex, b.vertex, c.vertex});
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>((before + 1) % count));
    if (misses < count) misses = 0;
  }
}

}  // namespace droveway
