#pragma once

#include "kernels/stages/tick_view.h"

// Which way an agent faces.
namespace droveway {

// Between where it goes and where it wants to, so that neither jostling nor a small shove spins it round. Zero if it
// has no reason to turn.
template <class F>
DW_SHARED Vec<F> way_to_face(Vec<F> velocity, Vec<F> wish, F max_speed) {
  const Vec<F> way = velocity + wish;
  const F least = max_speed * (length_squared(wish) == 0.0F ? splat<F>(0.5F) : splat<F>(0.02F));
  return choose<F>(length(way) > least, way, {});
}

// After one tick's turn toward `way`, which may have any length.
template <class F>
DW_SHARED Vec<F> turned(Vec<F> facing, Vec<F> way, F turn_rate, float tick_rate) {
  const F size = length(way);
  const Mask<F> turns = size > 0.0F;
  F sine = cross(facing, way) / (turns ? size : splat<F>(1));
  sine = dot(facing, way) < 0.0F ? (sine < 0.0F ? splat<F>(-1) : splat<F>(1)) : sine;
  const F limit = turn_rate / tick_rate;
  const F ease = greater(turn_rate * (kTurnEasePerSecond / kTurnRadiansPerSecond), splat<F>(kTurnEasePerSecond));
  const F turn = clamped(sine * lesser(ease / tick_rate, splat<F>(1)), -limit, limit);
  return choose<F>(turns, unit(facing + left_of(facing) * turn) + Vec<F>{}, facing);
}

// The part of its speed that an agent which only moves forward may use, by the cosine of how far off it faces. It turns
// on the spot until it is nearly in line, so it never circles its goal.
template <class F>
DW_SHARED F throttle_at(F cosine) {
  constexpr float kSetsOffCosine = 0.8F;
  constexpr float kInLineCosine = 0.97F;
  return clamped((cosine - kSetsOffCosine) * (1 / (kInLineCosine - kSetsOffCosine)), F{}, splat<F>(1));
}

}  // namespace droveway
