#include "host/ground/moving_obstacles.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/limits.h"
#include "host/model/agent_rows.h"
#include "host/shape_math.h"
#include "kernels/core/rounding.h"

namespace droveway {
namespace {

// A new pose farther off than this, with no velocity, is a leap, which sweeps nobody along.
constexpr float kLeapCells = 4;

// Along the longest edge. Of edges about as long the first wins, so that a turning square keeps its axis.
Vec2 axis_of(const std::vector<Vec2>& corners) {
  Vec2 longest;
  for (std::size_t index = 0; index < corners.size(); ++index) {
    const Vec2 edge = corners[(index + 1) % corners.size()] - corners[index];
    if (length(edge) > 1.01F * length(longest)) longest = edge;
  }
  return unit(longest);
}

// Discs round the squares of a grid laid along the shape. They stand out from it by about a tenth of its width.
void cover_with_discs(const Shape& shape, float cell_size, std::vector<Circle>& discs) {
  constexpr float kMostAlong = 24;
  discs.clear();
  if (const auto* circle = std::get_if<Circle>(&shape)) {
    discs.push_back(*circle);
    return;
  }
  const auto* polygon = std::get_if<Polygon>(&shape);
  const Vec2 axis = polygon != nullptr ? axis_of(polygon->points) : Vec2{1, 0};
  Box box = bounds_of(shape);
  if (polygon != nullptr) {
    Polygon turned = *polygon;
    for (Vec2& point : turned.points) point = {dot(point, axis), cross(axis, point)};
    box = bounds_of(turned);
  }
  const Vec2 size = box.max - box.min;
  const float side = std::max({std::min(size.x, size.y) / 2, cell_size, std::max(size.x, size.y) / kMostAlong});
  const auto parts = [&](float span) { return std::max(1.0F, std::ceil(span / side - 0.05F)); };
  const Vec2 square{size.x / parts(size.x), size.y / parts(size.y)};
  for (int row = 0; row < static_cast<int>(parts(size.y)); ++row) {
    for (int column = 0; column < static_cast<int>(parts(size.x)); ++column) {
      const Vec2 at =
          box.min + Vec2{(static_cast<float>(column) + 0.5F) * square.x, (static_cast<float>(row) + 0.5F) * square.y};
      const Circle disc{axis * at.x + left_of(axis) * at.y, length(square) / 2};
      if (length(nearest_in(shape, disc.center) - disc.center) < disc.radius) discs.push_back(disc);
    }
  }
}

// An obstacle's elevation after a command that gives it a shape.
Elevation placed(const Elevation& before, const MoveObstacle& command) {
  if (command.z.is_sphere) return command.z;
  const bool is_sphere = before.is_sphere && !command.z.height && std::holds_alternative<Circle>(*command.shape);
  return {command.z.base ? command.z.base : before.base, command.z.height ? command.z.height : before.height,
          is_sphere};
}

}  // namespace

MovingObstacles::MovingObstacles(Ground& ground, Roster& roster, Tables& tables, float tick_rate, float settle_seconds)
    : ground_(ground),
      roster_(roster),
      tables_(tables),
      tick_rate_(tick_rate),
      settle_ticks_(settle_seconds * tick_rate) {}

void MovingObstacles::add(const AddObstacle& command) {
  Obstacle& obstacle = obstacles_[command.id] = {command.shape,
                                                 command.velocity,
                                                 command.z,
                                                 command.climb,
                                                 command.kind,
                                                 command.break_cost,
                                                 ground_.heights().land(middle_of(command.shape), command.z.base).z};
  cover_with_discs(command.shape, ground_.grid().cell_size, obstacle.discs);
}

void MovingObstacles::restore(const AddObstacle& saved, float ground_z, int still_ticks) {
  add(saved);
  obstacles_[saved.id].ground_z = ground_z;
  obstacles_[saved.id].still_ticks = still_ticks;
}

void MovingObstacles::move(const MoveObstacle& command) {
  if (ground_.has_obstacle(command.id)) {
    const Ground::Obstacle fixed = ground_.obstacles().at(command.id);
    const Shape& shape = fixed.zone.shape;
    const auto ground_z = [&](const Elevation& at) { return ground_.heights().land(middle_of(shape), at.base).z; };
    const Elevation z = command.shape ? placed(fixed.z, command) : fixed.z;
    const bool keeps_height = z == fixed.z || (!z.is_free() && !fixed.z.is_free() && z.height == fixed.z.height &&
                                               ground_.heights().is_same_floor(ground_z(z), ground_z(fixed.z)));
    if (command.velocity == Vec2{} && command.climb == 0 && command.shape.value_or(shape) == shape && keeps_height)
      return;
    ground_.remove_obstacle(command.id);
    add({.id = command.id, .shape = shape, .z = fixed.z, .kind = fixed.kind, .break_cost = fixed.break_cost});
  }
  Obstacle& obstacle = obstacles_.at(command.id);
  obstacle.velocity = command.velocity;
  obstacle.climb = command.climb;
  if (!command.shape) return;
  obstacle.next_shape = command.shape;
  obstacle.next_z = placed(obstacle.z, command);
  obstacle.lands = command.z.base.has_value();
}

void MovingObstacles::rise(Obstacle& obstacle, const Shape& next) const {
  const FloorHeights& heights = ground_.heights();
  Elevation& z = obstacle.z;
  const std::optional<Elevation> given = std::exchange(obstacle.next_z, std::nullopt);
  z = given.value_or(z);
  if (z.is_free() && !given)
    z.base = std::clamp(*z.base + obstacle.climb / tick_rate_, -limits::kCoordinate, limits::kCoordinate);
  const bool lands = z.is_free() || obstacle.lands;
  obstacle.ground_z = lands ? heights.land(middle_of(next), z.base).z
                            : heights.walked({middle_of(obstacle.shape), obstacle.ground_z}, middle_of(next)).z;
  obstacle.lands = false;
  if (z.is_free()) obstacle.ground_z = heights.ground_met(next, z).value_or(obstacle.ground_z);
  if (heights.is_stacked() && !z.is_free() && !z.height) z.base = obstacle.ground_z;
}

void MovingObstacles::remove(ObstacleId id) {
  for (const Handle body : obstacles_.at(id).bodies) roster_.remove_body(body);
  obstacles_.erase(id);
}

MovingObstacles::Extent MovingObstacles::advance(std::uint64_t tick) {
  Extent extent;
  for (auto entry = obstacles_.begin(); entry != obstacles_.end();) {
    auto& [id, obstacle] = *entry++;
    const Vec2 step = biased(obstacle.velocity * (1 / tick_rate_), middle_of(obstacle.shape), rounding_bias(tick));
    Shape next = obstacle.next_shape ? *obstacle.next_shape : shifted(obstacle.shape, step);
    obstacle.next_shape.reset();
    if (!contains(widened(Box{}, limits::kCoordinate), middle_of(next)))
      next = obstacle.shape;  // the edge of the world
    const Elevation before = obstacle.z;
    rise(obstacle, next);
    const bool is_still =
        next == obstacle.shape && obstacle.velocity == Vec2{} && (!obstacle.z.is_free() || obstacle.z == before);
    obstacle.still_ticks = is_still ? obstacle.still_ticks + 1 : 0;
    if (static_cast<float>(obstacle.still_ticks) > settle_ticks_) {
      ground_.add_obstacle(id, obstacle.shape, obstacle.z, obstacle.kind, obstacle.break_cost);
      remove(id);
      continue;
    }
    place_discs(id, obstacle, next, extent);
    obstacle.shape = std::move(next);
  }
  return extent;
}

// Starts each disc where it was, at the velocity that takes it to where it is to be.
void MovingObstacles::place_discs(ObstacleId id, Obstacle& obstacle, const Shape& next, Extent& extent) {
  const float cell_size = ground_.grid().cell_size;
  cover_with_discs(next, cell_size, next_discs_);
  if (obstacle.z.is_free() && !ground_.heights().blocked_by(next, obstacle.z).band.holds(obstacle.ground_z))
    next_discs_.clear();
  for (; obstacle.bodies.size() > next_discs_.size(); obstacle.bodies.pop_back())
    roster_.remove_body(obstacle.bodies.back());
  while (obstacle.bodies.size() < next_discs_.size()) obstacle.bodies.push_back(roster_.add_body());
  const Vec2 middle = middle_of(next);
  const bool same_discs = obstacle.discs.size() == next_discs_.size();
  for (std::size_t index = 0; index < next_discs_.size(); ++index) {
    const Circle& disc = next_discs_[index];
    Vec2 shift = same_discs ? disc.center - obstacle.discs[index].center : middle - middle_of(obstacle.shape);
    const Vec2 expected = obstacle.velocity * (1 / tick_rate_);
    if (length(shift - expected) > kLeapCells * cell_size) shift = expected;
    const Vec2 velocity = shift * tick_rate_;
    const Handle body = obstacle.bodies[index];
    AgentState& state = tables_.reset(body, {.velocity = velocity, .status = Status::kDriven});
    ground_.heights().put(state, ground_.heights().walked({middle, obstacle.ground_z}, disc.center - shift));
    tables_.marks.edit(body) = {middle};
    tables_.traits.edit(body) = {.id = id,
                                 .radius = disc.radius,
                                 .aim = velocity,
                                 .leftward = cross(unit(velocity), disc.center - middle),
                                 .plan = kObstaclePlan,
                                 .layers = kAllLayers};
    extent = {std::max(extent.radius, disc.radius), std::max(extent.speed, length(velocity))};
  }
  obstacle.discs.swap(next_discs_);
}

}  // namespace droveway
