#include "host/air/air_path_finder.h"

#include <limits>

#include "host/air/curve.h"
#include "host/model/checks.h"

namespace droveway {
namespace {

Airspace checked_airspace(const Map& map, float radius) {
  check_map("map", map);
  check_radius("radius", radius, map.cell_size);
  return Airspace(map);
}

}  // namespace

AirPathFinder::AirPathFinder(const Map& map, float radius)
    : airspace_(checked_airspace(map, radius)), tree_(airspace_.tree(radius, {})) {}

void AirPathFinder::build_all() { tree_->build_ahead(std::numeric_limits<std::int64_t>::max()); }

std::span<const Vec3> AirPathFinder::find(Vec3 from, Vec3 to) {
  check_point("from", from.ground(), from.z);
  check_point("to", to.ground(), to.z);
  if (!tree_->is_clear(from, from) || !tree_->is_clear(to, to)) return {};
  goal_.assign({air_point(to)});
  search_.begin(*tree_, from, goal_);
  int nodes = std::numeric_limits<int>::max();
  search_.advance(nodes);
  if (!search_.is_found()) return {};
  points_ = search_.corners();
  round_corners(*tree_, kTurnRadii * tree_->radius(), points_);
  if (points_.size() == 1) points_.push_back(to);
  return points_;
}

}  // namespace droveway
