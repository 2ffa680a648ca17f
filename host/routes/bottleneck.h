#pragma once

#include <optional>

#include "host/ground/ground.h"

namespace droveway {

// The tightest place on the widest way between an agent and a goal that it has no route to.
struct Bottleneck {
  Spot position;
  float width = 0;
  bool is_held = false;  // the walls leave room, and holding agents take it
};

// Nothing if there is no way for an agent of any size. It takes no link. It may search the whole map, and changes
// nothing.
std::optional<Bottleneck> find_bottleneck(const Ground& ground, Spot from, float radius, Faction faction,
                                          const Goals& goals);

}  // namespace droveway
