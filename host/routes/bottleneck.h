#pragma once

#include <optional>

#include "host/ground/passable_cells.h"

namespace droveway {

// The tightest place on the widest way between an agent and a goal that it has no route to.
struct Bottleneck {
  Spot position;
  float width = 0;
  bool is_held = false;        // the walls leave room, and holding agents take it
  std::optional<LinkId> link;  // there is no way but by this link, which the agent may not take
};

// Nothing if there is no way for an agent of any size. It takes each of the traveller's islands in one step, and walks
// cell by cell only through what is too tight for it. All on one island get the same answer.
std::optional<Bottleneck> find_bottleneck(const PassableCells& passable, Spot from, std::optional<Cell> anchor,
                                          const Goals& goals);

}  // namespace droveway
