#pragma once

#include <cstdint>

#include "kernels/core/grid.h"
#include "kernels/core/range.h"
#include "kernels/status.h"

// What an agent does besides carrying out its order. A world has these rows only once some agent has needed one.
namespace droveway {

// In place of a handle.
inline constexpr std::uint32_t kNobody = ~std::uint32_t{0};

inline constexpr float kTurnRadiansPerSecond = 8;

// What only the host changes.
struct alignas(16) Conduct {
  Vec2 facing;                    // that it has been told to take, or zero
  std::uint32_t faced = kNobody;  // an agent that it has been told to face
  float turn_rate = kTurnRadiansPerSecond;
  float sight = 0;  // these three are of its engage rule, and it has none if this is 0
  float range = 0;
  bool needs_line_of_sight = false;
  bool faces_on_the_way = false;  // and not only once it has stopped
  bool moves_forward = false;
  std::uint32_t hunt = 0;  // the row of the Hunt that a walker with a rule is part of
};

// In either of the last two, its order is set aside.
enum class Phase : std::uint8_t { kNone, kChasing, kEngaged };

DW_SHARED Status shown_status(Status status, Phase phase) {
  return phase == Phase::kNone ? status : (phase == Phase::kEngaged ? Status::kEngaged : Status::kMoving);
}

// The bits of Reaction::senses: what an agent found when it last looked round.
inline constexpr std::uint8_t kCanStrike = 1;    // no wall hides its target, or it does not mind one
inline constexpr std::uint8_t kHasClearRun = 2;  // a straight walk takes it into range
inline constexpr std::uint8_t kHasScent = 4;     // its hunt's field has a hostile within its sight
inline constexpr std::uint8_t kIsPressed = 8;    // a friend behind it needs room, and it has range to spare
inline constexpr std::uint8_t kMakesRoom = 16;   // so it steps in, since there is room ahead
inline constexpr std::uint8_t kMustLook = 32;    // again, without waiting for its turn

// What a tick changes.
struct alignas(16) Reaction {
  Vec2 shove;  // it is carried along at this velocity, times `shove_ticks`
  std::uint32_t target = kNobody;
  std::uint16_t shove_ticks = 0;
  Phase phase = Phase::kNone;
  std::uint8_t senses = 0;
};

// The field that leads the fighters of one faction and size to their nearest enemies.
struct Hunt {
  std::uint32_t field = 0;  // where its tiles start in the directory
  Range shortcuts;          // in ascending order of `from`
};

// A link or a seam of such a field.
struct Shortcut {
  std::int32_t from = 0;  // see Grid::index_of
  Cell to;
};

// Goes with the row of a hunt's field tile that has the same number. It names the agent that each cell leads to. Only
// the cells that the field starts from must have theirs; the rest are kNobody until some agent has asked.
struct QuarryTile {
  std::uint32_t agents[kTileCells];
};

// Whom a hunt's field starts from.
struct Quarry {
  std::uint32_t enemies = 0;  // a bit for each faction
  float radius = 0;           // of the hunters
  std::uint32_t hunt = 0;
};

// Who stands in a tile of the lowest floor, or over it. Each is 0 or 1.
struct Sides {
  std::uint8_t hunters = 0;
  std::uint8_t quarry = 0;
};

}  // namespace droveway
