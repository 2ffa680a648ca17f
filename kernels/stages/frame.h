#pragma once

#include "kernels/backend.h"
#include "kernels/core/search.h"
#include "kernels/stages/floor_heights.h"
#include "kernels/stages/goal.h"

// Takes a picture of the agents, cuts it to a caller's areas, and packs it as the wire has it.

namespace droveway {

struct CameraView {
  Grid grid;
  const Tread* treads;
  const Handle* by_id;
  const AgentState* states;
  const Facing* facings;
  const AgentTraits* traits;
  const std::uint32_t* flight_rows;
  const Flight* flights;
  const Reaction* reactions;  // null in a world that has none
};

inline CameraView camera_view(const Grid& grid, Tables& tables) {
  return {grid,
          tables.treads.in_backend(),
          tables.by_id.in_backend(),
          tables.states.in_backend(),
          tables.facings.in_backend(),
          tables.traits.in_backend(),
          tables.flight_rows.in_backend(),
          tables.flights.in_backend(),
          tables.has_conducts() ? tables.reactions.in_backend() : nullptr};
}

// Of a walker's feet.
DW_SHARED float shown_height(const CameraView& camera, const AgentState& state, const AgentTraits& traits) {
  if (traits.on_link) return traits.link_height;
  if (camera.treads == nullptr) return 0;
  return FloorHeightsView{camera.grid, camera.treads}.smooth_height(
      state.position, on_floor(camera.grid.cell_at(state.position), state.floor));
}

// All but its id.
DW_SHARED void take_row(const CameraView& camera, const PictureView& picture, int row) {
  const Handle agent = camera.by_id[row];
  const AgentState& state = camera.states[agent];
  const auto put = [&](int part, float value) {
    if (has_part(picture.parts, part)) picture.column(part)[row] = value;
  };
  put(kX, state.position.x);
  put(kY, state.position.y);
  put(kVx, state.velocity.x);
  put(kVy, state.velocity.y);
  const Phase phase = camera.reactions != nullptr ? camera.reactions[agent].phase : Phase::kNone;
  if (has_part(picture.parts, kStatuses))
    picture.statuses()[row] = static_cast<std::uint8_t>(shown_status(state.status, phase));
  if (has_part(picture.parts, kTargets)) {
    const Handle target = camera.reactions != nullptr ? camera.reactions[agent].target : kNobody;
    picture.targets()[row] = camera.traits[target != kNobody ? target : agent].id;
  }
  constexpr FrameParts kUpward = part_bit(kZ) | part_bit(kVz) | part_bit(kFacingZ);
  const bool has_heights = (picture.parts & kUpward) != 0;
  if (has_heights && camera.traits[agent].flies) {
    const Flight& flight = camera.flights[camera.flight_rows[agent]];
    put(kZ, flight.position.z);
    put(kVz, flight.velocity.z);
    put(kFacingX, flight.facing.x);
    put(kFacingY, flight.facing.y);
    put(kFacingZ, flight.facing.z);
    return;
  }
  if (has_part(picture.parts, kFacingX)) {
    put(kFacingX, camera.facings[agent].direction.x);
    put(kFacingY, camera.facings[agent].direction.y);
  }
  if (!has_heights) return;
  put(kZ, shown_height(camera, state, camera.traits[agent]));
  put(kVz, 0);
  put(kFacingZ, 0);
}

// -1 if it has no such agent.
DW_SHARED int row_of(const PictureView& picture, std::uint64_t id) {
  const int row = first_where(0, picture.count, [&](int other) { return picture.ids[other] >= id; });
  return row < picture.count && picture.ids[row] == id ? row : -1;
}

DW_SHARED void place_area(const PictureView& picture, ViewArea& area) {
  const int row = area.has_anchor ? row_of(picture, area.anchor) : -1;
  if (row < 0) return;
  const Vec2 anchor{picture.column(kX)[row], picture.column(kY)[row]};
  area.min = area.min + anchor;
  area.max = area.max + anchor;
  area.has_anchor = false;
}

// The area must have been placed.
DW_SHARED bool holds(const ViewArea& area, Vec2 point) {
  const GoalKind kind = area.is_circle ? GoalKind::kCircle : GoalKind::kBox;
  return !area.has_anchor &&
         nearest_in_simple_goal(static_cast<int>(kind), area.min, area.max, area.radius, point) == point;
}

DW_SHARED void copy_row(const PictureView& from, int row, const PictureView& to, int place) {
  to.ids[place] = from.ids[row];
  if (has_part(from.parts, kStatuses)) to.statuses()[place] = from.statuses()[row];
  if (has_part(from.parts, kTargets)) to.targets()[place] = from.targets()[row];
  for (int part = 0; part < kFloatParts; ++part) {
    if (has_part(from.parts, part)) to.column(part)[place] = from.column(part)[row];
  }
}

// See Packing.
struct PackView {
  PictureView now;
  PictureView before;
  FrameParts compared = 0;  // none, unless only changes are wanted
  float position_step = 0;
  bool as_arrays = false;

  [[nodiscard]] DW_SHARED bool is_quantised(int part) const { return part <= kZ && position_step > 0; }
  // Its bytes are those that the picture has.
  [[nodiscard]] DW_SHARED bool is_verbatim(int part) const {
    if (compared != 0 || part > kIds) return false;
    return part >= kTargets ? as_arrays : (part == kStatuses ? !as_arrays : !is_quantised(part));
  }
  [[nodiscard]] DW_SHARED int rows_of(int part) const { return part == kLeftIds ? before.count : now.count; }
  [[nodiscard]] DW_SHARED static int most_bytes(int part) { return part >= kTargets ? 10 : 5; }
};

inline PackView pack_view(const PictureView& now, const Packing& packing) {
  return {now, packing.before != nullptr ? packing.before->view() : PictureView{},
          packing.changes_only ? parts_of(packing.format) : 0, packing.format.position_step, packing.as_arrays};
}

// Where a verbatim part lies in the picture.
inline std::string_view verbatim_bytes(const PictureView& picture, int part) {
  const auto count = static_cast<std::size_t>(picture.count);
  if (part >= kTargets)
    return {reinterpret_cast<const char*>(part == kIds ? picture.ids : picture.targets()),
            count * sizeof(std::uint64_t)};
  return {reinterpret_cast<const char*>(picture.column(part)), part == kStatuses ? count : count * sizeof(float)};
}

DW_SHARED std::int32_t quantised(float coordinate, float step) {
  const double steps = double{coordinate} / step;
  return static_cast<std::int32_t>(steps + (steps < 0 ? -0.5 : 0.5));
}

// The bits of what compare_row gives.
inline constexpr std::uint8_t kIsSent = 1;
inline constexpr std::uint8_t kHasEntered = 2;

// `old` is the same agent's row in the picture before, or -1.
DW_SHARED std::uint8_t compare_row(const PackView& view, int row, int old) {
  if (old < 0) return kIsSent | kHasEntered;
  bool differs = view.compared == 0 ||
                 (has_part(view.compared, kStatuses) && view.now.statuses()[row] != view.before.statuses()[old]) ||
                 (has_part(view.compared, kTargets) && view.now.target_of(row) != view.before.target_of(old));
  for (int part = 0; part < kFloatParts && !differs; ++part) {
    if (!has_part(view.compared, part)) continue;
    // A column that is missing is all zeros.
    const float a = has_part(view.now.parts, part) ? view.now.column(part)[row] : 0;
    const float b = has_part(view.before.parts, part) ? view.before.column(part)[old] : 0;
    differs =
        a != b && (!view.is_quantised(part) || quantised(a, view.position_step) != quantised(b, view.position_step));
  }
  return differs ? kIsSent : 0;
}

// One entry of a column.
struct PackedEntry {
  std::uint64_t value = 0;
  bool is_word = false;  // four bytes as they are, and not a varint

  [[nodiscard]] DW_SHARED int bytes() const {
    int count = 1;
    for (std::uint64_t left = value >> 7U; left != 0; left >>= 7U) ++count;
    return is_word ? 4 : count;
  }

  // Returns where it ends.
  DW_SHARED std::uint8_t* write(std::uint8_t* to) const {
    std::uint64_t left = value;
    if (is_word) {
      DW_UNROLL
      for (int byte = 0; byte < 4; ++byte) to[byte] = static_cast<std::uint8_t>(left >> (8 * byte));
      return to + 4;
    }
    for (; left >= 0x80; left >>= 7U) *to++ = static_cast<std::uint8_t>(left | 0x80U);
    *to = static_cast<std::uint8_t>(left);
    return to + 1;
  }
};

DW_SHARED PackedEntry entry_at(const PackView& view, int part, int row) {
  if (part >= kIds) return {(part == kLeftIds ? view.before.ids : view.now.ids)[row]};
  if (part == kTargets) return {view.now.targets()[row]};
  if (part == kStatuses) return {view.now.statuses()[row], view.as_arrays};
  const float value = view.now.column(part)[row];
  if (!view.is_quantised(part)) return {static_cast<std::uint32_t>(Lanes<float>::bits(value)), true};
  const std::int64_t steps = quantised(value, view.position_step);
  return {static_cast<std::uint64_t>(steps < 0 ? -2 * steps - 1 : 2 * steps)};  // as sint32 has it
}

}  // namespace droveway
