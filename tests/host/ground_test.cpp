#include <gtest/gtest.h>

#include <functional>
#include <list>
#include <map>
#include <set>
#include <vector>

#include "host/ground/passable_cells.h"
#include "host/routes/path_finder.h"
#include "host/routes/router.h"
#include "kernels/stages/sweep.h"
#include "tests/reference/grid_walk.h"
#include "tests/support/environment.h"
#include "tests/support/random.h"

namespace droveway::test {
namespace {

using reference::kStepX;
using reference::kStepY;

// A ground, with the same obstacles in the reference's terms.
struct Site {
  Site(const Map& map, float radius) : ground(map, tables), scenery(map) { ground.serve(radius, 0); }

  void add(std::uint64_t id, const Shape& shape) {
    ground.add_obstacle(id, shape);
    scenery.add(id, shape);
  }

  void litter(int count, float size, Random& random) {
    for (int id = 0; id < count; ++id) add(id, random.area(ground.bounds(), size));
    update();
  }

  TileSet update() {
    TileSet rebuilt(ground.grid());
    ground.update(workers, rebuilt);
    return rebuilt;
  }

  Tables tables;
  Workers workers{2};
  Ground ground;
  reference::Scenery scenery;
};

std::vector<Cell> cells_of(const Grid& grid) {
  std::vector<Cell> cells;
  for (int y = 0; y < grid.rows; ++y) {
    for (int x = 0; x < grid.columns; ++x) cells.push_back({x, y});
  }
  return cells;
}

BlockedCells speckled(int columns, int rows, float part, Random& random) {
  BlockedCells cells{.columns = columns, .rows = rows};
  for (int index = 0; index < columns * rows; ++index) cells.blocked.push_back(random.chance(part) ? 1 : 0);
  return cells;
}

TEST(Clearance, OfCentresAndStepsIsThatOfBruteForce) {
  constexpr float kRadius = 1;
  for (int seed = 0; seed < 3; ++seed) {
    Random random(seed);
    // The bounds end within a cell.
    Site site({.bounds = {{-7, 3}, {12.2F, 19.9F}}, .cells = speckled(5, 4, 0.4F, random)}, kRadius);
    site.litter(8, 3, random);
    const Grid& grid = site.ground.grid();
    const auto is_right = [&](Size stored, double actual) {  // rounded down, and measured as far as the radius
      const double metres = stored * grid.cell_size / 256;
      return metres <= actual + 1e-4 && metres >= std::min<double>(actual, kRadius) - grid.cell_size / 256 - 1e-4;
    };
    for (const Cell cell : cells_of(grid)) {
      const Vec2 centre = grid.centre(cell);
      ASSERT_PRED2(is_right, site.ground.centre_clearance(cell), site.scenery.clearance(centre));
      for (int step = 0; step < kSteps; ++step) {
        const Vec2 next = grid.centre({cell.x + kStepX[step], cell.y + kStepY[step]});
        ASSERT_PRED2(is_right, site.ground.step_clearance(cell, step), site.scenery.clearance(centre, next))
            << "seed " << seed << ", cell " << cell.x << ", " << cell.y << ", step " << step;
      }
    }
  }
}

TEST(Ground, AConcavePolygonIsTheSameInEitherWinding) {
  Polygon cup{{{2, 2}, {14, 2}, {14, 14}, {11, 14}, {11, 5}, {5, 5}, {5, 14}, {2, 14}}};
  for (int winding = 0; winding < 2; ++winding) {
    Site site({.bounds = {{0, 0}, {16, 16}}}, 3.5F);
    site.add(1, cup);
    site.update();
    EXPECT_TRUE(site.ground.is_solid({{3, 10}, 0}));
    EXPECT_TRUE(site.ground.is_solid({{8, 3}, 0}));
    EXPECT_FALSE(site.ground.is_solid({{8, 10}, 0}));
    EXPECT_TRUE(site.ground.fits({{8, 10}, 0}, 2.9F));
    EXPECT_FALSE(site.ground.fits({{8, 10}, 0}, 3.1F));
    std::ranges::reverse(cup.points);
  }
}

TEST(WallIndex, ASweepIsClearJustWhenBruteForceSaysSo) {
  Random random(1);
  Site site({.bounds = {{-30, -20}, {30, 20}}}, 2);
  site.litter(30, 2.5F, random);
  std::map<bool, int> outcomes;
  LastHits last_hits;
  for (int query = 0; query < 6000; ++query) {
    const Vec2 from = random.point_in(site.ground.bounds());
    Vec2 to = from + random.vector(random.one_of({0.0F, 3.0F, 40.0F}));
    if (query % 5 == 0) to.x = from.x;
    if (query % 7 == 0) to.y = from.y;
    const float radius = random.between(0.01F, 2);
    const double room = site.scenery.clearance(from, to);
    if (site.scenery.clearance(from) == 0 || std::abs(room - radius) < 1e-4) continue;
    ASSERT_EQ(site.ground.walls().is_clear(from, to, radius, {}), room > radius) << "query " << query;
    ASSERT_EQ(site.ground.walls().is_clear(from, to, radius, {}, &last_hits), room > radius) << "query " << query;
    ASSERT_EQ(is_line_clear(site.ground.walls().view(), from, to, radius, {}), room > radius) << "query " << query;
    ++outcomes[room > radius];
  }
  EXPECT_GT(outcomes[true], 1000);
  EXPECT_GT(outcomes[false], 1000);
}

// Checks that two cells share an island just when open steps join them. Returns how many islands there are.
std::size_t check_islands(const PassableCells& passable) {
  const Grid& grid = passable.grid();
  std::vector<bool> seen(grid.columns * grid.rows);
  std::set<Island> islands;
  for (const Cell start : cells_of(grid)) {
    if (!passable.is_open(start) || seen[start.y * grid.columns + start.x]) continue;
    EXPECT_TRUE(islands.insert(passable.island(start)).second) << "unjoined at " << start.x << ", " << start.y;
    for (std::vector<Cell> open{start}; !open.empty() && !testing::Test::HasFailure();) {
      const Cell cell = open.back();
      open.pop_back();
      if (seen[cell.y * grid.columns + cell.x]) continue;
      seen[cell.y * grid.columns + cell.x] = true;
      EXPECT_EQ(passable.island(cell), passable.island(start)) << "at " << cell.x << ", " << cell.y;
      for (int step = 0; step < kSteps; ++step) {
        if (has_step(passable.steps(cell), step)) open.push_back({cell.x + kStepX[step], cell.y + kStepY[step]});
      }
    }
  }
  return islands.size();
}

TEST(Islands, AreThoseOfAFloodFill) {
  for (int seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const float radius = random.one_of({0.05F, 0.2F, 0.6F});
    Site site({.bounds = {{0, 0}, {40, 33}}}, radius);
    site.litter(radius < 0.5F ? 250 : 90, 2, random);
    EXPECT_GT(check_islands(PassableCells(site.ground, {size_of(radius, 0.5F)}, false, {}, site.workers)), 3U);
  }
}

void expect_same(const PassableCells& edited, const PassableCells& fresh) {
  std::map<Island, Island> forward;
  std::map<Island, Island> backward;
  for (int index = 0; index < fresh.grid().tile_count(); ++index) {
    ASSERT_TRUE(edited.tile(index).is_like(fresh.tile(index))) << "tile " << index;
    ASSERT_TRUE(edited.portals(index) == fresh.portals(index)) << "tile " << index;
    for (Region region = 1; region <= fresh.tile(index).region_count; ++region) {
      const Island ours = edited.island(index, region);
      const Island theirs = fresh.island(index, region);
      ASSERT_EQ(forward.try_emplace(ours, theirs).first->second, theirs) << "tile " << index;
      ASSERT_EQ(backward.try_emplace(theirs, ours).first->second, ours) << "tile " << index;
    }
  }
}

// Each node's cell, whom it crosses to and from, and the costs of its ways, with no node's number.
std::vector<std::uint32_t> nodes_of(const PortalGraph& graph, int tile) {
  std::vector<std::uint32_t> words;
  for (int end = 0; end < graph.ways(tile).end_count(); ++end) {
    const PortalGraph::Place& place = graph.place(graph.first_node(tile) + end);
    words.insert(words.end(), {static_cast<std::uint32_t>(local_index(place.cell)), place.entry_cost});
    for (const PortalGraph::Node other : {place.source, place.target}) {
      if (other == PortalGraph::kNoNode) continue;
      const int beyond = graph.place(other).tile;
      words.insert(words.end(), {static_cast<std::uint32_t>(beyond), other - graph.first_node(beyond)});
    }
    for (const FourCosts costs : graph.ways(place.tile).costs_from(end))
      words.insert(words.end(), {costs[0], costs[1], costs[2], costs[3]});
  }
  return words;
}

// By id, how to add each thing that is on the map.
using Standing = std::map<int, std::function<void(Ground&)>>;

// Adds or removes a link, an area or an obstacle.
void edit_at_random(Ground& ground, Standing& standing, Random& random) {
  const int id = random.below(30);
  const Box where = random.chance(0.5F) ? ground.bounds() : Box{{13, 13}, {19, 19}};  // round a tile's corner
  const Vec2 at = random.point_in(where);
  const Vec2 far = random.point_in(ground.bounds());
  // Long walls part the map, and join it again when they go.
  const Box wall = id % 2 == 0 ? Box{{at.x, -1}, {at.x + 1, 2 * far.y}} : Box{{-1, at.y}, {2 * far.x, at.y + 1}};
  const Shape shape = id % 3 == 0 ? Shape(wall) : random.area(where, random.one_of({1.0F, 4.0F, 4.0F, 20.0F}));
  if (standing.erase(id) > 0) {
    id < 2 ? ground.remove_link(id) : (id < 5 ? ground.remove_area(id) : ground.remove_obstacle(id));
    return;
  }
  standing[id] = [=](Ground& onto) {
    if (id < 2) {
      onto.set_link(id, {.from = at, .to = far, .width = 3});
    } else if (id < 5) {
      onto.set_area(id, {.shape = shape, .cost = 3, .open_to = id == 2 ? 1 : kEveryFaction});
    } else {
      onto.add_obstacle(id, shape);
    }
  };
  standing[id](ground);
}

// The edited routers share tiles, and some catch up only now and then. Each fresh one is built alone.
TEST(Graph, AfterAnyEditsEqualsAFreshOneForAnyRadiusAndFaction) {
  const Map map{.bounds = {{0, 0}, {80.5F, 70}}};
  for (int seed = 0; seed < count_from_environment("DROVEWAY_SEEDS", 3); ++seed) {
    Random random(seed);
    Site site(map, 2);
    site.update();
    std::list<Router> routers;
    OtherRouters all;
    for (const float most : {0.15F, 0.3F, 0.35F, 0.6F, 2.0F}) {
      const Traveller traveller{size_of(random.between(most / 2, most), map.cell_size),
                                static_cast<Faction>(random.below(2))};
      const Router& router = routers.emplace_back(site.ground, traveller, nullptr, all, site.workers);
      all.cells.push_back(&router.passable());
      all.graphs.push_back(&router.graph());
    }
    Standing standing;
    for (int round = 0; round < 24; ++round) {
      for (int edit = random.below(5); edit >= 0; --edit) edit_at_random(site.ground, standing, random);
      const TileSet rebuilt = site.update();
      Site fresh(map, 2);
      for (const auto& [id, add] : standing) add(fresh.ground);
      fresh.update();
      ASSERT_EQ(site.ground.hash(), fresh.ground.hash());
      for (Router& router : routers) router.fall_behind(rebuilt);
      for (Router& router : routers) {
        if (random.chance(0.4F)) continue;
        SCOPED_TRACE(testing::Message() << "seed " << seed << ", round " << round << ", size "
                                        << router.passable().size());
        router.catch_up(all, site.workers);
        const Router alone(fresh.ground, router.passable().traveller(), nullptr, {}, fresh.workers);
        ASSERT_NO_FATAL_FAILURE(expect_same(router.passable(), alone.passable()));
        for (int tile = 0; tile < site.ground.grid().tile_count(); ++tile)
          ASSERT_EQ(nodes_of(router.graph(), tile), nodes_of(alone.graph(), tile)) << "tile " << tile;
      }
    }
  }
}

TEST(Graph, AnEditKeepsTheNodesAndTheWaysOfOtherTiles) {
  Random random(1);
  Site site({.bounds = {{0, 0}, {80, 80}}}, 0.5F);
  site.litter(60, 2, random);
  Router router(site.ground, {size_of(0.4F, 0.5F)}, nullptr, {}, site.workers);
  const auto state_of = [&](int tile) {
    return std::pair(router.graph().first_node(tile), &router.graph().ways(tile));
  };
  const auto before = state_of(24);
  const int ends = router.graph().ways(0).end_count();
  site.add(100, Box{{15, 1}, {17, 15}});
  router.fall_behind(site.update());
  router.catch_up({}, site.workers);
  EXPECT_NE(router.graph().ways(0).end_count(), ends);
  EXPECT_EQ(state_of(24), before);
}

TEST(Graph, SizesWithNoClearanceBetweenThemShareEveryTile) {
  Random random(1);
  Site site({.bounds = {{0, 0}, {64, 64}}, .cell_size = 1, .cells = speckled(64, 64, 0.05F, random)}, 1);
  site.update();
  const Router small(site.ground, {size_of(0.3F, 1), 0}, nullptr, {}, site.workers);
  const OtherRouters others{{&small.passable()}, {&small.graph()}};
  const Router like(site.ground, {size_of(0.45F, 1), 3}, nullptr, others, site.workers);
  const Router large(site.ground, {size_of(0.6F, 1), 0}, nullptr, others, site.workers);
  for (int tile = 0; tile < 4; ++tile) {
    EXPECT_EQ(&like.graph().ways(tile), &small.graph().ways(tile));
    EXPECT_NE(&large.graph().ways(tile), &small.graph().ways(tile));
  }
}

TEST(Ground, AnEditRebuildsOnlyTheTilesNearIt) {
  Site site({.bounds = {{0, 0}, {80, 80}}}, 0.5F);
  site.update();
  site.add(1, Circle{{40, 40}, 1});
  site.add(2, Box{{38, 38}, {39, 39}});
  EXPECT_EQ(site.update().tiles(), std::vector{12});
  EXPECT_TRUE(site.update().empty());
}

TEST(Ground, ServingALargerAgentMeasuresFartherAndIsNoEdit) {
  Site site({.bounds = {{0, 0}, {20, 20}}}, 0.5F);
  site.update();
  site.ground.serve(4, 0);
  EXPECT_TRUE(site.update().empty());
  EXPECT_EQ(site.ground.centre_clearance({6, 20}), 6.5 * 256);
}

// Blocks of solid cells, and the same as whole boxes, which the reference is quicker with.
Map with_blocks(int side, int count, reference::Scenery& scenery, Random& random) {
  Map map{.bounds = {{0, 0}, Vec2{1, 1} * static_cast<float>(side)}, .cell_size = 1};
  map.cells = speckled(side, side, 0, random);
  for (int id = 0; id < count; ++id) {
    const Cell size = random.one_of<Cell>({{1, 30}, {30, 1}, {7, 7}});
    const Cell low{random.below(side - size.x + 1), random.below(side - size.y + 1)};
    for (int y = low.y; y < low.y + size.y; ++y) std::fill_n(&map.cells.blocked[y * side + low.x], size.x, 1);
    const auto corner = [](Cell cell) { return Vec2{static_cast<float>(cell.x), static_cast<float>(cell.y)}; };
    scenery.add(id, Box{corner(low), corner(low + size)});
  }
  return map;
}

TEST(Paths, KeepTheirClearanceAndAreNearTheShortestOnTheGrid) {
  constexpr int kSide = 130;
  double total = 0;
  double shortest_total = 0;
  for (const float radius : {0.25F, 0.45F, 1.2F}) {
    Random random(static_cast<std::uint64_t>(radius * 100));
    reference::Scenery scenery({.bounds = {{0, 0}, {kSide, kSide}}});
    const Map map = with_blocks(kSide, 50, scenery, random);
    const reference::GridWalk walk(map, scenery, radius);
    PathFinder finder(map, radius);
    for (int round = 0; round < 6; ++round) {
      const int start = random.below(walk.cell_count());
      const std::vector<double> shortest = walk.lengths_from(start);
      for (int query = 0; query < 25; ++query) {
        const int end = random.below(walk.cell_count());
        SCOPED_TRACE(testing::Message() << "radius " << radius << ", from " << start << " to " << end);
        const auto path = finder.find(walk.centre(start), walk.centre(end));
        ASSERT_EQ(!path.empty(), std::isfinite(shortest[end]));
        if (path.empty()) continue;
        EXPECT_TRUE(path.front() == walk.centre(start) && path.back() == walk.centre(end));
        double length = 0;
        for (std::size_t leg = 1; leg < path.size(); ++leg) {
          EXPECT_GT(scenery.clearance(path[leg - 1], path[leg]), radius - 0.01);
          length += reference::distance(path[leg - 1], path[leg]);
        }
        EXPECT_LE(length, 1.15 * shortest[end]);
        total += length;
        shortest_total += shortest[end];
      }
    }
  }
  EXPECT_LT(total, shortest_total);
}

}  // namespace
}  // namespace droveway::test
