#pragma once

#include <vector>

#include "host/queries/inspection.h"
#include "service/viewer/palette.h"

namespace droveway {

// A tint on the ground.
struct Marking {
  Shape shape;
  std::optional<int> floor;  // none if it is on all
  Colour colour = 0;
};

// A world's areas and links, as pictures show them. A one-way link is pointed.
std::vector<Marking> markings_of(const Inspector& inspector);

}  // namespace droveway
