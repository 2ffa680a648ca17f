#include <algorithm>
#include <utility>

#include "host/limits.h"
#include "host/model/checks.h"
#include "host/saves/facts.h"
#include "kernels/check_in.h"

namespace droveway {
namespace {

Shape read_area_shape(const saved::Shape& message) {
  require_saved(message.kind() != saved::SHAPE_KIND_POINT, "the shape of an obstacle or an area");
  Shape shape = read_shape(message);
  check_saved_shape(shape);
  return shape;
}

void write_obstacles(const WorldParts& world, saved::Facts& facts) {
  const auto add = [&](ObstacleId id, const Shape& shape, const auto& obstacle) -> saved::Obstacle& {
    const Elevation& z = obstacle.z;
    saved::Obstacle& message = *facts.add_obstacles();
    message.set_id(id);
    write_shape(shape, *message.mutable_shape());
    if (z.base) message.set_z(*z.base);
    if (z.height) message.set_height(*z.height);
    message.set_is_sphere(z.is_sphere);
    message.set_kind(obstacle.kind);
    if (obstacle.break_cost) message.set_break_cost(*obstacle.break_cost);
    return message;
  };
  for (const auto& [id, fixed] : world.ground.obstacles()) add(id, fixed.zone.shape, fixed);
  for (const auto& [id, moving] : world.moving.all()) {
    saved::Obstacle::Motion& motion = *add(id, moving.shape, moving).mutable_motion();
    append(raised(moving.velocity, moving.climb), *motion.mutable_velocity());
    motion.set_ground_z(moving.ground_z);
    motion.set_still_ticks(moving.still_ticks);
  }
  // So that equal worlds give equal bytes.
  std::sort(facts.mutable_obstacles()->pointer_begin(), facts.mutable_obstacles()->pointer_end(),
            [](const saved::Obstacle* a, const saved::Obstacle* b) { return a->id() < b->id(); });
}

void load(const saved::Obstacle& message, WorldParts& world) {
  AddObstacle obstacle{.id = message.id(),
                       .shape = read_area_shape(message.shape()),
                       .z = {maybe(message.has_z(), saved_within(message.z(), limits::kSavedCoordinate, "an obstacle")),
                             maybe(message.has_height(), message.height()), message.is_sphere()},
                       .kind = message.kind(),
                       .break_cost = maybe(message.has_break_cost(), message.break_cost())};
  check_range("the snapshot's break_cost", message.break_cost(), 0, limits::kBreakCostCells * world.cell_size());
  require_saved(message.height() >= 0 && message.height() <= limits::kSavedCoordinate &&
                    (!message.is_sphere() || (std::holds_alternative<Circle>(obstacle.shape) && message.has_z())) &&
                    !world.ground.has_obstacle(obstacle.id) && !world.moving.all().contains(obstacle.id),
                "an obstacle");
  if (!message.has_motion()) {
    world.ground.add_obstacle(obstacle.id, obstacle.shape, obstacle.z, obstacle.kind, obstacle.break_cost);
    return;
  }
  const saved::Obstacle::Motion& motion = message.motion();
  require_saved(motion.velocity_size() == 3 && motion.still_ticks() >= 0 && motion.still_ticks() <= 1 << 30,
                "a moving obstacle");
  for (const float part : motion.velocity()) saved_within(part, Roster::kFastestBody, "a velocity");
  obstacle.velocity = {motion.velocity(0), motion.velocity(1)};
  obstacle.climb = motion.velocity(2);
  world.moving.restore(obstacle, saved_within(motion.ground_z(), kHuge, "a moving obstacle"), motion.still_ticks());
}

void write_areas(const WorldParts& world, saved::Facts& facts) {
  for (const auto& [id, placed] : world.ground.areas().all()) {
    saved::Area& message = *facts.add_areas();
    message.set_id(id);
    write_shape(placed.area.shape, *message.mutable_shape());
    if (placed.area.z) message.set_z(*placed.area.z);
    message.set_cost(placed.area.cost);
    message.set_kind(placed.area.kind);
    message.set_open_to(placed.area.open_to);
    if (placed.area.speed) message.set_speed(*placed.area.speed);
  }
}

void load(const saved::Area& message, WorldParts& world) {
  const Area area{read_area_shape(message.shape()),
                  message.cost(),
                  message.kind(),
                  message.open_to(),
                  maybe(message.has_z(), message.z()),
                  maybe(message.has_speed(), message.speed())};
  check_cost("the snapshot's area", area.cost);
  check_area_speed("the snapshot's area", area.speed);
  check_height("the snapshot's area", area.z);
  require_saved(area.open_to <= kEveryFaction && !world.ground.areas().all().contains(message.id()), "an area");
  world.ground.set_area(message.id(), area);
}

void write_profiles(const WorldParts& world, saved::Facts& facts) {
  auto profiles = world.ground.areas().profiles();
  std::erase_if(profiles, [](const auto& entry) { return entry.second == Profile{}; });
  for (Faction faction = 0; faction < kFactions; ++faction) {
    for (const std::uint32_t kind : world.sky.ignored_by(faction)) profiles.try_emplace({kind, faction});
  }
  for (const auto& [key, profile] : profiles) {
    saved::Profile& message = *facts.add_profiles();
    message.set_kind(key.first);
    message.set_faction(key.second);
    if (profile.cost) message.set_cost(*profile.cost);
    message.set_barred(profile.barred);
    if (profile.speed) message.set_speed(*profile.speed);
    message.set_ignored(world.sky.ignored_by(key.second).contains(key.first));
  }
}

void load(const saved::Profile& message, WorldParts& world) {
  check_faction("the snapshot's faction", message.faction());
  if (message.has_cost()) check_cost("the snapshot's profile", message.cost());
  require_saved(!message.ignored() || message.kind() != 0, "a profile");
  const auto faction = static_cast<Faction>(message.faction());
  const Profile profile{maybe(message.has_cost(), message.cost()), message.barred(),
                        maybe(message.has_speed(), message.speed())};
  check_area_speed("the snapshot's profile", profile.speed);
  world.ground.set_profile(faction, message.kind(), profile);
  world.sky.set_ignored(faction, message.kind(), message.ignored());
}

void write_link(LinkId id, const Link& link, saved::Link& message) {
  message.set_id(id);
  for (const Vec2 end : {link.from, link.to}) append(end, *message.mutable_ends());
  if (link.from_z) message.set_from_z(*link.from_z);
  if (link.to_z) message.set_to_z(*link.to_z);
  message.set_width(link.width);
  if (link.cost) message.set_cost(*link.cost);
  if (link.duration) message.set_duration(*link.duration);
  message.set_capacity(link.capacity);
  message.set_one_way(link.one_way);
  message.set_off(link.off);
  message.set_open_to(link.open_to);
}

void load(const saved::Link& message, WorldParts& world) {
  require_saved(message.ends_size() == 4 && !world.ground.links().contains(message.id()), "a link");
  const Link link{.from = {message.ends(0), message.ends(1)},
                  .to = {message.ends(2), message.ends(3)},
                  .width = message.width(),
                  .cost = maybe(message.has_cost(), message.cost()),
                  .duration = maybe(message.has_duration(), message.duration()),
                  .capacity = message.capacity(),
                  .one_way = message.one_way(),
                  .off = message.off(),
                  .open_to = message.open_to(),
                  .from_z = maybe(message.has_from_z(), message.from_z()),
                  .to_z = maybe(message.has_to_z(), message.to_z())};
  check_link("the snapshot's link", link, world.ground.bounds(), world.cell_size());
  world.ground.set_link(message.id(), link);
}

void load_relations(const saved::Facts& facts, WorldParts& world) {
  require_saved(facts.enemies().empty() || facts.enemies_size() == kFactions, "a relation");
  for (int faction = 0; faction < facts.enemies_size(); ++faction) {
    for (int other = 0; other < faction; ++other)
      world.relations.set(faction, other, (facts.enemies(faction) >> other & 1U) != 0);
  }
  for (int faction = 0; faction < facts.enemies_size(); ++faction)
    require_saved(facts.enemies(faction) == world.relations.enemies_of(faction), "a relation");
}

}  // namespace

void write_ground(const WorldParts& world, saved::Facts& facts) {
  write_obstacles(world, facts);
  write_areas(world, facts);
  write_profiles(world, facts);
  for (const auto& [id, link] : world.ground.links()) write_link(id, link, *facts.add_links());
  for (int faction = 0; faction < kFactions && world.relations.hostility().exists; ++faction)
    facts.add_enemies(world.relations.enemies_of(faction));
}

void load_ground(const saved::Facts& facts, WorldParts& world) {
  require_saved(std::cmp_less_equal(facts.obstacles_size(), limits::kObstacles) &&
                    std::cmp_less_equal(facts.areas_size(), limits::kAreas),
                "the number of obstacles or areas");
  require_saved(std::cmp_less_equal(std::ranges::count_if(facts.obstacles(), &saved::Obstacle::has_break_cost),
                                    limits::kBreakables),
                "the number of obstacles");
  require_saved(facts.links_size() <= limits::kLinks, "the number of links");
  for (const saved::Profile& profile : facts.profiles()) load(profile, world);
  for (const saved::Area& area : facts.areas()) load(area, world);
  for (const saved::Obstacle& obstacle : facts.obstacles()) {
    check_in();
    load(obstacle, world);
  }
  for (const saved::Link& link : facts.links()) load(link, world);
  load_relations(facts, world);
}

}  // namespace droveway
