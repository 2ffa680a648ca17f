#pragma once

#include "kernels/core/atomic.h"
#include "kernels/stages/getting_past.h"
#include "kernels/stages/hostility.h"

// What crowd rules add to ORCA: who queues behind whom, who steps aside or fans out, and who need not look back.
namespace droveway {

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
  constexpr float kClosingPerSecond = 4;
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
  Mask<F> waits;   // behind the other, if that one is in its path
  Mask<F> queues;  // it does so for a narrow place
};

template <class F>
DW_SHARED Relation<F> relation_to(const TickView& view, const Standing<F>& self, const Encounter<F>& other,
                                  Int<F> other_flags, const Courtesy<F>& courtesy) {
  constexpr float kSameCornerRadii = 4;
  constexpr float kOpposedCosine = -0.3F;
  constexpr float kHeldUpPace = 0.9F;
  constexpr float kMuchLarger = 1.4F;  // what is narrow for such a one may not be for this one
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

  // Pressing on the one in front makes a jam shake and arch. In a crowd that moves, waiting would make a single file.
  const F wished = greater(length(other_wish), courtesy.top_speed / 4);  // one that waits for a link hardly wishes
  const Mask<F> held_up = other_in_queue && dot(other.velocity, other_way) < kHeldUpPace * wished;
  const Mask<F> follows = kin || merging ? !wins : peers && agreement > kInFileCosine;
  const Mask<F> queues = other.concerns && held_up && follows && other.standing.radius < self.radius * kMuchLarger;
  return {kin || merging, wins, queues || (other.concerns && both_jammed && follows), queues};
}

// Takes the kth neighbour into account. Returns the agent's share of avoiding it; 0 means that it need not.
template <class F>
DW_SHARED F meet(const TickView& view, const Standing<F>& self, Encounter<F> other, int k, Courtesy<F>& courtesy) {
  const TickSettings& settings = view.settings;
  const F distance = length(other.apart);
  const F squeeze = 1.0F - distance / other.radii;
  const float closable = 2 * settings.top_speed / settings.tick_rate;
  const Int<F> other_flags = load_integers(view.flags, other.slots);
  Mask<F> is_enemy{};
  if (settings.hostility.exists)
    is_enemy = are_at_odds(self, courtesy.enemies, other.standing, other_flags >> kFactionShift);
  courtesy.squeeze = other.concerns ? greater(courtesy.squeeze, squeeze) : courtesy.squeeze;
  courtesy.contact_count =
      (other.concerns || is_enemy) && distance < other.radii + closable ? Int<F>{} + (k + 1) : courtesy.contact_count;
  wake_if_near(view, other, distance, courtesy.top_speed);

  other.concerns = other.concerns && !is_enemy;  // an enemy is shown no courtesy
  Relation<F> relation = relation_to(view, self, other, other_flags, courtesy);
  const Firmness<F> firm = get_past(view, self, other, other_flags, distance, relation.wins, courtesy);
  relation.wins = firm.own || (relation.wins && !firm.others);
  // A chaser that has found no room waits for some, or it would slowly push those in range onto their target.
  constexpr std::int32_t kHasGivenUp = kFights | kIsJammed;
  if (settings.has_conducts)
    relation.waits =
        relation.waits || (firm.others && (courtesy.flags & (kHasGivenUp | kLooksLeft | kLooksRight)) == kHasGivenUp);
  if (k < 2) pick_a_side(other, courtesy);  // the nearest may be behind it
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

  // One at rest does not step aside for the rest of its order, or the group would never pack.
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
  const F own = relation.wins && share < kEvenShare && (relation.in_file || outranks || firm.own) ? F{} : share;
  if (!settings.hostility.exists) return own;
  return is_enemy ? share_of_avoiding_enemy(self, other.standing) : own;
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
