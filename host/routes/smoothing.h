#pragma once

#include <vector>

#include "host/ground/wall_index.h"

namespace droveway {

// Drops the corners that a disc can cut, so that the path runs at any angle. Both ends stay.
void pull_taut(const WallIndex& walls, float radius, std::vector<Vec2>& path);

}  // namespace droveway
