#pragma once

#include <vector>

#include "host/model/map.h"

namespace droveway {

// How a map hangs together, as the planners see it.
struct Survey {
  struct Island {
    float area = 0;
    Spot middle;  // a place on it that is far from walls
  };

  // The tightest point of the widest way between two roomier places.
  struct Narrows {
    Spot position;
    int floor = 0;
    float radius = 0;  // the largest that is routed through
  };

  std::vector<Island> islands;   // from the largest; no agent of any size can walk from one to another
  std::vector<Narrows> narrows;  // from the narrowest
  float widest_radius = 0;       // narrows that this fits through are not listed
};

// Throws InputError.
Survey survey(const Map& map);

}  // namespace droveway
