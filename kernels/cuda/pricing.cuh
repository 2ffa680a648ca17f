#pragma once

#include <span>
#include <vector>

#include "kernels/cuda/tick_kernels.cuh"

namespace droveway::cuda {

// Runs the congestion stage, a block for each tile.
class Pricing {
 public:
  explicit Pricing(const Stream& stream) : stream_(stream) {}

  // See TickRequest::price_from.
  void queue(const DeviceTick& tick, int tile_count, int first_tile);
  // Once the stream has been waited for.
  [[nodiscard]] std::span<const PricedTile> result() const;

 private:
  const Stream& stream_;
  DeviceBuffer<std::uint8_t> marked_;  // by tile
  DeviceBuffer<PricedTile> priced_;    // those that are not used have a tile of -1
  std::pmr::vector<PricedTile> host_priced_{pinned_memory()};
};

}  // namespace droveway::cuda
