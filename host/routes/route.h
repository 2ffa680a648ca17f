#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/model/features.h"
#include "kernels/core/grid.h"

namespace droveway {

// A crossing from one tile to the next, or over a link or a seam. It names cells, so it outlasts edits elsewhere.
struct Hop {
  Cell exit;
  Cell entry;
  std::uint32_t cost_beyond = 0;  // from `entry` to the goal
  std::optional<LinkKey> link;
};

struct Corner {
  Spot point;
  std::optional<LinkKey> link;  // that leads from here to the next corner
};

// A way to a goal: corners for the near part, and hops for the rest until it is refined.
struct Route {
  std::vector<Corner> corners;
  std::vector<Hop> hops;
  std::size_t next_hop = 0;  // the first that has not been refined
  Cell reached;              // where the corners end, unless it is whole
  bool is_whole = false;     // the corners reach the goal

  void clear() {
    corners.clear();
    hops.clear();
    next_hop = 0;
    reached = {};
    is_whole = false;
  }
};

}  // namespace droveway
