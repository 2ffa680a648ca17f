#pragma once

#include <algorithm>
#include <cmath>

#include "tests/crowd/trial.h"

namespace droveway::test {

// Turns and shifts the commands that the crowd tests give.
struct Displacement {
  float radians = 0;
  Vec2 shift;

  [[nodiscard]] Vec2 undone(Vec2 point) const { return turned(point - shift, -radians); }

  // In whole metres, so that the grid does not shift with the scene.
  [[nodiscard]] Box bounds_for(const Box& bounds) const {
    Points arena = corners(bounds);
    apply(arena);
    const auto [left, right] = std::ranges::minmax(arena, {}, &Vec2::x);
    const auto [bottom, top] = std::ranges::minmax(arena, {}, &Vec2::y);
    return box(std::floor(left.x) - 2, std::floor(bottom.y) - 2, std::ceil(right.x) + 2, std::ceil(top.y) + 2);
  }

  void apply(Vec2& point) const { point = turned(point, radians) + shift; }

  void apply(Points& points) const {
    for (Vec2& point : points) apply(point);
  }

  void apply(Shape& shape) const {
    if (const auto* given = std::get_if<Box>(&shape)) {
      shape = radians == 0 ? Shape{Box{given->min + shift, given->max + shift}} : Polygon{corners(*given)};
    }
    if (auto* point = std::get_if<Vec2>(&shape)) apply(*point);
    if (auto* round = std::get_if<Circle>(&shape)) apply(round->center);
    if (auto* polygon = std::get_if<Polygon>(&shape)) apply(polygon->points);
  }

  void apply(Command& command) const {
    if (auto* given = std::get_if<AddObstacle>(&command)) {
      apply(given->shape);
      given->velocity = turned(given->velocity, radians) + Vec2{};
    }
    if (auto* given = std::get_if<SetLink>(&command)) {
      apply(given->link.from);
      apply(given->link.to);
    }
    if (auto* given = std::get_if<Move>(&command)) {
      apply(given->goal);
      for (Shape& goal : given->other_goals) apply(goal);
      for (Via& via : given->via) apply(via.shape);
      if (given->facing) given->facing = turned(*given->facing, radians);
    }
    if (auto* given = std::get_if<Face>(&command); given != nullptr && given->direction)
      given->direction = turned(*given->direction, radians);
    if (auto* given = std::get_if<Push>(&command))
      given->velocity = raised(turned(given->velocity.ground(), radians), 0);
    if (auto* given = std::get_if<Blast>(&command)) apply(given->center);
    if (auto* given = std::get_if<Spawn>(&command)) apply(given->positions);
    if (auto* given = std::get_if<Drive>(&command)) given->velocity = turned(given->velocity, radians);
  }

  void apply(Commands& commands) const {
    for (Command& command : commands) apply(command);
  }
};

}  // namespace droveway::test
