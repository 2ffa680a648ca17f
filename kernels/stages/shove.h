#pragma once

#include "kernels/stages/walls.h"

// A shove is added to an agent's move after ORCA, which would dodge it, and before the contacts, which stop it.
namespace droveway {

template <class F>
DW_SHARED Vec<F> shove_of(const Rows<F, Reaction>& reaction) {
  return DW_READ(reaction, shove) * Lanes<F>::to_float(DW_READ(reaction, shove_ticks));
}

// The velocity that an agent had of its own, or one with limited acceleration would keep up the shove's. `shove` is
// that of the last tick.
template <class F, class Vector>
DW_SHARED Vector without_shove(Vector velocity, Vector shove) {
  const Vector way = unit(shove);
  return velocity - way * clamped(dot(velocity, way), F{}, length(shove));
}

// The limit keeps a tick's move within the walls that are indexed.
template <class F>
DW_SHARED F speed_with_shove(const TickSettings& settings, F max_speed, F shove) {
  return lesser(max_speed + shove,
                greater(max_speed, splat<F>(kWallSightCells * settings.grid.cell_size * settings.tick_rate)));
}

}  // namespace droveway
