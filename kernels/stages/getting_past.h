#pragma once

#include "kernels/stages/encounter.h"

// How an agent gets past what ORCA alone would leave it pressing against.
namespace droveway {

// Nearly square to its way, which gets it out of the notch between any two discs.
inline constexpr float kSwerveSine = 0.92F;
// Two whose ways agree by more than this can be in one file.
inline constexpr float kInFileCosine = 0.7F;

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
  const Mask<F> is_in_line = other.concerns && magnitude(cross(courtesy.way, other.apart)) < other.radii * (1.0F / 64);
  if (!any<F>(is_in_line)) return;
  const Mask<F> is_dead_ahead = is_in_line && dot(courtesy.way, other.apart) > 0.0F &&
                                dot(courtesy.way, other.velocity) < kFreePace * courtesy.top_speed;
  courtesy.turn = is_dead_ahead && courtesy.turn == 0.0F ? splat<F>(kNudgeSine) : courtesy.turn;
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
  const Mask<F> keeps_off = is_pile && (courtesy.flags & (kIsPedestrian | kFights)) == kIsPedestrian;
  go_round_pile(self, other, other_flags, keeps_off ? distance * (1 / kStandingRadii) : distance, is_pile, courtesy);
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

// Of two strangers that have stalled head on, the one that `gives_way` backs off. If that leaves them stuck
// they take turns at it. Whichever has room to goes on until the other is past. In a narrow place, those
// behind it back off too.
template <class F>
DW_SHARED void break_deadlock(const TickView& view, const Encounter<F>& other, Int<F> other_flags, F distance,
                              Mask<F> wins, Mask<F> gives_way, Courtesy<F>& courtesy) {
  constexpr float kTurnSeconds = 2;
  constexpr float kRoomRadii = 1.6F;
  constexpr float kStandOffRadii = 1.5F;  // it stops a little short of that, so as not to lose the other
  constexpr float kAheadCosine = 0.25F;
  constexpr float kHeadOnCosine = -0.8F;
  const Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, other.slots);
  const Vec<F> other_way = unit(DW_READ(intent, preferred_velocity));
  const Mask<F> is_close =
      other.concerns && (other.standing.rank & kUnderWay) != 0 && distance < kRoomRadii * other.radii;
  const Mask<F> is_ahead = dot(courtesy.way, other.apart) > kAheadCosine * distance;
  const Mask<F> comes_at_it = dot(other_way, other.apart) < -kAheadCosine * distance;
  const Mask<F> clashes =
      (is_ahead && comes_at_it) || ((is_ahead || comes_at_it) && dot(courtesy.way, other_way) < 0.0F);
  const auto turn_ticks = static_cast<std::uint64_t>(kTurnSeconds * view.settings.tick_rate) + 1;
  const Mask<F> its_turn = view.settings.ways.tick / turn_ticks % 2 == 0 ? wins : !wins;
  const Mask<F> is_head_on = dot(courtesy.way, other_way) < kHeadOnCosine;
  const Mask<F> other_backs = (other_flags & kBacksOff) != 0;
  const Mask<F> begins = clashes && ((courtesy.flags & kIsStuck) != 0 ? its_turn : gives_way && is_head_on);
  const Mask<F> goes_on =
      (courtesy.flags & (kIsStuck | kBacksOff)) == kBacksOff && (clashes || dot(courtesy.way, other_way) < 0.0F);
  // Passed on to others, or in the open, it would go round in rings that never end.
  const Mask<F> is_next_in_file =
      is_ahead && dot(courtesy.way, other_way) > kInFileCosine && ((courtesy.flags | other_flags) & kInQueue) != 0;
  const Mask<F> backs = is_close && ((!other_backs && (begins || goes_on)) || (other_backs && is_next_in_file));
  courtesy.findings |= bits_if<F>(backs, kBacksOff);
  const F haste = clamped(2 * (kStandOffRadii - distance / other.radii), F{}, splat<F>(1));
  courtesy.retreat = choose<F>(backs, courtesy.retreat - unit(other.apart) * haste, courtesy.retreat);
}

// Those of the above that few pairs need. `wins` is the agent's right of way, were neither to stand firm.
template <class F>
DW_SHARED Firmness<F> get_past(const TickView& view, const Standing<F>& self, const Encounter<F>& other,
                               Int<F> other_flags, F distance, Mask<F> wins, Courtesy<F>& courtesy) {
  const Int<F> either = courtesy.flags | other_flags;
  const Mask<F> gives_way =
      (courtesy.flags & other_flags & kIsStalled) != 0 && other.standing.rank != self.rank && !wins;
  if (!any<F>((either & (kNearGoal | kBacksOff | kIsStuck | kIsDisc)) != 0 || gives_way)) return Firmness<F>{};
  const Mask<F> is_disc = other.concerns && (other_flags & kIsDisc) != 0;
  if (any<F>(is_disc)) go_round_obstacle(view, other, distance, is_disc, courtesy);
  if (any<F>((either & kBacksOff) != 0 || (courtesy.flags & kIsStuck) != 0 || gives_way))
    break_deadlock(view, other, other_flags, distance, wins, gives_way, courtesy);
  if (!any<F>((either & kNearGoal) != 0)) return Firmness<F>{};
  return meet_near_goal(view, self, other, other_flags, distance, courtesy);
}

}  // namespace droveway
