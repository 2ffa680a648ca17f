// Random maps, sizes and orders must all end with everyone at rest, near the goal or cut off from it.
// DROVEWAY_SEEDS=N plays N of them.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <queue>

#include "tests/crowd/trial.h"
#include "tests/support/environment.h"

namespace droveway::test {
namespace {

constexpr Box kGround{{-24, -16}, {24, 16}};

// Distances by walking, on a fine grid of the test's own.
class Walk {
 public:
  // A cell that is within `slack` of the goal is at it.
  Walk(const std::vector<Shape>& walls, float radius, const Shape& goal, float slack)
      : costs_(std::size_t{kColumns} * kRows, INFINITY) {
    std::vector<bool> is_open(costs_.size());
    std::priority_queue<std::pair<float, int>> waiting;
    for (int cell = 0; cell < kColumns * kRows; ++cell) {
      const Vec2 at = centre(cell);
      is_open[cell] = signed_distance(kGround, at) <= -radius && std::ranges::all_of(walls, [&](const Shape& wall) {
                        return signed_distance(wall, at) >= radius;
                      });
      if (is_open[cell] && signed_distance(goal, at) <= slack) waiting.emplace(costs_[cell] = 0, cell);
    }
    while (!waiting.empty()) {
      const int cell = waiting.top().second;
      waiting.pop();
      spread(cell, is_open, waiting);
    }
  }

  // Infinite if there is no way.
  [[nodiscard]] float from(Vec2 point) const {
    float least = INFINITY;
    for (int cell = 0; cell < kColumns * kRows; ++cell) {
      if (costs_[cell] < least && distance(centre(cell), point) < 2 * kSide) least = costs_[cell];
    }
    return least;
  }

 private:
  static constexpr float kSide = 0.2F;
  static constexpr int kColumns = 240;
  static constexpr int kRows = 160;

  static Vec2 centre(int cell) {
    const int row = cell / kColumns;
    return kGround.min + Vec2{static_cast<float>(cell % kColumns) + 0.5F, static_cast<float>(row) + 0.5F} * kSide;
  }

  // The map's edge is never open, so no step wraps round.
  void spread(int cell, const std::vector<bool>& is_open, std::priority_queue<std::pair<float, int>>& waiting) {
    for (const int step : {1, kColumns - 1, kColumns, kColumns + 1}) {
      for (const int next : {cell - step, cell + step}) {
        if (next < 0 || next >= kColumns * kRows || !is_open[next]) continue;
        const float cost = costs_[cell] + distance(centre(cell), centre(next));
        if (cost < costs_[next]) waiting.emplace(-(costs_[next] = cost), next);
      }
    }
  }

  std::vector<float> costs_;
};

struct Squad {
  std::vector<AgentId> members;
  float radius = 0;
  Shape goal;
};

class Game {
 public:
  explicit Game(std::uint64_t seed) : dice_(seed), sealed_x_(dice_.between(10, 18)) {
    build(box(sealed_x_, -16, sealed_x_ + dice_.between(0.1F, 1), 16));
    const float x = dice_.between(-12, 0);
    const float door = dice_.between(-8, 8);
    build(box(x, -16, x + 0.5F, door));
    build(box(x, door + dice_.between(1.2F, 5), x + 0.5F, 16));
    for (int rock = 0; rock < 6; ++rock) build(any_rock());
    for (int count = 2 + dice_.below(3); count > 0; --count) muster();
    for (const Squad& squad : squads_) {
      for (const AgentId id : squad.members) is_west_[id] = trial_.at(id).x < sealed_x_;
    }
  }

  void play() {
    for (Squad& squad : squads_) send(squad);
    wait(3);
    const Vec2 corner{sealed_x_, dice_.between(-12, 6)};
    build(Box{corner - Vec2{4, 0}, corner + Vec2{0, 5}});  // right against the sealed wall
    send(squads_[0]);
    const auto is_over = [&] {
      return trial_.count(Status::kArrived) + trial_.count(Status::kUnreachable) == std::ssize(is_west_);
    };
    for (int second = 0; second < 180 && !is_over(); ++second) wait(1);
    wait(10);
    const Points resting = trial_.positions();
    wait(1);
    EXPECT_TRUE(trial_.positions() == resting) << "the world is not asleep";
    for (const Squad& squad : squads_) judge(squad);
  }

 private:
  Shape any_rock() {
    const Vec2 middle = dice_.in(kGround);
    if (dice_.below(2) == 0) return Circle{middle, dice_.between(0.3F, 2)};
    const Vec2 half = dice_.in(box(0.1F, 0.5F, 1.5F, 3));
    const float radians = dice_.between(0, 3);
    Polygon polygon{corners({-half, half})};
    for (Vec2& point : polygon.points) point = middle + turned(point, radians);
    return polygon;
  }

  void build(const Shape& shape) {
    walls_.push_back(shape);
    trial_.step({AddObstacle{walls_.size(), shape}});
  }

  void muster() {
    Squad& squad = squads_.emplace_back(Squad{.radius = dice_.between(0.25F, dice_.below(3) == 0 ? 0.9F : 0.5F)});
    const std::uint32_t count = 1 + dice_.below(squad.radius > 0.5F ? 8 : 40);
    Spawn spawn{trial_.size() + 1, "", squad.radius, dice_.between(2, 5), {}, Scatter{count, kGround, trial_.size()}};
    if (dice_.below(3) == 0) spawn.manner.max_acceleration = dice_.between(5, 20);
    for (std::uint32_t index = 0; index < count; ++index) squad.members.push_back(spawn.first_id + index);
    area_ += static_cast<float>(count) * std::numbers::pi_v<float> * squad.radius * squad.radius;
    trial_.step({spawn});
  }

  // To a place with room round it, even once the building has come.
  void send(Squad& squad) {
    Vec2 place;
    const auto is_near = [&](const Shape& wall) { return signed_distance(wall, place) < 1.5F; };
    do {
      place = dice_.in(box(-22, -14, 22, 14));
    } while (std::ranges::any_of(walls_, is_near) || std::abs(place.x - (sealed_x_ - 2)) < 3.5F);
    const std::array<Shape, 4> goals{place, place, Circle{place, dice_.between(0.5F, 4)},
                                     Box{place - Vec2{1, 3}, place + Vec2{1, 3}}};
    squad.goal = &squad != squads_.data() && dice_.below(4) == 0 ? squads_[0].goal : goals[dice_.below(4)];
    const auto planner = static_cast<Planner>(dice_.below(3));
    if (dice_.below(3) > 0) {
      trial_.step({Move{squad.members, squad.goal, false, planner}});
      return;
    }
    for (const AgentId id : squad.members) trial_.step({Move{ids({id}), squad.goal, false, planner}});
  }

  void wait(double seconds) {
    trial_.wait(seconds);
    for (const auto& [id, is_west] : is_west_)
      EXPECT_EQ(trial_.at(id).x < sealed_x_, is_west) << id << " crossed the wall";
  }

  void judge(const Squad& squad) const {
    // Between these two widths the planners' cells decide.
    const Walk slim(walls_, squad.radius - 0.15F, squad.goal, 0.2F);
    const Walk stout(walls_, squad.radius + 0.15F, squad.goal, std::holds_alternative<Vec2>(squad.goal) ? 0.2F : 0);
    // Everyone in the game, packed into a quarter of a disc, and a stranger's width or two.
    const float reach = std::sqrt(4 * area_ / 0.6F / std::numbers::pi_v<float>) + 4;
    for (const AgentId id : squad.members) {
      const Vec2 at = trial_.at(id);
      SCOPED_TRACE(fmt::format("agent {} of radius {} at {}, {}", id, squad.radius, at.x, at.y));
      if (trial_.status(id) == Status::kUnreachable) {
        EXPECT_EQ(stout.from(at), INFINITY) << "it has a way";
      } else {
        EXPECT_EQ(trial_.status(id), Status::kArrived);
        EXPECT_LE(slim.from(at), reach);
      }
    }
  }

  Dice dice_;
  float sealed_x_;
  Trial trial_{kGround};
  std::vector<Shape> walls_;
  std::vector<Squad> squads_;
  std::map<AgentId, bool> is_west_;
  float area_ = 0;
};

class Settling : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Seed, Settling, testing::Range(0, count_from_environment("DROVEWAY_SEEDS", 30)));

TEST_P(Settling, EveryoneEndsAsleepNearTheGoalOrCutOffFromIt) { Game(GetParam()).play(); }

}  // namespace
}  // namespace droveway::test
