#include "host/levels/barriers.h"

#include <fmt/core.h>

#include <algorithm>

namespace droveway {

std::vector<Barrier> lowest_barriers(DisjointSets islands, const std::vector<bool>& is_ground, std::vector<Barrier> all,
                                     double cell_size) {
  constexpr std::size_t kMostFound = 3;
  constexpr double kLeastArea = 10;  // more than a table's top
  std::vector<std::uint32_t> cells(is_ground.size());
  for (std::uint32_t surface = 0; surface < cells.size(); ++surface)
    cells[islands.find(surface)] += is_ground[surface] ? 1 : 0;
  std::vector<bool> is_large(cells.size());
  for (std::size_t island = 0; island < cells.size(); ++island)
    is_large[island] = cells[island] * cell_size * cell_size >= kLeastArea;

  std::ranges::stable_sort(all, {}, &Barrier::rise);
  std::vector<Barrier> found;
  for (const Barrier& barrier : all) {
    const std::uint32_t a = islands.find(barrier.a);
    const std::uint32_t b = islands.find(barrier.b);
    if (a != b && is_large[a] && is_large[b]) found.push_back(barrier);
    if (found.size() == kMostFound) break;
    is_large[islands.join(a, b)] = is_large[a] || is_large[b];
  }
  return found;
}

std::string step_remark(Vec2 where, double height, double allowed) {
  return fmt::format("a step of {:.2f} m at ({:.2f}, {:.2f}) parts two islands; --step-height is {:g}", height, where.x,
                     where.y, static_cast<float>(allowed));
}

std::string slope_remark(Vec2 where, double degrees, double allowed) {
  return fmt::format("a slope of {:.0f} degrees at ({:.2f}, {:.2f}) parts two islands; --max-slope-degrees is {:g}",
                     degrees, where.x, where.y, allowed);
}

}  // namespace droveway
