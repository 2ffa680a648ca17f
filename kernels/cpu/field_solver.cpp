#include "kernels/cpu/field_solver.h"

#include <algorithm>
#include <limits>

namespace droveway {
namespace {

// Setting a cell's heading is the unit of effort.
constexpr int kEffortToSpread = 3;

bool is_inner(std::uint32_t node) {
  const Cell at = local_cell(static_cast<int>(node % kTileCells));
  return at.x > 0 && at.y > 0 && at.x < kTileSide - 1 && at.y < kTileSide - 1;
}

}  // namespace

FieldSolver::FieldSolver(const FieldBatch& batch, Range field, Table<FieldTile>& tiles)
    : batch_(batch.tiles),
      table_(tiles),
      tiles_(tiles.results()),
      first_(field.first * kTileCells),
      end_((field.first + field.count) * kTileCells),
      links_(std::ranges::lower_bound(batch.links, first_, {}, &FieldLink::from),
             std::ranges::lower_bound(batch.links, end_, {}, &FieldLink::from)),
      links_by_end_(links_.begin(), links_.end()),
      has_link_end_(field.count),
      queued_in_(end_ - first_, kNotQueued),
      headed_(first_) {
  std::ranges::sort(links_by_end_, {}, &FieldLink::to);
  for (const FieldLink& link : links_) has_link_end_[(link.to - first_) / kTileCells] = true;
  for (Node tile = first_; tile < end_; tile += kTileCells) {
    if (!batch_[tile / kTileCells].has_goal) continue;
    for (Node node = tile; node < tile + kTileCells; ++node) {
      if (cell(node).weight == kGoalWeight) enqueue(node);
    }
  }
}

void FieldSolver::advance(int tiles) { work(std::int64_t{tiles} * kTileCells * (kEffortToSpread + 1)); }

void FieldSolver::finish() {
  work(std::numeric_limits<std::int64_t>::max());
  for (const FieldLink& link : links_) head_along_link(cell(link.from), link, cell(link.to).cost + link.cost);
}

void FieldSolver::work(std::int64_t effort) {
  tiles_ = table_.results();
  for (; waiting_ > 0 && effort > 0; bucket_ = (bucket_ + 1) % kBuckets) {
    std::vector<Node>& nodes = buckets_[bucket_];
    for (std::size_t next = 0; next < nodes.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
      const Node node = nodes[next];
      if (queued_in_[node - first_] != bucket_) continue;  // it has moved to a cheaper one
      queued_in_[node - first_] = kNotQueued;
      --waiting_;
      effort -= kEffortToSpread;
      spread_from(node);
      if (!links_.empty()) spread_along_links(node);
    }
    nodes.clear();
  }
  for (; headed_ < end_ && effort > 0; ++headed_, --effort) {
    if (cell(headed_).cost < kUnreached) set_heading(cell(headed_), surroundings(headed_));
  }
}

inline FieldSolver::Node FieldSolver::beyond(Node node, int step) const {
  const Cell to = local_cell(static_cast<int>(node % kTileCells)) + step_offset(step);
  auto tile = static_cast<std::int32_t>(node / kTileCells);
  if (!is_in_tile(to)) tile = batch_[tile].beside[step_to_tile_of(to)];
  return tile < 0 ? kNoNode : tile * kTileCells + local_index(to);
}

inline Surroundings FieldSolver::surroundings(Node node) const {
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

inline void FieldSolver::enqueue(Node node) {
  const auto bucket = static_cast<std::uint8_t>(cell(node).cost / kBucketCost % kBuckets);
  std::uint8_t& queued_in = queued_in_[node - first_];
  if (queued_in == bucket) return;
  if (queued_in == kNotQueued) ++waiting_;
  queued_in = bucket;
  buckets_[bucket].push_back(node);
}

inline void FieldSolver::spread_from(Node node) {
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

void FieldSolver::spread_along_links(Node node) {
  if (!has_link_end_[(node - first_) / kTileCells]) return;
  for (const FieldLink& link : std::ranges::equal_range(links_by_end_, node, {}, &FieldLink::to)) {
    FieldCell& start = cell(link.from);
    const std::uint32_t offer = cell(node).cost + link.cost;
    if (start.weight == kGoalWeight || offer >= start.cost) continue;
    start.cost = offer;
    enqueue(link.from);
  }
}

}  // namespace droveway
