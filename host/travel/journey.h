#pragma once

#include <memory>

#include "host/routes/route.h"
#include "host/routes/router.h"

namespace droveway {

// A named agent's way to its goal.
struct Journey {
  Handle agent = 0;
  std::shared_ptr<const Destination> destination;
  Route route;              // from the corner aimed at
  float refined_left = 0;   // the length of the corners beyond that one
  bool is_quick = true;     // the route is a first guess, while its search waits
  bool must_change = true;  // or else its search is only for a better way
  bool is_urgent = false;
  std::uint64_t checked_revision = 0;   // of the passable cells, when its next leg was last seen to be clear
  std::uint64_t searched_revision = 0;  // of the passable cells, when its route was last found

  [[nodiscard]] const PassableCells& passable() const { return destination->router->passable(); }
  [[nodiscard]] const PortalGraph& graph() const { return destination->router->graph(); }
};

// The length of a route's corners, from the first.
float refined_length(const Route& route);
// About what is left beyond them, in metres of plain ground.
float cost_beyond_corners(const Route& route, const Destination& destination);
// Of all of a route, from a point, with congestion on the refined part.
float cost_of(const Route& route, const Destination& destination, Spot from);
// True if a route may pass through one of these tiles.
bool may_cross(const Route& route, Vec2 from, const Grid& grid, const TileSet& tiles);

}  // namespace droveway
