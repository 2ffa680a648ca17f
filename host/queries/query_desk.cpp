#include "host/queries/query_desk.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/ground/places.h"
#include "host/limits.h"
#include "host/model/checks.h"
#include "host/routes/smoothing.h"
#include "host/shape_math.h"
#include "kernels/core/hash.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

float cost_of(const PassableCells& passable, const std::vector<Corner>& path) {
  float cost = 0;
  for (std::size_t leg = 1; leg < path.size(); ++leg) {
    const Corner& before = path[leg - 1];
    if (before.link) {
      cost += passable.ground().cost_of(passable.ground().links().at(before.link->id));
    } else {
      cost += passable.cost_along(before.point, path[leg].point);
    }
  }
  return cost;
}

Vec2 random_point_in(const Box& box, std::uint64_t seed, std::uint64_t draw) {
  const std::uint64_t bits = mix(mix(0, seed), draw);
  const auto part = [](std::uint64_t word) { return static_cast<float>(word & 0xffffffU) * 0x1p-24F; };
  return {box.min.x + (box.max.x - box.min.x) * part(bits), box.min.y + (box.max.y - box.min.y) * part(bits >> 32U)};
}

}  // namespace

void QueryDesk::note_edits() {
  guests_.remove_if([&](const Router& guest) { return guest.passable().size() > routers_.ground().cap(); });
  for (Router& guest : guests_) guest.fall_behind(routers_.rebuilt());
}

Answer QueryDesk::ask(const Query& query, float largest_agent) {
  largest_agent_ = largest_agent;
  try {
    Answer result = std::visit([this](const auto& known) { return this->answer(known); }, query);
    for (Corner& corner : result.path) corner.point = routers_.heights().shown(corner.point);
    if (result.point) result.point = routers_.heights().shown(*result.point);
    return result;
  } catch (const InputError& error) {
    return {error.refusal(), error.what()};
  } catch (...) {
    guests_.clear();  // one may be half built
    throw;
  }
}

void QueryDesk::check_asker(std::string_view query, const Asker& asker, float least_radius) const {
  const float most = std::max(limits::kAskerRadiusCells * routers_.grid().cell_size, largest_agent_);
  check_range(fmt::format("{}.asker.radius", query), asker.radius, least_radius, most);
  check_faction(fmt::format("{}.asker.faction", query), asker.faction);
}

const Router& QueryDesk::router_for(std::string_view query, const Asker& asker) {
  check_asker(query, asker, limits::kMinRadius);
  routers_.ground().serve(asker.radius, 0);
  routers_.update();
  const Traveller traveller{routers_.size_for(asker.radius),
                            routers_.ground().kin_of(static_cast<Faction>(asker.faction))};
  const auto found =
      std::ranges::find(guests_, traveller, [](const Router& guest) { return guest.passable().traveller(); });
  if (found != guests_.end()) {
    guests_.splice(guests_.begin(), guests_, found);
  } else {
    if (guests_.size() == limits::kAskers) guests_.pop_back();
    guests_.emplace_front(routers_.ground(), traveller, nullptr, routers_.all(), routers_.workers());
  }
  Router& guest = guests_.front();
  guest.catch_up(routers_.all(), routers_.workers());
  guest.forget_edits();
  return guest;
}

std::optional<QueryDesk::Start> QueryDesk::start_at(const PassableCells& passable, Vec2 point, std::optional<float> z,
                                                    float radius) {
  const std::optional<Spot> place = nearest_fit(passable, passable.heights().land(point, z), radius);
  const std::optional<Cell> anchor = place ? anchor_of(passable, *place) : std::nullopt;
  return anchor ? std::optional(Start{*place, *anchor}) : std::nullopt;
}

std::span<const Island> QueryDesk::islands_reached(const PassableCells& passable, Cell anchor) {
  islands_.assign({passable.island(anchor)});
  passable.follow_links(islands_, false);
  return islands_;
}

Answer QueryDesk::answer(const FindPath& query) {
  check_point("path.from", query.from, query.from_z);
  check_point("path.to", query.to, query.to_z);
  check_range("path.corner_rounding", query.corner_rounding, 0, limits::kCoordinate);
  const Router& router = router_for("path", query.asker);
  const PassableCells& passable = router.passable();
  const std::optional<Start> start = start_at(passable, query.from, query.from_z, query.asker.radius);
  if (!start) return {};
  Answer result;
  const Spot to = passable.heights().land(query.to, query.to_z);
  goal_.assign(passable, to);
  result.found = goal_.can_be_reached(passable, start->anchor);
  if (!result.found) {
    const std::optional<Cell> nearest =
        nearest_open_cell(passable, passable.heights().zone_at(to), islands_reached(passable, start->anchor));
    goal_.assign(passable, passable.point_of(nearest.value_or(start->anchor)));
  }
  finder_.find(router.graph(), goal_, start->point, start->anchor, route_);
  result.path = query.corner_rounding > 0 ? with_rounded_corners(passable, route_.corners, query.corner_rounding)
                                          : route_.corners;
  result.cost = cost_of(passable, result.path);
  return result;
}

Answer QueryDesk::answer(const IsReachable& query) {
  check_point("reachable.from", query.from, query.from_z);
  check_point("reachable.to", query.to, query.to_z);
  const PassableCells& passable = router_for("reachable", query.asker).passable();
  const std::optional<Start> start = start_at(passable, query.from, query.from_z, query.asker.radius);
  goal_.assign(passable, passable.heights().land(query.to, query.to_z));
  return {.found = start && goal_.can_be_reached(passable, start->anchor)};
}

Answer QueryDesk::answer(const NearestPoint& query) {
  check_point("nearest_point.point", query.point, query.z);
  const std::optional<Spot> point = nearest_fit(router_for("nearest_point", query.asker).passable(),
                                                routers_.heights().land(query.point, query.z), query.asker.radius);
  return {.found = point.has_value(), .point = point};
}

Answer QueryDesk::answer(const Raycast& query) {
  check_point("raycast.from", query.from, query.from_z);
  check_point("raycast.to", query.to);
  check_asker("raycast", query.asker, 0);
  Ground& ground = routers_.ground();
  ground.serve(std::max(query.asker.radius, limits::kMinRadius), 0);
  routers_.update();
  // A hair under, so that an agent that rests on a wall can still look along it.
  const float radius = std::max(query.asker.radius - 2 * kWallSlop, kWallSlop / 10);
  const std::uint32_t heeds = faction_bit(static_cast<int>(query.asker.faction));
  const Spot from = ground.heights().land(query.from, query.from_z);
  if (ground.is_solid(from, heeds)) return {.found = true, .point = from};
  const float part = ground.clear_part(from, query.to, radius, heeds);
  if (part == 1) return {.point = ground.heights().walked(from, query.to)};

  Answer result{.found = true, .point = ground.heights().walked(from, from + (query.to - from) * part)};
  const WallsView view = ground.walls().view();
  float nearest = kHuge;
  for (const WallRef& ref : walls_near(view, *result.point, radius + routers_.grid().cell_size)) {
    const WallContact contact = wall_contact(view.walls[ref.wall], *result.point, radius);
    if (!blocks(view.walls[ref.wall], {heeds, result.point->z}) || contact.gap >= nearest) continue;
    nearest = contact.gap;
    result.normal = contact.normal;
  }
  return result;
}

Answer QueryDesk::answer(const RandomPoint& query) {
  constexpr std::uint64_t kDraws = 256;
  check_point("random_point.from", query.from, query.from_z);
  const float within = query.within.value_or(4 * limits::kCoordinate);
  check_range("random_point.within", within, 0, 4 * limits::kCoordinate);
  const PassableCells& passable = router_for("random_point", query.asker).passable();
  const Grid& grid = passable.grid();
  const std::optional<Start> start = start_at(passable, query.from, query.from_z, query.asker.radius);
  if (!start) return {};
  const std::span<const Island> islands = islands_reached(passable, start->anchor);

  // Drawing only from round the tiles that can be reached keeps a small room on a large map from being missed.
  Box reached = kHullOfNothing;
  for (int tile = 0; tile < grid.tile_count(); ++tile) {
    for (Region region = 1; region <= passable.tile(tile).region_count; ++region) {
      if (std::ranges::count(islands, passable.island(tile, region)) > 0)
        reached = hull(reached, box_of_tile(grid, tile));
    }
  }
  const Box box = intersection(reached, widened(Box{start->point, start->point}, within));
  for (std::uint64_t draw = 0; draw < kDraws * grid.floors; ++draw) {
    const Vec2 point = random_point_in(box, query.seed, draw);
    const Cell cell = on_floor(grid.cell_at(point), static_cast<int>(mix(query.seed, draw) % grid.floors));
    const Spot centre = passable.heights().centre(cell);
    if (distance_between({point, centre.z}, start->point) > within ||
        std::ranges::count(islands, passable.island(cell)) == 0)
      continue;
    if (Mover(passable).can_walk(centre, point)) return {.found = true, .point = Spot(point, centre.z)};
  }
  return {.found = true, .point = start->point};
}

}  // namespace droveway
