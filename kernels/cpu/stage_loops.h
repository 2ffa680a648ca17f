#pragma once

#include "kernels/cpu/simd_lanes.h"
#include "kernels/cpu/stage_set.h"
#include "kernels/cpu/tile_sweeps.h"
#include "kernels/stages/advance.h"
#include "kernels/stages/approach.h"
#include "kernels/stages/braking.h"
#include "kernels/stages/conduct.h"
#include "kernels/stages/contacts.h"
#include "kernels/stages/march.h"
#include "kernels/stages/neighbours.h"
#include "kernels/stages/orca.h"
#include "kernels/stages/pursuit.h"
#include "kernels/stages/stride.h"

// Runs the stage maths over a chunk. Each stages_*.cpp instantiates this for its own lane type.
namespace droveway {

template <class F>
struct StageLoops {
  static void find_keys(const TickView& view, int first, int end, std::uint32_t* keys) {
    for (int slot = first; slot < end; slot += kWidth<F>) {
      const Int<F> found = sort_key(view, slots_at<F>(load_integers(view.handles, slots_from<F>(slot, end))));
      __builtin_memcpy(keys + (slot - first), &found, sizeof found);
    }
  }

  template <class... Row>
  DW_SHARED static void prefetch(std::size_t row, const Row*... tables) {
    (prefetch_row(tables + row), ...);
  }

  template <class Row>
  DW_SHARED static void prefetch_row(const Row* row) {
    __builtin_prefetch(row, 0, 2);
    if constexpr (alignof(Row) < sizeof(Row)) __builtin_prefetch(reinterpret_cast<const char*>(row + 1) - 1, 0, 2);
  }

  // Sorted order jumps about in the tables.
  template <class... Row>
  DW_SHARED static void prefetch_ahead(const TickView& view, int slot, const Row*... tables) {
    constexpr int kAhead = 48;
    if (slot + kAhead + kWidth<F> > view.settings.agent_count) return;
    for (int lane = 0; lane < kWidth<F>; ++lane) prefetch(view.handles[slot + kAhead + lane], tables...);
  }

  // Agents are sparse among a field's cells, so nearly each one would wait for two cache lines of its own.
  DW_SHARED static void prefetch_field(const TickView& view, int slot) {
    if (kWidth<F> == 1 || slot + kWidth<F> > view.settings.agent_count) return;
    const Grid& grid = view.settings.grid;
    const Party<F> party = load_party(view, slots_from<F>(slot, view.settings.agent_count));
    const Mask<F> by_field = is(DW_READ(party.plan, mode), Mode::kField);
    if (!any<F>(by_field)) return;
    CellOf<Int<F>> cell = grid.cell_at(DW_READ(party.state, position) - splat<F>(Vec2{0.5F, 0.5F} * grid.cell_size));
    cell.floor = DW_READ(party.state, floor);
    const Int<F> row =
        load_integers(view.field_directory, slots_where<F>(by_field, DW_READ(party.plan, field) + grid.tile_of(cell)));
    if (!any<F>(row >= 0)) return;
    const Slots<F> rows = slots_at<F>(greater(row, Int<F>{}));
    const Slots<F> places = slots_at<F>(lesser(local_index(cell), Int<F>{} + (kTileCells - kTileSide - 1)));
    DW_UNROLL
    for (int lane = 0; lane < kWidth<F>; ++lane) {
      const FieldCell* first = view.field_tiles[rows.at[lane]].cells + places.at[lane];
      __builtin_prefetch(first);
      __builtin_prefetch(first + kTileSide);
    }
  }

  static void steer_all(const TickView& view, int first, int end) {
    for (int slot = first; slot < end; slot += kWidth<F>) {
      prefetch_ahead(view, slot, view.states, view.traits);
      if (view.settings.has_conducts) prefetch_ahead(view, slot, view.reactions, view.conducts);
      prefetch_field(view, slot + kWidth<F>);
      steer(view, slots_from<F>(slot, end));
    }
    std::int32_t flags = 0;
    for (int slot = first; slot < end; ++slot) flags |= view.flags[slot];
    if ((flags & kNearGoal) != 0) approach_all(view, first, end);
    if ((flags & kIsOnLeg) != 0) march_all(view, first, end);
    if ((flags & kBrakes) != 0) brake_all(view, first, end);
    if ((flags & kFights) != 0) pursue_all(view, first, end);
  }

  // These are kept out of that loop, which they would slow even where nobody needs them.
  [[gnu::noinline]] static void approach_all(const TickView& view, int first, int end) {
    for (int slot = first; slot < end; slot += kWidth<F>) {
      if ((flags_of(view, slot, end) & kNearGoal) != 0) approach(view, slots_from<F>(slot, end));
    }
  }

  [[gnu::noinline]] static void march_all(const TickView& view, int first, int end) {
    for (int slot = first; slot < end; slot += kWidth<F>) march(view, slots_from<F>(slot, end));
  }

  [[gnu::noinline]] static void brake_all(const TickView& view, int first, int end) {
    for (int slot = first; slot < end; ++slot) brake_for_walls(view, slot);
  }

  [[gnu::noinline]] static void pursue_all(const TickView& view, int first, int end) {
    for (int slot = first; slot < end; slot += kWidth<F>) {
      if ((flags_of(view, slot, end) & kFights) != 0) pursue(view, slots_from<F>(slot, end));
    }
    for (int slot = first; slot < end; ++slot) {
      if ((view.flags[slot] & kFights) != 0) brake_for_walls(view, slot);
    }
  }

  // Those that any of the lanes from `slot` on has. At the end of a chunk, all.
  DW_SHARED static std::int32_t flags_of(const TickView& view, int slot, int end) {
    if (slot + kWidth<F> > end) return ~0;
    std::int32_t flags = 0;
    for (int lane = 0; lane < kWidth<F>; ++lane) flags |= view.flags[slot + lane];
    return flags;
  }

  DW_SHARED static bool may_be_awake(const TickView& view, int slot, int end) {
    return (flags_of(view, slot, end) & kIsAwake) != 0;
  }

  static void keep_all_right(const TickView& view, int first, int end) {
    for (int slot = first; slot < end; slot += kWidth<F>) {
      if (may_be_awake(view, slot, end)) keep_right(view, slots_from<F>(slot, end));
    }
  }

  static void find_all_neighbours(const TickView& view, int first, int end) {
    for (int slot = first; slot < end; slot += kWidth<F>) {
      if (may_be_awake(view, slot, end)) find_neighbours(view, slots_from<F>(slot, end));
    }
  }

  DW_SHARED static void add(Shortlist& list, int offset) {
    list.offsets[list.count++] = static_cast<std::uint16_t>(offset);
  }

  DW_SHARED static void list_awake(const TickView& view, int first, int end, Shortlist& awake) {
    int count = 0;
    for (int group = first; group < end; group += kWidth<F>) {
      if (!may_be_awake(view, group, end)) continue;
      for (int slot = group; slot < lesser(group + kWidth<F>, end); ++slot) {
        awake.offsets[count] = static_cast<std::uint16_t>(slot - first);
        count += is_awake(view, slot) ? 1 : 0;
      }
    }
    awake.count = count;
  }

  // Lanes for the listed slots from `index` on. Past the list's end, the last is repeated.
  DW_SHARED static Slots<F> listed(const Shortlist& list, int index, int first) {
    if (index + kWidth<F> > list.count) {
      return slots_at<F>(load_integers(list.offsets, slots_from<F>(index, list.count)) + first);
    }
    Int<F> offsets{};
    for (int lane = 0; lane < kWidth<F>; ++lane) Lanes<F>::set(offsets, lane, list.offsets[index + lane]);
    return slots_at<F>(offsets + first);
  }

  // Copies the entries that `mask` picks from the lanes that `listed` gave.
  DW_SHARED static void keep(const Shortlist& from, int index, Mask<F> mask, Shortlist& to) {
    for (const int lane : LanesIn<F>(mask && Lanes<F>::lane_numbers() < from.count - index))
      add(to, from.offsets[index + lane]);
  }

  template <bool kCrowdRules>
  DW_SHARED static void choose_by_rules(const TickView& view, int first, int end) {
    HalfPlane<F> planes[kMaxPlanes];
    HalfPlane<F> scratch[kMaxPlanes];
    Shortlist awake;
    list_awake(view, first, end, awake);
    Shortlist cornered;
    cornered.count = 0;
    for (int index = 0; index < awake.count; index += kWidth<F>) {
      keep(awake, index, choose_velocity<kCrowdRules, F>(view, listed(awake, index, first), {planes, 1}), cornered);
    }
    for (int index = 0; index < cornered.count; index += kWidth<F>) {
      choose_cornered_velocity<kCrowdRules, F>(view, listed(cornered, index, first), {planes, 1}, {scratch, 1});
    }
  }

  static void find_strides(const TickView& view, int first, int end) {
    for (int slot = first; slot < end; slot += kWidth<F>) {
      if (may_be_awake(view, slot, end)) find_stride(view, slots_from<F>(slot, end));
    }
  }

  static void choose_velocities(const TickView& view, int first, int end) {
    if (view.settings.crowd_rules) {
      choose_by_rules<true>(view, first, end);
    } else {
      choose_by_rules<false>(view, first, end);
    }
  }

  static void apply_conducts(const TickView& view, int first, int end) {
    Shortlist awake;
    list_awake(view, first, end, awake);
    for (int index = 0; index < awake.count; index += kWidth<F>) {
      prefetch_ahead(view, first + awake.offsets[index], view.conducts, view.reactions);
      apply_conduct(view, listed(awake, index, first));
    }
  }

  // Those that can touch another, by their count of contacts, so that the lanes of a vector finish together.
  DW_SHARED static void list_crowded(const TickView& view, int first, int end, Shortlist& crowded) {
    Shortlist awake;
    list_awake(view, first, end, awake);
    Shortlist found;
    found.count = 0;
    for (int index = 0; index < awake.count; ++index) {
      found.offsets[found.count] = awake.offsets[index];
      found.count += contact_count(view, first + awake.offsets[index]) > 0 ? 1 : 0;
    }
    int starts[kMaxNeighbours + 2]{};
    for (int index = 0; index < found.count; ++index) ++starts[contact_count(view, first + found.offsets[index]) + 1];
    for (int count = 1; count <= kMaxNeighbours; ++count) starts[count] += starts[count - 1];
    for (int index = 0; index < found.count; ++index) {
      crowded.offsets[starts[contact_count(view, first + found.offsets[index])]++] = found.offsets[index];
    }
    crowded.count = found.count;
  }

  // One of each pair of slots in a chunk that a contact round will look at. None in a world that fits in the cache.
  DW_SHARED static void list_wanted(const TickView& view, int first, int round, Shortlist& wanted) {
    constexpr int kAgentsInCache = 16 * kChunk;
    const int agents = view.settings.agent_count;
    int count = 0;
    for (int offset = 0; agents > kAgentsInCache && offset + 1 < lesser(kChunk, agents - first); offset += 2) {
      wanted.offsets[count] = static_cast<std::uint16_t>(offset);
      const int slot = first + offset;
      count += (round == 0 ? 1 : 0) | (is_due(view, slot, round) ? 1 : 0) | (is_due(view, slot + 1, round) ? 1 : 0);
    }
    wanted.count = count;
  }

  static void resolve_all_contacts(const TickView& view, int first, int end, int round, Shortlist& crowded) {
    if (round == 0) {
      list_crowded(view, first, end, crowded);
      __builtin_memcpy(view.motions + first, view.trials + first, sizeof(Motion) * (end - first));
    }
    if (crowded.count == 0) return;
    Shortlist due;
    int count = 0;
    for (int index = 0; index < crowded.count; ++index) {
      due.offsets[count] = crowded.offsets[index];
      count += round == 0 || is_due(view, first + crowded.offsets[index], round) ? 1 : 0;
    }
    due.count = count;
    constexpr int kChunksAhead = 3;
    // Late rounds touch too few lines for the hardware to see a stream, so fetch those of a chunk that is to come.
    const int later = first + kChunksAhead * kChunk;
    Shortlist wanted;
    list_wanted(view, later, round, wanted);
    const int pace = wanted.count * kWidth<F> / greater(count, 1) + 1;
    for (int index = 0, fetched = 0; index < count; index += kWidth<F>) {
      for (const int stop = lesser(fetched + pace, wanted.count); fetched < stop; ++fetched) {
        prefetch(later + wanted.offsets[fetched], view.own, view.bodies, view.neighbours, view.trials, view.motions);
      }
      resolve_contacts<F>(view, listed(due, index, first), round);
    }
  }

  static std::uint64_t advance_all(const TickView& view, int first, int end, Shortlist& noticed) {
    Shortlist awake;
    list_awake(view, first, end, awake);
    noticed.count = 0;
    for (int index = 0; index < awake.count; index += kWidth<F>) {
      prefetch_ahead(view, first + awake.offsets[index], view.states, view.traits, view.facings, view.marks);
      keep(awake, index, advance(view, listed(awake, index, first)), noticed);
    }
    for (int slot = first; awake.count < end - first && slot < end; ++slot) {
      if (!is_awake(view, slot) && sleep_on(view, slot)) add(noticed, slot - first);
    }
    return hash_all(view, first, end);
  }

  // In two loops, so that the compiler can vectorise the second.
  DW_SHARED static std::uint64_t hash_all(const TickView& view, int first, int end) {
    std::uint64_t words[kHashedWords][kChunk];
    for (int index = 0; index < end - first; ++index) {
      const Hashed hashed = hashed_words(view, view.handles[first + index]);
      for (int word = 0; word < kHashedWords; ++word) words[word][index] = hashed.words[word];
    }
    std::uint64_t hash = 0;
    for (int index = 0; index < end - first; ++index) {
      Hashed hashed;
      for (int word = 0; word < kHashedWords; ++word) hashed.words[word] = words[word][index];
      hash += hash_of(hashed);
    }
    return hash;
  }

  static constexpr StageSet named(const char* name) {
    return {name,
            find_keys,
            steer_all,
            keep_all_right,
            find_all_neighbours,
            find_strides,
            choose_velocities,
            apply_conducts,
            resolve_all_contacts,
            advance_all,
            TileSweeps<F>::relax,
            TileSweeps<F>::set_headings};
  }
};

}  // namespace droveway
