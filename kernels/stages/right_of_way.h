#pragma once

#include "kernels/stages/tick_view.h"

// Decides how a pair of agents splits the work of avoiding each other.
namespace droveway {

// A rank's bits, from the top: never yields, under way, the order's seniority. The higher rank has right of way.
inline constexpr std::int32_t kUnyielding = 1 << 30;
inline constexpr std::int32_t kUnderWay = 1 << kSeniorityBits;
inline constexpr std::int32_t kSeniorityMask = kUnderWay - 1;

inline constexpr float kWinnersShare = 0.1F;

// The second quad of a Body.
template <class F>
struct Standing {
  F radius;
  F to_go;
  Int<F> rank;
  Int<F> handle;
};

template <class F>
DW_SHARED Standing<F> load_standing(const Body* bodies, const Slots<F>& slots) {
  const Quad<F> quad = load_quad(bodies, slots, 1);
  return {quad.a, quad.b, Lanes<F>::bits(quad.c), Lanes<F>::bits(quad.d)};
}

// The part of a correction that falls to `self`. The two shares of a pair add up to 1, unless neither yields.
template <class F>
DW_SHARED F share_of_correction(const Standing<F>& self, const Standing<F>& other) {
  const Mask<F> ahead = self.to_go < other.to_go || (self.to_go == other.to_go && self.handle < other.handle);
  const Mask<F> wins = self.rank > other.rank || (self.rank == other.rank && ahead);
  F share = wins ? splat<F>(kWinnersShare) : splat<F>(1 - kWinnersShare);
  share = (self.rank | other.rank) < kUnderWay ? splat<F>(0.5F) : share;
  share = other.rank >= kUnyielding ? splat<F>(1) : share;
  return self.rank >= kUnyielding ? F{} : share;
}

// A direction in which `self` leaves another agent on the very same spot. The other takes the opposite one.
template <class F>
DW_SHARED Vec<F> parting_direction(Int<F> self, Int<F> other) {
  // Multiples of these, modulo 256, scatter consecutive handles evenly over a square.
  const Int<F> x = ((self * 193) & 255) - ((other * 193) & 255);
  const Int<F> y = ((self * 145) & 255) - ((other * 145) & 255);
  return unit(Vec<F>{Lanes<F>::to_float(x) + (self < other ? splat<F>(0.5F) : splat<F>(-0.5F)), Lanes<F>::to_float(y)});
}

}  // namespace droveway
