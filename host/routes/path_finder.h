#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "host/ground/map.h"

namespace droveway {

// Answers path queries on a fixed map, with the search that routes a world's named agents.
class PathFinder {
 public:
  // Throws InputError.
  PathFinder(const Map& map, float radius);
  ~PathFinder();
  PathFinder(const PathFinder&) = delete;
  PathFinder& operator=(const PathFinder&) = delete;

  // The path's corners, both ends included. Nothing if there is no way, or the agent does not fit at an end.
  std::optional<std::vector<Vec2>> find(Vec2 from, Vec2 to);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace droveway
