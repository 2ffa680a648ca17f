#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/disjoint_sets.h"
#include "kernels/core/vec.h"

// Finds the steps and slopes that cut a level into islands.
namespace droveway {

// Two surfaces side by side that agents do not walk between.
struct Barrier {
  float rise;
  std::uint32_t a;
  std::uint32_t b;
};

// The lowest few barriers whose crossing would join large islands. `islands` has joined what agents walk between, and
// `is_ground` is false for surfaces that are left out.
std::vector<Barrier> lowest_barriers(DisjointSets islands, const std::vector<bool>& is_ground, std::vector<Barrier> all,
                                     double cell_size);

std::string step_remark(Vec2 where, double height, double allowed);
std::string slope_remark(Vec2 where, double degrees, double allowed);

}  // namespace droveway
