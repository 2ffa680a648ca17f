#include <fmt/core.h>

#include <algorithm>

#include "host/limits.h"
#include "host/model/apply/apply.h"
#include "host/model/checks.h"
#include "host/shape_math.h"

namespace droveway {
namespace {

void check_kind(std::string_view field, std::uint32_t kind) {
  if (kind == kHolderKind)
    throw InputError(Refusal::kInvalidValue, fmt::format("{} must be under {}", field, kHolderKind));
}

const Link& find_link(const Ground& ground, std::string_view field, LinkId id) {
  const auto found = ground.links().find(id);
  if (found == ground.links().end())
    throw InputError(Refusal::kUnknownId, fmt::format("{}: there is no link {}", field, id));
  return found->second;
}

void check_room_for_ends(const Ground& ground, const SetLink& command) {
  const float near = kTileSide * ground.grid().cell_size;
  for (const Vec2 end : {command.link.from, command.link.to}) {
    const Box bounds = bounds_of_end(command.link, end);
    int count = 0;
    for (const auto& [id, other] : ground.links()) {
      for (const Vec2 other_end : {other.from, other.to}) {
        if (length(other_end - end) > near + other.width + command.link.width) continue;
        if (id != command.id && distance_between(bounds, bounds_of_end(other, other_end)) < near) ++count;
      }
    }
    if (count >= limits::kLinkEndsNearby) {
      throw InputError(Refusal::kOverLimit,
                       fmt::format("set_link: {} links already end within {} m of ({}, {}), which is the limit", count,
                                   near, end.x, end.y));
    }
  }
}

bool has_obstacle(const WorldParts& world, ObstacleId id) {
  return world.ground.has_obstacle(id) || world.moving.all().contains(id);
}

void check_obstacle_exists(const WorldParts& world, std::string_view field, ObstacleId id) {
  if (!has_obstacle(world, id))
    throw InputError(Refusal::kUnknownId, fmt::format("{}: there is no obstacle {}", field, id));
}

void check_can_move(const WorldParts& world, std::string_view field, const Shape& shape) {
  const auto [low, high] = bounds_of(shape);
  const float most = limits::kMovingObstacleCells * world.cell_size();
  if (high.x - low.x > most || high.y - low.y > most) {
    throw InputError(Refusal::kOverLimit, fmt::format("{}: a moving obstacle may be at most {} across", field, most));
  }
}

void check_breakable(const WorldParts& world, float break_cost) {
  check_range("add_obstacle.break_cost", break_cost, 0, limits::kBreakCostCells * world.cell_size());
  const auto moving =
      std::ranges::count_if(world.moving.all(), [](const auto& entry) { return entry.second.break_cost.has_value(); });
  if (world.ground.breakables().size() + moving >= limits::kBreakables) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("add_obstacle.break_cost: a world holds at most {} obstacles that can be broken",
                                 limits::kBreakables));
  }
}

}  // namespace

void apply_command(WorldParts& world, const AddObstacle& command) {
  check_area("add_obstacle.shape", command.shape, command.z);
  check_velocity("add_obstacle.velocity", raised(command.velocity, command.climb), world.cell_size(),
                 world.settings.tick_rate);
  check_kind("add_obstacle.kind", command.kind);
  if (command.break_cost) check_breakable(world, *command.break_cost);
  if (has_obstacle(world, command.id)) {
    throw InputError(Refusal::kDuplicateId, fmt::format("add_obstacle.id: obstacle {} already exists", command.id));
  }
  if (world.ground.obstacles().size() + world.moving.all().size() >= limits::kObstacles) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("add_obstacle: a world holds at most {} obstacles", limits::kObstacles));
  }
  if (command.velocity == Vec2{} && command.climb == 0) {
    world.ground.add_obstacle(command.id, command.shape, command.z, command.kind, command.break_cost);
  } else {
    check_can_move(world, "add_obstacle.shape", command.shape);
    world.moving.add(command);
  }
  world.sky.note_obstacle(command.id);
}

void apply_command(WorldParts& world, const MoveObstacle& command) {
  check_obstacle_exists(world, "move_obstacle.id", command.id);
  check_velocity("move_obstacle.velocity", raised(command.velocity, command.climb), world.cell_size(),
                 world.settings.tick_rate);
  if (command.shape) {
    check_area("move_obstacle.shape", *command.shape, command.z);
    check_can_move(world, "move_obstacle.shape", *command.shape);
  } else if (world.ground.has_obstacle(command.id)) {
    check_can_move(world, "move_obstacle.id", world.ground.shape_of(command.id));
  }
  world.moving.move(command);
  world.sky.note_obstacle(command.id);
}

void apply_command(WorldParts& world, const RemoveObstacle& command) {
  check_obstacle_exists(world, "remove_obstacle.id", command.id);
  if (world.ground.has_obstacle(command.id)) {
    world.ground.remove_obstacle(command.id);
  } else {
    world.moving.remove(command.id);
  }
  world.sky.note_obstacle(command.id);
}

void apply_command(WorldParts& world, const SetArea& command) {
  check_area("set_area.shape", command.area.shape, command.area.z);
  check_cost("set_area.cost", command.area.cost);
  check_area_speed("set_area.speed", command.area.speed);
  if (command.area.open_to > kEveryFaction)
    throw InputError(Refusal::kInvalidValue, "set_area.open_to names a faction above 15");
  const auto& areas = world.ground.areas().all();
  if (areas.size() >= limits::kAreas && !areas.contains(command.id)) {
    throw InputError(Refusal::kOverLimit, fmt::format("set_area: a world holds at most {} areas", limits::kAreas));
  }
  world.ground.set_area(command.id, command.area);
}

void apply_command(WorldParts& world, const RemoveArea& command) {
  if (!world.ground.areas().all().contains(command.id)) {
    throw InputError(Refusal::kUnknownId, fmt::format("remove_area.id: there is no area {}", command.id));
  }
  world.ground.remove_area(command.id);
}

void apply_command(WorldParts& world, const SetProfile& command) {
  check_faction("set_profile.faction", command.faction);
  if (command.profile.cost) check_cost("set_profile.cost", *command.profile.cost);
  check_area_speed("set_profile.speed", command.profile.speed);
  if (command.ignored) check_kind("set_profile.kind", command.kind);
  if (command.ignored && command.kind == 0)
    throw InputError(Refusal::kInvalidValue, "set_profile.kind: kind 0 cannot be ignored; give the obstacles another");
  const auto& profiles = world.ground.areas().profiles();
  if (profiles.size() >= limits::kProfiles &&
      !profiles.contains({command.kind, static_cast<Faction>(command.faction)})) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("set_profile: a world holds at most {} profiles", limits::kProfiles));
  }
  world.flights.set_ignored(static_cast<Faction>(command.faction), command.kind, command.ignored);
  world.ground.set_profile(static_cast<Faction>(command.faction), command.kind, command.profile);
}

void apply_command(WorldParts& world, const SetLink& command) {
  Ground& ground = world.ground;
  check_link("set_link", command.link, ground.bounds(), ground.grid().cell_size);
  if (ground.links().size() >= limits::kLinks && !ground.links().contains(command.id)) {
    throw InputError(Refusal::kOverLimit, fmt::format("set_link: a world holds at most {} links", limits::kLinks));
  }
  check_room_for_ends(ground, command);
  ground.set_link(command.id, command.link);
}

void apply_command(WorldParts& world, const SwitchLink& command) {
  Link link = find_link(world.ground, "switch_link.id", command.id);
  link.off = !command.on;
  world.ground.set_link(command.id, link);
}

void apply_command(WorldParts& world, const RemoveLink& command) {
  find_link(world.ground, "remove_link.id", command.id);
  world.ground.remove_link(command.id);
}

}  // namespace droveway
