#pragma once

#include <functional>

#include "host/world/world.h"
#include "service/viewer/canvas.h"
#include "service/viewer/density.h"

// Still pictures of a whole map, with its obstacles as they are now.
namespace droveway {

using AgentColour = std::function<Colour(const AgentInfo& agent, Status status)>;

// Agents show their targets if their radius is at least a pixel, and their facings if it is at least three.
Canvas draw_frame(const Map& map, const World& world, const AgentColour& colour_of);

// From the ground's colour at 0, through violet and orange, to pale yellow at the peak, on a square-root scale.
Canvas draw_density(const Map& map, const World& world, const Density& density);

}  // namespace droveway
