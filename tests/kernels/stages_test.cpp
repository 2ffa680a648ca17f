#include <gtest/gtest.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "kernels/cpu/slot_order.h"
#include "kernels/stages/linear_program.h"
#include "kernels/stages/neighbour_list.h"
#include "kernels/stages/right_of_way.h"
#include "kernels/stages/strips.h"
#include "tests/reference/linear_program.h"
#include "tests/support/backends.h"
#include "tests/support/random.h"

namespace droveway::test {
namespace {

// On this lattice every distance that matters is exact in a float, so ties are real and lists can be compared whole.
float snapped(float metres) { return std::round(metres * 16) / 16; }

struct Crowd {
  const char* name;
  int count;
  float spread;  // round each clump
  int clumps;
  float largest_radius;
};

struct Placed {
  Vec2 position;
  float radius;
};

// The neighbour stage's input, in slot order.
struct Sorted {
  TickSettings settings;
  Strips strips;
  std::vector<Placed> bodies;
  std::vector<std::uint32_t> keys;
};

Sorted sorted_crowd(const Crowd& crowd, bool crowd_rules, Random& random) {
  Sorted sorted{.settings = {.grid = {{-50, -20}, 1, 100, 70, 4, 3},
                             .agent_count = crowd.count,
                             .crowd_rules = crowd_rules,
                             .sight = random.one_of({1.5F, 5.0F}),
                             .top_speed = random.one_of({0.0F, 2.0F}),
                             .largest_radius = crowd.largest_radius,
                             .mean_radius = random.one_of({0.1F, 0.4F, 2.0F})}};
  sorted.strips = strips_for(sorted.settings);
  Vec2 clump;
  for (int index = 0; index < crowd.count; ++index) {
    if (index % (crowd.count / crowd.clumps) == 0) clump = random.point_in({{-50, -20}, {50, 50}});
    const Vec2 at = clump + random.vector(crowd.spread);
    const float radius = random.between(0.125F, random.chance(0.05F) ? crowd.largest_radius : 0.5F);
    sorted.bodies.push_back(
        {.position = {snapped(std::clamp(at.x, -50.F, 50.F)), snapped(std::clamp(at.y, -20.F, 50.F))},
         .radius = snapped(radius)});
  }
  const auto key_of = [&](const Placed& body) {
    AgentState state{.position = body.position, .status = Status::kIdle};
    const AgentTraits traits{.radius = body.radius};
    return sort_key<float>({.strips = sorted.strips, .states = &state, .traits = &traits}, {{0}});
  };
  std::ranges::stable_sort(sorted.bodies, {}, key_of);
  for (const Placed& body : sorted.bodies) sorted.keys.push_back(key_of(body));
  return sorted;
}

using NeighbourLists = std::vector<std::vector<int>>;

NeighbourLists by_brute_force(const Sorted& sorted) {
  NeighbourLists lists;
  for (const Placed& self : sorted.bodies) {
    std::vector<std::pair<double, int>> seen;
    for (int slot = 0; slot < sorted.settings.agent_count; ++slot) {
      const Placed& other = sorted.bodies[slot];
      const double dx = other.position.x - self.position.x;
      const double dy = other.position.y - self.position.y;
      const double radii = sorted.settings.crowd_rules ? self.radius + other.radius : 0;
      const double measure = dx * dx + dy * dy - radii * radii;
      if (&other != &self && measure < sorted.settings.sight * sorted.settings.sight) seen.emplace_back(measure, slot);
    }
    std::ranges::sort(seen);
    std::vector<int> list(kMaxNeighbours, static_cast<int>(lists.size()));
    for (std::size_t k = 0; k < std::min(list.size(), seen.size()); ++k) list[k] = seen[k].second;
    lists.push_back(list);
  }
  return lists;
}

NeighbourLists by_stage(const StageSet& stages, Sorted& sorted, Random& random) {
  const int count = sorted.settings.agent_count;
  std::vector<Motion> motions;
  std::vector<Body> bodies;
  std::vector<Own> own;
  for (const Placed& body : sorted.bodies) {
    motions.push_back({body.position});
    bodies.push_back({.radius = body.radius, .rank = kAwake, .layers = 1 | 1 << kLayerBits});
    own.push_back({.neighbour_reach = random.one_of({0.0F, 0.3F, 1.0F, 3.0F, 200.0F})});
  }
  std::vector<std::int32_t> flags(count, kIsAwake);
  std::vector<NeighbourList> found(count);
  std::vector<std::int32_t> strip_starts(sorted.strips.count + 1);
  const TickView view{.settings = sorted.settings,
                      .strips = sorted.strips,
                      .keys = sorted.keys.data(),
                      .motions = motions.data(),
                      .bodies = bodies.data(),
                      .own = own.data(),
                      .neighbours = found.data(),
                      .flags = flags.data(),
                      .strip_starts = strip_starts.data()};
  for (int strip = 0; strip <= sorted.strips.count; ++strip) find_strip_start(view, strip);
  for (int first = 0; first < count; first += kChunk) {
    stages.find_neighbours(view, first, std::min(count, first + kChunk));
  }
  NeighbourLists lists(count);
  for (int slot = 0; slot < count; ++slot) {
    Neighbours<float> neighbours(view, {{slot}});
    for (int k = 0; k < kMaxNeighbours; ++k) lists[slot].push_back(neighbours.next());
  }
  return lists;
}

TEST(Neighbours, AreThoseOfBruteForceFromAnyStartingReach) {
  Random random(1);
  for (const Crowd& crowd :
       {Crowd{"alone", 1, 1, 1, 0.5F}, Crowd{"ten", 10, 1, 1, 0.5F}, Crowd{"eleven", 11, 1, 1, 0.5F},
        Crowd{"one spot", 40, 0, 1, 0.5F}, Crowd{"sparse", 257, 1, 257, 0.5F}, Crowd{"clumps", 301, 2, 9, 0.5F},
        Crowd{"giants", 515, 20, 2, 8}}) {
    for (int round = 0; round < 6; ++round) {
      Sorted sorted = sorted_crowd(crowd, round % 2 == 0, random);
      const NeighbourLists expected = by_brute_force(sorted);
      for (const StageSet* stages : {&scalar_stages(), &portable_stages(), avx2_stages(), avx512_stages()}) {
        if (stages == nullptr) continue;
        ASSERT_EQ(by_stage(*stages, sorted, random), expected) << crowd.name << ", " << stages->name << ", " << round;
      }
    }
  }
}

TEST(SlotOrder, IsThatOfAWholeSortAsAgentsMoveComeAndGo) {
  Random random(1);
  const Box bounds{{0, 0}, {64, 64}};
  const TickSettings settings{.grid = {{0, 0}, 1, 64, 64, 2, 2}, .largest_radius = 0.4F, .mean_radius = 0.4F};
  Workers workers(2);
  SlotOrder order;
  std::vector<AgentState> states;
  for (const int count : {1, 5, 1023, 1024, 1025, 3000, 3000, 3000, 3000, 3001, 5000, 5000}) {
    states.resize(count);
    const float moving = random.one_of({0.0F, 0.02F, 0.5F, 1.0F});
    for (AgentState& state : states) {
      if (random.chance(moving))
        state = {.position = random.point_in(bounds), .status = random.chance(0.1F) ? Status::kAbsent : Status::kIdle};
    }
    order.grow_to(count);
    const TickView view{
        .strips = strips_for(settings), .states = states.data(), .keys = order.keys(), .handles = order.handles()};
    std::vector<std::uint64_t> scratch(SlotOrder::kScratchWords * count);
    order.update(view, portable_stages(), workers, scratch.data());

    std::vector<std::pair<std::uint32_t, Handle>> expected;
    std::vector<std::pair<std::uint32_t, Handle>> found;
    for (int index = 0; index < count; ++index) {
      expected.emplace_back(sort_key<float>(view, {{index}}), index);
      found.emplace_back(order.keys()[index], order.handles()[index]);
    }
    std::ranges::sort(expected);
    ASSERT_EQ(found, expected) << count;
  }
}

struct RandomProgram {
  std::vector<HalfPlane<float>> planes;
  std::vector<reference::Constraint> constraints;
  int hard_count = 0;
  Vec2 preferred;
  float max_speed = 0;

  // A third of the programs use only four directions, so that their planes are parallel or opposed.
  explicit RandomProgram(std::uint64_t seed) {
    Random random(seed);
    hard_count = random.below(3);
    preferred = random.vector(4);
    max_speed = random.between(0.5F, 3);
    const int count = hard_count + 1 + random.below(kMaxNeighbours);
    for (int index = 0; index < count; ++index) {
      const Vec2 normal = seed % 3 == 0 ? random.one_of<Vec2>({{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) : random.direction();
      const float offset = random.between(-2, index < hard_count ? 0 : 1);
      planes.push_back({normal, offset});
      const double size = reference::distance(normal, {});
      constraints.push_back({normal.x / size, normal.y / size, offset});
    }
  }

  [[nodiscard]] int count() const { return static_cast<int>(planes.size()); }
  Solution<float> solve() { return nearest_allowed<float>({planes.data(), 1}, count(), preferred, max_speed); }
};

TEST(LinearProgram, FindsThePointThatEnumerationFinds) {
  int feasible = 0;
  for (int seed = 0; seed < 3000; ++seed) {
    RandomProgram program(seed);
    const auto expected =
        reference::nearest_allowed(program.constraints, reference::exact(program.preferred), program.max_speed);
    const Solution<float> solution = program.solve();
    ASSERT_EQ(solution.feasible, expected.has_value()) << "seed " << seed;
    if (!expected) continue;
    ASSERT_LT(reference::distance(reference::exact(solution.velocity), *expected), 1e-4) << "seed " << seed;
    ++feasible;
  }
  EXPECT_GT(feasible, 1000);
}

TEST(LinearProgram, WhenInfeasibleViolatesAgentsLeastAndWallsNotAtAll) {
  int infeasible = 0;
  for (int seed = 0; seed < 1500; ++seed) {
    RandomProgram program(seed);
    const Solution<float> start = program.solve();
    if (start.feasible) continue;
    ++infeasible;
    std::vector<HalfPlane<float>> scratch(program.planes.size());
    const reference::Point velocity =
        reference::exact(least_violation<float>({program.planes.data(), 1}, program.hard_count, program.count(),
                                                start.velocity, program.max_speed, {scratch.data(), 1}));
    const double slack = reference::least_slack(program.constraints, program.hard_count, program.max_speed);
    ASSERT_LT(reference::distance(velocity, {}), program.max_speed + 1e-4) << "seed " << seed;
    for (int index = 0; index < program.count(); ++index) {
      ASSERT_LT(program.constraints[index].violation(velocity), (index < program.hard_count ? 0 : slack) + 1e-4)
          << "seed " << seed;
    }
  }
  EXPECT_GT(infeasible, 400);
}

}  // namespace
}  // namespace droveway::test
