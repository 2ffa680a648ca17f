#include "host/routes/route_finder.h"

#include <algorithm>
#include <limits>

#include "host/routes/smoothing.h"
#include "host/routes/step_cost.h"
#include "host/shape_math.h"
#include "kernels/check_in.h"

namespace droveway {
namespace {

// Other work, in the time of so many nodes.
constexpr int kNodesPerLook = 10;
constexpr int kNodesPerTurn = 6;

// True if nothing could beat the straight line.
bool is_straight_best(const PortalGraph& graph, const Mover& mover, Spot from, Cell anchor, Vec2 to) {
  const PassableCells& passable = graph.passable();
  const Congestion* congestion = graph.congestion();
  if (!contains(passable.ground().bounds(), to) || !mover.can_walk(from, to)) return false;
  const float least = length(to - from) * static_cast<float>(passable.lightest_weight()) / kPlainWeight;
  return passable.cost_along(from, to) <= least * 1.001F &&
         static_cast<float>(graph.least_by_shortcut(anchor)) >= least / passable.grid().cell_size * kCellCost &&
         (congestion == nullptr || congestion->delay_along(from, to) == 0);
}

Cell first_cell_of(Cell cell) { return {cell.x & -kTileSide, cell.y & -kTileSide, cell.floor}; }

bool is_open(const PassableCells& passable, const Hop& hop) {
  if (!hop.link && hop.exit.floor == hop.entry.floor)
    return has_step(passable.steps(hop.exit), step_along({hop.entry.x - hop.exit.x, hop.entry.y - hop.exit.y}));
  return passable.has_connection(hop.link, hop.exit, hop.entry);
}

// Where a straight walk to the nearest goal ends, if that is on the goal's floor.
std::optional<Spot> straight_to_goal(const PassableCells& passable, const GoalCells& goal, Spot from) {
  const Zone& zone = nearest_goal(goal.goals(), from);
  const Spot end = passable.heights().walked(from, nearest_in(zone.shape, from));
  return zone.band.holds(end.z) ? std::optional(end) : std::nullopt;
}

void append(Spot point, std::vector<Corner>& corners) {
  const std::size_t count = corners.size();
  if (count > 1 && !corners.back().link) {
    const Vec2 onward = point - corners.back().point;
    const Vec2 before = corners.back().point - corners[count - 2].point;
    if (onward == Vec2{}) return;
    if (!corners[count - 2].link && cross(before, onward) == 0 && dot(before, onward) > 0) corners.pop_back();
  }
  corners.push_back({point});
}

// Adds the gap points that a run of like steps needs.
void append_squeezes(const PassableCells& passable, Cell from, Cell to, std::vector<Corner>& corners) {
  const Ground& ground = passable.ground();
  const Cell offset{std::clamp(to.x - from.x, -1, 1), std::clamp(to.y - from.y, -1, 1)};
  if (from.floor != to.floor || (offset.x == 0) == (offset.y == 0)) return;
  if (passable.grid().tile_of(from) == passable.grid().tile_of(to) && !passable.is_squeezed(from)) return;
  bool was_squeeze = false;
  for (Cell cell = from; !(cell == to); cell = cell + offset) {
    const bool is_squeeze =
        passable.is_squeezed(cell) && ground.step_clearance(cell, step_along(offset)) < passable.size();
    if (is_squeeze != was_squeeze) append(passable.point_of(cell), corners);
    if (is_squeeze) {
      append(ground.gap_point(cell), corners);
      append(ground.gap_point(cell + offset), corners);
    }
    was_squeeze = is_squeeze;
  }
}

// Ends the route in the goal, and smooths it.
void finish(const Mover& mover, const GoalCells& goal, Route& route) {
  const PassableCells& passable = mover.passable;
  std::vector<Corner>& corners = route.corners;
  corners.push_back({passable.heights().walked(corners.back().point, nearest_in(goal.goals(), corners.back().point))});
  route.is_whole = true;
  pull_taut(mover, corners);
  // An area is best entered at its nearest point.
  const Corner& last_turn = corners[corners.size() - 2];
  const std::optional<Spot> nearest = straight_to_goal(passable, goal, last_turn.point);
  if (nearest && !(*nearest == corners.back().point) && !last_turn.link &&
      contains(passable.ground().bounds(), *nearest) &&
      can_cut(mover, last_turn.point, *nearest, passable.cost_along(last_turn.point, corners.back().point))) {
    corners.back().point = *nearest;
  }
}

}  // namespace

void RouteFinder::begin(const PortalGraph& graph, const GoalCells& goal) {
  graph_ = &graph;
  goal_ = &goal;
  has_begun_ = false;
}

bool RouteFinder::advance(const Mover& mover, Spot from, Cell anchor, int hops, int& nodes, Route& route) {
  // Below this, going by way of portals could be much longer than the best.
  constexpr std::uint32_t kNearCost = 64 * kCellCost;
  if (!has_begun_) {
    has_begun_ = true;
    nodes -= kNodesPerLook;
    const std::optional<Spot> nearest = straight_to_goal(graph_->passable(), *goal_, from);
    // Of several goals, one on another floor could be nearer.
    const bool is_sure = goal_->goals().size() == 1 || !graph_->passable().heights().is_stacked();
    if (nearest && is_sure && is_straight_best(*graph_, mover, from, anchor, *nearest)) {
      route.clear();
      route.corners.assign({{from}, {*nearest}});
      route.is_whole = true;
      return true;
    }
    nodes -= portal_search_.begin(*graph_, *goal_, anchor);
  }
  if (!portal_search_.advance(anchor, nodes)) return false;

  const std::uint32_t cost = portal_search_.cost();
  const bool is_near = cost < kNearCost || goal_->nearest_to(graph_->passable(), anchor) != nullptr;
  if (is_near && find_near(mover, graph_->congestion(), *goal_, from, anchor, cost, nodes, route)) return true;
  route.clear();
  portal_search_.write_hops(route.hops);
  route.corners.push_back({from});
  route.reached = anchor;
  refine(*graph_, mover, *goal_, hops, nodes, route);
  return true;
}

void RouteFinder::find(const PortalGraph& graph, const GoalCells& goal, Spot from, Cell anchor, Route& route) {
  int nodes = std::numeric_limits<int>::max();
  begin(graph, goal);
  advance(graph.passable(), from, anchor, kAllHops, nodes, route);
  check_in();
  hug_walls(graph.passable(), route.corners);
}

void RouteFinder::append_turns(const Mover& mover, Route& route) {
  const PassableCells& passable = mover.passable;
  const Ground& ground = passable.ground();
  for (std::size_t index = 0; index < turns_.size(); ++index) {
    const Cell turn = turns_[index];
    if (index > 0) {
      append_squeezes(passable, turns_[index - 1], turn, route.corners);
    } else if (route.corners.size() == 1 && passable.is_squeezed(turn) &&
               !mover.can_walk(route.corners[0].point, passable.point_of(turn))) {
      append(ground.gap_point(turn), route.corners);  // that is what it sees of its anchor
    }
    append(passable.point_of(turn), route.corners);
  }
  turns_.clear();
}

void RouteFinder::append_turns_in(int tile, const Mover& mover, Route& route) {
  if (mover.passable.tile(tile).is_squeezed) {
    append_turns(mover, route);
    return;
  }
  // Only where it joins the route can a turn be in line with the last.
  const FloorHeights& heights = mover.passable.heights();
  for (std::size_t index = 0; index < turns_.size(); ++index) {
    if (index < 2) {
      append(heights.centre(turns_[index]), route.corners);
    } else {
      route.corners.push_back({heights.centre(turns_[index])});
    }
  }
  turns_.clear();
}

bool RouteFinder::refine(const PortalGraph& graph, const Mover& mover, const GoalCells& goal, int hops, int& nodes,
                         Route& route) {
  const PassableCells& passable = graph.passable();
  const Grid& grid = passable.grid();
  turns_.clear();
  // It never stops at the far end of a link, since the choice of connection depends on what follows.
  for (bool after_link = false; route.next_hop < route.hops.size() && (hops > 0 || after_link); --hops) {
    const Hop& hop = route.hops[route.next_hop++];
    const int tile = grid.tile_of(route.reached);
    const int end = graph.ways(tile).end_at(local_index(hop.exit));
    if (end < 0 || grid.tile_of(hop.exit) != tile || passable.region(hop.exit) != passable.region(route.reached) ||
        !is_open(passable, hop))
      return false;
    graph.ways(tile).trace(local_index(route.reached), end, first_cell_of(route.reached), turns_);
    append_turns_in(tile, mover, route);
    route.corners.back().link = hop.link;
    if (!hop.link) append_squeezes(passable, hop.exit, hop.entry, route.corners);
    route.reached = hop.entry;
    after_link = hop.link.has_value();
  }

  if (route.next_hop < route.hops.size()) {
    route.corners.push_back({passable.point_of(route.reached)});
    nodes -= kNodesPerTurn * static_cast<int>(route.corners.size());
    pull_taut(mover, route.corners);
  } else {
    const int tile = grid.tile_of(route.reached);
    const int end = graph.ways(tile).end_at(local_index(route.reached));
    const GoalCell* last = goal.nearest_to(passable, route.reached);
    if (end < 0 || last == nullptr) return false;
    graph.ways(tile).trace(last->cell, end, grid.first_cell(tile), turns_);
    std::ranges::reverse(turns_);
    append_turns(mover, route);
    nodes -= kNodesPerTurn * static_cast<int>(route.corners.size());
    finish(mover, goal, route);
  }
  if (!passable.connections().empty()) choose_connections(mover, goal.goals(), route);
  return true;
}

bool RouteFinder::find_near(const Mover& mover, const Congestion* congestion, const GoalCells& goal, Spot from,
                            Cell anchor, std::uint32_t bound, int& nodes, Route& route) {
  const PassableCells& passable = mover.passable;
  turns_ = near_search_.find(passable, congestion, anchor, goal, bound, nodes);
  if (turns_.empty()) return false;
  nodes -= kNodesPerTurn * static_cast<int>(turns_.size());
  route.clear();
  route.corners.push_back({from});
  append_turns(mover, route);
  finish(mover, goal, route);
  return true;
}

void RouteFinder::find_quick(const PortalGraph& graph, const Mover& mover, const GoalCells& goal, Spot from,
                             Cell anchor, Route& route) {
  const PassableCells& passable = graph.passable();
  const Grid& grid = passable.grid();
  const int tile = grid.tile_of(anchor);
  const PassableTile& cells = passable.tile(tile);
  const Vec2 nearest = nearest_in(goal.goals(), from);
  const Cell target = grid.cell_at(nearest);
  route.clear();
  route.corners.push_back({from});
  if (goal.nearest_to(passable, anchor) != nullptr && mover.can_walk(from, nearest)) {
    route.corners.push_back({passable.heights().walked(from, nearest)});
    return;
  }
  int best = -1;
  std::uint32_t least = kUnreached;
  for (int end = 0; end < std::ssize(passable.portals(tile)); ++end) {
    const Portal& portal = passable.portals(tile)[end];
    const Cell beyond = grid.first_cell(tile) + local_cell(portal.cell) + step_offset(portal.step);
    // The rest of the way counts double, or a portal close behind the agent would look as good as one ahead.
    const std::uint32_t cost = octile_cost(anchor, beyond) + 2 * octile_cost(beyond, target);
    if (cost >= least || cells.regions[portal.cell] != cells.regions[local_index(anchor)]) continue;
    least = cost;
    best = end;
  }
  // On another floor than the goal's, the portal toward it means nothing.
  if (best < 0 || !nearest_goal(goal.goals(), from).band.holds(from.z)) return;
  turns_.clear();
  graph.ways(tile).trace(local_index(anchor), best, grid.first_cell(tile), turns_);
  turns_.push_back(turns_.back() + step_offset(passable.portals(tile)[best].step));
  append_turns(mover, route);
  // Back to the centre of its own cell is seldom the way to start.
  if (route.corners.size() > 2 && mover.can_walk(from, route.corners[2].point))
    route.corners.erase(route.corners.begin() + 1);
}

}  // namespace droveway
