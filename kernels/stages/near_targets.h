#pragma once

#include "kernels/stages/hunter.h"
#include "kernels/stages/strips.h"

// Finds the nearest hostile in the neighbour grid. It steps over runs of friends a word at a time.
namespace droveway {

DW_SHARED void note_factions(const TickView& view, int word) {
  std::uint32_t factions = 0;
  const int end = lesser((word + 1) * kSlotsPerWord, view.settings.agent_count);
  for (int slot = word * kSlotsPerWord; slot < end; ++slot) factions |= 1U << (view.flags[slot] >> kFactionShift);
  view.factions[word] = factions;
}

struct Lookout {
  const Hunter& self;
  Sighting nearest;
  int looks_left;  // at hostiles, so that a heap of them on one spot is not quadratic

  DW_SHARED void consider(Handle other, float gap) {
    if (gap < nearest.gap && can_strike(self, other)) nearest = {other, gap};
  }

  DW_SHARED void scan_ground(Range slots) {
    const TickView& view = self.view;
    const bool is_level = view.treads == nullptr && !self.flies;
    const auto end = static_cast<int>(slots.first + slots.count);
    for (auto slot = static_cast<int>(slots.first); slot < end && looks_left > 0; ++slot) {
      if ((view.factions[slot / kSlotsPerWord] & self.enemies) == 0) {
        slot |= kSlotsPerWord - 1;
        continue;
      }
      if ((self.enemies >> (view.flags[slot] >> kFactionShift) & 1U) == 0) continue;
      --looks_left;
      const Motion trial = view.trials[slot];
      const float gap = length(trial.position + trial.change - self.position) - self.radius - view.bodies[slot].radius;
      if (gap < nearest.gap) consider(view.handles[slot], is_level ? gap : gap_to(self, view.handles[slot]));
    }
  }

  // A walker cannot go after a flyer, so only one in range counts.
  DW_SHARED void scan_air(Range slots) {
    const TickView& view = self.view;
    for (std::uint32_t slot = slots.first; slot < slots.first + slots.count && looks_left > 0; ++slot) {
      if ((self.enemies >> view.air.sorted[slot - view.settings.agent_count].faction & 1U) == 0) continue;
      --looks_left;
      const float gap = gap_to(self, view.handles[slot]);
      if (self.flies || gap <= self.range) consider(view.handles[slot], gap);
    }
  }
};

enum class Stratum : std::uint8_t { kOrdinary, kGiants, kAir };

DW_SHARED int strip_in(const Strips& strips, Stratum stratum, float y) {
  return stratum == Stratum::kAir ? air_strip_at(strips, y) : strip_at(strips, y, stratum == Stratum::kGiants);
}

// Where hostiles are few, this is quicker than finding the part of a strip that is in reach.
DW_SHARED bool may_hold_hostiles(const Hunter& self, int strip) {
  constexpr int kMostWords = 32;
  const int first = self.view.strip_starts[strip] / kSlotsPerWord;
  const int end = (self.view.strip_starts[strip + 1] + kSlotsPerWord - 1) / kSlotsPerWord;
  for (int word = first; word < end; ++word) {
    if ((self.view.factions[word] & self.enemies) != 0 || word == first + kMostWords) return true;
  }
  return false;
}

// From its own strip outward, and no farther than the nearest so far.
DW_SHARED void scan_stratum(Lookout& lookout, Stratum stratum) {
  const Hunter& self = lookout.self;
  const TickSettings& settings = self.view.settings;
  const Strips& strips = self.view.strips;
  const bool is_air = stratum == Stratum::kAir;
  const float largest = is_air
                            ? settings.air.largest_radius
                            : lesser(settings.largest_radius, stratum == Stratum::kGiants ? kHuge : strips.giant_above);
  // The strips have them where they were before they moved.
  const float margin =
      self.radius + largest + (is_air ? settings.air.top_speed : settings.top_speed) / settings.tick_rate;
  const float most = is_air && !self.flies ? self.range : kHuge;
  const int own = strip_in(strips, stratum, self.position.y);
  for (int turn = 0; lookout.looks_left > 0; ++turn) {
    const int away = (turn + 1) / 2;
    const int strip = turn % 2 == 0 ? own - away : own + away;
    const float reach = greater(lesser(lookout.nearest.gap, most), 0.0F) + margin;
    const int lowest = strip_in(strips, stratum, self.position.y - reach);
    const int highest = strip_in(strips, stratum, self.position.y + reach);
    if (own - away < lowest && own + away > highest) return;
    if (strip < lowest || strip > highest || (!is_air && !may_hold_hostiles(self, strip))) continue;
    const Range slots = slots_between(self.view, strip, self.position.x - reach, self.position.x + reach);
    if (is_air) {
      lookout.scan_air(slots);
    } else {
      lookout.scan_ground(slots);
    }
  }
}

// Of those that it could strike, whose edges are within `reach` of its own.
DW_SHARED Sighting nearest_hostile(const Hunter& self, float reach) {
  constexpr int kMostLooks = 1024;  // in each stratum
  Lookout lookout{self, {kNobody, reach}, 0};
  DW_KEEP_LOOP
  for (int index = 0; index <= static_cast<int>(Stratum::kAir); ++index) {
    const auto stratum = static_cast<Stratum>(index);
    lookout.looks_left = kMostLooks;
    const bool exists = stratum == Stratum::kAir ? self.view.settings.air.flyer_count > 0
                                                 : stratum == Stratum::kOrdinary || has_giants(self.view.strips);
    if (exists) scan_stratum(lookout, stratum);
  }
  const Handle found = lookout.nearest.agent;
  return {found, found != kNobody ? gap_to(self, found) : kHuge};
}

}  // namespace droveway
