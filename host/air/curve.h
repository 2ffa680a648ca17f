#pragma once

#include <vector>

#include "host/air/octree.h"

// Makes a flyer's route short, and then smooth. Every leg of the corners must be clear, and stays so.
namespace droveway {

// The least reach of a turn, in the flyer's radii.
inline constexpr float kTurnRadii = 6;

// Drops the corners that can be cut, and draws the others in. The ends stay.
void pull_taut(const Octree& tree, std::vector<Vec3>& corners);

// Replaces each corner by points of two cubic Bezier curves that meet in it, start up to `reach` before it and end as
// far beyond. The curves themselves are shown to be clear, not only their points. A corner with no room stays sharp.
void round_corners(const Octree& tree, float reach, std::vector<Vec3>& corners);

}  // namespace droveway
