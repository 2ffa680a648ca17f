#pragma once

#include "kernels/stages/encounter.h"

// How an agent gets past what ORCA alone would leave it pressing against.
namespace droveway {

// Nearly square to its way, which gets it out of the notch between any two discs.
inline constexpr float kSwerveSine = 0.92F;

// Turns an agent aside, by up to `sine`, from a neighbour that is close ahead and in its path.
template <class F>
DW_SHARED void swerve(const Encounter<F>& other, F distance, F sine, Mask<F> wanted, Courtesy<F>& courtesy) {
  constexpr float kFromRadii = 1.7F;
  const F one = splat<F>(1);
  const F nearness = clamped(2 * (kFromRadii - distance / other.radii), F{}, one);
  const F in_path = clamped(2 * (1.0F - magnitude(cross(courtesy.way, other.apart)) / other.radii), F{}, one);
  const F turn = dot(courtesy.way, other.apart) > 0.0F ? sine * nearness * in_path : F{};
  courtesy.turn = wanted && magnitude(turn) > magnitude(courtesy.turn) ? turn : courtesy.turn;
}

// ORCA picks no side of a slower body that is dead ahead. The least turn to the right does.
template <class F>
DW_SHARED void pick_a_side(const Encounter<F>& other, Courtesy<F>& courtesy) {
  constexpr float kNudgeSine = 0.1F;
  const Mask<F> is_dead_ahead = magnitude(cross(courtesy.way, other.apart)) < other.radii / 64 &&
                                dot(courtesy.way, other.apart) > 0.0F &&
                                dot(courtesy.way, other.velocity) < kFreePace * courtesy.top_speed;
  courtesy.turn = other.concerns && is_dead_ahead && courtesy.turn == 0.0F ? splat<F>(kNudgeSine) : courtesy.turn;
}

// All the discs of a moving obstacle turn an agent the same way: away from the obstacle's middle.
template <class F>
DW_SHARED void go_round_obstacle(const TickView& view, const Encounter<F>& other, F distance, Mask<F> is_disc,
                                 Courtesy<F>& courtesy) {
  const Rows<F, Mark> middle = load_rows<F, Mark>(view.marks, slots_at<F>(load_integers(view.handles, other.slots)));
  const Mask<F> is_to_left = cross(courtesy.way, DW_READ(middle, position) - courtesy.position) >= 0.0F;
  swerve(other, distance, is_to_left ? splat<F>(kSwerveSine) : splat<F>(-kSwerveSine), is_disc, courtesy);
}

// One that looks for room turns aside from the pile, and less from those ahead who are doing the same, so that a thick
// crowd flows round.
template <class F>
DW_SHARED void go_round_pile(const Standing<F>& self, const Encounter<F>& other, Int<F> other_flags, F distance,
                             Mask<F> is_pile, Courtesy<F>& courtesy) {
  constexpr float kFollowingSine = 0.7F;
  constexpr float kClosedUp = 1.03F;  // these two are in summed radii
  constexpr float kTurnedFrom = 1.3F;
  constexpr float kAheadCosine = 0.7F;
  const F ahead = dot(courtesy.way, other.apart);
  const Mask<F> leads_round = other.concerns && other.standing.rank == self.rank && (other_flags & kGoesRound) != 0;
  const Mask<F> turns = (courtesy.flags & (kLooksLeft | kLooksRight)) != 0 && (is_pile || leads_round);
  const F sine = is_pile ? splat<F>(kSwerveSine) : splat<F>(kFollowingSine);
  swerve(other, distance, (courtesy.flags & kLooksLeft) != 0 ? -sine : sine, turns, courtesy);
  courtesy.findings |=
      bits_if<F>(is_pile && ahead > 0.0F && distance < other.radii * kClosedUp, kMeetsPile) |
      bits_if<F>(turns && ahead > kAheadCosine * distance && distance < other.radii * kTurnedFrom, kGoesRound);
}

// Which of a pair stands firm, if either does.
template <class F>
struct Firmness {
  Mask<F> own;
  Mask<F> others;
};

// At a goal, those who have settled stand firm against the rest of their group. So does an agent at rest against its
// followers.
template <class F>
DW_SHARED Firmness<F> meet_near_goal(const TickView& view, const Standing<F>& self, const Encounter<F>& other,
                                     Int<F> other_flags, F distance, Courtesy<F>& courtesy) {
  const Int<F> other_rank = other.standing.rank;
  const Mask<F> is_pile = other.concerns && is_of_pile(self.rank, courtesy.flags, other_rank);
  go_round_pile(self, other, other_flags, distance, is_pile, courtesy);
  Firmness<F> firm{is_of_pile(other_rank, other_flags, self.rank), is_pile};
  if (any<F>(((courtesy.flags | other_flags) & kFollows) != 0 && (self.rank & other_rank & kUnderWay) == 0)) {
    const Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, other.slots);
    const F same = other.radii * other.radii / 64;
    firm.own = firm.own || ((other_flags & kFollows) != 0 && (self.rank & kUnderWay) == 0 &&
                            length_squared(DW_READ(intent, corner) - courtesy.position) < same);
    firm.others = firm.others || ((courtesy.flags & kFollows) != 0 && (other_rank & kUnderWay) == 0 &&
                                  length_squared(courtesy.corner - courtesy.position - other.apart) < same);
  }
  const Mask<F> same_priority = (self.rank ^ other_rank) < kPriorityUnit;
  return {firm.own && same_priority, firm.others && same_priority};
}

// Two agents that are stuck against each other take turns at backing off, and whichever has room to goes on with it
// until the other is past. Those behind it back off too.
template <class F>
DW_SHARED void break_deadlock(const TickView& view, const Encounter<F>& other, Int<F> other_flags, F distance,
                              Mask<F> wins, Courtesy<F>& courtesy) {
  constexpr float kTurnSeconds = 2;
  constexpr float kRoomRadii = 1.6F;
  constexpr float kStandOffRadii = 1.5F;  // it stops a little short of that, so as not to lose the other
  constexpr float kAheadCosine = 0.25F;
  const Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, other.slots);
  const Vec<F> other_way = unit(DW_READ(intent, preferred_velocity));
  const Mask<F> is_ahead = other.concerns && (other.standing.rank & kUnderWay) != 0 &&
                           distance < kRoomRadii * other.radii &&
                           dot(courtesy.way, other.apart) > kAheadCosine * distance;
  const Mask<F> comes_at_it = dot(other_way, other.apart) < -kAheadCosine * distance;
  const auto turn_ticks = static_cast<std::uint64_t>(kTurnSeconds * view.settings.tick_rate) + 1;
  const Mask<F> its_turn = view.settings.ways.tick / turn_ticks % 2 == 0 ? wins : !wins;
  const Mask<F> other_backs = (other_flags & kBacksOff) != 0;
  const Mask<F> yields = !other_backs && (((courtesy.flags & kIsStuck) != 0 && its_turn) ||
                                          (courtesy.flags & (kIsStuck | kBacksOff)) == kBacksOff);
  const Mask<F> backs = is_ahead && ((comes_at_it && yields) || (!comes_at_it && other_backs));
  courtesy.findings |= bits_if<F>(backs, kBacksOff);
  const F haste = clamped(2 * (kStandOffRadii - distance / other.radii), F{}, splat<F>(1));
  courtesy.retreat = choose<F>(backs, courtesy.retreat - unit(other.apart) * haste, courtesy.retreat);
}

}  // namespace droveway
