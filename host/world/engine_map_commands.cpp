#include <fmt/core.h>

#include "host/limits.h"
#include "host/model/checks.h"
#include "host/shape_math.h"
#include "host/world/engine.h"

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

}  // namespace

void World::Engine::apply(const AddObstacle& command) {
  check_area("add_obstacle.shape", command.shape, command.z);
  check_velocity("add_obstacle.velocity", command.velocity, command.climb);
  check_kind("add_obstacle.kind", command.kind);
  if (has_obstacle(command.id)) {
    throw InputError(Refusal::kDuplicateId, fmt::format("add_obstacle.id: obstacle {} already exists", command.id));
  }
  if (routers_.ground().obstacles().size() + moving_.all().size() >= limits::kObstacles) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("add_obstacle: a world holds at most {} obstacles", limits::kObstacles));
  }
  if (command.velocity == Vec2{} && command.climb == 0) {
    routers_.ground().add_obstacle(command.id, command.shape, command.z, command.kind);
  } else {
    check_can_move("add_obstacle.shape", command.shape);
    moving_.add(command);
  }
  flights_.note_obstacle(command.id);
}

void World::Engine::apply(const MoveObstacle& command) {
  check_obstacle_exists("move_obstacle.id", command.id);
  check_velocity("move_obstacle.velocity", command.velocity, command.climb);
  if (command.shape) {
    check_area("move_obstacle.shape", *command.shape, command.z);
    check_can_move("move_obstacle.shape", *command.shape);
  } else if (routers_.ground().has_obstacle(command.id)) {
    check_can_move("move_obstacle.id", routers_.ground().shape_of(command.id));
  }
  moving_.move(command);
  flights_.note_obstacle(command.id);
}

void World::Engine::apply(const RemoveObstacle& command) {
  check_obstacle_exists("remove_obstacle.id", command.id);
  if (routers_.ground().has_obstacle(command.id)) {
    routers_.ground().remove_obstacle(command.id);
  } else {
    moving_.remove(command.id);
  }
  flights_.note_obstacle(command.id);
}

void World::Engine::apply(const SetArea& command) {
  check_area("set_area.shape", command.area.shape, command.area.z);
  check_cost("set_area.cost", command.area.cost);
  if (command.area.open_to > kEveryFaction)
    throw InputError(Refusal::kInvalidValue, "set_area.open_to names a faction above 15");
  const auto& areas = routers_.ground().areas().all();
  if (areas.size() >= limits::kAreas && !areas.contains(command.id)) {
    throw InputError(Refusal::kOverLimit, fmt::format("set_area: a world holds at most {} areas", limits::kAreas));
  }
  routers_.ground().set_area(command.id, command.area);
}

void World::Engine::apply(const RemoveArea& command) {
  if (!routers_.ground().areas().all().contains(command.id)) {
    throw InputError(Refusal::kUnknownId, fmt::format("remove_area.id: there is no area {}", command.id));
  }
  routers_.ground().remove_area(command.id);
}

void World::Engine::apply(const SetProfile& command) {
  check_faction("set_profile.faction", command.faction);
  if (command.profile.cost) check_cost("set_profile.cost", *command.profile.cost);
  if (command.ignored) check_kind("set_profile.kind", command.kind);
  if (command.ignored && command.kind == 0)
    throw InputError(Refusal::kInvalidValue, "set_profile.kind: kind 0 cannot be ignored; give the obstacles another");
  const auto& profiles = routers_.ground().areas().profiles();
  if (profiles.size() >= limits::kProfiles &&
      !profiles.contains({command.kind, static_cast<Faction>(command.faction)})) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("set_profile: a world holds at most {} profiles", limits::kProfiles));
  }
  flights_.set_ignored(static_cast<Faction>(command.faction), command.kind, command.ignored);
  routers_.ground().set_profile(static_cast<Faction>(command.faction), command.kind, command.profile);
}

void World::Engine::apply(const SetLink& command) {
  Ground& ground = routers_.ground();
  check_link("set_link", command.link, ground.bounds(), ground.grid().cell_size);
  if (ground.links().size() >= limits::kLinks && !ground.links().contains(command.id)) {
    throw InputError(Refusal::kOverLimit, fmt::format("set_link: a world holds at most {} links", limits::kLinks));
  }
  check_room_for_ends(ground, command);
  ground.set_link(command.id, command.link);
}

void World::Engine::apply(const SwitchLink& command) {
  Link link = find_link(routers_.ground(), "switch_link.id", command.id);
  link.off = !command.on;
  routers_.ground().set_link(command.id, link);
}

void World::Engine::apply(const RemoveLink& command) {
  find_link(routers_.ground(), "remove_link.id", command.id);
  routers_.ground().remove_link(command.id);
}

bool World::Engine::has_obstacle(ObstacleId id) const {
  return routers_.ground().has_obstacle(id) || moving_.all().contains(id);
}

void World::Engine::check_obstacle_exists(std::string_view field, ObstacleId id) const {
  if (!has_obstacle(id)) throw InputError(Refusal::kUnknownId, fmt::format("{}: there is no obstacle {}", field, id));
}

void World::Engine::check_can_move(std::string_view field, const Shape& shape) const {
  const auto [low, high] = bounds_of(shape);
  const float most = limits::kMovingObstacleCells * settings_.grid.cell_size;
  if (high.x - low.x > most || high.y - low.y > most) {
    throw InputError(Refusal::kOverLimit, fmt::format("{}: a moving obstacle may be at most {} across", field, most));
  }
}

}  // namespace droveway
