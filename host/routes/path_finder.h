#pragma once

#include <memory>
#include <optional>
#include <span>

#include "host/model/map.h"

namespace droveway {

// Answers path queries on a fixed map, with the search that routes a world's named agents.
class PathFinder {
 public:
  // Throws InputError. The threads only build it; 0 takes every core.
  PathFinder(const Map& map, float radius, int threads = 0);
  ~PathFinder();
  PathFinder(const PathFinder&) = delete;
  PathFinder& operator=(const PathFinder&) = delete;

  // The path's corners, both ends included, until the next call.
  // Empty if there is no way, or the agent does not fit at an end.
  // Each z picks a floor; the lowest if it is left out.
  std::span<const Spot> find(Vec2 from, Vec2 to, std::optional<float> from_z = {}, std::optional<float> to_z = {});

 private:
  struct WorldParts;
  std::unique_ptr<WorldParts> parts_;
};

}  // namespace droveway
