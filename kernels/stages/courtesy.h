#pragma once

#include "kernels/core/atomic.h"
#include "kernels/stages/right_of_way.h"

// What crowd rules add to ORCA: who queues behind whom, who steps aside or fans out, and who need not look back.
namespace droveway {

// One neighbour, as an agent sees it.
template <class F>
struct Encounter {
  Slots<F> slots;
  Standing<F> standing;
  Vec<F> apart;  // from the agent to the neighbour
  Vec<F> velocity;
  F radii;
  Mask<F> concerns;  // it exists, and the agent avoids it
};

// What an agent makes of its neighbours, gathered one by one, nearest first.
template <class F>
struct Courtesy {
  Vec<F> position;
  Vec<F> way;     // the direction that it prefers
  Vec<F> corner;  // see Intent
  Int<F> flags;   // see TickView
  F top_speed;    // of its present and its preferred velocity
  F queue_speed = splat<F>(kHuge);
  F narrows_speed = splat<F>(kHuge);
  Vec<F> sidestep{};
  Vec<F> retreat{};        // if it backs off, as a part of its top speed
  F crowding{};            // by those in file with it; positive if there is more on its left
  F squeeze{};             // its deepest overlap, as a part of the pair's summed radii
  Int<F> contact_count{};  // see Own::contacts
  Int<F> wins{};
  Int<F> findings{};  // see Own
  F turn{};           // the sine of its swerve round what will not make way; positive to the right
};

// The velocity that takes an agent out of a neighbour's path; zero if it is not in it.
// ORCA alone would let itself be herded along in front.
template <class F>
DW_SHARED Vec<F> step_out_of_path(const Encounter<F>& other, float horizon) {
  const F speed = length(other.velocity);
  const Vec<F> way = unit(other.velocity);
  const F ahead = -dot(other.apart, way);
  const F leftward = cross(other.apart, way);
  const Mask<F> in_path =
      ahead > 0.0F && ahead < other.radii + 2 * horizon * speed && magnitude(leftward) < other.radii;
  const F off_middle = other.standing.rank >= kUnyielding ? other.standing.to_go : F{};
  return choose<F>(in_path, left_of(way) * (leftward + off_middle >= 0.0F ? speed : -speed), {});
}

// The speed at which an agent can follow one that is ahead of it; kHuge if that one is not in its path.
template <class F>
DW_SHARED F speed_behind(const Encounter<F>& other, Vec<F> way) {
  constexpr float kClosingPerSecond = 4.0F;
  const F ahead = dot(way, other.apart);
  const F across = cross(way, other.apart);
  const F room = ahead - root(greater(other.radii * other.radii - across * across, F{}));
  const F speed = greater(dot(way, other.velocity), F{}) + greater(room, F{}) * kClosingPerSecond;
  return ahead > 0.0F && magnitude(across) < other.radii ? speed : splat<F>(kHuge);
}

// Wakes the sleepers that an agent overlaps, or could reach within its horizon.
template <class F>
DW_SHARED void wake_if_near(const TickView& view, const Encounter<F>& other, F distance, F speed) {
  const Mask<F> near = (other.standing.rank & kAwake) == 0 &&
                       distance < other.radii * (1 - 2 * kContactSlop) + speed * view.settings.agent_horizon;
  for (const int lane : LanesIn<F>(near)) raise_flag(view.disturbed + other.slots.at[lane]);
}

// How two agents under way stand to each other.
template <class F>
struct Relation {
  Mask<F> in_file;  // they have one order, or one priority and the same corner or narrows to pass
  Mask<F> wins;
  Mask<F> waits;
  Mask<F> queues;  // behind the other, if that one is in its path
};

template <class F>
DW_SHARED Relation<F> relation_to(const TickView& view, const Standing<F>& self, const Encounter<F>& other,
                                  Int<F> other_flags, const Courtesy<F>& courtesy) {
  constexpr float kSameCornerRadii = 4;
  constexpr float kSameWayCosine = 0.7F;
  constexpr float kOpposedCosine = -0.3F;
  constexpr float kHeldUpPace = 0.9F;
  const Mask<F> peers = (self.rank & kUnderWay) != 0 && (self.rank ^ other.standing.rank) < kUnderWay;
  const Mask<F> kin = peers && self.rank == other.standing.rank;
  const Mask<F> other_in_queue = (other_flags & kInQueue) != 0;
  const Mask<F> both_jammed = (other_flags & courtesy.flags & kIsJammed) != 0;
  // In the open, all that follows comes to this.
  if (!any<F>(other_in_queue || both_jammed || courtesy.corner.x < kHuge))
    return {kin, has_right_of_way(self, other.standing), Mask<F>{}, Mask<F>{}};

  const Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, other.slots);
  const Vec<F> corner = DW_READ(intent, corner);
  const Vec<F> other_wish = DW_READ(intent, preferred_velocity);
  const Vec<F> other_way = unit(other_wish);

  // At a corner the one in front leads, whatever its order. In the open, or head on at a door, that would
  // gridlock, so seniority decides.
  const F near = other.radii * kSameCornerRadii;
  const Mask<F> in_queue = (courtesy.flags & kInQueue) != 0;
  const F agreement = dot(courtesy.way, other_way);
  const Mask<F> head_on_at_narrows = (in_queue || other_in_queue) && agreement <= kOpposedCosine;
  const Mask<F> same_corner =
      !head_on_at_narrows && corner.x < kHuge && length_squared(corner - courtesy.corner) < near * near;
  const Mask<F> same_queue = in_queue && other_in_queue && agreement > 0.0F;
  const Mask<F> merging = peers && !kin && (same_corner || same_queue);
  const Mask<F> wins =
      merging ? dot(other.apart, courtesy.way + other_way) < 0.0F : has_right_of_way(self, other.standing);

  // Pressing on the one in front makes a jam at a gate shake and arch. Elsewhere, queueing would make a single file.
  const Mask<F> held_up = other_in_queue && dot(other.velocity, other_wish) < kHeldUpPace * length_squared(other_wish);
  const Mask<F> follows = kin || merging ? !wins : peers && agreement > kSameWayCosine;
  const Mask<F> queues = other.concerns && held_up && follows && other.standing.radius < self.radius * 1.4F;
  return {kin || merging, wins, queues || (other.concerns && both_jammed && follows), queues};
}

// Turns an agent aside, by up to `sine`, from a neighbour that is close ahead.
template <class F>
DW_SHARED void swerve(const Encounter<F>& other, F distance, F sine, Mask<F> wanted, Courtesy<F>& courtesy) {
  const F one = splat<F>(1);
  const F nearness = clamped(2.0F * (1.7F - distance / other.radii), F{}, one);
  const F in_path = clamped(2.0F * (1.0F - magnitude(cross(courtesy.way, other.apart)) / other.radii), F{}, one);
  const F turn = dot(courtesy.way, other.apart) > 0.0F ? sine * nearness * in_path : F{};
  courtesy.turn = wanted && magnitude(turn) > magnitude(courtesy.turn) ? turn : courtesy.turn;
}

// Which of a pair stands firm, if either does.
template <class F>
struct Firmness {
  Mask<F> own;
  Mask<F> others;
};

// At a goal, those who have settled stand firm against the rest of their group, who go round them. So does an agent at
// rest against its followers.
template <class F>
DW_SHARED Firmness<F> meet_near_goal(const TickView& view, const Standing<F>& self, const Encounter<F>& other,
                                     Int<F> other_flags, F distance, Courtesy<F>& courtesy) {
  const Int<F> other_rank = other.standing.rank;
  const Mask<F> is_pile = other.concerns && is_of_pile(self.rank, courtesy.flags, other_rank);
  Firmness<F> firm{is_of_pile(other_rank, other_flags, self.rank), is_pile};
  if (any<F>(((courtesy.flags | other_flags) & kFollows) != 0)) {
    const Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, other.slots);
    const F same = other.radii * other.radii / 64;
    firm.own = firm.own || ((other_flags & kFollows) != 0 && (self.rank & kUnderWay) == 0 &&
                            length_squared(DW_READ(intent, corner) - courtesy.position) < same);
    firm.others = firm.others || ((courtesy.flags & kFollows) != 0 && (other_rank & kUnderWay) == 0 &&
                                  length_squared(courtesy.corner - courtesy.position - other.apart) < same);
  }
  const F ahead = dot(courtesy.way, other.apart);
  const Mask<F> is_outside = (courtesy.flags & (kLooksLeft | kLooksRight)) != 0;
  const Mask<F> turns_it =
      is_outside && (is_pile || (other.concerns && other_rank == self.rank && (other_flags & kGoesRound) != 0));
  const F sine = is_pile ? splat<F>(0.92F) : splat<F>(0.7F);
  swerve(other, distance, (courtesy.flags & kLooksLeft) != 0 ? -sine : sine, turns_it, courtesy);
  courtesy.findings |= bits_if<F>(is_pile && ahead > 0.0F * distance && distance < other.radii * 1.03F, kMeetsPile) |
                       bits_if<F>(turns_it && ahead > 0.7F * distance && distance < other.radii * 1.3F, kGoesRound);
  const Mask<F> same_priority = (self.rank ^ other_rank) < kPriorityUnit;
  return {firm.own && same_priority, firm.others && same_priority};
}

// ORCA picks no side of a body that is dead ahead, and finds no way out from between two discs of an obstacle.
template <class F>
DW_SHARED void pick_a_side(const TickView& view, const Encounter<F>& other, Int<F> other_flags, F distance, int k,
                           Courtesy<F>& courtesy) {
  constexpr int kNearestFew = 2;
  constexpr float kNudgeSine = 0.1F;
  if (k < kNearestFew) {
    const Mask<F> is_dead_ahead = magnitude(cross(courtesy.way, other.apart)) < other.radii / 64 &&
                                  dot(courtesy.way, other.apart) > 0.0F &&
                                  dot(courtesy.way, other.velocity) < kFreePace * courtesy.top_speed;
    courtesy.turn = other.concerns && is_dead_ahead && courtesy.turn == 0.0F ? splat<F>(kNudgeSine) : courtesy.turn;
  }
  const Mask<F> is_disc = other.concerns && (other_flags & kIsDisc) != 0;
  if (!any<F>(is_disc)) return;
  const Slots<F> handles = slots_at<F>(load_integers(view.handles, other.slots));
  const Rows<F, Mark> middle = load_rows<F, Mark>(view.marks, handles);
  const Mask<F> is_to_left = cross(courtesy.way, DW_READ(middle, position) - courtesy.position) >= 0.0F;
  swerve(other, distance, is_to_left ? splat<F>(0.92F) : splat<F>(-0.92F), is_disc, courtesy);
}

// Two agents that are stuck against each other take turns at backing off, and whichever has room to goes on with it
// until the other is past. Those behind it back off too.
template <class F>
DW_SHARED void break_deadlock(const TickView& view, const Encounter<F>& other, Int<F> other_flags, F distance,
                              Mask<F> wins, Courtesy<F>& courtesy) {
  constexpr float kTurnSeconds = 2;
  constexpr float kRoomRadii = 1.6F;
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
  const F haste = clamped(2 * (kRoomRadii - 0.1F - distance / other.radii), F{}, splat<F>(1));
  courtesy.retreat = choose<F>(backs, courtesy.retreat - unit(other.apart) * haste, courtesy.retreat);
}

// Takes the kth neighbour into account. Returns the agent's share of avoiding it; 0 means that it need not.
template <class F>
DW_SHARED F meet(const TickView& view, const Standing<F>& self, const Encounter<F>& other, int k,
                 Courtesy<F>& courtesy) {
  const TickSettings& settings = view.settings;
  const F distance = length(other.apart);
  const F squeeze = 1.0F - distance / other.radii;
  const float closable = 2 * settings.top_speed / settings.tick_rate;
  courtesy.squeeze = other.concerns ? greater(courtesy.squeeze, squeeze) : courtesy.squeeze;
  courtesy.contact_count =
      other.concerns && distance < other.radii + closable ? Int<F>{} + (k + 1) : courtesy.contact_count;
  wake_if_near(view, other, distance, courtesy.top_speed);

  const Int<F> other_flags = load_integers(view.flags, other.slots);
  Relation<F> relation = relation_to(view, self, other, other_flags, courtesy);
  Firmness<F> firm{};
  if (any<F>(((courtesy.flags | other_flags) & kNearGoal) != 0)) {
    firm = meet_near_goal(view, self, other, other_flags, distance, courtesy);
    relation.wins = firm.own || (relation.wins && !firm.others);
  }
  pick_a_side(view, other, other_flags, distance, k, courtesy);
  if (any<F>(((courtesy.flags & (kIsStuck | kBacksOff)) | (other_flags & kBacksOff)) != 0))
    break_deadlock(view, other, other_flags, distance, relation.wins, courtesy);
  courtesy.wins |= relation.wins ? Int<F>{} + (1 << k) : Int<F>{};
  if (any<F>(relation.waits)) {
    const F speed = speed_behind(other, courtesy.way);
    courtesy.queue_speed = relation.waits ? lesser(courtesy.queue_speed, speed) : courtesy.queue_speed;
    courtesy.narrows_speed = relation.queues ? lesser(courtesy.narrows_speed, speed) : courtesy.narrows_speed;
  }

  constexpr float kElbowRoom = 1.6F;
  const F nearness = greater(1.0F - distance / (other.radii * kElbowRoom), F{});
  courtesy.crowding +=
      other.concerns && relation.in_file ? nearness * cross(courtesy.way, other.apart) / other.radii : F{};

  // One that has arrived stands its ground against the rest of its order, or the group would never pack.
  const Int<F> other_rank = other.standing.rank;
  const Mask<F> awaits_it = ((other_rank ^ self.rank) & kSeniorityMask) == 0;
  courtesy.findings |= bits_if<F>((other_rank & kUnderWay) == 0, kSeesRest);
  const Mask<F> under_way = (self.rank & kUnderWay) != 0;
  const Mask<F> makes_way =
      other.concerns && length_squared(courtesy.sidestep) == 0.0F &&
      (other_rank >= kUnyielding || (!relation.wins && !under_way && (other_rank & kUnderWay) != 0 && !awaits_it));
  if (any<F>(makes_way)) {
    courtesy.sidestep = choose<F>(makes_way, step_out_of_path(other, settings.agent_horizon), courtesy.sidestep);
  }

  // A leader does not look back, nor does one of higher priority, until it is squeezed. Contacts hold them apart.
  constexpr float kEvenShare = 0.49F;
  const F share = share_of_correction(self, other.standing, relation.wins, squeeze);
  const Mask<F> outranks = under_way && (self.rank ^ other_rank) >= kPriorityUnit;
  return relation.wins && share < kEvenShare && (relation.in_file || outranks || firm.own) ? F{} : share;
}

// The preferred velocity, once every neighbour has been met.
template <class F>
DW_SHARED Vec<F> courteous_wish(const Courtesy<F>& courtesy, Vec<F> wish, F max_speed) {
  constexpr float kCreep = 0.03F;  // keeps a standing queue from locking
  constexpr float kWidestFanSine = 0.7F;
  // Shortest ways all graze the inner corner of a bend. Turning away from the crush fills the width.
  const Mask<F> fans_out = courtesy.queue_speed >= kHuge && (courtesy.flags & (kInQueue | kMeetsTraffic)) == 0;
  const F fan = fans_out ? clamped(courtesy.crowding, splat<F>(-kWidestFanSine), splat<F>(kWidestFanSine)) : F{};
  const F sine = courtesy.turn + fan * (1.0F - magnitude(courtesy.turn));
  wish = wish * root(1.0F - sine * sine) + right_of(wish) * sine;
  wish = capped(wish, courtesy.queue_speed + max_speed * kCreep);
  wish = choose<F>((courtesy.findings & kBacksOff) != 0, courtesy.retreat * max_speed, wish);
  return capped(wish + courtesy.sidestep, max_speed);
}

// Without some insistence a crowd is too polite to enter a gate. It fades with overlap, which bounds the pressure.
template <class F>
DW_SHARED F insistence_at(F squeeze) {
  constexpr float kInsistence = 0.3F;
  constexpr float kFadePerSqueeze = 15;
  return kInsistence * clamped(1.0F - squeeze * kFadePerSqueeze, F{}, splat<F>(1));
}

template <class F>
DW_SHARED Vec<F> insist(Vec<F> velocity, Vec<F> wish, F squeeze) {
  velocity = velocity + (wish - velocity) * insistence_at(squeeze);
  // Nobody chooses to step back; it takes a push.
  const Vec<F> way = unit(wish);
  return velocity - way * lesser(dot(velocity, way), F{});
}

}  // namespace droveway
