#pragma once

#include <cstdint>
#include <vector>

#include "host/shape.h"

namespace droveway {

struct RingCorner {
  std::uint32_t vertex;
  Vec<double> at;
};

// Appends three vertices for each triangle of a counterclockwise ring. It clips ears, so a concave ring keeps its
// notches. A ring that crosses itself may run out of ears, and what is left of it becomes a fan.
void triangulate(std::vector<RingCorner> ring, std::vector<std::uint32_t>& indices);

}  // namespace droveway
