#include "host/routes/portal_search.h"

#include <algorithm>
#include <limits>

#include "host/routes/step_cost.h"
#include "host/shape_math.h"
#include "kernels/check_in.h"

namespace droveway {
namespace {

constexpr PortalGraph::Node kNoNode = PortalGraph::kNoNode;
constexpr std::size_t kFoursAtOnce = 16;  // a bit for each end
constexpr int kNodesBetweenCheckIns = 1024;

// Routes by way of portals run well over the straight line, so an estimate that is a little too high (this, in 256ths)
// spares much of a long search. It could cost a fifth in length, but costs well under a hundredth on average.
std::uint32_t eagerness(const Grid& grid, const GoalCells& goal, Cell start) {
  const float cells = distance_between(goal.bounds(), {grid.centre(start), grid.centre(start)}) / grid.cell_size;
  return 264 + static_cast<std::uint32_t>(std::min(cells / 14, 42.0F));
}

}  // namespace

int PortalSearch::begin(const PortalGraph& graph, const GoalCells& goal, Cell start) {
  toward_ = far_corner_ = start;
  is_for_many_ = false;
  estimate_scale_ = eagerness(graph.passable().grid(), goal, start) * graph.passable().lightest_weight() / kPlainWeight;
  estimate_cap_ = graph.least_by_shortcut(start);
  return begin_at(graph, goal);
}

int PortalSearch::begin(const PortalGraph& graph, const GoalCells& goal, std::span<const Cell> starts) {
  toward_ = far_corner_ = starts.empty() ? Cell{} : starts[0];
  for (const Cell start : starts) {
    toward_ = {std::min(toward_.x, start.x), std::min(toward_.y, start.y)};
    far_corner_ = {std::max(far_corner_.x, start.x), std::max(far_corner_.y, start.y)};
  }
  is_for_many_ = true;
  estimate_scale_ = 256 * graph.passable().lightest_weight() / kPlainWeight;
  estimate_cap_ = graph.least_by_shortcut(toward_) < kUnreached ? 0 : kUnreached;
  return begin_at(graph, goal);
}

int PortalSearch::begin_at(const PortalGraph& graph, const GoalCells& goal) {
  constexpr std::size_t kGoalCellsPerNode = 16;
  const PassableCells& passable = graph.passable();
  graph_ = &graph;
  if (stamp_ > std::numeric_limits<std::uint32_t>::max() - 2 * kPhases) {
    labels_.clear();
    stamp_ = 0;
  }
  stamp_ += kPhases;
  if (labels_.size() < graph.node_count()) labels_.resize(graph.node_count());
  open_.clear();
  start_ = {-1, -1};

  std::size_t work = 0;
  for (std::span<const GoalCell> rest = goal.all(); !rest.empty();) {
    const int tile = rest.front().tile;
    const std::size_t cells = goal.in_tile(tile).size();
    rest = rest.subspan(cells);
    const TileWays& ways = graph.ways(tile);
    for (int end = 0; end < ways.end_count(); ++end) {
      const PortalGraph::Place& place = graph.place(graph.first_node(tile) + end);
      const GoalCell* last = place.source != kNoNode ? goal.nearest_to(passable, place.cell) : nullptr;
      if (last != nullptr) offer(place.source, place.entry_cost + ways.cost(last->cell, end) + last->cost, kNoNode);
      work += 2 + cells / kGoalCellsPerNode;
    }
  }
  return static_cast<int>(work);
}

[[gnu::always_inline]] inline void PortalSearch::offer(Node node, std::uint32_t cost, Node next) {
  Label& label = labels_[node];
  if (cost >= (label.stamp < stamp_ ? kUnreached : label.cost) || label.stamp > stamp_) return;
  label = {stamp_, cost, next};
  const Cell cell = graph_->place(node).cell;
  const Cell nearest{std::clamp(cell.x, toward_.x, far_corner_.x), std::clamp(cell.y, toward_.y, far_corner_.y)};
  const std::uint64_t estimate = std::uint64_t{estimate_scale_} * octile_cost(cell, nearest) / 256;
  open_.push(cost + static_cast<std::uint32_t>(std::min<std::uint64_t>(estimate, estimate_cap_)), node);
}

inline FourCosts* PortalSearch::offered_in(int tile, std::size_t fours) {
  Visit& visit = visits_[tile];
  if (visit.call != call_) {
    visit = {call_, offered_count_};
    offered_count_ += fours;
    if (offered_.size() < offered_count_) offered_.resize(2 * offered_count_);
    std::fill_n(&offered_[visit.first], fours, FourCosts{} + kUnreached);
  }
  return &offered_[visit.first];
}

void PortalSearch::begin_call() {
  visits_.resize(graph_->passable().grid().tile_count());
  offered_count_ = 0;
  ++call_;
}

inline PortalSearch::Node PortalSearch::settle_next() {
  const Node node = open_.pop();
  Label& label = labels_[node];
  if (label.stamp != stamp_) return kNoNode;
  label.stamp = stamp_ + kSettled;
  const std::uint32_t cost = label.cost;
  const int tile = graph_->place(node).tile;
  const Node first = graph_->first_node(tile);
  // It is no use coming in by a portal if going out by it is the better way on, unless the route starts in the goal's
  // tile and must leave it. A search for a field wants a cost for every way out, good or bad.
  const bool wants_all = label.next == kNoNode || is_for_many_;
  const std::span<const FourCosts> ways = graph_->ways(tile).costs_from(static_cast<int>(node - first));
  FourCosts* offered = offered_in(tile, ways.size());
  for (std::size_t part = 0; part < ways.size(); part += kFoursAtOnce) {
    std::uint64_t better = 0;
    for (std::size_t four = part; four < std::min(ways.size(), part + kFoursAtOnce); ++four) {
      const FourCosts through = ways[four] + cost;
      const Marks is_joined = ways[four] != kUnreached;
      const Marks is_better = is_joined & (through < offered[four]);
      offered[four] = is_better ? through : offered[four];
      better |= std::uint64_t{bits_of(label.next == kNoNode ? is_joined : is_better)} << (four - part) * 4;
    }
    for (; better != 0; better &= better - 1) {
      const std::size_t end = 4 * part + std::countr_zero(better);
      const std::uint32_t through = cost + ways[end / 4][end % 4];
      const Label& back_out = labels_[first + end];
      const PortalGraph::Place& place = graph_->place(first + end);
      const bool is_useless = back_out.stamp >= stamp_ && back_out.cost <= through && !wants_all;
      if (!is_useless && place.source != kNoNode) offer(place.source, through + place.entry_cost, node);
    }
  }
  return node;
}

void PortalSearch::try_way_out(Node node) {
  const PortalGraph::Place& place = graph_->place(node);
  const PassableCells& passable = graph_->passable();
  if (labels_[node].cost + graph_->least_walk(start_, place.cell) >= best_ ||
      passable.region(place.cell) != passable.region(start_))
    return;
  const auto end = static_cast<int>(node - graph_->first_node(place.tile));
  const std::uint32_t cost = labels_[node].cost + graph_->ways(place.tile).cost(local_index(start_), end);
  if (cost >= best_) return;
  best_ = cost;
  way_out_ = node;
}

bool PortalSearch::advance(Cell start, int& nodes) {
  begin_call();
  const int tile = graph_->passable().grid().tile_of(start);
  if (!(start == start_)) {
    start_ = start;
    best_ = kUnreached;
    way_out_ = kNoNode;
    for (int end = 0; end < graph_->ways(tile).end_count(); ++end) {
      const Node node = graph_->first_node(tile) + end;
      if (labels_[node].stamp > stamp_) try_way_out(node);
    }
  }
  const std::uint32_t drift = octile_cost(start, toward_);  // by which the estimates may now be too high
  while (open_.has_below(best_ + drift)) {
    if (nodes <= 0) return false;
    const Node node = settle_next();
    if (node == kNoNode) continue;
    if (--nodes % kNodesBetweenCheckIns == 0) check_in();
    if (graph_->place(node).tile == tile) try_way_out(node);
  }
  return true;
}

void PortalSearch::write_hops(std::vector<Hop>& hops) const {
  hops.clear();
  for (Node node = way_out_; node != kNoNode; node = labels_[node].next) {
    const PortalGraph::Place& entry = graph_->place(graph_->place(node).target);
    Hop& hop = hops.emplace_back(Hop{graph_->place(node).cell, entry.cell, labels_[node].cost - entry.entry_cost});
    if (const Connection* connection = graph_->connection_from(node)) hop.link = connection->link;
  }
}

bool PortalSearch::add_tiles_from(Cell start, TileSet& tiles, int& nodes) {
  begin_call();
  const PassableCells& passable = graph_->passable();
  const int tile = passable.grid().tile_of(start);
  tiles.add(tile);
  for (int end = 0; end < graph_->ways(tile).end_count(); ++end) {
    Node node = graph_->first_node(tile) + end;
    const PortalGraph::Place& place = graph_->place(node);
    if (place.target == kNoNode || passable.region(place.cell) != passable.region(start)) continue;
    while (labels_[node].stamp <= stamp_ && open_.has_below(kUnreached)) {
      if (nodes <= 0) return false;
      if (settle_next() != kNoNode) --nodes;
    }
    for (; node != kNoNode && labels_[node].stamp == stamp_ + kSettled; node = labels_[node].next) {
      labels_[node].stamp = stamp_ + kTraced;
      tiles.add(graph_->place(graph_->place(node).target).tile);
    }
  }
  return true;
}

}  // namespace droveway
