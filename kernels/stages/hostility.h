#pragma once

#include "kernels/stages/right_of_way.h"

// Enemies have no right of way between them. Whoever would run into the other is the one that is stopped.
namespace droveway {

// A bit for each faction that agents with these flags are hostile to.
template <class F>
DW_SHARED Int<F> enemies_of(const TickView& view, Int<F> flags) {
  const Hostility& hostility = view.settings.hostility;
  return hostility.exists ? load_integers(hostility.enemies, slots_at<F>(flags >> kFactionShift)) : Int<F>{};
}

// Where the layers let one of them walk through the other, they do as any two would.
template <class F>
DW_SHARED Mask<F> are_at_odds(const Standing<F>& self, Int<F> enemies, const Standing<F>& other, Int<F> other_faction) {
  return ((enemies >> other_faction) & 1) != 0 && ((self.layers >> kLayerBits) & other.layers & kAllLayers) != 0 &&
         ((other.layers >> kLayerBits) & self.layers & kAllLayers) != 0;
}

// The part of avoiding an enemy that falls to an agent. One at rest stands its ground.
template <class F>
DW_SHARED F share_of_avoiding_enemy(const Standing<F>& self, const Standing<F>& other) {
  return (self.rank & kUnderWay) == 0 ? F{} : ((other.rank & kUnderWay) != 0 ? splat<F>(0.5F) : splat<F>(1));
}

// The part of an overlap with an enemy that falls to an agent, from how far each is about to move toward the other.
template <class F>
DW_SHARED F share_of_clash(const Standing<F>& self, F advance, const Standing<F>& other, F other_advance) {
  const auto blame = [](const Standing<F>& one, F toward) {
    // These decide it where neither advances.
    const F slight = (one.rank & kUnderWay) != 0 ? splat<F>(1e-3F) : splat<F>(1e-6F);
    return greater(toward, F{}) + (one.rank >= kUnyielding ? F{} : slight * one.radius);
  };
  const F own = blame(self, advance);
  return own / greater(own + blame(other, other_advance), splat<F>(kTiny));
}

}  // namespace droveway
