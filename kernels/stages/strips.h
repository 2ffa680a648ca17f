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
  constexpr float kGiantRadii = 3;  // times the mean
  const Grid& grid = settings.grid;
  const float width = static_cast<float>(grid.columns) * grid.cell_size;
  const float height = static_cast<float>(grid.rows) * grid.cell_size;
  const float radius = settings.agent_count > 0 ? settings.mean_radius : settings.air.largest_radius;
  Strips strips;
  strips.origin = grid.origin;
  strips.per_metre_y = 1 / greater(kRadiiPerStrip * radius, greater(width, height) / kMostStrips);
  strips.per_metre_x = strips.per_metre_y * kColumnsPerStripHeight;
  strips.ordinary_count = strips.count = static_cast<int>(height * strips.per_metre_y) + 1;
  if (settings.mean_radius > 0 && settings.largest_radius > kGiantRadii * settings.mean_radius) {
    strips.giant_above = kGiantRadii * settings.mean_radius;
    strips.giant_shift = bits_for(index_in(2 * settings.largest_radius * strips.per_metre_y, strips.count) + 1);
    strips.count += ((strips.ordinary_count - 1) >> strips.giant_shift) + 1;
  }
  strips.ground_count = strips.count;
  if (settings.air.flyer_count > 0) {
    strips.air_shift =
        bits_for(index_in(kRadiiPerStrip * settings.air.largest_radius * strips.per_metre_y, strips.ordinary_count));
    strips.count += ((strips.ordinary_count - 1) >> strips.air_shift) + 1;
  }
  strips.column_bits = bits_for(static_cast<int>(width * strips.per_metre_x) + 1);
  strips.key_bits = strips.column_bits + bits_for(strips.count + 1);
  return strips;
}

DW_SHARED bool has_giants(const Strips& strips) { return strips.ground_count > strips.ordinary_count; }

template <class F>
DW_SHARED Int<F> strip_at(const Strips& strips, F y, bool of_giants) {
  const Int<F> strip = index_in((y - strips.origin.y) * strips.per_metre_y, strips.ordinary_count);
  return of_giants ? strips.ordinary_count + (strip >> strips.giant_shift) : strip;
}

template <class F>
DW_SHARED Int<F> air_strip_at(const Strips& strips, F y) {
  return strips.ground_count + (strip_at(strips, y, false) >> strips.air_shift);
}

template <class F>
DW_SHARED Int<F> key_at(const Strips& strips, Int<F> strip, F x) {
  return (strip << strips.column_bits) + index_in((x - strips.origin.x) * strips.per_metre_x, 1 << strips.column_bits);
}

// Absent agents sort last.
template <class F>
DW_SHARED Int<F> sort_key(const TickView& view, const Slots<F>& handles) {
  const Strips& strips = view.strips;
  const Rows<F, AgentState> state = load_rows<F, AgentState>(view.states, handles);
  const Vec<F> position = DW_READ(state, position);
  Int<F> strip = strip_at(strips, position.y, false);
  if (strips.count > strips.ordinary_count) {
    const Rows<F, AgentTraits> traits = load_rows(view.traits, handles);
    strip = DW_READ(traits, radius) > strips.giant_above ? strip_at(strips, position.y, true) : strip;
    strip = DW_READ(traits, flies) != 0 ? air_strip_at(strips, position.y) : strip;
  }
  const Int<F> last = Int<F>{} + (strips.count << strips.column_bits);
  return is(DW_READ(state, status), Status::kAbsent) ? last : key_at(strips, strip, position.x);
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

// The slots of a strip from one x to another, and a few either side.
DW_SHARED Range slots_between(const TickView& view, int strip, float low, float high) {
  const int start = view.strip_starts[strip];
  const int end = view.strip_starts[strip + 1];
  const int first = first_slot_from(view.keys, start, end, key_at(view.strips, strip, low));
  const int last = first_slot_from(view.keys, start, end, key_at(view.strips, strip, high) + 1);
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(last - first)};
}

DW_SHARED void find_strip_start(const TickView& view, int strip) {
  view.strip_starts[strip] = first_slot_from(view.keys, 0, view.settings.agent_count + view.settings.air.flyer_count,
                                             strip << view.strips.column_bits);
}

}  // namespace droveway
