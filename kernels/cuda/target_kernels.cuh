#pragma once

#include "kernels/backend.h"
#include "kernels/cuda/device.cuh"

namespace droveway::cuda {

// Tells hunts where their quarry is. The tables must have been uploaded.
class Scout {
 public:
  Scout(const Stream& stream, Tables& tables) : stream_(stream), tables_(tables) {}

  // See Backend::find_sides. It waits.
  std::span<const Sides> find_sides(const Grid& grid, const Quarry& quarry);
  // For a batch that has a quarry.
  void mark_quarry(const FieldBatch& batch);

 private:
  const Stream& stream_;
  Tables& tables_;
  DeviceBuffer<Sides> sides_;
  DeviceBuffer<BatchTile> tiles_;
  std::pmr::vector<Sides> host_sides_{pinned_memory()};
};

}  // namespace droveway::cuda
