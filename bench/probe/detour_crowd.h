#pragma once

#include <DetourCrowd.h>

#include <memory>
#include <vector>

#include "service/stress/two_streams.h"

namespace droveway::bench {

// The two streams in DetourCrowd, with the settings that RecastDemo calls high quality. Throws std::runtime_error.
class DetourCrowd {
 public:
  // Agents look for neighbours within `sight`.
  DetourCrowd(const stress::TwoStreams& workload, float sight);

  void step();
  // By id.
  [[nodiscard]] std::vector<Vec2> positions() const;
  // Throws unless every agent is on the mesh with a whole path to its goal, and avoidance is being sampled.
  void require_working() const;

 private:
  void add(const stress::TwoStreams::Stream& stream, float sight);

  std::unique_ptr<dtNavMesh, void (*)(dtNavMesh*)> mesh_;
  std::unique_ptr<dtCrowd, void (*)(dtCrowd*)> crowd_;
};

}  // namespace droveway::bench
