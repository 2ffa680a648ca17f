#pragma once

#include "host/ground/clearance.h"
#include "host/shape.h"

namespace droveway {

class Ground;

// An edit can change the gap points and squeezes of cells this far from it.
inline constexpr float kGapInfluenceCells = 4.1F;

// Finds the gap points and squeezes of the cells of a tile that meet `within`, from the exact walls. Gaps of up to four
// cells count. Holding agents can close one, but make none.
void measure_gaps(const Ground& ground, int tile, const Box& within, TileClearance& clearance);

}  // namespace droveway
