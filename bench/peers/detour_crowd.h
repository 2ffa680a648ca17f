#pragma once

#include <DetourCrowd.h>

#include <memory>
#include <vector>

#include "bench/two_streams.h"

namespace droveway::bench {

// The two streams in DetourCrowd, with the settings that RecastDemo calls high quality. Throws std::runtime_error.
class DetourCrowd {
 public:
  explicit DetourCrowd(const TwoStreams& workload);

  void step();
  // By id.
  [[nodiscard]] std::vector<float> x() const;
  // Throws unless every agent is on the mesh with a whole path to its goal, and avoidance is being sampled.
  void require_working() const;

 private:
  void add(const TwoStreams::Stream& stream);

  std::unique_ptr<dtNavMesh, void (*)(dtNavMesh*)> mesh_;
  std::unique_ptr<dtCrowd, void (*)(dtCrowd*)> crowd_;
};

}  // namespace droveway::bench
