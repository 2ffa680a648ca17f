#pragma once

#include <cstdint>
#include <map>

#include "host/ground/clearance.h"

namespace droveway {

// Whom a plan is for.
struct Traveller {
  Size size = 0;
  Faction faction = 0;
  auto operator<=>(const Traveller&) const = default;
};

// The sizes, factions and speeds of the walkers that are in the world now, so that nothing is kept for those that have
// gone.
class Census {
 public:
  explicit Census(float cell_size) : cell_size_(cell_size) {}

  // Counts a walker in, or out if `change` is -1.
  void count(const AgentTraits& walker, int change);
  // The same for a speed that one is driven at.
  void count_speed(float speed, int change);

  // By their own sizes and factions.
  [[nodiscard]] const std::map<Traveller, std::int64_t>& travellers() const { return travellers_; }
  // Changes when one of those comes or goes.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  [[nodiscard]] bool has_pedestrians() const { return pedestrians_ > 0; }
  // Each is 0 with no walkers.
  [[nodiscard]] Size largest() const { return travellers_.empty() ? 0 : travellers_.rbegin()->first.size; }
  [[nodiscard]] Size mean() const { return walkers_ > 0 ? static_cast<Size>(size_sum_ / walkers_) : 0; }
  // Rounded up by under a hundredth.
  [[nodiscard]] float top_speed() const { return speeds_.empty() ? 0 : speeds_.rbegin()->first; }

 private:
  float cell_size_;
  std::map<Traveller, std::int64_t> travellers_;
  std::map<float, std::int64_t> speeds_;
  std::int64_t walkers_ = 0;
  std::int64_t pedestrians_ = 0;
  std::int64_t size_sum_ = 0;
  std::uint64_t revision_ = 0;
};

}  // namespace droveway
