#pragma once

#include "kernels/stages/tick_view.h"

// The neighbour grid. A back end sorts handles by sort_key, keeping equal keys in handle order.
namespace droveway {

DW_SHARED int bits_for(int count) {
  int bits = 0;
  while ((1 << bits) < count) ++bits;
  return bits;
}

DW_SHARED Strips strips_for(const TickSettings& settings) {
  constexpr float kRadiiPerStrip = 7;
  constexpr float kColumnsPerStripHeight = 8;
  constexpr float kMostStrips = 8192;
  const Grid& grid = settings.grid;
  const float width = static_cast<float>(grid.columns) * grid.cell_size;
  const float height = static_cast<float>(grid.rows) * grid.cell_size;
  Strips strips;
  strips.origin = grid.origin;
  strips.per_metre_y = 1 / greater(kRadiiPerStrip * settings.mean_radius, greater(width, height) / kMostStrips);
  strips.per_metre_x = strips.per_metre_y * kColumnsPerStripHeight;
  strips.count = static_cast<int>(height * strips.per_metre_y) + 1;
  strips.column_bits = bits_for(static_cast<int>(width * strips.per_metre_x) + 1);
  strips.key_bits = strips.column_bits + bits_for(strips.count + 1);
  return strips;
}

DW_SHARED int strip_at(const Strips& strips, float y) {
  return index_in((y - strips.origin.y) * strips.per_metre_y, strips.count);
}

DW_SHARED std::uint32_t first_key(const Strips& strips, int strip) {
  return static_cast<std::uint32_t>(strip) << strips.column_bits;
}

DW_SHARED std::uint32_t key_at(const Strips& strips, int strip, float x) {
  return first_key(strips, strip) + index_in((x - strips.origin.x) * strips.per_metre_x, 1 << strips.column_bits);
}

// Absent agents sort last.
DW_SHARED std::uint32_t sort_key(const Strips& strips, const AgentState& state) {
  if (state.status == Status::kAbsent) return first_key(strips, strips.count);
  return key_at(strips, strip_at(strips, state.position.y), state.position.x);
}

// The first slot in [first, end) whose key is not below `key`, or `end`.
DW_SHARED int first_slot_from(const std::uint32_t* keys, int first, int end, std::uint32_t key) {
  int count = end - first;
  while (count > 1) {
    const int half = count / 2;
    first += keys[first + half - 1] < key ? half : 0;
    count -= half;
  }
  return count == 1 && keys[first] < key ? first + 1 : first;
}

DW_SHARED void find_strip_start(const TickView& view, int strip) {
  view.strip_starts[strip] = first_slot_from(view.keys, 0, view.settings.agent_count, first_key(view.strips, strip));
}

}  // namespace droveway
