#pragma once

#include <cstdint>

#include "kernels/stages/tick_view.h"

namespace droveway {

// The slots that one job works on. A multiple of every lane width.
inline constexpr int kChunk = 1024;

// Some slots of one chunk, counted from its first.
struct Shortlist {
  int count;
  std::uint16_t offsets[kChunk];
};

struct SweepSpace;

// The stages, built for one instruction set. Each handles the chunk of slots [first, end).
struct StageSet {
  const char* name;
  // Writes a key per slot of the chunk, from keys[0] on, for the agent that view.handles has there.
  void (*find_keys)(const TickView& view, int first, int end, std::uint32_t* keys);
  void (*steer)(const TickView& view, int first, int end);
  void (*keep_right)(const TickView& view, int first, int end);
  void (*find_neighbours)(const TickView& view, int first, int end);
  void (*find_strides)(const TickView& view, int first, int end);
  void (*choose_velocities)(const TickView& view, int first, int end);
  void (*apply_conducts)(const TickView& view, int first, int end);
  // Round 0 fills in `crowded` for the others.
  void (*resolve_contacts)(const TickView& view, int first, int end, int round, Shortlist& crowded);
  // Returns the sum of the agents' hashes.
  std::uint64_t (*advance)(const TickView& view, int first, int end, Shortlist& noticed);

  // These two work on a field's tile; see tile_sweeps.h.
  bool (*relax_tile)(FieldTile& tile, SweepSpace& space, Cell entry);
  void (*set_headings)(FieldTile& tile, SweepSpace& space);
};

const StageSet& scalar_stages();
const StageSet& portable_stages();
// Null if this CPU lacks the instructions.
const StageSet* avx2_stages();
const StageSet* avx512_stages();

}  // namespace droveway
