#pragma once

#include <cstdint>

#include "kernels/core/grid.h"

// What the host and the back ends share of frames.

namespace droveway {

// Which columns go out beside the ids, and how.
struct ColumnFormat {
  bool position = true;
  bool velocity = true;
  bool status = true;
  bool facing = true;
  bool target = true;
  float position_step = 0;  // 0 sends floats

  bool operator==(const ColumnFormat&) const = default;
};

// The columns of a frame. The first nine are floats.
enum FramePart : std::uint8_t {
  kX,
  kY,
  kZ,
  kVx,
  kVy,
  kVz,
  kFacingX,
  kFacingY,
  kFacingZ,
  kStatuses,
  kTargets,
  kIds,
  kEnteredIds,
  kLeftIds,
  kFrameParts
};
inline constexpr int kFloatParts = kStatuses;

// A bit for each.
using FrameParts = unsigned;
DW_SHARED constexpr FrameParts part_bit(int part) { return 1U << part; }
DW_SHARED constexpr bool has_part(FrameParts parts, int part) { return (parts & part_bit(part)) != 0; }

// With the targets and the three that point up, which a world may lack.
constexpr FrameParts parts_of(const ColumnFormat& format) {
  constexpr FrameParts kThree = 7;
  return (format.position ? kThree << kX : 0) | (format.velocity ? kThree << kVx : 0) |
         (format.facing ? kThree << kFacingX : 0) | (format.status ? part_bit(kStatuses) : 0) |
         (format.target ? part_bit(kTargets) : 0) | part_bit(kIds);
}

// What a picture is to hold.
struct Shot {
  Grid grid;
  int count = 0;             // of agents, which are the first rows of Tables::by_id
  std::uint64_t roster = 0;  // changes whenever those rows do
  FrameParts parts = 0;
};

// A box or a circle that a caller is interested in.
struct ViewArea {
  Vec2 min;  // of a box; also a circle's centre
  Vec2 max;
  float radius = 0;
  bool is_circle = false;
  bool has_anchor = false;  // it is relative to the agent `anchor`, and is empty while there is none
  std::uint64_t anchor = 0;
};

// A picture's columns, in the memory of whichever back end took it.
struct PictureView {
  int count = 0;
  FrameParts parts = 0;
  std::uint64_t* ids = nullptr;
  float* floats = nullptr;  // room for all nine columns, then for a byte of status each, and then for any targets

  [[nodiscard]] DW_SHARED float* column(int part) const { return floats + static_cast<std::size_t>(part) * count; }
  [[nodiscard]] DW_SHARED std::uint8_t* statuses() const {
    return reinterpret_cast<std::uint8_t*>(column(kFloatParts));
  }
  [[nodiscard]] DW_SHARED std::size_t bytes_before_targets() const {
    return ((kFloatParts * sizeof(float) + 1) * count + 7) / 8 * 8;
  }
  [[nodiscard]] DW_SHARED std::uint64_t* targets() const {
    return reinterpret_cast<std::uint64_t*>(reinterpret_cast<char*>(floats) + bytes_before_targets());
  }
  // Its own id, if the picture has no targets.
  [[nodiscard]] DW_SHARED std::uint64_t target_of(int row) const {
    return (has_part(parts, kTargets) ? targets() : ids)[row];
  }
  [[nodiscard]] DW_SHARED std::size_t bytes() const {
    return bytes_before_targets() + (has_part(parts, kTargets) ? sizeof(std::uint64_t) * count : 0);
  }
};

}  // namespace droveway
