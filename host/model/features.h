#pragma once

#include <compare>
#include <cstdint>
#include <optional>

#include "host/shape.h"

// What a map can hold besides obstacles. Fields mirror proto/droveway/v1, which documents them.
namespace droveway {

using AreaId = std::uint64_t;
using LinkId = std::uint64_t;

// To planners a breach, which is a way through an obstacle that can be broken, is one more link.
struct LinkKey {
  // NOLINTNEXTLINE(google-explicit-constructor): a plain id is a link's
  LinkKey(std::uint64_t of = 0, bool of_obstacle = false) : id(of), is_breach(of_obstacle) {}
  auto operator<=>(const LinkKey&) const = default;

  std::uint64_t id;  // of the link, or of the obstacle
  bool is_breach;
};

// A bit per faction.
using Factions = std::uint32_t;
inline constexpr Factions kEveryFaction = 0xffff;

// Ground that is slower, faster, dearer or cheaper than plain ground, or that only some factions may enter.
struct Area {
  Shape shape;
  float cost = 1;
  std::uint32_t kind = 0;  // for profiles to refer to
  Factions open_to = kEveryFaction;
  std::optional<float> z;      // picks a floor; all if left out
  std::optional<float> speed;  // a multiple of max_speed; 1 if left out
  bool operator==(const Area&) const = default;
};

// What one faction makes of one kind of area.
struct Profile {
  std::optional<float> cost;  // in place of the area's own
  bool barred = false;
  std::optional<float> speed;  // in place of the area's own
  bool operator==(const Profile&) const = default;
};

// A way between two places that is not a walk, such as a ladder, a jump or a teleporter.
struct Link {
  Vec2 from;
  Vec2 to;
  float width = 0;                // of each end, square to the line between them
  std::optional<float> cost;      // in metres of plain ground; its length if left out
  std::optional<float> duration;  // its length at the agent's speed if left out
  std::uint32_t capacity = 0;     // agents at a time; 0 is no limit
  bool one_way = false;
  bool off = false;
  Factions open_to = kEveryFaction;
  std::optional<float> from_z;  // each picks a floor; the lowest if left out
  std::optional<float> to_z;
  bool operator==(const Link&) const = default;
};

}  // namespace droveway
