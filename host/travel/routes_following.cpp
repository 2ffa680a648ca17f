#include <algorithm>

#include "host/ground/places.h"
#include "host/routes/smoothing.h"
#include "host/travel/routes.h"

namespace droveway {

void Routes::follow(Journey& journey, std::uint64_t tick, float tick_rate) {
  constexpr std::uint64_t kTicksBetweenLooks = 8;
  const AgentState& state = tables_.states[journey.agent];
  const AgentTraits& traits = tables_.traits[journey.agent];
  const std::vector<Corner>& corners = journey.route.corners;
  const std::uint64_t turn = tick + traits.id;
  const bool its_turn = turn % kTicksBetweenLooks == 0;
  const float close = traits.radius + 2 * traits.max_speed / tick_rate;
  if (traits.on_link || (!its_turn && length_squared(traits.aim - state.position) > close * close) || corners.empty())
    return;
  const auto distance = [&] { return length(corners[0].point - state.position); };
  const float cell_size = routers_.grid().cell_size;

  if (its_turn) review(journey, turn / kTicksBetweenLooks, tick_rate / kTicksBetweenLooks);
  if (corners[0].link && take_link(journey)) return;
  const bool runs_out = !journey.route.is_whole && distance() + journey.refined_left < kRefinedCells * cell_size;
  if (runs_out && !journey.must_change && (following_nodes_ > 0 || corners.size() == 1)) refine(journey);
  cut_corners(journey);
  if (corners.size() > 1 && !corners[0].link && distance() < 2 * (traits.radius + cell_size)) slide_corner(journey);

  // The crowd may have pushed it behind something, or something may have been built in its way.
  const bool held_up = dot(state.velocity, unit(corners[0].point - state.position)) < traits.max_speed / 2;
  if (its_turn && !journey.must_change && (held_up || journey.checked_revision != journey.passable().revision())) {
    journey.checked_revision = journey.passable().revision();
    if (!journey.passable().can_walk(spot_of(journey), corners[0].point) && !rejoin(journey))
      replan(journey, Need::kPressing);
  }
  if (!(traits.aim == corners[0].point)) {
    journey.checked_revision = 0;
    aim(journey);
  }

  if (!journey.must_change || distance() + journey.refined_left > traits.max_speed) return;
  scheduler_.request(journey.agent, Need::kPressing);  // it has under a second of route left
  if (corners.size() == 1 && traits.route_left > traits.radius && distance() < traits.radius)
    log_.set(journey.agent, Status::kPending, EventKind::kOrdered);
}

// Looks for a better way every 2 s if this one is congested, and every 16 s if the map has changed at all.
void Routes::review(Journey& journey, std::uint64_t turn, float turns_per_second) {
  const auto period = static_cast<std::uint64_t>(std::max(2 * turns_per_second, 1.0F));
  if (turn % period != 0 || scheduler_.is_waiting(journey.agent)) return;
  const Congestion& congestion = routers_.ground().congestion();
  const Spot position = spot_of(journey);
  float delay = 0;
  Corner before{position};
  for (const Corner& corner : journey.route.corners) {
    if (!before.link) delay += congestion.delay_along(before.point, corner.point);
    before = corner;
  }
  const float ahead = length(journey.route.corners[0].point - position) + journey.refined_left;
  const bool congested = delay > ahead / 4 + 8 * tables_.traits[journey.agent].radius;
  if (congested || (turn % (8 * period) == 0 && journey.searched_revision != journey.passable().revision()))
    scheduler_.request(journey.agent, Need::kReview);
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
  if (connection == nullptr || !passable.can_walk(heights.centre(connection->to), corners[1].point)) {
    if (length(corners[0].point - position) > tables_.traits[journey.agent].radius) return false;
    connection = connection_at(corners[0].point);
  }
  if (connection == nullptr) {
    replan(journey, Need::kPressing);
  } else if (is_under_way(tables_.states[journey.agent].status) && crossings_.enter(journey.agent, *connection)) {
    corners.erase(corners.begin());
    set_off(journey);
  }
  return true;
}

void Routes::cut_corners(Journey& journey) const {
  constexpr float kOnTheSpot = 0.02F;
  const PassableCells& passable = journey.passable();
  const Spot position = spot_of(journey);
  std::vector<Corner>& corners = journey.route.corners;
  while (corners.size() > 1 && !corners[0].link) {
    // Close to the corner, a cut over dearer ground is too short to matter.
    const float distance = length(corners[0].point - position);
    const bool is_close = distance < tables_.traits[journey.agent].radius;
    const Spot next = corners[1].point;
    const bool cuts = distance < kOnTheSpot || (is_close ? passable.can_walk(position, next)
                                                         : can_cut_corner(passable, position, corners[0].point, next));
    if (!cuts) return;
    corners.erase(corners.begin());
  }
}

// Moves the corner along the next leg as far as the agent can see. It then rounds the wall itself, and does not
// struggle toward a cell's centre that others are standing on.
void Routes::slide_corner(Journey& journey) const {
  constexpr int kHalvings = 4;
  const PassableCells& passable = journey.passable();
  const Spot position = spot_of(journey);
  Spot& corner = journey.route.corners[0].point;
  const Vec2 leg = journey.route.corners[1].point - corner;
  float stride = std::min(length(leg), 2 * (tables_.traits[journey.agent].radius + passable.grid().cell_size));
  for (int halving = 0; halving < kHalvings; ++halving) {
    stride /= 2;
    const Spot further = passable.heights().walked(corner, corner + unit(leg) * stride);
    if (can_cut_corner(passable, position, corner, further)) corner = further;
  }
}

// Finds a short way round whatever hides the next corner. On a long leg it makes for a point part of the way there.
bool Routes::rejoin(Journey& journey) {
  constexpr float kFarthestCells = 28;
  constexpr float kDetourCells = 16;
  const PassableCells& passable = journey.passable();
  const float cell_size = passable.grid().cell_size;
  const Spot position = spot_of(journey);
  std::vector<Corner>& corners = journey.route.corners;
  const Vec2 offset = corners[0].point - position;
  const bool is_far = length(offset) > kFarthestCells * cell_size;
  const Spot target = is_far
                          ? passable.heights().walked(position, position + unit(offset) * (kFarthestCells * cell_size))
                          : corners[0].point;
  if (is_far && passable.can_walk(position, target)) {  // it can wait until it is nearer
    journey.checked_revision = 0;
    return true;
  }
  const std::optional<Cell> anchor = anchor_of(passable, position);
  if (!anchor || following_nodes_ <= 0) return false;
  corner_cells_.assign(passable, target);
  const float most = 1.1F * passable.cost_along(position, target) / cell_size + kDetourCells;
  if (!finder_.find_near(passable, nullptr, corner_cells_, position, *anchor,
                         static_cast<std::uint32_t>(most * kCellCost), following_nodes_, spare_route_))
    return false;
  corners.insert(corners.begin(), spare_route_.corners.begin() + 1, spare_route_.corners.end() - (is_far ? 0 : 1));
  return true;
}

void Routes::refine(Journey& journey) {
  constexpr int kHops = 2;
  spare_route_ = journey.route;
  spare_route_.corners.insert(spare_route_.corners.begin(), {spot_of(journey)});
  if (finder_.refine(journey.graph(), journey.destination->cells, kHops, following_nodes_, spare_route_)) {
    std::swap(journey.route, spare_route_);
    set_off(journey);
  } else {
    replan(journey, Need::kOrdinary);
  }
}

}  // namespace droveway
