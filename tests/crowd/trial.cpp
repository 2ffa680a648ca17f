#include "tests/crowd/trial.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "kernels/core/hash.h"

namespace droveway {

void PrintTo(Status status, std::ostream* out) {
  constexpr std::array kNames{"absent",      "idle",    "moving", "arrived", "partial",
                              "unreachable", "holding", "driven", "pending", "stuck"};
  *out << kNames.at(static_cast<std::size_t>(status));
}

void PrintTo(EventKind kind, std::ostream* out) { *out << "event kind " << static_cast<int>(kind); }

void PrintTo(Planner planner, std::ostream* out) {
  *out << std::array{"Chosen", "FlowField", "AStar"}.at(static_cast<std::size_t>(planner));
}

void PrintTo(Vec2 point, std::ostream* out) { *out << '(' << point.x << ", " << point.y << ')'; }

void PrintTo(Cause cause, std::ostream* out) { *out << "cause " << static_cast<int>(cause); }

}  // namespace droveway

namespace droveway::test {

std::uint64_t Dice::next() { return mix(mix(seed_, std::uint64_t{0}), ++draws_); }

int Dice::below(int limit) { return static_cast<int>(next() % limit); }

float Dice::between(float low, float high) { return low + (high - low) * static_cast<float>(next() >> 40U) * 0x1p-24F; }

Vec2 Dice::in(const Box& box) { return {between(box.min.x, box.max.x), between(box.min.y, box.max.y)}; }

float norm(Vec2 vector) { return std::sqrt(length_squared(vector)); }

float distance(Vec2 a, Vec2 b) { return norm(a - b); }

Vec2 turned(Vec2 vector, float radians) { return vector * std::cos(radians) + left_of(vector) * std::sin(radians); }

Points corners(const Box& box) { return {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}}; }

float signed_distance(const Shape& shape, Vec2 point) {
  if (const auto* other = std::get_if<Vec2>(&shape)) return distance(point, *other);
  if (const auto* circle = std::get_if<Circle>(&shape)) return distance(point, circle->center) - circle->radius;
  const auto* polygon = std::get_if<Polygon>(&shape);
  const Points points = polygon != nullptr ? polygon->points : corners(std::get<Box>(shape));
  float nearest = INFINITY;
  bool inside = false;
  Vec2 from = points.back();
  for (const Vec2 to : points) {
    const Vec2 edge = to - from;
    const Vec2 offset = point - from;
    const float along = std::clamp(dot(offset, edge) / length_squared(edge), 0.0F, 1.0F);
    nearest = std::min(nearest, distance(offset, edge * along));
    if ((from.y > point.y) != (to.y > point.y) && offset.x < edge.x * offset.y / edge.y) inside = !inside;
    from = to;
  }
  return inside ? -nearest : nearest;
}

Points scattered(int count, const Box& area, std::uint64_t seed) {
  Dice dice(seed);
  Points points;
  for (int tries = 0; std::ssize(points) < count; ++tries) {
    if (tries > 10000 * count) throw std::invalid_argument("the area is too small");
    const Vec2 point = dice.in(area);
    const auto touches = [&](Vec2 other) { return distance(point, other) < 2.04F * kRadius; };
    if (std::ranges::none_of(points, touches)) points.push_back(point);
  }
  return points;
}

Points block(int columns, int rows, float spacing, Vec2 middle) {
  Points points;
  for (int column = 0; column < columns; ++column) {
    for (int row = 0; row < rows; ++row) {
      const Vec2 half_steps{static_cast<float>(2 * column + 1 - columns), static_cast<float>(2 * row + 1 - rows)};
      points.push_back(middle + half_steps * (spacing / 2));
    }
  }
  return points;
}

Box box(float x0, float y0, float x1, float y1) { return {{x0, y0}, {x1, y1}}; }

Agents ids(std::initializer_list<AgentId> list) { return std::vector<AgentId>(list); }

Spawn spawn(AgentId first_id, const std::string& group, Points positions, Manner manner) {
  return {first_id, group, kRadius, kSpeed, std::move(positions), {}, manner};
}

Spawn sized(Spawn spawn, float radius, float max_speed) {
  spawn.radius = radius;
  spawn.max_speed = max_speed;
  return spawn;
}

Move leave(const Agents& agents, const Shape& goal, Planner planner) { return {agents, goal, true, planner}; }

Commands wall_with(const std::vector<Opening>& openings, float thickness) {
  Commands walls;
  float from = kArena.min.y;
  for (const Opening& opening : openings) {
    walls.emplace_back(AddObstacle{walls.size() + 1, box(0, from, thickness, opening.middle - opening.width / 2)});
    from = opening.middle + opening.width / 2;
  }
  walls.emplace_back(AddObstacle{walls.size() + 1, box(0, from, thickness, kArena.max.y)});
  return walls;
}

Commands walls_round(const Box& inside, ObstacleId first_id) {
  const auto [low, high] = inside;
  return {AddObstacle{first_id, box(low.x - 1, low.y - 1, low.x, high.y + 1)},
          AddObstacle{first_id + 1, box(high.x, low.y - 1, high.x + 1, high.y + 1)},
          AddObstacle{first_id + 2, box(low.x, high.y, high.x, high.y + 1)},
          AddObstacle{first_id + 3, box(low.x, low.y - 1, high.x, low.y)}};
}

Commands operator+(Commands first, const Commands& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Trial::Trial(const Box& bounds, float tick_rate) : Trial(WorldSettings{tick_rate, Map{bounds}}) {}

Trial::Trial(const WorldSettings& settings, const BackendOptions& backend)
    : tick_rate_(settings.tick_rate), world_(settings, backend), meter_(settings.tick_rate) {}

const StepResult& Trial::step(const Commands& commands) {
  const StepResult& result = attempt(commands);
  for (const CommandResult& one : result.results) {
    if (one.refusal != Refusal::kNone) ADD_FAILURE() << "refused on tick " << result.tick << ": " << one.message;
  }
  return result;
}

const StepResult& Trial::attempt(const Commands& commands) {
  const StepResult& result = world_.step(commands);
  meter_.observe(commands, result, world_);
  world_.read_agents(columns_);
  events_.insert(events_.end(), result.events.begin(), result.events.end());
  tiles_rebuilt_ += result.tiles_rebuilt;
  return result;
}

void Trial::wait(double seconds, const std::function<void()>& watch) {
  until(seconds, [&] {
    if (watch) watch();
    return false;
  });
}

bool Trial::until(double seconds, const std::function<bool()>& done) {
  for (auto ticks = std::lround(seconds * tick_rate_); ticks > 0; --ticks) {
    step();
    if (done()) return true;
  }
  return false;
}

bool Trial::until_status(double seconds, AgentId agent, Status wanted) {
  return until(seconds, [&] { return status(agent) == wanted; });
}

bool Trial::until_only(double seconds, std::size_t agents_left) {
  return until(seconds, [&] { return size() == agents_left; });
}

double Trial::now() const { return static_cast<double>(world_.tick()) / tick_rate_; }

bool Trial::has(AgentId agent) const { return std::ranges::binary_search(columns_.id, agent); }

std::size_t Trial::row_of(AgentId agent) const {
  if (!has(agent)) throw std::out_of_range("there is no agent " + std::to_string(agent));
  return std::ranges::lower_bound(columns_.id, agent) - columns_.id.begin();
}

Vec2 Trial::at(AgentId agent) const {
  const std::size_t row = row_of(agent);
  return {columns_.x[row], columns_.y[row]};
}

Vec2 Trial::velocity(AgentId agent) const {
  const std::size_t row = row_of(agent);
  return {columns_.vx[row], columns_.vy[row]};
}

Vec2 Trial::facing(AgentId agent) const {
  const std::size_t row = row_of(agent);
  return {columns_.facing_x[row], columns_.facing_y[row]};
}

Status Trial::status(AgentId agent) const { return columns_.status[row_of(agent)]; }

int Trial::count(Status wanted) const { return static_cast<int>(std::ranges::count(columns_.status, wanted)); }

Points Trial::positions() const {
  Points points;
  for (std::size_t row = 0; row < size(); ++row) points.push_back({columns_.x[row], columns_.y[row]});
  return points;
}

std::vector<Event> Trial::events(EventKind kind, std::optional<AgentId> agent) const {
  std::vector<Event> found;
  for (const Event& event : events_) {
    if (event.kind == kind && event.agent == agent.value_or(event.agent)) found.push_back(event);
  }
  return found;
}

std::map<AgentId, float> crossings(Trial& trial, double seconds, std::size_t agents_left) {
  std::map<AgentId, float> crossed;
  trial.until(seconds, [&] {
    for (const AgentId id : trial.agents().id) {
      if (trial.at(id).x > 1) crossed.try_emplace(id, trial.at(id).y);
    }
    return trial.size() == agents_left;
  });
  return crossed;
}

}  // namespace droveway::test
