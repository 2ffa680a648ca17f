#pragma once

#include <vector>

#include "host/ground/passage.h"
#include "host/routes/route.h"

namespace droveway {

// True if a straight walk can replace one that costs `cost`: it is clear, and no dearer.
bool can_cut(const Passage& passage, Vec2 from, Vec2 to, float cost);
// The same, in place of the two legs by way of `corner`.
bool can_cut_corner(const Passage& passage, Vec2 from, Vec2 corner, Vec2 to);

// Drops the corners that can be cut, so that the way runs at any angle. Its ends and links stay.
// Congestion is left out: it decides which side of a wall to pass, but a crowd would lock up on a corner in the open.
void pull_taut(const Passage& passage, std::vector<Corner>& corners);

// Shifts each crossing of a wide link to the lane that makes the way shortest.
void choose_lanes(const Passage& passage, const Goals& goals, Route& route);

// Replaces each corner by a curve through it, which starts up to `reach` before it and ends as far beyond.
// The curve swings outward, away from the wall. A corner with no room for that stays sharp.
std::vector<Corner> with_rounded_corners(const Passage& passage, const std::vector<Corner>& corners, float reach);

}  // namespace droveway
