#include "host/model/manner.h"

#include <fmt/core.h>

#include "host/limits.h"
#include "host/model/checks.h"
#include "kernels/core/hash.h"
#include "kernels/records.h"

namespace droveway {

void check_manner(std::string_view command, const Manner& manner) {
  const auto check = [&](std::string_view field, const auto& value, float most) {
    const auto number = static_cast<float>(value.value_or(0));
    if (!(number >= 0 && number <= most)) check_range(fmt::format("{}.{}", command, field), number, 0, most);
  };
  check("priority", manner.priority, 255);
  check("max_acceleration", manner.max_acceleration, limits::kAcceleration);
  check("layers", manner.layers, kAllLayers);
  check("avoids", manner.avoids, kAllLayers);
  check("faction", manner.faction, kFactions - 1);
  if (manner.turn_rate)
    check_range(fmt::format("{}.turn_rate", command), *manner.turn_rate, limits::kLeastTurnRate, limits::kTurnRate);
}

void set_manner(AgentTraits& traits, const Manner& manner) {
  traits.priority = static_cast<std::uint8_t>(manner.priority.value_or(traits.priority));
  traits.max_acceleration = manner.max_acceleration.value_or(traits.max_acceleration);
  traits.layers = static_cast<std::uint16_t>(manner.layers.value_or(traits.layers));
  traits.avoids = static_cast<std::uint16_t>(manner.avoids.value_or(traits.avoids));
  traits.faction = static_cast<Faction>(manner.faction.value_or(traits.faction));
  if (manner.is_pedestrian)
    traits.temperament = *manner.is_pedestrian ? static_cast<std::uint8_t>(1 + mix(1, traits.id) % 255) : 0;
}

}  // namespace droveway
