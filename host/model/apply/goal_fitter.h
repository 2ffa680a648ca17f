#pragma once

#include "host/parts/world_parts.h"

namespace droveway {

// The default, if there is none.
float checked_snap_distance(std::string_view field, std::optional<float> distance);

// Puts goals where some agents fit. They all walk, or all fly.
class GoalFitter {
 public:
  struct Fitted {
    Zone zone;
    std::optional<Spot> snapped;  // where it was moved to, if it was
  };

  GoalFitter(WorldParts& world, std::span<const Handle> agents, float snap_distance);

  // Throws InputError if there is no room near it.
  [[nodiscard]] Fitted fit(std::string_view field, const Shape& shape, const Elevation& z) const {
    return largest_.flies ? fit_in_air(field, shape, z) : fit_on_ground(field, shape, z);
  }

 private:
  [[nodiscard]] Fitted fit_on_ground(std::string_view field, const Shape& shape, const Elevation& z) const;
  [[nodiscard]] Fitted fit_in_air(std::string_view field, const Shape& shape, const Elevation& z) const;

  WorldParts& world_;
  const AgentTraits& largest_;
  float snap_distance_;
};

}  // namespace droveway
