#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "host/fields/field_cache.h"
#include "host/model/order.h"

namespace droveway {

// The part of an order for agents that share a router and are bound for one place.
struct Branch {
  std::shared_ptr<const Destination> destination;
  Cell anchor;  // where one of its agents stood
  std::uint32_t plan = 0;
  bool is_partial = false;
  Field* field = nullptr;
  std::uint16_t factions = 0;  // a bit for each that its agents have
  bool has_smaller = false;    // some were smaller than its router's size when they were all looked at
};

// The agents of all the orders that were given for one goal in one tick.
struct Company {
  std::size_t count = 0;
  Box spread;
};

// What has been worked out for an order to walkers.
struct OrderPlan {
  [[nodiscard]] const Goals& goals() const { return order->target ? chased : order->goals; }
  [[nodiscard]] std::uint32_t count_field_tiles() const {
    std::uint32_t count = 0;
    for (const Branch& branch : branches) count += branch.field != nullptr ? branch.field->tiles.size() : 0;
    return count;
  }

  Order* order = nullptr;
  std::uint32_t own_plan = 0;                // for those that are steered, pending or at rest
  std::optional<std::uint32_t> coarse_plan;  // for those that head straight for the goal until their turn comes
  Goals chased;                              // of a follow: where its target was when last planned for
  std::vector<Branch> branches;
  const Company* company = nullptr;  // in its first tick, if other orders are in it
  bool by_field = false;
  bool is_new = true;
  std::uint8_t ticks_waited = 0;  // for a field
  bool has_trapped = false;       // some agent of it can reach no cell
  std::uint32_t field_tiles = 0;  // as first solved after all of its agents were looked at, or 0
  std::vector<Handle> arrived;    // with some that have since set off, or had another order

  // Since it was last planned.
  std::vector<Handle> astray;  // agents that need sending on their way again
  bool ground_changed = false;
  bool ground_opened = false;
  bool may_be_split = false;  // an edit may have cut some of its agents off
};

}  // namespace droveway
