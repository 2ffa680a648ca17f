#pragma once

#include "tests/support/random.h"
#include "tests/support/simulation.h"

namespace droveway::test {

// What a BusyGame that is at war gives on top: fights, waypoints, formations, shoves, barricades, pedestrians and mud.
class War {
 public:
  War(Random& random, const Box& bounds) : random_(random), bounds_(bounds) {}

  static void add_opening(Commands& all) {
    Spawn raiders = spawn_in(kFirstRaider, "raiders", kRaiders, Box{{34, 10}, {50, 36}});
    Spawn hawks = spawn_in(kFirstRaider + kRaiders, "hawks", 4, Box{{12, 20}, {20, 30}}, 0.3F);
    hawks.flies = true;
    raiders.manner.faction = hawks.manner.faction = 1;
    all.insert(
        all.end(),
        {raiders, hawks, SetRelation{0, 1, true}, Engage{"raiders", 100, 0.3F}, Engage{"hawks", 12, 2},
         Engage{"squad", 10, 4, true}, AddObstacle{.id = 103, .shape = Box{{30, 40}, {31, 42}}, .break_cost = 2},
         Change{.agents = "flock", .manner = {.is_pedestrian = true}},
         Change{.agents = "raiders", .manner = {.is_pedestrian = true}},
         SetArea{103, {.shape = Box{{8, 8}, {40, 24}}, .kind = 9, .speed = 0.5F}}, SetProfile{1, 9, {.speed = 1.5F}}});
  }

  Command command(std::uint64_t tick) {
    const Vec2 place = random_.point_in(bounds_);
    const auto id = static_cast<std::uint64_t>(103 + random_.below(3));
    switch (random_.below(16)) {
      case 0:
        return Engage{some(), random_.one_of({0.0F, 6.0F, 100.0F}), random_.one_of({0.0F, 3.0F}), random_.chance(0.5F)};
      case 1:
        return SetRelation{0, 1, random_.chance(0.85F)};
      case 2:
        return random_.chance(0.5F) ? Face{some(), random_.direction()}
                                    : Face{some(), {}, kFirstRaider + random_.below(kRaiders)};
      case 3:
        return Push{some(), raised(random_.vector(9), 2)};
      case 4:
        return Blast{place, 12, 8};
      case 5:
        return Change{.agents = some(), .manner = {.turn_rate = 2.0F, .moves_forward = random_.chance(0.5F)}};
      case 6:
        return Despawn{Ids{kFirstRaider + random_.below(kRaiders + 4)}};
      case 7:
        return random_.chance(0.3F) ? Command(RemoveObstacle{id})
                                    : AddObstacle{.id = id, .shape = random_.area(bounds_, 4), .break_cost = 1};
      case 8: {
        Spawn more = spawn_in(100'000 + 10 * tick, "raiders", 2, bounds_, random_.one_of({0.4F, 1.5F}));
        more.manner.faction = 1;
        return more;
      }
      case 9:
        return Change{.agents = some(), .manner = {.is_pedestrian = random_.chance(0.7F)}};
      case 10:
        return SetArea{id, {.shape = random_.area(bounds_, 12), .kind = 9, .speed = random_.between(0.2F, 3)}};
      default:
        return move(place);
    }
  }

 private:
  static constexpr AgentId kFirstRaider = 3000;
  static constexpr int kRaiders = 40;

  Agents some() { return random_.one_of({"named", "named", "squad", "flock", "raiders", "hawks"}); }

  Move move(Vec2 place) {
    Move move{.agents = some(), .goal = place, .patrol = random_.chance(0.2F), .queued = random_.chance(0.4F)};
    move.via.resize(random_.below(3));
    for (Via& via : move.via) {
      via.shape = random_.point_in(bounds_);
      if (random_.chance(0.5F)) via.shape = Circle{random_.point_in(bounds_), 25};
    }
    if (random_.chance(0.5F)) move.facing = random_.direction();
    if (random_.chance(0.4F)) move.formation = Formation{};
    return move;
  }

  Random& random_;
  Box bounds_;
};

}  // namespace droveway::test
