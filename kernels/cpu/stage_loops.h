#pragma once

#include "kernels/cpu/simd_lanes.h"
#include "kernels/cpu/stage_set.h"
#include "kernels/stages/advance.h"
#include "kernels/stages/contacts.h"
#include "kernels/stages/orca.h"

// Runs the stage maths over a chunk. Each stages_*.cpp instantiates this for its own lane type.
namespace droveway {

template <class F>
struct StageLoops {
  static void steer_all(const TickView& view, int first, int end) {
    constexpr int kAhead = 8;  // sorted order jumps about in the tables
    for (int slot = first; slot < end; ++slot) {
      if (slot + kAhead < end) {
        __builtin_prefetch(view.states + view.handles[slot + kAhead]);
        __builtin_prefetch(view.traits + view.handles[slot + kAhead]);
      }
      steer(view, slot);
    }
  }

  static void keep_all_right(const TickView& view, int first, int end) {
    for (int slot = first; slot < end; ++slot) keep_right(view, slot);
  }

  static void find_all_neighbours(const TickView& view, int first, int end) {
    for (int slot = first; slot < end; slot += kWidth<F>) find_neighbours<F>(view, slot);
  }

  // Lanes for up to kWidth of the listed slots; the last is repeated.
  DW_SHARED static Slots<F> listed(const int* list, int first, int count) {
    Slots<F> slots = slots_from<F>(first, count);
    for (std::int32_t& slot : slots.at) slot = list[slot];
    return slots;
  }

  static void choose_velocities(const TickView& view, int first, int end) {
    HalfPlane<F> planes[kMaxPlanes];
    HalfPlane<F> scratch[kMaxPlanes];
    int awake[kChunk + 1];
    int awake_count = 0;
    for (int slot = first; slot < end; ++slot) {
      awake[awake_count] = slot;
      awake_count += is_awake(view, slot) ? 1 : 0;
    }
    int cornered[kChunk + 1];
    int count = 0;
    for (int index = 0; index < awake_count; index += kWidth<F>) {
      const Mask<F> failed = choose_velocity<F>(view, listed(awake, index, awake_count), {planes, 1});
      for (int lane = 0; lane < kWidth<F> && index + lane < awake_count; ++lane) {
        cornered[count] = awake[index + lane];
        count += Lanes<F>::get(failed, lane) ? 1 : 0;
      }
    }
    for (int index = 0; index < count; index += kWidth<F>) {
      choose_cornered_velocity<F>(view, listed(cornered, index, count), {planes, 1}, {scratch, 1});
    }
  }

  // Lanes are spent only on agents that can touch another.
  static void resolve_all_contacts(const TickView& view, int first, int end, int round) {
    const Trial* before = view.trials[round & 1];
    Trial* after = view.trials[(round + 1) & 1];
    int crowded[kChunk + 1];
    int count = 0;
    for (int slot = first; slot < end; ++slot) {
      if (round == 0) after[slot] = before[slot];
      crowded[count] = slot;
      count += view.contacts[slot].count > 0 ? 1 : 0;
    }
    for (int index = 0; index < count; index += kWidth<F>) {
      resolve_contacts<F>(view, listed(crowded, index, count), before, after);
    }
  }

  static std::uint64_t advance_all(const TickView& view, int first, int end, std::uint8_t* noticed) {
    std::uint64_t hash = 0;
    for (int slot = first; slot < end; ++slot) {
      const Advanced result = advance(view, slot);
      hash += result.hash;
      noticed[slot] = result.noticed ? 1 : 0;
    }
    return hash;
  }

  static constexpr StageSet named(const char* name) {
    return {name, steer_all, keep_all_right, find_all_neighbours, choose_velocities, resolve_all_contacts, advance_all};
  }
};

}  // namespace droveway
