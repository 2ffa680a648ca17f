#pragma once

#include "kernels/backend.h"
#include "kernels/cuda/device.cuh"

namespace droveway::cuda {

// Solves a batch of fields. A block relaxes one tile to its fixed point in shared memory; a tile whose edge
// changed wakes its neighbours for the next round. All fields share the same launches.
class Wavefront {
 public:
  // The costs along a tile's south, north, west and east edges, as last published.
  struct Edges {
    std::uint32_t costs[4 * kTileSide];
  };

  explicit Wavefront(const Stream& stream) : stream_(stream) {}

  // Returns once every tile has converged.
  void solve(const FieldBatch& batch, DevicePointer<FieldTile> tiles);

 private:
  const Stream& stream_;
  DeviceBuffer<PendingTile> batch_;
  DeviceBuffer<Edges> edges_;
  DeviceBuffer<FieldLink> links_;
  DeviceBuffer<std::uint32_t> link_offers_;
  DeviceBuffer<int> awake_;      // two lists of tiles, for this round and the next
  DeviceBuffer<int> counts_;     // their lengths
  DeviceBuffer<int> woken_for_;  // by tile: the last round whose list has it
  std::pmr::vector<int> host_counts_ = std::pmr::vector<int>(2, pinned_memory());
};

}  // namespace droveway::cuda
