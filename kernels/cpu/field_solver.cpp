#include "kernels/cpu/field_solver.h"

#include <array>
#include <vector>

#include "kernels/stages/wavefront.h"

namespace droveway {
namespace {

// A cell of the field: its tile's place in the batch, times kTileCells, plus its place in the tile.
using Node = std::uint32_t;
constexpr Node kNoNode = ~Node{0};

class FieldSolver {
 public:
  FieldSolver(std::span<const PendingTile> batch, Range field, FieldTile* tiles)
      : batch_(batch),
        tiles_(tiles),
        first_(field.first * kTileCells),
        end_((field.first + field.count) * kTileCells),
        queued_in_(end_ - first_, kNotQueued) {}

  void solve() {
    for (Node tile = first_; tile < end_; tile += kTileCells) {
      if (!batch_[tile / kTileCells].has_goal) continue;
      for (Node node = tile; node < tile + kTileCells; ++node) {
        if (cell(node).weight == kGoalWeight) enqueue(node);
      }
    }
    for (std::size_t bucket = 0; waiting_ > 0; bucket = (bucket + 1) % kBuckets) {
      std::vector<Node>& nodes = buckets_[bucket];
      for (std::size_t next = 0; next < nodes.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
        const Node node = nodes[next];
        if (queued_in_[node - first_] != bucket) continue;  // it has moved to a cheaper one
        queued_in_[node - first_] = kNotQueued;
        --waiting_;
        spread_from(node);
      }
      nodes.clear();
    }
    for (Node node = first_; node < end_; ++node) {
      if (cell(node).cost < kUnreached) set_heading(cell(node), surroundings(node));
    }
  }

 private:
  // The buckets form a ring. Their order only saves work: any order gives the same field.
  static constexpr std::size_t kBuckets = 128;
  static constexpr std::uint32_t kBucketCost = kCellCost / 4;
  static constexpr std::uint8_t kNotQueued = 255;

  [[nodiscard]] FieldCell& cell(Node node) const {
    return tiles_[batch_[node / kTileCells].row].cells[node % kTileCells];
  }

  static bool is_inner(Node node) {
    const Cell at = local_cell(static_cast<int>(node % kTileCells));
    return at.x > 0 && at.y > 0 && at.x < kTileSide - 1 && at.y < kTileSide - 1;
  }

  [[nodiscard]] Node beyond(Node node, int step) const {
    const Cell to = local_cell(static_cast<int>(node % kTileCells)) + step_offset(step);
    auto tile = static_cast<std::int32_t>(node / kTileCells);
    if (!is_in_tile(to)) tile = batch_[tile].beside[step_to_tile_of(to)];
    return tile < 0 ? kNoNode : tile * kTileCells + local_index(to);
  }

  [[nodiscard]] Surroundings surroundings(Node node) const {
    const FieldCell* here = &cell(node);
    Surroundings around{};
    if (is_inner(node)) {
      DW_UNROLL
      for (int step = 0; step < kSteps; ++step) {
        const std::uint32_t cost = here[step_offset(step).y * kTileSide + step_offset(step).x].cost;
        around.costs[step] = has_step(here->steps, step) ? cost : kUnreached;
      }
      return around;
    }
    for (int step = 0; step < kSteps; ++step) {
      const Node next = has_step(here->steps, step) ? beyond(node, step) : kNoNode;
      around.costs[step] = next == kNoNode ? kUnreached : cell(next).cost;
    }
    return around;
  }

  void enqueue(Node node) {
    const auto bucket = static_cast<std::uint8_t>(cell(node).cost / kBucketCost % kBuckets);
    std::uint8_t& queued_in = queued_in_[node - first_];
    if (queued_in == bucket) return;
    if (queued_in == kNotQueued) ++waiting_;
    queued_in = bucket;
    buckets_[bucket].push_back(node);
  }

  void spread_from(Node node) {
    const FieldCell from = cell(node);
    DW_UNROLL
    for (int step = 0; step < kSteps; ++step) {
      const Node next = has_step(from.steps, step) ? beyond(node, step) : kNoNode;
      if (next == kNoNode) continue;
      FieldCell& to = cell(next);
      if (to.cost <= from.cost || to.weight == kGoalWeight) continue;
      const std::uint32_t crossing = crossing_cost(to.weight);
      const std::uint32_t offer =
          step % 2 == 1 ? from.cost + diagonal_cost(crossing) : cost_along_axes(surroundings(next), crossing);
      if (offer >= to.cost) continue;
      to.cost = offer;
      enqueue(next);
    }
  }

  std::span<const PendingTile> batch_;
  FieldTile* tiles_;
  Node first_;
  Node end_;
  std::vector<std::uint8_t> queued_in_;
  std::array<std::vector<Node>, kBuckets> buckets_;
  std::size_t waiting_ = 0;
};

}  // namespace

void solve_field(std::span<const PendingTile> batch, Range field, FieldTile* tiles) {
  FieldSolver(batch, field, tiles).solve();
}

}  // namespace droveway
