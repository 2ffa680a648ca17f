#pragma once

#include <memory>
#include <span>

#include "host/air/air_search.h"
#include "host/air/airspace.h"

namespace droveway {

// Answers path queries through the air of a fixed map, with the search that routes a world's flyers.
class AirPathFinder {
 public:
  // Splits no octant. Throws InputError.
  AirPathFinder(const Map& map, float radius);

  // Splits every octant now, and not as searches come to them. The paths are the same either way.
  void build_all();
  [[nodiscard]] std::uint64_t splits() const { return tree_->splits(); }

  // Points along the curved path, both ends included, until the next call.
  // Empty if there is no way, or the flyer does not fit at an end.
  std::span<const Vec3> find(Vec3 from, Vec3 to);

 private:
  Airspace airspace_;
  std::shared_ptr<Octree> tree_;
  Goals goal_;
  AirSearch search_;
  std::vector<Vec3> points_;
};

}  // namespace droveway
