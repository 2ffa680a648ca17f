#pragma once

#include <memory>
#include <vector>

#include "host/fields/field_cache.h"
#include "host/model/order.h"

namespace droveway {

// The part of an order for agents of one size and faction that are bound for one place.
struct Branch {
  std::shared_ptr<const Destination> destination;
  std::uint32_t plan = 0;
  bool is_partial = false;
  FieldCache::Field* field = nullptr;
};

// What has been worked out for an order to walkers.
struct OrderPlan {
  [[nodiscard]] const Goals& goals() const { return order->target ? chased : order->goals; }

  Order* order = nullptr;
  std::uint32_t own_plan = 0;  // for those that are steered, pending or at rest
  Goals chased;                // of a follow: where its target was when last planned for
  std::vector<Branch> branches;
  bool by_field = false;
  bool is_new = true;
  bool ground_opened = false;  // since it was last planned
  bool has_trapped = false;    // some agent of it can reach no cell
};

}  // namespace droveway
