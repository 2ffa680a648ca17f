#pragma once

#include "kernels/stages/floor_heights.h"

// Decides how a pair of agents splits the work of avoiding each other.
namespace droveway {

// A rank's bits, from the top: never yields, the user's priority, under way, the order's seniority, awake.
// The higher rank has right of way.
inline constexpr std::int32_t kAwake = 1;
inline constexpr int kSeniorityShift = 1;
inline constexpr std::int32_t kSeniorityMask = kMostSeniority << kSeniorityShift;
inline constexpr std::int32_t kUnderWay = (kMostSeniority + 1) << kSeniorityShift;
inline constexpr std::int32_t kPriorityUnit = 2 * kUnderWay;
inline constexpr std::int32_t kUnyielding = 256 * kPriorityUnit;

// True if `other` has settled at the goal that an agent with this rank and these flags is near.
template <class I>
DW_SHARED auto is_of_pile(I rank, std::type_identity_t<I> flags, I other) {
  return (flags & kNearGoal) != 0 && ((rank ^ other) & (kSeniorityMask | kUnderWay)) == kUnderWay;
}

// A Body, and its slot.
template <class F>
struct Standing {
  F radius;
  F to_go;
  Int<F> rank;
  Int<F> layers;
  Int<F> slot;
};

template <class F>
DW_SHARED Standing<F> load_standing(const TickView& view, const Slots<F>& slots) {
  const Rows<F, Body> body = load_rows<F, Body>(view.bodies, slots);
  return {DW_READ(body, radius), DW_READ(body, to_go), DW_READ(body, rank), DW_READ(body, layers), slots.numbers()};
}

DW_SHARED bool is_awake(const TickView& view, int slot) { return (view.flags[slot] & kIsAwake) != 0; }

// The layers whose holding agents are walls to a body.
template <class I>
DW_SHARED I heeded_layers(I rank, I layers) {
  return rank >= kUnyielding ? I{} : (layers >> kLayerBits) & kAllLayers;
}

// All that is a wall to the agent in a slot.
DW_SHARED Heeds heeded_walls(const TickView& view, int slot) {
  return {heeded_layers(view.bodies[slot].rank, view.bodies[slot].layers) | faction_bit(view.own[slot].faction),
          height_in(view, slot)};
}

template <class F>
DW_SHARED Mask<F> makes_no_effort(const Standing<F>& self, const Standing<F>& toward) {
  return self.rank >= kUnyielding || ((self.layers >> kLayerBits) & toward.layers & kAllLayers) == 0;
}

template <class F>
DW_SHARED Mask<F> has_right_of_way(const Standing<F>& self, const Standing<F>& other) {
  const Mask<F> ahead = self.to_go < other.to_go || (self.to_go == other.to_go && self.slot < other.slot);
  return self.rank > other.rank || (self.rank == other.rank && ahead);
}

// The part of a correction that falls to `self`, an agent that yields. The two shares of a pair add up to 1.
// `squeeze` is their overlap as a part of their summed radii: right of way fades as it grows, so that a winner
// can shove a crowd aside but not crush it.
template <class F>
DW_SHARED F share_of_correction(const Standing<F>& self, const Standing<F>& other, Mask<F> wins, F squeeze) {
  constexpr float kWinnersShare = 0.15F;
  constexpr float kFirmShare = 0.02F;
  constexpr float kFadeFrom = 0.005F;
  constexpr float kFadeTo = 0.035F;
  const Mask<F> equals = ((self.rank | other.rank) & kUnderWay) == 0 && (self.rank ^ other.rank) < kPriorityUnit;
  // One at rest that has right of way over one under way stands almost firm, and for three times the squeeze.
  const Mask<F> is_firm = ((wins ? other.rank & ~self.rank : self.rank & ~other.rank) & kUnderWay) != 0;
  const F fade = (kFadeTo - (is_firm ? squeeze * (1.0F / 3) : squeeze)) * (1 / (kFadeTo - kFadeFrom));
  const F advantage =
      (is_firm ? splat<F>(0.5F - kFirmShare) : splat<F>(0.5F - kWinnersShare)) * clamped(fade, F{}, splat<F>(1));
  const F share = equals ? splat<F>(0.5F) : (wins ? 0.5F - advantage : 0.5F + advantage);
  return makes_no_effort(other, self) ? splat<F>(1) : share;
}

// A direction in which `self` leaves another agent on the very same spot. The other takes the opposite one.
template <class F>
DW_SHARED Vec<F> parting_direction(Int<F> self, Int<F> other) {
  // Multiples of these, modulo 256, scatter consecutive slots evenly over a square.
  const Int<F> x = ((self * 193) & 255) - ((other * 193) & 255);
  const Int<F> y = ((self * 145) & 255) - ((other * 145) & 255);
  return unit(Vec<F>{Lanes<F>::to_float(x) + (self < other ? splat<F>(0.5F) : splat<F>(-0.5F)), Lanes<F>::to_float(y)});
}

}  // namespace droveway
