#include <algorithm>

#include "host/ground/places.h"
#include "host/routes/smoothing.h"
#include "host/travel/routes.h"

namespace droveway {

void Routes::answer(Journey& journey, unsigned asks) {
  const Handle agent = journey.agent;
  if ((asks & kWantsReview) != 0) scheduler_.request(agent, Need::kReview);
  if ((asks & ~kWantsReview) == 0) return;
  catch_up(journey);
  const AgentTraits& traits = tables_.traits[agent];
  const std::vector<Corner>& corners = journey.route.corners;
  const auto distance = [&] { return length(corners[0].point - tables_.states[agent].position); };
  const auto refined_left = [&] { return distance() + tables_.waypoints[agent].left - journey.unrefined; };

  if (corners[0].link && take_link(journey)) return;
  if ((asks & kIsCutOff) != 0 && !journey.must_change && !rejoin(journey)) replan(journey, Need::kPressing);
  const bool runs_out = !journey.route.is_whole && refined_left() < kRefinedCells * routers_.grid().cell_size;
  if (runs_out && !journey.must_change && (following_nodes_ > 0 || corners.size() == 1)) refine(journey);

  if (!journey.must_change || refined_left() > traits.max_speed) return;
  scheduler_.request(agent, Need::kPressing);  // it has under a second of route left
  if (corners.size() > 1 || tables_.waypoints[agent].left <= traits.radius || distance() >= traits.radius) return;
  // Once it has set off, a guess must take it nearer, or a dead end would send it to and fro.
  const bool has_set_off = tables_.states[agent].velocity != Vec2{} || tables_.status_of(agent) == Status::kPending;
  const std::optional<Cell> anchor = anchor_of(journey.mover(), spot_of(journey));
  if (anchor) {
    finder_.find_quick(journey.graph(), journey.mover(), journey.destination->cells, spot_of(journey), *anchor,
                       spare_route_);
  }
  if (anchor && spare_route_.corners.size() > 1 &&
      (!has_set_off || cost_beyond_corners(spare_route_, *journey.destination) < journey.unrefined)) {
    std::swap(journey.route, spare_route_);
    journey.is_quick = true;
    set_off(journey);
    if (tables_.status_of(agent) == Status::kPending) resume_walking(agent);
  } else {
    log_.set(agent, Status::kPending, EventKind::kOrdered);
  }
}

bool Routes::take_link(Journey& journey) {
  const PassableCells& passable = journey.passable();
  const FloorHeights& heights = passable.heights();
  std::vector<Corner>& corners = journey.route.corners;
  const Spot position = spot_of(journey);
  const auto connection_at = [&](Spot point) -> const Connection* {
    for (const Connection& connection :
         connections_from(passable.connections(), heights.grid(), heights.cell_at(point))) {
      if (connection.link == corners[0].link && goes_same_way(passable, connection, corners[0].point, corners[1].point))
        return &connection;
    }
    return nullptr;
  };
  // The connection under its feet will do, if that lands in sight of the planned one.
  const Connection* connection = connection_at(position);
  if (connection == nullptr || !journey.mover().can_walk(heights.centre(connection->to), corners[1].point)) {
    if (length(corners[0].point - position) > tables_.traits[journey.agent].radius) return false;
    connection = connection_at(corners[0].point);
  }
  if (connection == nullptr) {
    replan(journey, Need::kPressing);
  } else if (is_under_way(tables_.status_of(journey.agent)) && crossings_.enter(journey.agent, *connection)) {
    corners.erase(corners.begin());
    set_off(journey);
  }
  return true;
}

// Finds a short way round whatever hides the next corner. On a long leg it makes for a point part of the way there.
bool Routes::rejoin(Journey& journey) {
  constexpr float kDetourCells = 16;
  const PassableCells& passable = journey.passable();
  const float cell_size = passable.grid().cell_size;
  const Spot position = spot_of(journey);
  std::vector<Corner>& corners = journey.route.corners;
  const Vec2 offset = corners[0].point - position;
  const bool is_far = length(offset) > kRejoinCells * cell_size;
  const Spot target = is_far ? passable.heights().walked(position, position + unit(offset) * (kRejoinCells * cell_size))
                             : corners[0].point;
  const std::optional<Cell> anchor = anchor_of(journey.mover(), position);
  if (!anchor || following_nodes_ <= 0) return false;
  corner_cells_.assign(passable, target);
  const float most = 1.1F * passable.cost_along(position, target) / cell_size + kDetourCells;
  if (!finder_.find_near(journey.mover(), nullptr, corner_cells_, position, *anchor,
                         static_cast<std::uint32_t>(most * kCellCost), following_nodes_, spare_route_))
    return false;
  corners.insert(corners.begin(), spare_route_.corners.begin() + 1, spare_route_.corners.end() - (is_far ? 0 : 1));
  hand_over(journey);
  return true;
}

void Routes::refine(Journey& journey) {
  constexpr int kHops = 2;
  spare_route_ = journey.route;
  spare_route_.corners.insert(spare_route_.corners.begin(), {spot_of(journey)});
  if (finder_.refine(journey.graph(), journey.mover(), journey.destination->cells, kHops, following_nodes_,
                     spare_route_)) {
    std::swap(journey.route, spare_route_);
    set_off(journey);
  } else {
    replan(journey, Need::kOrdinary);
  }
}

}  // namespace droveway
