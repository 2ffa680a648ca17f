#pragma once

#include <vector>

#include "host/ground/passable_cells.h"
#include "host/routes/route.h"

namespace droveway {

// True if a straight walk can replace one that costs `cost`: it is clear, and no dearer.
bool can_cut(const Mover& mover, Spot from, Spot to, float cost);
// The same, in place of the two legs by way of `corner`.
bool can_cut_corner(const Mover& mover, Spot from, Spot corner, Spot to);

// Drops the corners that can be cut, so that the way runs at any angle. Its ends and links stay.
// Congestion is left out: it decides which side of a wall to pass, but a crowd would lock up on a corner in the open.
void pull_taut(const Mover& mover, std::vector<Corner>& corners);
// A body of over a cell in radius rounds a wall in an arc, which one corner fits badly. This shortens a taut path by
// giving it more. It is for paths that a game asks for; an agent's route is not worth the time.
void hug_walls(const Mover& mover, std::vector<Corner>& corners);

// Tells the two ways over a link apart.
bool goes_same_way(const Mover& mover, const Connection& connection, Spot from, Spot to);

// Shifts each crossing of a wide link to the connection that makes the way shortest.
void choose_connections(const Mover& mover, const Goals& goals, Route& route);

// Replaces each corner by a curve through it, which starts up to `reach` before it and ends as far beyond.
// The curve swings outward, away from the wall. A corner with no room for that stays sharp.
std::vector<Corner> with_rounded_corners(const Mover& mover, const std::vector<Corner>& corners, float reach);

}  // namespace droveway
