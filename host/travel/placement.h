#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "host/model/order_table.h"
#include "host/routes/routers.h"
#include "host/travel/crossings.h"

namespace droveway {

// Gets walkers out of the obstacles that they are put in, or that are put on them, and keeps them off each other.
class Placement {
 public:
  Placement(Routers& routers, Backend& backend, OrderTable& orders, StatusLog& log)
      : routers_(routers), backend_(backend), orders_(orders), log_(log) {}

  // It may be in an obstacle.
  void check(Handle agent) { unplaced_.push_back(agent); }
  // Before a tick's commands. Takes over the agents that have reached the far end of a link.
  void land(Crossings& crossings);
  // After them, since a handle that is now free may go to an obstacle's disc.
  void forget_absent();
  // Once the ground is up to date. It also checks everyone whom an edit may have covered.
  void push_out_of_obstacles();
  // Before they are carried: has those who land in this tick do so beside whoever stands there.
  void make_room_to_land(Crossings& crossings);

 private:
  friend class Resume;

  // And perhaps some that are near them, in no set order and some perhaps twice.
  [[nodiscard]] std::vector<Handle> agents_in(std::span<const Box> boxes, float margin) const;
  // Returns where it would fit, unless it does where it is, or nowhere.
  std::optional<Spot> find_way_out(Handle agent);
  void spread_out(std::vector<std::pair<Handle, Spot>>& pushed);

  Routers& routers_;
  Backend& backend_;
  Tables& tables_ = backend_.tables();
  OrderTable& orders_;
  StatusLog& log_;
  std::vector<Handle> unplaced_;
  std::vector<Handle> buried_;  // in an obstacle, with no room anywhere on the map
};

}  // namespace droveway
