// Gives random commands, and checks on every tick what must hold whatever they are.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tests/crowd/trial.h"

namespace droveway::test {
namespace {

constexpr Box kGround{{-20, -15}, {20, 15}};

// Some of its commands name agents or obstacles that have gone.
class RandomGame {
 public:
  explicit RandomGame(std::uint64_t seed) : dice_(seed) {}

  Commands opening() {
    Commands commands;
    for (int i = 0; i < 8; ++i) commands.emplace_back(AddObstacle{obstacles_++, area()});
    for (int i = 0; i < 5; ++i) commands.emplace_back(newcomers());
    return commands;
  }

  Commands next_tick() {
    Commands commands;
    while (one_in(5)) commands.push_back(command());
    return commands;
  }

 private:
  bool one_in(int odds) { return dice_.below(odds) == 0; }
  Vec2 place() { return dice_.in(kGround); }
  Vec2 velocity() { return one_in(4) ? Vec2{} : dice_.in(box(-3, -3, 3, 3)); }
  float radius() { return dice_.between(0.15F, one_in(4) ? 1.2F : 0.6F); }
  float speed() { return dice_.between(1.5F, 7); }
  std::string group() { return std::to_string(dice_.below(4)); }
  AgentId agent() { return dice_.below(static_cast<int>(agents_)); }
  ObstacleId obstacle() { return dice_.below(static_cast<int>(obstacles_)); }
  Agents agents() { return one_in(2) ? Agents{group()} : ids({agent()}); }
  Shape goal() { return one_in(2) ? Shape{place()} : area(); }

  Shape area() {
    const Vec2 middle = place();
    const Vec2 half = dice_.in(box(0.05F, 0.05F, 2, 5));
    if (one_in(3)) return Circle{middle, half.x};
    if (one_in(2)) return Box{middle - half, middle + half};
    const float radians = dice_.between(0, 6.28F);
    Polygon polygon{corners({-half, half})};
    if (one_in(2)) polygon.points.push_back(half * 0.1F);  // a notch
    for (Vec2& point : polygon.points) point = middle + turned(point, radians);
    return polygon;
  }

  Manner manner() {
    Manner manner;
    if (one_in(3)) manner.priority = dice_.below(256);
    if (one_in(3)) manner.max_acceleration = dice_.between(2, 20);
    if (one_in(5)) manner.layers = dice_.below(4);
    if (one_in(5)) manner.avoids = dice_.below(4);
    return manner;
  }

  Spawn newcomers() {
    Spawn spawn{agents_, group(), radius(), speed(), {}, {}, manner()};
    const std::uint32_t count = 1 + dice_.below(12);
    agents_ += count;
    if (one_in(3)) {
      spawn.scatter = Scatter{count, Circle{place(), 8}, agents_};
    } else {
      spawn.positions.assign(count, place());
      if (!one_in(4)) std::ranges::generate(spawn.positions, [&] { return place(); });
    }
    return spawn;
  }

  Move move() {
    Move move{agents(), goal(), one_in(6), static_cast<Planner>(dice_.below(3))};
    while (one_in(4)) move.other_goals.push_back(goal());
    move.keep_formation = one_in(5);
    if (one_in(4)) move.snap_distance = dice_.between(0, 10);
    return move;
  }

  Command command() {
    switch (dice_.below(18)) {
      case 0:
        return AddObstacle{obstacles_++, area(), one_in(2) ? Vec2{} : velocity()};
      case 1:
        return MoveObstacle{obstacle(), one_in(3) ? std::optional(area()) : std::nullopt, velocity()};
      case 2:
        return RemoveObstacle{obstacle()};
      case 3:
        return newcomers();
      case 4:
        return Change{agents(), one_in(2) ? std::optional(radius()) : std::nullopt, speed(), manner()};
      case 5:
        return Teleport{agents(), place()};
      case 6:
        return Despawn{one_in(8) ? agents() : ids({agent()})};
      case 7:
      case 8:
        return Follow{agents(), agent(), dice_.between(0, 5)};
      case 9:
        return Stop{agents()};
      case 10:
        return Hold{agents()};
      case 11:
        return Drive{agents(), velocity()};
      case 12:
        return Steer{agents(), velocity()};
      default:
        return move();
    }
  }

  Dice dice_;
  AgentId agents_ = 0;
  ObstacleId obstacles_ = 0;
};

// What a game knows from its own commands and the events alone.
class Ledger {
 public:
  void record(const Commands& commands, const StepResult& result) {
    ASSERT_EQ(result.results.size(), commands.size());
    for (std::size_t i = 0; i < commands.size(); ++i) {
      if (result.results[i].refusal == Refusal::kNone) record(commands[i]);
    }
    ASSERT_TRUE(std::ranges::is_sorted(result.events, {}, &Event::agent));
    for (const Event& event : result.events) record(event);
  }

  // Also forgets the agents that have just left on arrival.
  void check(const Trial& trial) {
    ASSERT_EQ(trial.size(), entries_.size()) << "an agent was lost, or outstayed its arrival";
    const auto obstacles = trial.inspector().obstacles();
    for (const auto& [id, entry] : entries_) {
      ASSERT_TRUE(trial.has(id)) << "agent " << id;
      const Vec2 at = trial.at(id);
      ASSERT_TRUE(std::isfinite(norm(at) + norm(trial.velocity(id)))) << "agent " << id;
      ASSERT_NEAR(norm(trial.facing(id)), 1, 0.01) << "agent " << id;
      ASSERT_EQ(trial.status(id), entry.status) << "agent " << id << " changed status with no event";
      ASSERT_TRUE(fits(entry.status, entry.order)) << "agent " << id << " is " << testing::PrintToString(entry.status)
                                                   << " under order " << static_cast<int>(entry.order);
      ASSERT_GE(-signed_distance(kGround, at), entry.radius - 0.01F) << "agent " << id << " is in the map's edge";
      for (const ObstacleInfo& obstacle : obstacles) {
        if (obstacle.moving) continue;
        ASSERT_GE(signed_distance(obstacle.shape, at), entry.radius - 0.01F)
            << "agent " << id << " is in obstacle " << obstacle.id;
      }
    }
    std::erase_if(entries_, [](const auto& pair) {
      return pair.second.order == Order::kLeave && pair.second.status == Status::kArrived;
    });
  }

  // Stills every obstacle, and every agent that has no goal to reach.
  [[nodiscard]] Commands calm(const Trial& trial) const {
    Commands commands;
    for (const ObstacleInfo& obstacle : trial.inspector().obstacles()) {
      if (obstacle.moving) commands.emplace_back(MoveObstacle{obstacle.id});
    }
    for (const auto& [id, entry] : entries_) {
      if (entry.order == Order::kDrive || entry.order == Order::kSteer) commands.emplace_back(Stop{ids({id})});
    }
    return commands;
  }

  // The agents whose order has yet to come to anything since this was first called.
  std::vector<AgentId> awaited() {
    std::vector<AgentId> waiting;
    for (auto& [id, entry] : entries_) {
      entry.answered |=
          entry.status != Status::kPending && entry.status != Status::kMoving && entry.status != Status::kPartial;
      if (!entry.answered) waiting.push_back(id);
    }
    return waiting;
  }

 private:
  enum class Order : std::uint8_t { kNone, kMove, kLeave, kFollow, kHold, kDrive, kSteer };

  struct Entry {
    std::string group;
    float radius = 0;
    Status status = Status::kIdle;
    Order order = Order::kNone;
    bool answered = false;
  };

  static bool fits(Status status, Order order) {
    if (order == Order::kSteer) return status == Status::kMoving || status == Status::kStuck;
    if (order == Order::kFollow && status == Status::kIdle) return true;  // its target has gone
    return (status == Status::kIdle) == (order == Order::kNone) &&
           (status == Status::kHolding) == (order == Order::kHold) &&
           (status == Status::kDriven) == (order == Order::kDrive);
  }

  [[nodiscard]] std::vector<AgentId> select(const Agents& agents) const {
    std::vector<AgentId> members;
    if (const auto* list = std::get_if<std::vector<AgentId>>(&agents)) {
      std::ranges::copy_if(*list, std::back_inserter(members), [&](AgentId id) { return entries_.contains(id); });
      return members;
    }
    for (const auto& [id, entry] : entries_) {
      if (entry.group == std::get<std::string>(agents)) members.push_back(id);
    }
    return members;
  }

  template <class Given>
  void record_order(const Command& command, Order order) {
    if (const auto* given = std::get_if<Given>(&command)) {
      for (const AgentId id : select(given->agents)) entries_.at(id).order = order;
    }
  }

  void record(const Command& command) {
    if (const auto* given = std::get_if<Spawn>(&command)) {
      const std::size_t count = given->scatter ? given->scatter->count : given->positions.size();
      for (std::size_t i = 0; i < count; ++i) entries_[given->first_id + i] = {given->group, given->radius};
    }
    if (const auto* given = std::get_if<Change>(&command); given != nullptr && given->radius) {
      for (const AgentId id : select(given->agents)) entries_.at(id).radius = *given->radius;
    }
    if (const auto* given = std::get_if<Despawn>(&command)) {
      for (const AgentId id : select(given->agents)) entries_.erase(id);
    }
    if (const auto* given = std::get_if<Follow>(&command)) {
      for (const AgentId id : select(given->agents)) {
        if (id != given->target_id) entries_.at(id).order = Order::kFollow;  // a group may follow its own leader
      }
    }
    const auto* move = std::get_if<Move>(&command);
    record_order<Move>(command, move != nullptr && move->remove_on_arrival ? Order::kLeave : Order::kMove);
    record_order<Stop>(command, Order::kNone);
    record_order<Hold>(command, Order::kHold);
    record_order<Drive>(command, Order::kDrive);
    record_order<Steer>(command, Order::kSteer);
  }

  void record(const Event& event) {
    ASSERT_TRUE(std::isfinite(norm(event.position)));
    const auto found = entries_.find(event.agent);
    if (found == entries_.end()) return;  // despawned later in the same tick
    const bool same = event.status == found->second.status;
    // An agent that had no route is told again when its new goal has none either.
    ASSERT_TRUE(same == (event.kind == EventKind::kPushedOut) || event.kind == EventKind::kUnreachable)
        << "agent " << event.agent << " was " << testing::PrintToString(found->second.status) << ", and "
        << testing::PrintToString(event.kind) << " left it " << testing::PrintToString(event.status);
    found->second.status = event.status;
  }

  std::map<AgentId, Entry> entries_;
};

class RandomPlay : public testing::TestWithParam<int> {
 protected:
  void step(const Commands& commands) {
    SCOPED_TRACE(testing::Message() << "tick " << std::lround(trial_.now() * tick_rate_));
    ledger_.record(commands, trial_.attempt(commands));
    if (!HasFailure()) ledger_.check(trial_);
  }

  float tick_rate_ = std::array<float, 3>{30, 20, 60}[GetParam() % 3];
  Trial trial_{kGround, tick_rate_};
  Ledger ledger_;
};
INSTANTIATE_TEST_SUITE_P(Seed, RandomPlay, testing::Range(0, DROVEWAY_PROPERTY_SEEDS));

TEST_P(RandomPlay, LosesNoAgentKeepsAllOutOfWallsAndAnswersEveryOrder) {
  RandomGame game(GetParam());
  step(game.opening());
  for (int tick = 0; tick < 600 && !HasFailure(); ++tick) step(game.next_tick());
  if (HasFailure()) return;

  step(ledger_.calm(trial_));
  const double deadline = trial_.now() + 90;
  while (!ledger_.awaited().empty() && trial_.now() < deadline && !HasFailure()) step({});
  if (HasFailure()) return;
  for (const AgentId id : ledger_.awaited()) {
    ADD_FAILURE() << "agent " << id << " has no outcome: " << trial_.inspector().explain(id).text;
  }
  EXPECT_EQ(trial_.quality().lost_agents, 0U);
}

}  // namespace
}  // namespace droveway::test
