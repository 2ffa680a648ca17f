#pragma once

#include <cstdint>

#include "kernels/stages/tick_view.h"

namespace droveway {

// The slots that one job works on. A multiple of every lane width.
inline constexpr int kChunk = 256;
inline constexpr int kWidestLanes = 8;

// The stages, built for one instruction set. Each handles the chunk of slots [first, end).
struct StageSet {
  const char* name;
  void (*steer)(const TickView& view, int first, int end);
  void (*keep_right)(const TickView& view, int first, int end);
  void (*find_neighbours)(const TickView& view, int first, int end);
  void (*choose_velocities)(const TickView& view, int first, int end);
  void (*resolve_contacts)(const TickView& view, int first, int end, int round);
  // Returns the sum of the agents' hashes. Writes a flag per slot.
  std::uint64_t (*advance)(const TickView& view, int first, int end, std::uint8_t* noticed);
};

const StageSet& scalar_stages();
const StageSet& portable_stages();
// Null if this CPU lacks AVX2.
const StageSet* avx2_stages();

}  // namespace droveway
