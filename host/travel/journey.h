#pragma once

#include <memory>

#include "host/routes/route.h"
#include "host/routes/router.h"

namespace droveway {

// A named agent's way to its goal.
struct Journey {
  Handle agent = 0;
  std::shared_ptr<const Destination> destination;
  float radius = 0;
  Route route;              // from the first corner that the agent carries
  float unrefined = 0;      // see WayAhead
  bool is_quick = true;     // the route is a first guess, while its search waits
  bool must_change = true;  // or else its search is only for a better way
  bool is_urgent = false;
  std::uint8_t costly = 0;        // a bit for each corner carried; see WayCorner
  std::uint16_t searched_in = 0;  // see WayAhead

  [[nodiscard]] const PassableCells& passable() const { return destination->router->passable(); }
  [[nodiscard]] Mover mover() const { return {passable(), radius}; }
  [[nodiscard]] const PortalGraph& graph() const { return destination->router->graph(); }
};

// What its agent carries of it.
WayAhead way_of(const Journey& journey);
// For Journey::costly, where the agent stands at `from`.
std::uint8_t costly_corners(const Journey& journey, Vec2 from);
// Drops the corners that an agent has passed, and puts the next where it has slid to.
void catch_up(Route& route, const Waypoint& at, const FloorHeights& heights);

// About what is left beyond a route's corners, in metres of plain ground.
float cost_beyond_corners(const Route& route, const Destination& destination);
// Of all of a route, from a point, with congestion on the refined part.
float cost_of(const Route& route, const Destination& destination, Spot from);
// True if a route may pass through one of these tiles.
bool may_cross(const Route& route, Vec2 from, const Grid& grid, const TileSet& tiles);

}  // namespace droveway
