#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "host/world/world.h"
#include "service/quality/quality_meter.h"

namespace droveway {

void PrintTo(Status status, std::ostream* out);
void PrintTo(EventKind kind, std::ostream* out);
void PrintTo(Planner planner, std::ostream* out);
void PrintTo(Vec2 point, std::ostream* out);
void PrintTo(Cause cause, std::ostream* out);

}  // namespace droveway

// What the crowd tests share. Its geometry owes nothing to the engine's.
namespace droveway::test {

inline constexpr Box kArena{{-45, -25}, {45, 25}};
inline constexpr float kRadius = 0.5F;
inline constexpr float kSpeed = 3.5F;
inline constexpr std::array kPlanners{Planner::kFlowField, Planner::kAStar};
inline constexpr BackendOptions kOneThread{BackendKind::kCpu, 1};

using Commands = std::vector<Command>;
using Points = std::vector<Vec2>;

// Gives the same numbers with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}
  int below(int limit);
  float between(float low, float high);
  Vec2 in(const Box& box);

 private:
  std::uint64_t next();
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
};

float norm(Vec2 vector);
float distance(Vec2 a, Vec2 b);
Vec2 turned(Vec2 vector, float radians);
Points corners(const Box& box);
// Negative inside the shape.
float signed_distance(const Shape& shape, Vec2 point);

// Places for agents of kRadius that do not touch.
Points scattered(int count, const Box& area, std::uint64_t seed = 1);
Points block(int columns, int rows, float spacing, Vec2 middle = {});

Box box(float x0, float y0, float x1, float y1);
Agents ids(std::initializer_list<AgentId> list);
Spawn spawn(AgentId first_id, const std::string& group, Points positions, Manner manner = {});
Spawn sized(Spawn spawn, float radius, float max_speed = kSpeed);
// A move that removes each agent as it arrives.
Move leave(const Agents& agents, const Shape& goal, Planner planner = Planner::kChosen);

struct Opening {
  float middle = 0;
  float width = 0;
};

// A wall right across kArena from x = 0, with openings given in ascending y. Its ids count from 1.
Commands wall_with(const std::vector<Opening>& openings, float thickness = 1);
// Four walls just outside `inside`. Their ids count from `first_id`.
Commands walls_round(const Box& inside, ObstacleId first_id = 1);
Commands operator+(Commands first, const Commands& second);

// A world, with a record of what it did.
class Trial {
 public:
  explicit Trial(const Box& bounds = kArena, float tick_rate = 30);
  explicit Trial(const WorldSettings& settings, const BackendOptions& backend = kOneThread);

  // One tick. A refused command fails the test.
  const StepResult& step(const Commands& commands = {});
  // One tick, whose commands may be refused.
  const StepResult& attempt(const Commands& commands);
  // Calls `watch` after each tick.
  void wait(double seconds, const std::function<void()>& watch = {});
  // Steps until `done`, and says whether that came within the time.
  bool until(double seconds, const std::function<bool()>& done);
  bool until_status(double seconds, AgentId agent, Status wanted);
  bool until_only(double seconds, std::size_t agents_left);

  [[nodiscard]] double now() const;
  [[nodiscard]] const AgentColumns& agents() const { return columns_; }
  [[nodiscard]] std::size_t size() const { return columns_.id.size(); }
  [[nodiscard]] bool has(AgentId agent) const;
  [[nodiscard]] Vec2 at(AgentId agent) const;
  [[nodiscard]] Vec2 velocity(AgentId agent) const;
  [[nodiscard]] Vec2 facing(AgentId agent) const;
  [[nodiscard]] Status status(AgentId agent) const;
  [[nodiscard]] AgentId target(AgentId agent) const { return columns_.target_id.at(row_of(agent)); }
  [[nodiscard]] int count(Status wanted) const;
  [[nodiscard]] Points positions() const;
  // Since the world began.
  [[nodiscard]] std::vector<Event> events(EventKind kind, std::optional<AgentId> agent = {}) const;
  [[nodiscard]] std::uint64_t tiles_rebuilt() const { return tiles_rebuilt_; }
  [[nodiscard]] const Inspector& inspector() const { return world_.inspector(); }
  [[nodiscard]] Quality quality() const { return meter_.quality(); }
  void excuse(double from_seconds, double to_seconds) { meter_.excuse(from_seconds, to_seconds); }

 private:
  [[nodiscard]] std::size_t row_of(AgentId agent) const;

  double tick_rate_;
  World world_;
  QualityMeter meter_;
  AgentColumns columns_;
  std::vector<Event> events_;
  std::uint64_t tiles_rebuilt_ = 0;
};

// Steps until only `agents_left` are left, or for `seconds`. Gives the y at which each agent first got past x = 1.
std::map<AgentId, float> crossings(Trial& trial, double seconds, std::size_t agents_left = 0);

}  // namespace droveway::test
