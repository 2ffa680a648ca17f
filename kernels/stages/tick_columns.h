#pragma once

#include <cstdint>

#include "kernels/backend.h"
#include "kernels/stages/strips.h"
#include "kernels/stages/traffic.h"

namespace droveway {

// How many of each a tick's columns have room for.
struct TickRoom {
  int handles = 0;
  int slots = 0;
  int flyers = 0;
  int ways = 0;
  int strips = 0;
  int traffic_squares = 0;

  bool operator==(const TickRoom&) const = default;
};

inline TickRoom room_needed(const TickSettings& settings, const Tables& tables) {
  return {static_cast<int>(tables.traits.size()),
          settings.agent_count,
          settings.air.flyer_count,
          settings.ways.count,
          strips_for(settings).count + 1,
          traffic_grid_for(settings).squares};
}

// What the stages pass to each other, in a back end's own kind of memory.
template <template <class> class Column>
struct TickColumns {
  // All but the sorted keys and handles. `sized(column, count)` makes room in a column, and gives its address.
  template <class Sized>
  TickView view(const TickSettings& settings, Tables& tables, const TickRoom& room, const Sized& sized) {
    const int count = room.slots;
    std::uint8_t* const zeros = sized(zeroed, kZeroedBytesPerSlot * count);
    return {.settings = settings,
            .strips = strips_for(settings),
            .traffic_grid = traffic_grid_for(settings),
            .ground = {settings.grid, tables.walls.in_backend(), tables.wall_refs.in_backend(),
                       tables.wall_buckets.in_backend()},
            .treads = tables.treads.in_backend(),
            .plans = tables.plans.in_backend(),
            .goals = {tables.goals.in_backend(), tables.goal_corners.in_backend()},
            .gatherings = tables.gatherings.in_backend(),
            .legs = tables.legs.in_backend(),
            .places = tables.places.in_backend(),
            .field_directory = tables.field_directory.in_backend(),
            .field_tiles = tables.field_tiles.in_backend(),
            .congestion = {tables.congestion_directory.in_backend(), tables.congestion_tiles.in_backend()},
            .gaps = {tables.gap_directory.in_backend(), tables.gap_tiles.in_backend()},
            .speeds = {tables.speed_directory.in_backend(), tables.speed_tiles.in_backend()},
            .ways = tables.ways.in_backend(),
            .hunts = tables.hunts.in_backend(),
            .shortcuts = tables.shortcuts.in_backend(),
            .quarry_tiles = tables.quarry_tiles.in_backend(),
            .handle_count = static_cast<int>(tables.traits.size()),
            .states = tables.states.in_backend(),
            .facings = tables.facings.in_backend(),
            .marks = tables.marks.in_backend(),
            .traits = tables.traits.in_backend(),
            .waypoints = tables.waypoints.in_backend(),
            .conducts = tables.conducts.in_backend(),
            .reactions = tables.reactions.in_backend(),
            .motions = sized(motions, count),
            .trials = sized(trials, count),
            .bodies = sized(bodies, count),
            .heights = sized(heights, settings.grid.is_stacked() ? count : 0),
            .intents = sized(intents, count),
            .own = sized(own, count),
            .strides = sized(strides, settings.has_pedestrians ? count : 0),
            .neighbours = sized(neighbours, room.handles),  // the CPU's sort borrows it
            .flags = sized(flags, count),
            .disturbed = zeros,
            .stirred = {zeros + count, zeros + 2 * count},
            .factions = sized(factions, settings.has_conducts ? count / kSlotsPerWord + 1 : 0),
            .strip_starts = sized(strip_starts, room.strips),
            .traffic = sized(traffic, kTrafficWays * room.traffic_squares),
            .air = {tables.flight_rows.in_backend(), tables.flights.in_backend(), tables.courses.in_backend(),
                    sized(airborne, room.flyers)}};
  }

  Column<Motion> motions;
  Column<Motion> trials;
  Column<Body> bodies;
  Column<float> heights;
  Column<Intent> intents;
  Column<Own> own;
  Column<Stride> strides;
  Column<NeighbourList> neighbours;
  Column<std::int32_t> flags;
  Column<std::uint8_t> zeroed;
  Column<std::uint32_t> factions;
  Column<std::int32_t> strip_starts;
  Column<Traffic> traffic;
  Column<Airborne> airborne;
};

}  // namespace droveway
