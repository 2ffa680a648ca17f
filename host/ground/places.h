#pragma once

#include <optional>

#include "host/ground/passable_cells.h"

// Finds places where an agent can stand.
namespace droveway {

// The open cell where an agent at `point` joins the grid: the nearest that it can walk straight to, or failing
// that, the nearest in plain view that it can slide along the walls to. Holding agents do not stop that.
std::optional<Cell> anchor_of(const Mover& mover, Spot point);

// The open cell nearest to a zone, on one of these islands, or on any if none is listed.
std::optional<Cell> nearest_open_cell(const PassableCells& passable, const Zone& zone,
                                      std::span<const Island> islands = {});

// `point` if an agent fits there, or else about the nearest place where it does. That is not beyond another wall,
// unless there is no other way out nearby.
std::optional<Spot> nearest_fit(const PassableCells& passable, Spot point, float radius);

// About the nearest place to a zone, or in it, where an agent fits. Looks little farther than `most`.
// Slower than nearest_fit, but it reads only the walls, so a command that is then refused has disturbed no plan.
std::optional<Spot> nearest_standing_place(const Ground& ground, const Zone& zone, float radius, float most);

}  // namespace droveway
