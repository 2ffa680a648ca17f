#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/core/hash.h"
#include "kernels/records.h"

namespace droveway {

// Which factions are hostile to which. None is to itself.
class Relations {
 public:
  void set(int faction, int other, bool is_hostile) {
    if (are_hostile(faction, other) == is_hostile) return;
    hostility_.enemies[faction] ^= 1U << other;
    hostility_.enemies[other] ^= 1U << faction;
    hostility_.exists = std::ranges::max(hostility_.enemies) != 0;
    hash_ ^= mix(kFactions, std::uint64_t{1} << faction | std::uint64_t{1} << other);
  }

  [[nodiscard]] bool are_hostile(int faction, int other) const { return (enemies_of(faction) >> other & 1U) != 0; }
  // A bit for each.
  [[nodiscard]] std::uint32_t enemies_of(int faction) const { return hostility_.enemies[faction]; }
  [[nodiscard]] const Hostility& hostility() const { return hostility_; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

 private:
  Hostility hostility_;
  std::uint64_t hash_ = 0;
};

}  // namespace droveway
