#pragma once

#include "kernels/core/rounding.h"
#include "kernels/stages/air_program.h"
#include "kernels/stages/facing.h"
#include "kernels/stages/neighbours.h"
#include "kernels/stages/orca.h"
#include "kernels/stages/shove.h"

// The flyers' stages: ORCA in three dimensions with right of way, contacts, and a move within the host's fences.
// Flyers sort after everything on the ground, and each function takes a place among them.
namespace droveway {

inline constexpr int kMaxHalfSpaces = kMaxFences + kMaxNeighbours;
inline constexpr int kAirContactRounds = 6;  // even, so that the last one writes shifts[0]

DW_SHARED Handle flyer_at(const TickView& view, int place) { return view.handles[view.settings.agent_count + place]; }

DW_SHARED Standing<float> standing_of(const Airborne& flyer, int place) {
  return {flyer.radius, flyer.to_go, flyer.rank, flyer.layers, place};
}

DW_SHARED void take_off(const TickView& view, int place) {
  const Handle handle = flyer_at(view, place);
  const AgentTraits& traits = view.traits[handle];
  Airborne& flyer = view.air.sorted[place];
  flyer.row = view.air.rows[handle];
  flyer.position = view.air.flights[flyer.row].position;
  flyer.velocity = view.air.flights[flyer.row].velocity;
  if (const Vec3 shove = view.air.courses[flyer.row].last_shove; !(shove == Vec3{}))
    flyer.velocity = without_shove<float>(flyer.velocity, shove);
  flyer.radius = traits.radius;
  flyer.faction = traits.faction;
  flyer.to_go = view.air.courses[flyer.row].to_go;
  flyer.rank = view.air.courses[flyer.row].rank;
  flyer.layers = static_cast<std::int32_t>(traits.layers | std::uint32_t{traits.avoids} << kLayerBits);
}

DW_SHARED bool are_at_odds(const TickView& view, const Airborne& self, const Airborne& other) {
  return are_at_odds<float>(standing_of(self, 0),
                            static_cast<std::int32_t>(view.settings.hostility.enemies[self.faction]),
                            standing_of(other, 0), other.faction);
}

// Offers those whose centres are within `reach`. As on the ground, the measure allows for size.
DW_SHARED void scan_air(const TickView& view, int place, float reach, Nearest<float>& nearest) {
  const Airborne& self = view.air.sorted[place];
  const Strips& strips = view.strips;
  const int ground = view.settings.agent_count;
  const int last_strip = air_strip_at(strips, self.position.y + reach);
  for (int strip = air_strip_at(strips, self.position.y - reach); strip <= last_strip; ++strip) {
    const int end = view.strip_starts[strip + 1];
    const std::uint32_t last_key = key_at(strips, strip, self.position.x + reach);
    int slot =
        first_slot_from(view.keys, view.strip_starts[strip], end, key_at(strips, strip, self.position.x - reach));
    for (; slot < end && view.keys[slot] <= last_key; ++slot) {
      const Airborne& other = view.air.sorted[slot - ground];
      const float radii = self.radius + other.radius;
      const float measure = length_squared(other.position - self.position) - radii * radii;
      const bool is_avoided = ((self.layers >> kLayerBits) & other.layers & kAllLayers) != 0;
      if (measure < nearest.measures[kMaxNeighbours - 1] && slot - ground != place && is_avoided)
        insert_candidate<float>(nearest, measure, slot - ground);
    }
  }
}

DW_SHARED void find_air_neighbours(const TickView& view, int place) {
  const AirSettings& air = view.settings.air;
  Airborne& self = view.air.sorted[place];
  Flight& flight = view.air.flights[self.row];
  const float widest = self.radius + air.largest_radius;
  const float sight = 2 * air.top_speed * view.settings.agent_horizon + widest;
  Nearest<float> nearest;
  for (float reach = flight.neighbour_reach + 2 * air.top_speed / view.settings.tick_rate;;
       reach = 1.5F * reach + widest) {
    reach = lesser(reach, sight);
    DW_UNROLL
    for (int k = 0; k < kMaxNeighbours; ++k) {
      nearest.measures[k] = reach * reach;
      nearest.slots[k] = place;
    }
    scan_air(view, place, root(reach * reach + widest * widest) * 1.001F, nearest);
    if (reach == sight || nearest.slots[kMaxNeighbours - 1] != place) break;
  }
  DW_UNROLL
  for (int k = 0; k < kMaxNeighbours; ++k) self.neighbours[k] = nearest.slots[k];
  flight.neighbour_reach = root(greater(nearest.measures[kMaxNeighbours - 1], 0.0F));
}

// Toward a neighbour; the neighbour gets the opposite way, even on the very same spot.
DW_SHARED Vec3 way_toward(Vec3 apart, int place, int other) {
  return length_squared(apart) > kTiny ? unit(apart) : raised(parting_direction<float>(other, place), 0);
}

// The velocity obstacle is the same all round the line between two flyers, so a cut through it is the ground's.
DW_SHARED HalfSpace avoiding(const TickSettings& settings, const Airborne& self, const Airborne& other, Vec3 toward,
                             float share) {
  constexpr float kLeastAside = 0.01F;  // in metres a second; straighter than this, both keep right
  const Vec3 closing = self.velocity - other.velocity;
  const Vec3 aside = closing - toward * dot(closing, toward);
  const Vec3 side = length(aside) > kLeastAside ? unit(aside) : square_to(toward);
  const Escape<float> escape = escape_from(Vec2{greater(length(other.position - self.position), kWallSlop), 0},
                                           Vec2{dot(closing, toward), greater(length(aside), kLeastAside)},
                                           self.radius + other.radius, settings.agent_horizon, settings.tick_rate);
  const Vec3 normal = toward * escape.normal.x + side * escape.normal.y;
  return {normal, dot(normal, self.velocity) + share * escape.depth};
}

// The squeeze from which two flyers are in a crush.
inline constexpr float kClose = -0.5F;

// In a crush the one with right of way does not look back, so that some flyer always gets on. Contacts hold them apart.
DW_SHARED float share_in_air(const Standing<float>& self, const Standing<float>& other, bool wins, float squeeze) {
  constexpr float kFadedShare = 0.01F;  // from an even one
  const float share = share_of_correction(self, other, wins, squeeze);
  const bool is_crush =
      squeeze > kClose && (self.rank & other.rank & kUnderWay) != 0 && magnitude(share - 0.5F) > kFadedShare;
  return is_crush && share < 1 ? (wins ? 0.0F : 1.0F) : share;
}

DW_SHARED void choose_flight(const TickView& view, int place, AirProgram program) {
  const TickSettings& settings = view.settings;
  Airborne& self = view.air.sorted[place];
  const Course& course = view.air.courses[self.row];
  const Standing<float> standing = standing_of(self, place);
  for (; program.count < course.fence_count; ++program.count) {
    const Fence& fence = course.fences[program.count];
    program[program.count] = {fence.normal, -greater(fence.gap, 0.0F) / settings.wall_horizon};
  }
  program.hard_count = program.count;
  Vec3 pressing = course.wish;
  float deepest = 0;
  bool touches_arrived = false;
  bool waits = false;
  for (int k = 0; k < kMaxNeighbours && self.neighbours[k] != place; ++k) {
    const int index = self.neighbours[k];
    const Airborne& other = view.air.sorted[index];
    const float squeeze = 1 - length(other.position - self.position) / (self.radius + other.radius);
    const bool wins = has_right_of_way(standing, standing_of(other, index));
    const Vec3 toward = way_toward(other.position - self.position, place, index);
    float share = are_at_odds(view, self, other) ? share_of_avoiding_enemy(standing, standing_of(other, index))
                                                 : share_in_air(standing, standing_of(other, index), wins, squeeze);
    if (!settings.crowd_rules) share = 0.5F;
    if (share > 0) program[program.count++] = avoiding(settings, self, other, toward, share);
    // Pressing on one that has right of way would make an arch at a window.
    if (!wins && squeeze > kClose && (other.rank & kUnderWay) != 0)
      pressing = pressing - toward * greater(dot(pressing, toward), 0.0F);
    deepest = greater(deepest, squeeze);
    touches_arrived =
        touches_arrived || (squeeze > -0.15F && other.to_go < 0 && ((other.rank ^ self.rank) & kSeniorityMask) == 0);
    waits = waits || (squeeze > kClose && !wins && (other.rank & kUnderWay) != 0);
  }
  view.air.flights[self.row].touches_arrived = touches_arrived;
  view.air.flights[self.row].waits_its_turn = waits;

  Vec3 velocity = course.wish;
  if (self.rank < kUnyielding) {
    velocity = best_velocity_in_air(program, course.wish, course.max_speed);
    if (settings.crowd_rules) velocity = velocity + (pressing - velocity) * insistence_at(deepest);
    const float max_acceleration = view.traits[flyer_at(view, place)].max_acceleration;
    if (max_acceleration > 0)
      velocity = self.velocity + capped(velocity - self.velocity, max_acceleration / settings.tick_rate);
  }
  if (course.moves_forward) {
    const Vec3 facing = view.air.flights[self.row].facing;
    velocity = facing * (greater(dot(velocity, facing), 0.0F) * throttle_at(dot(facing, unit(velocity + course.wish))));
  }
  if (!(course.shove == Vec3{})) velocity = velocity + course.shove;
  self.shifts[0] = velocity * (1 / settings.tick_rate);
}

DW_SHARED Vec3 bent_by_fences(const Course& course, Vec3 shift) {
  for (int index = course.fence_count - 1; index >= 0; --index) {
    const Fence& fence = course.fences[index];
    const float excess = -dot(shift, fence.normal) - fence.gap;
    if (excess > kWallSlop / 4) shift = shift + fence.normal * excess;
  }
  return shift;
}

DW_SHARED void part_flyers(const TickView& view, int place, int round) {
  Airborne& self = view.air.sorted[place];
  const Course& course = view.air.courses[self.row];
  const Standing<float> standing = standing_of(self, place);
  const Vec3 shift = self.shifts[round % 2];
  Vec3 push;
  float shares = 0;
  for (int k = 0; k < kMaxNeighbours && self.neighbours[k] != place; ++k) {
    const int index = self.neighbours[k];
    const Airborne& other = view.air.sorted[index];
    const Vec3 apart = (other.position - self.position) + (other.shifts[round % 2] - shift);
    const float radii = self.radius + other.radius;
    const bool clashes = are_at_odds(view, self, other);
    if (length_squared(apart) >= radii * radii || (self.rank >= kUnyielding && !clashes)) continue;
    const float depth = radii * (1 - kContactSlop) - length(apart);
    if (depth <= 0) continue;
    const Standing<float> theirs = standing_of(other, index);
    const Vec3 toward = way_toward(apart, place, index);
    const float share =
        clashes ? share_of_clash(standing, dot(shift, toward), theirs, -dot(other.shifts[round % 2], toward))
                : share_of_correction(standing, theirs, has_right_of_way(standing, theirs), depth / radii);
    push = push - toward * (share * depth);
    shares += share;
  }
  const Vec3 moved = bent_by_fences(course, shift + push * (1 / greater(shares * kContactDamping, 1.0F)));
  self.shifts[1 - round % 2] = capped(moved, course.max_speed / view.settings.tick_rate);
}

// After one tick's turn toward a unit vector.
DW_SHARED Vec3 turned_in_air(Vec3 facing, Vec3 target, float turn_rate, float tick_rate) {
  const float limit = turn_rate / tick_rate;
  const Vec3 aside = target - facing * dot(target, facing);
  if (dot(target, facing) > 0)
    return unit(facing + capped(aside * lesser(kTurnEasePerSecond / tick_rate, 1.0F), limit));
  return unit(facing + (length(aside) > 0.01F ? unit(aside) : square_to(facing)) * limit);
}

// The last shortening alone is the guarantee against entering a solid.
DW_SHARED void fly(const TickView& view, int place) {
  const float tick_rate = view.settings.tick_rate;
  const Airborne& self = view.air.sorted[place];
  const Course& course = view.air.courses[self.row];
  const bool has_no_wish = course.wish == Vec3{};
  Vec3 shift = has_no_wish && length(self.shifts[0]) * tick_rate < kLeastRestingSpeed ? Vec3{} : self.shifts[0];
  shift =
      capped(bent_by_fences(course, bent_by_fences(course, shift)), lesser(course.room, course.max_speed / tick_rate));
  float fraction = 1;
  for (int index = 0; index < course.fence_count; ++index) {
    const float approach = -dot(shift, course.fences[index].normal);
    const float room = greater(course.fences[index].gap + kWallSlop, 0.0F);
    if (approach > room) fraction = lesser(fraction, room / approach);
  }

  Flight& flight = view.air.flights[self.row];
  const float bias = rounding_bias(view.settings.ways.tick);
  const Vec3 step = raised(biased(shift.ground() * fraction, self.position.ground(), bias),
                           biased(shift.z * fraction, self.position.z, bias));
  flight.position = self.position + step + Vec3{};  // adding zero turns -0 into 0
  flight.velocity = shift * (fraction * tick_rate) + Vec3{};
  const Vec3 heading = flight.velocity + course.wish;
  const bool travels = length(heading) > course.max_speed * (has_no_wish ? 0.5F : 0.02F);
  const bool gazes = !(course.gaze == Vec3{}) && !(course.moves_forward && travels);
  if (travels || gazes)
    flight.facing =
        turned_in_air(flight.facing, unit(gazes ? course.gaze : heading), course.turn_rate, tick_rate) + Vec3{};
  AgentState& state = view.states[flyer_at(view, place)];
  state.position = flight.position.ground();
  state.velocity = flight.velocity.ground();
}

}  // namespace droveway
