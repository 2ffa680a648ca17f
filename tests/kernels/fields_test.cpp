#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <memory>
#include <vector>

#include "kernels/backend.h"
#include "kernels/stages/wavefront.h"
#include "tests/reference/field.h"
#include "tests/support/backends.h"
#include "tests/support/random.h"

namespace droveway::test {
namespace {

using reference::kStepX;
using reference::kStepY;

// A field to solve, on some tiles of a small map.
struct Problem {
  int tile_columns = 0;
  int tile_rows = 0;
  std::vector<int> tiles;
  reference::Field field{tile_columns * kTileSide, tile_rows * kTileSide};

  // Opens a step both ways, if it stays on the map.
  void link(int x, int y, int step) {
    const Cell to{x + kStepX[step], y + kStepY[step]};
    if (to.x < 0 || to.y < 0 || to.x >= field.columns || to.y >= field.rows) return;
    field.at(x, y).steps |= 1U << step;
    field.at(to.x, to.y).steps |= 1U << (step + 4) % 8;
  }

  void set_goal(int x, int y, int cost) {
    field.at(x, y).cost = cost;
    field.at(x, y).fixed = true;
  }

  reference::Field::Cell& cell(int tile, int index) {
    return field.at(tile % tile_columns * kTileSide + index % kTileSide,
                    tile / tile_columns * kTileSide + index / kTileSide);
  }

  // The tile's place in `tiles`, or -1.
  [[nodiscard]] int place_of(int x, int y) const {
    const auto found = std::ranges::find(tiles, y * tile_columns + x);
    return x < 0 || x >= tile_columns || found == tiles.end() ? -1 : static_cast<int>(found - tiles.begin());
  }
};

struct Texture {
  float straight = 1;  // the part of such steps that is open
  float diagonal = 1;
  int lightest = kPlainWeight;
  int heaviest = kPlainWeight;
};

Problem textured(Problem problem, const Texture& texture, std::uint64_t seed) {
  Random random(seed);
  for (int y = 0; y < problem.field.rows; ++y) {
    for (int x = 0; x < problem.field.columns; ++x) {
      const int weight = texture.lightest + random.below(texture.heaviest - texture.lightest + 1);
      problem.field.at(x, y).crossing = weight * kCellCost / kPlainWeight;
      problem.field.at(x, y).fixed = problem.place_of(x / kTileSide, y / kTileSide) < 0;
      for (int step = 0; step < 4; ++step) {
        if (random.chance(step % 2 == 0 ? texture.straight : texture.diagonal)) problem.link(x, y, step);
      }
    }
  }
  return problem;
}

// Rows are handed out with gaps, so that a row is not a place in the batch.
int row_for(std::size_t place) { return static_cast<int>(2 * place + 1); }

void add_to_batch(Problem& problem, Tables& tables, FieldBatch& batch) {
  const auto first = static_cast<int>(batch.tiles.size());
  // The problems of a batch lie on one map, which is as large as the largest.
  constexpr int kMapTiles = 4;
  batch.grid = {{}, 1, kMapTiles * kTileSide, kMapTiles * kTileSide, kMapTiles, kMapTiles};
  BatchField field{{static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(problem.tiles.size())},
                   {tables.goal_cells.size()},
                   static_cast<int>(batch.fields.size()) * batch.grid.tile_count()};
  for (const int tile : problem.tiles) {
    const BatchTile& source = batch.tiles.emplace_back(
        BatchTile{tile / problem.tile_columns * kMapTiles + tile % problem.tile_columns, row_for(batch.tiles.size())});
    GroundTile& ground =
        tables.ground_tiles.edit(tables.ground_directory.edit(field.ground + source.tile) = source.row);
    for (int index = 0; index < kTileCells; ++index) {
      const reference::Field::Cell& cell = problem.cell(tile, index);
      ground.steps[index] = static_cast<std::uint8_t>(cell.steps);
      ground.weights[index] = static_cast<std::uint8_t>(cell.crossing * kPlainWeight / kCellCost);
      if (cell.fixed)
        tables.goal_cells.edit(field.goal_cells.first + field.goal_cells.count++) = {
            source.tile, index, static_cast<std::uint32_t>(cell.cost)};
    }
  }
  batch.fields.push_back(field);
  const auto node_of = [&](int index) {
    const Cell cell{index % problem.field.columns, index / problem.field.columns};
    return static_cast<std::uint32_t>((first + problem.place_of(cell.x / kTileSide, cell.y / kTileSide)) * kTileCells +
                                      local_index(cell));
  };
  for (const reference::Field::Link& link : problem.field.links) {
    batch.links.push_back({node_of(link.from), node_of(link.to), static_cast<std::uint32_t>(link.cost), kByLink,
                           static_cast<std::int8_t>(batch.links.size() % 100)});
  }
  std::ranges::sort(batch.links, {}, [](const FieldLink& link) { return std::pair(link.from, link.heading_y); });
}

// Solves them in one batch. Returns the cells, tile after tile.
std::vector<FieldCell> solve(std::vector<Problem>& problems, const BackendOptions& options) {
  const std::unique_ptr<Backend> backend = make_backend(options);
  FieldBatch batch;
  for (Problem& problem : problems) add_to_batch(problem, backend->tables(), batch);
  backend->solve_fields(batch);
  backend->fetch_fields();
  std::vector<FieldCell> cells;
  for (const BatchTile& pending : batch.tiles) {
    const FieldTile& tile = backend->tables().field_tiles[pending.row];
    cells.insert(cells.end(), std::begin(tile.cells), std::end(tile.cells));
  }
  return cells;
}

// Checks both back ends against plain relaxation, and each other's headings. Returns how many cells were reached.
int check_against_relaxation(std::vector<Problem> problems) {
  const std::vector<FieldCell> on_cpu = solve(problems, cpu(InstructionSet::kBest, 4));
  const std::vector<FieldCell> on_gpu = solve(problems, kEmulatedCuda);
  for (const BackendOptions& options : every_instruction_set()) {
    EXPECT_EQ(std::memcmp(solve(problems, options).data(), on_cpu.data(), on_cpu.size() * sizeof(FieldCell)), 0);
  }
  std::vector<std::int64_t> expected;
  for (Problem& problem : problems) {
    problem.field.relax();
    for (const int tile : problem.tiles) {
      for (int index = 0; index < kTileCells; ++index) expected.push_back(problem.cell(tile, index).cost);
    }
  }
  int reached = 0;
  for (std::size_t i = 0; i < expected.size() && !testing::Test::HasFailure(); ++i) {
    const std::int64_t cost = std::min<std::int64_t>(expected[i], kUnreached);
    EXPECT_EQ(on_cpu[i].cost, cost) << "cell " << i;
    EXPECT_EQ(on_gpu[i].cost, cost) << "cell " << i;
    EXPECT_TRUE(on_cpu[i].heading_x == on_gpu[i].heading_x && on_cpu[i].heading_y == on_gpu[i].heading_y) << i;
    reached += cost < kUnreached ? 1 : 0;
  }
  return reached;
}

TEST(Fields, ABatchWithRandomWeightsAndStepsMatchesPlainRelaxation) {
  std::vector<Problem> problems{textured({1, 1, {0}}, {0.9F, 0.9F, 1, 255}, 1),
                                textured({2, 2, {0, 1, 2, 3}}, {0.7F, 0.2F, 16, 64}, 2),
                                textured({2, 1, {0, 1}}, {0.8F, 0, 250, 255}, 3)};
  problems[0].set_goal(0, 31, 0);
  problems[1].set_goal(31, 32, 100);
  problems[1].set_goal(50, 9, 9000);  // dearer than the walk from the other, and still kept
  problems[2].set_goal(32, 16, 0);
  EXPECT_GT(check_against_relaxation(problems), 6 * kTileCells);
}

TEST(Fields, OnlyTheTilesAskedForCarryTheWave) {
  // Tile 5 meets 0 and 8 only at its corners, and tile 11 meets none.
  Problem problem = textured({4, 3, {0, 5, 8, 11}}, {}, 4);
  problem.set_goal(20, 20, 0);
  EXPECT_EQ(check_against_relaxation({problem}), 3 * kTileCells);
}

TEST(Fields, DiagonalStepsAloneCrossTileEdgesAndCorners) {
  std::vector<Problem> problems(2, textured({2, 2, {0, 1, 2, 3}}, {0, 1, 8, 40}, 5));
  problems[0].set_goal(30, 30, 0);
  problems[1].set_goal(33, 30, 0);
  EXPECT_EQ(check_against_relaxation(problems), 4 * kTileCells);  // each reaches one colour of a chessboard
}

TEST(Fields, AWaveThatWindsBetweenTwoTilesIsFollowedToItsEnd) {
  constexpr int kTurns = 25;
  Problem problem = textured({2, 1, {0, 1}}, {0, 0}, 6);
  for (int y = 0; y < kTurns; ++y) {
    problem.link(31, y, kEast);
    problem.link(y % 2 == 0 ? 32 : 31, y, kNorth);
  }
  problem.set_goal(31, 0, 0);
  EXPECT_EQ(check_against_relaxation({problem}), 2 * kTurns + 1);
}

TEST(Fields, LinksCarryTheWaveOneWayEvenInChains) {
  // Few steps are open, so most of what is reached is reached by links. Tiles 0 and 2 do not touch.
  std::vector<Problem> problems(2, textured({3, 1, {0, 2}}, {0.35F, 0, 8, 40}, 8));
  Random random(9);
  for (Problem& problem : problems) {
    problem.set_goal(0, 0, 0);
    std::vector<int> reached{0};
    for (int link = 0; link < 300; ++link) {
      const int fresh =
          random.below(kTileSide) * 3 * kTileSide + random.one_of({0, 2 * kTileSide}) + random.below(kTileSide);
      const int from = link % 3 == 2 ? reached.back() : fresh;
      problem.field.links.push_back(
          {from, reached[link < 20 ? link : random.below(reached.size())], random.one_of({1, 300, 50'000})});
      reached.push_back(from);
    }
  }
  EXPECT_GT(check_against_relaxation(problems), kTileCells);
}

TEST(Fields, OneSolvedOverSeveralTicksIsTheSame) {
  std::vector<Problem> problems{textured({2, 2, {0, 1, 2, 3}}, {0.8F, 0.5F, 16, 64}, 10)};
  problems[0].set_goal(31, 32, 0);
  const std::vector<FieldCell> expected = solve(problems, kOneThread);
  for (const BackendOptions& options : {kOneThread, kEmulatedCuda}) {
    const std::unique_ptr<Backend> backend = make_backend(options);
    FieldBatch batch;
    add_to_batch(problems[0], backend->tables(), batch);
    backend->begin_field(kForOrders, batch);
    backend->continue_field(kForOrders, 1);
    backend->tables().field_tiles.grow_to(200);  // which moves the table
    backend->step({}, {});
    backend->continue_field(kForOrders, 2);
    backend->finish_field(kForOrders);
    backend->fetch_fields();
    for (std::size_t index = 0; index < expected.size(); ++index) {
      const FieldCell cell =
          backend->tables().field_tiles[batch.tiles[index / kTileCells].row].cells[index % kTileCells];
      ASSERT_TRUE(cell.cost == expected[index].cost && cell.heading_x == expected[index].heading_x &&
                  cell.heading_y == expected[index].heading_y)
          << index;
    }
  }
}

TEST(Fields, OneThatIsAbandonedLeavesItsRowsAlone) {
  std::vector<Problem> problems{textured({2, 1, {0, 1}}, {}, 11)};
  problems[0].set_goal(3, 3, 0);
  for (const BackendOptions& options : {kOneThread, kEmulatedCuda}) {
    const std::unique_ptr<Backend> backend = make_backend(options);
    FieldBatch batch;
    add_to_batch(problems[0], backend->tables(), batch);
    backend->begin_field(kForOrders, batch);
    backend->abandon_field(kForOrders);
    backend->finish_field(kForOrders);
    backend->fetch_fields();
    EXPECT_EQ(backend->tables().field_tiles[row_for(1)].cells[0].cost, kUnreached);
  }
}

TEST(Fields, OnOpenGroundCostsAndHeadingsFollowTheStraightLine) {
  std::vector<Problem> problems{textured({1, 1, {0}}, {}, 7)};
  problems[0].set_goal(3, 5, 0);
  const std::vector<FieldCell> cells = solve(problems, kOneThread);
  for (int index = 0; index < kTileCells; ++index) {
    const int dx = 3 - index % kTileSide;
    const int dy = 5 - index / kTileSide;
    const double away = std::hypot(dx, dy);
    if (away < 8) continue;
    const FieldCell cell = cells[index];
    EXPECT_NEAR(cell.cost / (away * kCellCost), 1, 0.05) << index;
    EXPECT_GT((cell.heading_x * dx + cell.heading_y * dy) / (127 * away), 0.97) << index;
  }
}

TEST(Fields, TheIntegerRootIsExactOverItsWholeRange) {
  std::uint32_t root = 0;
  for (std::uint32_t value = 0; value < 1U << 25U; ++value) {
    if ((root + 1) * (root + 1) == value) ++root;
    if (integer_root<float>(value) != root) FAIL() << value;
  }
}

}  // namespace
}  // namespace droveway::test
