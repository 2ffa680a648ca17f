#include <thread>

#include "host/air/air_path_finder.h"
#include "host/air/solids_of.h"
#include "host/routes/length_along.h"
#include "kernels/stages/air_program.h"
#include "tests/air/sky.h"

namespace droveway::test {
namespace {

Vec3 random_point(Random& random, float size) {
  return {random.between(0, size), random.between(0, size), random.between(0, size)};
}

// A cube of 32 voxels a side, with slabs and bars in it.
Map cluttered(Random& random, std::vector<Box3>& boxes) {
  Map map{.bounds = {{0, 0}, {32, 32}},
          .cell_size = 1,
          .air = {.top = 32, .voxels = {32, 32, 32, std::vector<std::uint8_t>(32768)}}};
  for (int box = 0; box < 40; ++box) {
    std::array<int, 3> low{random.below(32), random.below(32), random.below(32)};
    std::array<int, 3> high = low;
    for (int axis = 0; axis < 3; ++axis)
      high[axis] = std::min(32, low[axis] + (axis == box % 3 ? 1 : 2 + random.below(14)));
    for (int cell = 0; cell < 32768; ++cell) {
      const std::array at{cell % 32, cell / 32 % 32, cell / 1024};
      if (at[0] >= low[0] && at[0] < high[0] && at[1] >= low[1] && at[1] < high[1] && at[2] >= low[2] &&
          at[2] < high[2])
        map.air.voxels.solid[cell] = 1;
    }
    const auto as_point = [](const std::array<int, 3>& at) {
      return raised(as_vector({at[0], at[1]}), static_cast<float>(at[2]));
    };
    boxes.push_back({as_point(low), as_point(high)});
  }
  return map;
}

double least_clearance(std::span<const Vec3> path, const std::vector<Box3>& boxes) {
  double least = kHuge;
  for (std::size_t leg = 1; leg < path.size(); ++leg) {
    const int samples = static_cast<int>(length(path[leg] - path[leg - 1]) * 20) + 1;
    for (int sample = 0; sample <= samples; ++sample) {
      const Vec3 point =
          path[leg - 1] + (path[leg] - path[leg - 1]) * (static_cast<float>(sample) / static_cast<float>(samples));
      for (const Box3& box : boxes) least = std::min(least, distance_to(box, point));
    }
  }
  return least;
}

TEST(Octree, LazyAndEagerTreesGiveTheSameRoutesAndTheyAreClear) {
  Random random(1);
  for (const float radius : {0.25F, 0.7F, 1.5F}) {
    std::vector<Box3> boxes;
    const Map map = cluttered(random, boxes);
    AirPathFinder eager(map, radius);
    AirPathFinder warming(map, radius);
    EXPECT_EQ(warming.splits(), 0U);
    eager.build_all();
    const std::uint64_t all = eager.splits();
    int curved = 0;
    for (int query = 0; query < 60; ++query) {
      const Vec3 from = random_point(random, 32);
      const Vec3 to = random_point(random, 32);
      AirPathFinder cold(map, radius);
      const std::span<const Vec3> path = eager.find(from, to);
      ASSERT_TRUE(std::ranges::equal(path, cold.find(from, to)));
      ASSERT_TRUE(std::ranges::equal(path, warming.find(from, to)));
      EXPECT_GE(least_clearance(path, boxes), radius - 0.003);
      curved += path.size() > 8 ? 1 : 0;
    }
    EXPECT_GT(curved, 8);
    EXPECT_EQ(eager.splits(), all);
    EXPECT_LT(warming.splits(), all);
  }
}

TEST(Octree, SearchesOnSeveralThreadsShareOneTreeWhileItIsBuilt) {
  Random random(2);
  std::vector<Box3> boxes;
  const Map map = cluttered(random, boxes);
  std::vector<std::pair<Vec3, Goals>> queries;
  while (queries.size() < 24)
    queries.emplace_back(random_point(random, 32), Goals{air_sphere(random_point(random, 32), 3)});
  const auto solve = [&](const Octree& tree) {
    std::vector<std::vector<Vec3>> all;
    AirSearch search;
    for (const auto& [from, goals] : queries) {
      int nodes = 20000;
      search.begin(tree, from, goals);
      EXPECT_TRUE(search.advance(nodes));
      all.push_back(search.corners());
    }
    return all;
  };
  Airspace alone(map);
  const auto expected = solve(*alone.tree(0.5F, {}));
  Airspace shared(map);
  const std::shared_ptr<Octree> tree = shared.tree(0.5F, {});
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) thread = std::jthread([&] { EXPECT_TRUE(solve(*tree) == expected); });
}

TEST(Octree, AnEditedTreeIsAsAFreshOneAndRebuildsOnlyNearTheEdit) {
  Random random(3);
  std::vector<Box3> boxes;
  const Map map = cluttered(random, boxes);
  Airspace edited(map);
  const std::shared_ptr<Octree> tree = edited.tree(0.5F, {});
  std::map<std::uint64_t, std::vector<Solid>> present;
  for (int edit = 0; edit < 40; ++edit) {
    tree->build_ahead(1 << 30);
    const std::uint64_t before = tree->splits();
    const std::uint64_t id = random.below(6);
    const Elevation z(random.between(0, 30), random.between(0.1F, 5));
    present[id] =
        edit % 5 == 4 ? std::vector<Solid>() : solids_of(random.area({{0, 0}, {32, 32}}, 3), z, edited.bounds());
    edited.set({.id = id}, present[id]);
    tree->build_ahead(1 << 30);
    EXPECT_LT(tree->splits() - before, before / 10);

    Airspace fresh(map);
    for (const auto& [owner, solids] : present) fresh.set({.id = owner}, solids);
    const Vec3 from = random_point(random, 32);
    const Goals goals{air_point(random_point(random, 32))};
    std::array<std::vector<Vec3>, 2> corners;
    std::array<int, 2> nodes{1 << 30, 1 << 30};
    for (int which = 0; which < 2; ++which) {
      AirSearch search;
      search.begin(which == 0 ? *tree : *fresh.tree(0.5F, {}), from, goals);
      EXPECT_TRUE(search.advance(nodes[which]));
      corners[which] = search.corners();
    }
    ASSERT_TRUE(corners[0] == corners[1] && nodes[0] == nodes[1]) << "edit " << edit;
  }
}

// On each of these maps, the greedy pass alone takes some way that is over a quarter longer.
TEST(AirSearch, AWayIsAboutAsLongAsTheWayBack) {
  for (const int seed : {12, 13, 19}) {
    Random random(seed);
    std::vector<Box3> boxes;
    const Map map = cluttered(random, boxes);
    AirPathFinder finder(map, 0.25F);
    float worst = 0;
    for (int trial = 0; trial < 600; ++trial) {
      const Vec3 from = random_point(random, 32);
      const Vec3 to = random_point(random, 32);
      const float there = length_along(finder.find(from, to));
      const float back = length_along(finder.find(to, from));
      if (there > 0) worst = std::max({worst, there / back, back / there});
    }
    EXPECT_GT(worst, 1);
    EXPECT_LT(worst, 1.25F) << "seed " << seed;
  }
}

TEST(AirSearch, StoppingAndGoingOnChangesNothing) {
  Random random(8);
  std::vector<Box3> boxes;
  Airspace air(cluttered(random, boxes));
  const std::shared_ptr<Octree> tree = air.tree(0.25F, {});
  AirSearch whole;
  AirSearch pieces;
  for (int trial = 0; trial < 100; ++trial) {
    const Vec3 from = random_point(random, 32);
    const Goals goals{air_sphere(random_point(random, 32), 2)};
    whole.begin(*tree, from, goals);
    int nodes = 1 << 30;
    whole.advance(nodes);
    pieces.begin(*tree, from, goals);
    for (nodes = 40; !pieces.advance(nodes); nodes = 40) {
      if (random.below(8) > 0) continue;
      const int work = nodes = pieces.work();  // as a snapshot restores it
      pieces.begin(*tree, from, goals);
      ASSERT_FALSE(pieces.advance(nodes));
      ASSERT_EQ(pieces.work(), work);
    }
    ASSERT_TRUE(pieces.corners() == whole.corners() && pieces.work() == whole.work()) << "trial " << trial;
  }
}

TEST(Octree, AWindowIsFoundIfItIsWideEnoughAndNeverIfTooNarrow) {
  Random random(4);
  for (int trial = 0; trial < 16; ++trial) {
    const float radius = random.one_of({0.25F, 0.5F, 1.0F});
    const bool fits = trial % 2 == 0;
    const float width = fits ? 2 * radius + 1 : 2 * radius - 0.02F;
    Airspace air({.bounds = {{0, 0}, {60, 40}}, .cell_size = 1, .air = {.top = 40}});
    const Vec3 corner{29, random.between(5, 30), random.between(5, 30)};
    std::vector<Solid> wall;
    for (const Box3& box : wall_round({corner, corner + Vec3{2, width, width}})) wall.push_back({box});
    air.set({}, wall);
    AirSearch search;
    const Goals goals{air_point({50, 20, 20})};
    const std::shared_ptr<Octree> tree = air.tree(radius, {});
    search.begin(*tree, {10, 20, 20}, goals);
    int nodes = 1 << 30;
    search.advance(nodes);
    EXPECT_EQ(search.is_found(), fits) << "radius " << radius;
  }
}

TEST(Solids, ASweepHitsJustWhatItsSamplesDo) {
  Random random(5);
  std::array<int, 2> outcomes{};
  for (int trial = 0; trial < 600; ++trial) {
    Map map{.bounds = {{0, 0}, {8, 8}}};
    map.air.triangles = {random_point(random, 8), random_point(random, 8), random_point(random, 8)};
    const Shape shape = random.area({{3, 3}, {5, 5}}, 3);
    const std::vector<Solid> solids = trial % 4 == 0 ? solids_of(map) : solids_of(shape, {2, 3}, {});
    const Vec3 from = random_point(random, 8);
    const Vec3 to = random_point(random, 8);
    double least = kHuge;
    for (int sample = 0; sample <= 200; ++sample) {
      const Vec3 at = from + (to - from) * (static_cast<float>(sample) / 200);
      const Vec3 nearest = trial % 4 == 0 ? nearest_in(solids[0], at)
                                          : raised(nearest_in(shape, at.ground()), std::clamp(at.z, 2.0F, 5.0F));
      least = std::min<double>(least, length(nearest - at));
    }
    if (std::abs(least - 0.5) < 0.03) continue;
    ++outcomes[least < 0.5 ? 1 : 0];
    EXPECT_EQ(std::ranges::any_of(solids, [&](const Solid& solid) { return sweep_hits(solid, from, to, 0.5F); }),
              least < 0.5)
        << trial;
  }
  EXPECT_GT(std::ranges::min(outcomes), 100);
}

TEST(AirProgram, NoAllowedVelocityIsNearerToThePreferredOne) {
  Random random(6);
  const auto vector = [&] { return random_point(random, 2) - Vec3{1, 1, 1}; };
  for (int trial = 0; trial < 200; ++trial) {
    std::array<HalfSpace, 8> spaces;
    std::array<HalfPlane<float>, 8> scratch;
    for (HalfSpace& space : spaces) space = {unit(vector()), random.between(-0.9F, 0.3F)};
    const auto violation = [&](Vec3 velocity) {
      float worst = 0;
      for (const HalfSpace& space : spaces) worst = std::max(worst, space.offset - dot(space.normal, velocity));
      return worst;
    };
    const Vec3 preferred = vector();
    const Vec3 best = best_velocity_in_air({spaces.data(), {scratch.data(), 1}, 0, 8}, preferred, 1);
    ASSERT_LE(length(best), 1.0001);
    for (int sample = 0; sample < 2000; ++sample) {
      const Vec3 other = capped(vector(), 1);
      ASSERT_LE(violation(best), violation(other) + 0.004);
      if (violation(other) == 0) {
        ASSERT_LE(length(best - preferred), length(other - preferred) + 1e-4);
      }
    }
  }
}

}  // namespace
}  // namespace droveway::test
