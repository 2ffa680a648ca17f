#pragma once

#include <functional>

#include "host/ground/passable_cells.h"

namespace droveway {

// A tile's steps, before the update.
using OldSteps = std::function<const TileSteps&(int tile)>;

// True if the change to a tile's steps is small, and what was joined close by still is, and nothing else. Then no
// plan is wrong, only a little rough. Pockets that it seals or opens do not count.
bool is_minor_edit(const PassableCells& passable, int tile, const OldSteps& old_steps);

}  // namespace droveway
