#pragma once

#include "tests/saves/war.h"
#include "tests/support/random.h"
#include "tests/support/simulation.h"

namespace droveway::test {

// A seeded game that uses every command, with a jam at a gate and budgets so small that searches and fields always
// wait. The commands of a tick depend on nothing but the seed and the tick. Many are refused, such as those for agents
// that left.
struct BusyGame {
  std::uint64_t seed = 1;
  Box bounds{{0, 0}, {80, 48}};
  bool is_at_war = false;

  [[nodiscard]] WorldSettings settings() const {
    WorldSettings world = open_ground(bounds);
    world.tick_rate = 10;
    world.map.cells = {.columns = 3, .rows = 2, .blocked = {0, 1, 0, 0, 0, 1}};
    world.map.air.top = 6;
    world.budgets = {.search_nodes = 150, .sharing = static_cast<Sharing>(seed % 3), .field_tiles = 14};
    return world;
  }

  [[nodiscard]] Commands commands(std::uint64_t tick) const {
    Random random(seed * 100'000 + tick);
    Commands some = tick == 0 ? opening(random) : Commands{};
    if (tick == 0 && is_at_war) War::add_opening(some);
    if (tick == 0) return some;
    if (random.chance(0.5F)) some.push_back(order(random));
    if (random.chance(0.15F)) some.push_back(edit(random));
    if (random.chance(0.15F)) some.push_back(upset(random, tick));
    if (random.chance(0.15F)) some.push_back(flight(random));
    if (is_at_war && random.chance(0.3F)) some.push_back(War(random, bounds).command(tick));
    return some;
  }

 private:
  static constexpr AgentId kFirstNamed = 1000;
  static constexpr int kNamed = 24;
  static constexpr AgentId kFirstFlyer = 2000;
  static constexpr int kFlyers = 10;

  [[nodiscard]] Commands opening(Random& random) const {
    Commands all{AddObstacle{100, Box{{30, 0}, {31, 22}}},
                 AddObstacle{101, Box{{30, 23.8F}, {31, 40}}},
                 AddObstacle{102, Box{{30, 42}, {31, 48}}},
                 SetLink{9, {.from = {29, 10}, .to = {32, 10}, .width = 1, .duration = 1, .capacity = 2}},
                 spawn_in(1, "crowd", 140, Box{{20, 16}, {30, 30}}),
                 move_to("crowd", Vec2{76, 24}),
                 spawn_in(500, "squad", 12, Box{{60, 4}, {70, 10}}, 0.3F),
                 leave_by("squad", Box{{2, 2}, {6, 46}}, Planner::kFlowField),
                 spawn_in(kFirstNamed, "named", kNamed, bounds, 0.3F)};
    for (AgentId id = kFirstNamed; id < kFirstNamed + kNamed; ++id)
      all.emplace_back(move_to(Ids{id}, random.point_in(bounds)));
    Spawn flock = spawn_in(kFirstFlyer, "flock", kFlyers, Box{{10, 4}, {20, 14}}, 0.3F);
    flock.flies = true;
    all.insert(all.end(), {flock, Move{.agents = "flock", .goal = Vec2{40, 10}, .z = {3}}});
    return all;
  }

  static Ids some_named(Random& random, int count = 1) {
    Ids ids(count);
    for (AgentId& id : ids) id = kFirstNamed + random.below(kNamed);
    return ids;
  }

  [[nodiscard]] Command order(Random& random) const {
    const Vec2 place = random.point_in(bounds);
    switch (random.below(12)) {
      case 0:
        return Follow{some_named(random, 1 + random.below(2)), some_named(random)[0], 2};
      case 1:
        return Hold{some_named(random)};
      case 2:
        return Steer{some_named(random), random.vector(2)};
      case 3:
        return Drive{some_named(random), random.vector(2)};
      case 4:
        return Move{.agents = some_named(random, 3), .goal = place, .keep_formation = true};
      case 5:
        return Move{
            .agents = some_named(random), .goal = random.star(place, 2), .other_goals = {Vec2{5, 5}}, .urgent = true};
      case 6:
        return move_to("squad", Circle{place, 2}, Planner::kFlowField);
      default:
        return move_to(some_named(random, 1 + random.below(4)), place, Planner::kAStar);
    }
  }

  [[nodiscard]] Command flight(Random& random) const {
    const Vec2 place = random.point_in(bounds);
    const Ids one{kFirstFlyer + random.below(kFlyers)};
    switch (random.below(9)) {
      case 0:
        return Follow{one, some_named(random)[0], 2};
      case 1:
        return Hold{one};
      case 2:
        return random.chance(0.5F) ? Command(Steer{one, random.vector(2), 1}) : Drive{one, random.vector(2), -1};
      case 3:
        return random.chance(0.5F) ? Command(Teleport{one, place}) : Change{.agents = one, .radius = 0.5F};
      case 4:
        return Move{.agents = "flock", .goal = place, .keep_formation = true};
      default:
        return Move{.agents = "flock", .goal = Vec2{40, 10} + random.vector(1), .z = {3}};
    }
  }

  [[nodiscard]] Command edit(Random& random) const {
    const Vec2 place = random.point_in(bounds);
    const auto id = static_cast<std::uint64_t>(random.below(4));
    switch (random.below(11)) {
      case 0:
        return AddObstacle{id, Box{place, place + Vec2{3, 2}}, random.vector(1)};
      case 1:
        return MoveObstacle{id, std::nullopt, random.chance(0.5F) ? Vec2{} : random.vector(1)};
      case 2:
        return RemoveObstacle{id};
      case 3:
        return SetArea{id, {.shape = Circle{place, 4}, .cost = 3, .kind = 1, .open_to = random.one_of({1U, 2U, 3U})}};
      case 4:
        return SetProfile{0, 1, {.cost = random.one_of({0.5F, 5.0F}), .barred = random.chance(0.3F)}};
      case 5:
        return SetLink{id, {.from = place, .to = random.point_in(bounds), .cost = 1, .one_way = random.chance(0.5F)}};
      case 6:
        return SwitchLink{9, random.chance(0.7F)};
      case 7:
        return random.chance(0.5F) ? Command(RemoveLink{id}) : RemoveArea{id};
      default:
        return AddObstacle{id, random.star(place, 3)};
    }
  }

  [[nodiscard]] Command upset(Random& random, std::uint64_t tick) const {
    switch (random.below(6)) {
      case 0:
        return Despawn{Ids{static_cast<AgentId>(1 + random.below(140))}};
      case 1:
        return Teleport{some_named(random), random.point_in(bounds)};
      case 2:
        return Change{.agents = some_named(random),
                      .radius = random.one_of({0.3F, 0.9F}),
                      .manner = {.priority = 3, .faction = random.below(2)}};
      case 3:
        return Stop{some_named(random)};
      default:
        return spawn_in(10'000 + 10 * tick, "squad", 3, bounds, 0.3F);
    }
  }
};

}  // namespace droveway::test
