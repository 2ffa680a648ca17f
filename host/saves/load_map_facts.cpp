#include "host/saves/load_map_facts.h"

#include <cstring>
#include <utility>

#include "host/limits.h"
#include "host/model/checks.h"
#include "host/saves/values.h"

namespace droveway {
namespace {

std::optional<float> maybe(bool is_there, float value) { return is_there ? std::optional(value) : std::nullopt; }

// Its values are not judged.
Shape raw_shape(const saved::Shape& message) {
  const auto& numbers = message.numbers();
  const auto has = [&](saved::ShapeKind kind, int count) { return message.kind() == kind && numbers.size() == count; };
  if (has(saved::SHAPE_KIND_POINT, 2)) return Vec2{numbers[0], numbers[1]};
  if (has(saved::SHAPE_KIND_BOX, 4)) return Box{{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
  if (has(saved::SHAPE_KIND_CIRCLE, 3)) return Circle{{numbers[0], numbers[1]}, numbers[2]};
  require_saved(message.kind() == saved::SHAPE_KIND_POLYGON && numbers.size() % 2 == 0, "a shape");
  Polygon polygon;
  for (int place = 0; place < numbers.size(); place += 2)
    polygon.points.push_back({numbers[place], numbers[place + 1]});
  return polygon;
}

Shape read_area_shape(const saved::Shape& message) {
  require_saved(message.kind() != saved::SHAPE_KIND_POINT, "the shape of an obstacle or an area");
  return read_shape(message);
}

template <class Value>
std::vector<Value> values_of(const saved::Cells& message) {
  require_saved(message.values().size() % sizeof(Value) == 0, "the map");
  std::vector<Value> values(message.values().size() / sizeof(Value));
  if (!values.empty()) std::memcpy(values.data(), message.values().data(), message.values().size());
  return values;
}

Map read_map(const saved::Map& message) {
  const auto& bounds = message.bounds();
  const auto& corners = message.triangles();
  require_saved(bounds.size() == 4 && corners.size() % 3 == 0, "the map");
  const saved::Cells& levels = message.levels();
  const saved::Cells& voxels = message.voxels();
  Map map{.bounds = {{bounds[0], bounds[1]}, {bounds[2], bounds[3]}},
          .cell_size = message.cell_size(),
          .cells = {message.blocked().columns(), message.blocked().rows(), values_of<std::uint8_t>(message.blocked())},
          .costs = {message.costs().columns(), message.costs().rows(), values_of<std::uint8_t>(message.costs())},
          .floors = {levels.columns(), levels.rows(), levels.layers(), message.step_height(), message.head_room(),
                     message.level_base(), message.level_unit(), values_of<std::uint16_t>(levels)},
          .air = {maybe(message.has_air_bottom(), message.air_bottom()),
                  maybe(message.has_air_top(), message.air_top()),
                  maybe(message.has_wall_height(), message.wall_height()),
                  {voxels.columns(), voxels.rows(), voxels.layers(), values_of<std::uint8_t>(voxels)}}};
  for (const saved::Shape& shape : message.obstacles()) map.obstacles.push_back(raw_shape(shape));
  for (int place = 0; place < corners.size(); place += 3)
    map.air.triangles.push_back({corners[place], corners[place + 1], corners[place + 2]});
  return map;
}

void load(const saved::Obstacle& message, WorldParts& world) {
  AddObstacle obstacle{.id = message.id(),
                       .shape = read_area_shape(message.shape()),
                       .z = {maybe(message.has_z(), saved_within(message.z(), limits::kSavedCoordinate, "an obstacle")),
                             maybe(message.has_height(), message.height()), message.is_sphere()},
                       .kind = message.kind()};
  require_saved(message.height() >= 0 && message.height() <= limits::kSavedCoordinate &&
                    (!message.is_sphere() || (std::holds_alternative<Circle>(obstacle.shape) && message.has_z())) &&
                    !world.ground.has_obstacle(obstacle.id) && !world.moving.all().contains(obstacle.id),
                "an obstacle");
  if (!message.has_motion()) {
    world.ground.add_obstacle(obstacle.id, obstacle.shape, obstacle.z, obstacle.kind);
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

void load(const saved::Profile& message, WorldParts& world) {
  check_faction("the snapshot's faction", message.faction());
  if (message.has_cost()) check_cost("the snapshot's profile", message.cost());
  require_saved(!message.ignored() || message.kind() != 0, "a profile");
  const auto faction = static_cast<Faction>(message.faction());
  world.ground.set_profile(faction, message.kind(), {maybe(message.has_cost(), message.cost()), message.barred()});
  world.sky.set_ignored(faction, message.kind(), message.ignored());
}

void load(const saved::Area& message, WorldParts& world) {
  const Area area{read_area_shape(message.shape()), message.cost(), message.kind(), message.open_to(),
                  maybe(message.has_z(), message.z())};
  check_cost("the snapshot's area", area.cost);
  check_height("the snapshot's area", area.z);
  require_saved(area.open_to <= kEveryFaction && !world.ground.areas().all().contains(message.id()), "an area");
  world.ground.set_area(message.id(), area);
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

}  // namespace

Shape read_shape(const saved::Shape& message) {
  Shape shape = raw_shape(message);
  check_saved_shape(shape);
  return shape;
}

WorldSettings read_settings(const saved::Settings& message) {
  require_saved(message.sharing() <= static_cast<std::uint32_t>(Sharing::kProgressive), "the sharing of searches");
  return {.tick_rate = message.tick_rate(),
          .map = read_map(message.map()),
          .avoidance = message.plain_orca() ? Avoidance::kPlainOrca : Avoidance::kCrowd,
          .settle_seconds = message.settle_seconds(),
          .budgets = {message.search_nodes(), static_cast<Sharing>(message.sharing()), message.field_tiles(),
                      message.field_cache_tiles()}};
}

void load_map_facts(const saved::Facts& facts, WorldParts& world) {
  require_saved(std::cmp_less_equal(facts.obstacles_size(), limits::kObstacles) &&
                    std::cmp_less_equal(facts.areas_size(), limits::kAreas),
                "the number of obstacles or areas");
  require_saved(facts.links_size() <= limits::kLinks, "the number of links");
  for (const saved::Profile& profile : facts.profiles()) load(profile, world);
  for (const saved::Area& area : facts.areas()) load(area, world);
  for (const saved::Obstacle& obstacle : facts.obstacles()) load(obstacle, world);
  for (const saved::Link& link : facts.links()) load(link, world);
}

}  // namespace droveway
