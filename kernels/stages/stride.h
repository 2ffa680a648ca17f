#pragma once

#include "kernels/stages/neighbour_list.h"
#include "kernels/stages/right_of_way.h"
#include "kernels/stages/walls.h"

// The pedestrian's gait. Before ORCA, it turns the preferred velocity into the one that a person would choose: slower
// behind others, and turned away from them and from walls. ORCA and the contacts still keep bodies apart.
namespace droveway {

// Turns are sines, and `radii` are a pair's summed radii. docs/pedestrians.md says how these were checked.
namespace gait {

inline constexpr float kTimeGap = 0.6F;        // to the one ahead. It gives the speeds measured in single file
inline constexpr float kTimeGapSpread = 0.2F;  // between people, either way. Without it a crowd freezes into a lattice
inline constexpr float kPathRadii = 1.5F;      // one this far to the side is still a little in the way
inline constexpr float kSqueezePerMerge =
    9;  // where paths converge people close up, so a door passes more than a corridor
inline constexpr float kMostSqueeze = 2.8F;  // times their usual gap, or a thin door would pass more than any measured
inline constexpr float kPersonalRadii = 2.5F;     // beyond touching. Within it they drift apart, and so fill a bend
inline constexpr float kPersonalTurn = 0.8F;      // from one who touches
inline constexpr float kForesightSeconds = 2.5F;  // they start round a stranger long before ORCA would
inline constexpr float kForesightTurn = 0.6F;
inline constexpr float kCaution = 0.5F;    // the part of their speed that they give up beside one who comes another way
inline constexpr float kWallRadii = 3.6F;  // of their own, that they like to have between them and a wall
inline constexpr float kWallSpread = 0.65F;  // between people, either way, so that they do not all walk one line
inline constexpr float kWallTurn = 1.4F;     // from one that they touch. It also keeps a door's jambs clear
inline constexpr float kJamTurn = 0.4F;      // to the right, in a jam of two ways, which parts it into two lanes
inline constexpr float kWidestTurn = 0.8F;
inline constexpr float kShuffle = 0.1F;  // of their speed, for stepping sideways in a standing crowd
inline constexpr float kCreep = 0.03F;   // the same forward, so that no queue locks
inline constexpr float kReactionSeconds = 0.1F;

}  // namespace gait

template <class F>
struct Strider {
  Standing<F> standing;
  Int<F> flags;
  Vec<F> position;
  Vec<F> wish;
  Vec<F> way;      // of that
  Vec<F> heading;  // the way that it is really going, which is where it has to have room
};

// What it makes of its neighbours.
template <class F>
struct Outlook {
  F headway = splat<F>(kHuge);  // to those that it follows
  F to_pile = splat<F>(kHuge);  // to where it would stand
  F crowding{};                 // these two turn it, to the left if positive
  F foresight{};
  F pressure{};         // from behind
  F merge{};            // how much the paths beside it close in on its own
  F strangers{};        // how near the nearest is, from 0 to 1
  Int<F> near_count{};  // see Stride
};

// Away from where the other will be when they are nearest.
template <class F>
DW_SHARED F turn_to_miss(Vec<F> apart, Vec<F> closing, F radii) {
  const F per_speed = 1.0F / greater(length(closing), splat<F>(kTiny));
  const F seconds = dot(apart, closing * per_speed) * per_speed;
  const F miss = cross(closing * per_speed, apart);
  const F turn = gait::kForesightTurn * greater(1.0F - magnitude(miss) / (gait::kPathRadii * radii), F{}) *
                 greater(1.0F - seconds * (1 / gait::kForesightSeconds), F{});
  return seconds > 0.0F ? (miss >= 0.0F ? -turn : turn) : F{};
}

// The gap along its heading. One that is partly in its path counts as farther off.
template <class F>
DW_SHARED F headway_to(Vec<F> heading, Vec<F> apart, F distance, F radii) {
  constexpr float kSquarely = 1.25F;  // so that one nearly in line counts in full
  const F in_path =
      lesser(kSquarely - magnitude(cross(heading, apart)) * (kSquarely / gait::kPathRadii) / radii, splat<F>(1));
  const F ahead = dot(heading, apart);
  return ahead > 0.0F && in_path > 0.0F
             ? greater(distance - radii, F{}) * distance / greater(ahead * in_path, splat<F>(kTiny))
             : splat<F>(kHuge);
}

template <class F>
DW_SHARED void regard(const TickView& view, const Strider<F>& self, const Slots<F>& others, Outlook<F>& outlook) {
  constexpr float kSameWayCosine = 0.5F;
  constexpr float kBehindPart = 0.3F;  // one behind crowds it this much as one ahead does
  constexpr float kAheadCosine = 0.3F;
  const Standing<F> other = load_standing(view, others);
  const Rows<F, Motion> motion = load_rows<F, Motion>(view.motions, others);
  const Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, others);
  const Int<F> rank = self.standing.rank;
  const Vec<F> other_way = unit(DW_READ(intent, preferred_velocity));
  const Vec<F> apart = DW_READ(motion, position) - self.position;
  const F radii = self.standing.radius + other.radius;
  const F distance = greater(length(apart), splat<F>(kTiny));
  const Vec<F> toward = apart * (1.0F / distance);
  const F ahead = dot(self.way, toward);
  const F leftward = cross(self.way, toward);
  const F nearness = clamped(1.0F - (distance - radii) / (gait::kPersonalRadii * radii), F{}, splat<F>(1));
  const F weight = nearness * nearness;

  const Mask<F> exists = other.slot != self.standing.slot && !makes_no_effort(self.standing, other);
  const Mask<F> is_pile = exists && is_of_pile(rank, self.flags, other.rank);
  const Mask<F> counts = exists && !is_pile;
  const Mask<F> walks = counts && (other.rank & kUnderWay) != 0;
  const Mask<F> goes_along = walks && dot(self.way, other_way) > kSameWayCosine;
  const Mask<F> is_stranger = walks && !goes_along;
  // Only one of a pair ever waits for the other.
  const Mask<F> leads = (other.rank == rank && other.to_go < self.standing.to_go) ||
                        (other.rank != rank && dot(apart, self.way + other_way) > 0.0F &&
                         (other.rank > rank || (other.rank ^ rank) < kPriorityUnit));

  const F orca_reach = splat<F>(2 * view.settings.top_speed * view.settings.agent_horizon);
  outlook.near_count +=
      bits_if<F>(other.slot != self.standing.slot &&
                     distance * distance - radii * radii <= greater(orca_reach * orca_reach, radii * radii),
                 1);
  outlook.to_pile = is_pile && ahead > kAheadCosine ? lesser(outlook.to_pile, distance - 0.98F * kStandingRadii * radii)
                                                    : outlook.to_pile;
  outlook.crowding -=
      counts && !is_stranger ? weight * leftward * (1.0F + lesser(ahead, F{}) * (1 - kBehindPart)) : F{};
  outlook.pressure -= goes_along ? weight * lesser(ahead, F{}) : F{};
  outlook.merge -= goes_along ? weight * leftward * cross(self.way, other_way) : F{};
  outlook.strangers = is_stranger ? greater(outlook.strangers, nearness) : outlook.strangers;
  if (const Mask<F> avoids = counts && !goes_along && ahead > 0.0F; any<F>(avoids))
    outlook.foresight += avoids ? turn_to_miss(apart, self.wish - DW_READ(motion, change), radii) : F{};
  if (const Mask<F> follows = goes_along && leads; any<F>(follows))
    outlook.headway =
        follows ? lesser(outlook.headway, headway_to(self.heading, apart, distance, radii)) : outlook.headway;
}

// How much more a wall on its right is in its way than one on its left, over its next few steps: from -1 to 1.
DW_SHARED float turn_from_walls(const TickView& view, int slot, Vec2 way, float comfort) {
  constexpr float kRadiiAhead = 3;
  const Vec2 position = view.motions[slot].position;
  const float radius = view.bodies[slot].radius;
  const Heeds heeds = heeded_walls(view, slot);
  float left = kHuge;  // the gap on each side
  float right = kHuge;
  for (const WallRef& ref : walls_near(view.ground, position, narrow_width(radius, view.settings.grid.cell_size))) {
    const Wall& wall = view.ground.walls[ref.wall];
    if (!blocks(wall, heeds) || !faces(wall, position)) continue;
    const Vec2 to_wall = nearest_on_segment(position + way * (kRadiiAhead * radius), wall.a, wall.b) - position;
    const Vec2 off_path{greater(greater(dot(way, to_wall) - kRadiiAhead * radius, -dot(way, to_wall)), 0.0F),
                        cross(way, to_wall)};
    if (magnitude(off_path.y) < radius / 2) continue;  // it is dead ahead, which is for its planner to settle
    const float gap = length(off_path) - radius - wall.thickness;
    left = off_path.y > 0 ? lesser(left, gap) : left;
    right = off_path.y > 0 ? right : lesser(right, gap);
  }
  // In a passage it asks for less, or all would walk down its middle.
  comfort = greater(lesser((left + right) / 4, comfort), radius / 4);
  return (clamped(left, 0.0F, comfort) - clamped(right, 0.0F, comfort)) / comfort;
}

// `reserve` is from -1 to 1.
template <class F>
DW_SHARED F turn_from_walls(const TickView& view, const Slots<F>& slots, const Strider<F>& self, F reserve,
                            Mask<F> wanted) {
  const F radius = self.standing.radius;
  const F reach = narrow_width(radius, view.settings.grid.cell_size);
  const F comfort = lesser(gait::kWallRadii * radius * (1.0F + gait::kWallSpread * reserve), reach - radius);
  F turn{};
  for (const int lane : LanesIn<F>(has_walls_near(view.ground, self.position, reach, wanted)))
    Lanes<F>::set(turn, lane,
                  turn_from_walls(view, slots.at[lane], lane_of(self.way, lane), Lanes<F>::get(comfort, lane)));
  return turn;
}

// `haste` is from -1 to 1.
template <class F>
DW_SHARED F speed_in(const Outlook<F>& outlook, F free_speed, F haste) {
  const F time_gap = gait::kTimeGap * (1.0F - gait::kTimeGapSpread * haste) /
                     clamped(1.0F + gait::kSqueezePerMerge * outlook.merge, splat<F>(1), splat<F>(gait::kMostSqueeze));
  const F room = lesser(outlook.headway, 100 * time_gap * free_speed) / greater(time_gap * free_speed, splat<F>(kTiny));
  const F part =
      room / root(root(1.0F + room * room * room * room));  // eases into its free speed, as measured curves do
  return free_speed * lesser(greater(part, splat<F>(gait::kCreep)), 1.0F - gait::kCaution * outlook.strangers);
}

// `pace` is the part of its free speed that it has room for.
template <class F>
DW_SHARED F turn_in(const Outlook<F>& outlook, Int<F> flags, F from_walls, F pace) {
  // Before a narrow door, elbowing would wedge them against its jambs, and shying from those would leave one file.
  const Mask<F> queues = (flags & kInQueue) != 0;
  const F from_others =
      (queues ? splat<F>(0.2F) : splat<F>(1)) * (gait::kPersonalTurn * outlook.crowding + outlook.foresight);
  const F yielding = (queues ? splat<F>(1.5F) : splat<F>(1)) + outlook.pressure / 2;
  const F turn = lesser(from_others + gait::kWallTurn * from_walls / yielding, splat<F>(gait::kWidestTurn));
  // Those who are held up do not spread into the lane that comes the other way.
  const F keeping_right = (turn > 0.0F ? turn * pace * pace : turn) - gait::kJamTurn * (1.0F - pace);
  return greater((flags & kMeetsTraffic) != 0 ? keeping_right : turn, splat<F>(-gait::kWidestTurn));
}

// Every crowd of people is slow, so only one that is held up where paths merge is worth planning round.
template <class F>
DW_SHARED void note_congestion(const TickView& view, const Slots<F>& slots, Int<F> flags, F merge, Mask<F> wanted) {
  constexpr float kLeastMerge = 0.1F;
  constexpr float kHeldUpPace = 0.5F;
  wanted = wanted && (flags & kIsSlowed) != 0;
  if (!any<F>(wanted)) return;
  Mask<F> is_jam = wanted && merge >= kLeastMerge;
  if (any<F>(is_jam)) {
    const Rows<F, AgentState> state =
        load_rows<F, AgentState>(view.states, slots_at<F>(load_integers(view.handles, slots)));
    is_jam = is_jam && DW_READ(state, pace) <= kHeldUpPace;
  }
  store_integers(view.flags, slots, wanted && !is_jam ? flags & ~kIsSlowed : flags);
}

// One that is stuck drops its manners, and gets on as a unit would.
template <class F>
DW_SHARED void find_stride(const TickView& view, const Slots<F>& slots) {
  using L = Lanes<F>;
  constexpr float kLeastHeading = 0.3F;  // of its wish, so that one that stands has a heading too
  constexpr float kFinishRadii = 6;      // about this near its goal, it goes straight there
  constexpr float kStoppingPerSecond = 4;
  const Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, slots);
  const Rows<F, Motion> motion = load_rows<F, Motion>(view.motions, slots);
  Rows<F, Stride> stride = load_rows<F, Stride>(view.strides, slots);
  const Vec<F> wish = DW_READ(intent, preferred_velocity);
  const Vec<F> velocity = DW_READ(motion, change);
  const Strider<F> self{load_standing(view, slots),
                        load_integers(view.flags, slots),
                        DW_READ(motion, position),
                        wish,
                        unit(wish),
                        unit(velocity + wish * splat<F>(kLeastHeading))};
  const F free_speed = length(wish);
  const Mask<F> wanted = (self.flags & (kIsPedestrian | kIsStuck)) == kIsPedestrian &&
                         (self.standing.rank & kUnderWay) != 0 && free_speed > 0.0F;
  Vec<F> chosen = wish;
  Int<F> near_count = Int<F>{} + kMaxNeighbours;
  if (any<F>(wanted)) {
    Outlook<F> outlook;
    Neighbours<F> neighbours(view, slots);
    DW_KEEP_LOOP
    for (int k = 0; k < kMaxNeighbours; ++k) {
      const Int<F> listed = neighbours.next();
      const Int<F> others = wanted ? listed : self.standing.slot;  // a sleeper's list is stale
      if (!any<F>(others != self.standing.slot)) break;
      regard(view, self, slots_at<F>(others), outlook);
    }
    near_count = wanted ? outlook.near_count : near_count;
    note_congestion(view, slots, self.flags, outlook.merge, wanted);

    // Two traits from one number: this multiple scatters its neighbours far apart.
    const F haste = 1.0F - L::to_float(DW_READ(stride, temperament)) * (1 / 127.5F);
    const F reserve = L::to_float((DW_READ(stride, temperament) * 157) & 255) * (1 / 127.5F) - 1.0F;
    const F to_stop = (self.flags & (kFights | kLooksLeft | kLooksRight)) == 0
                          ? greater(outlook.to_pile, F{}) * kStoppingPerSecond
                          : splat<F>(kHuge);
    const F speed = lesser(speed_in(outlook, free_speed, haste), to_stop);
    const Mask<F> is_bound = (self.flags & (kWatchesTraffic | kFights)) != 0;
    const F far = is_bound
                      ? clamped(self.standing.to_go / (kFinishRadii * self.standing.radius) - 0.5F, F{}, splat<F>(1))
                      : splat<F>(1);
    const F from_walls = far * turn_from_walls(view, slots, self, reserve, wanted && far > 0.0F);
    const F turn = turn_in(outlook, self.flags, from_walls, speed / greater(free_speed, splat<F>(kTiny)));
    const F sideways = turn * (to_stop < free_speed ? speed : greater(speed, gait::kShuffle * free_speed));
    const Vec<F> target = self.way * (speed * root(1.0F - turn * turn)) + left_of(self.way) * sideways;
    const F ease = lesser(1 / (gait::kReactionSeconds * view.settings.tick_rate) + (1.0F - far), splat<F>(1));
    chosen = choose<F>(wanted, capped(velocity + (target - velocity) * ease, length(target)), wish);
  }
  DW_WRITE(stride, velocity, chosen);
  DW_WRITE(stride, near_count, near_count);
  store_rows(view.strides, slots, stride);
}

}  // namespace droveway
