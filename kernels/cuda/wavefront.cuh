#pragma once

#include "kernels/backend.h"
#include "kernels/cuda/device.cuh"
#include "kernels/stages/field_fill.h"

namespace droveway::cuda {

// Solves a batch of fields. A block relaxes one tile to its fixed point in shared memory; a tile whose edge
// changed wakes its neighbours for the next round. All fields share the same launches.
class Wavefront {
 public:
  // The costs along a tile's south, north, west and east edges, as last published.
  struct Edges {
    std::uint32_t costs[4 * kTileSide];
  };

  Wavefront(const Stream& stream, Tables& tables) : stream_(stream), tables_(tables) {}

  // The tables must have been uploaded, with room for the batch's rows. It waits only for a large batch.
  void solve(const FieldBatch& batch);

  // The same in parts, none of which waits. Those after `begin` do nothing unless a batch is unfinished.
  void begin(const FieldBatch& batch);
  void advance(int rounds);
  void finish();
  void abandon() { tile_count_ = 0; }

  struct Batch;

 private:
  [[nodiscard]] Batch view() const;
  void queue_rounds(int rounds);
  // As far as the host has been told.
  [[nodiscard]] bool has_converged() const {
    return round_ > 1 && stream_.waits() > waits_when_asked_ && host_counts_[round_ & 1] == 0;
  }

  const Stream& stream_;
  Tables& tables_;
  int tile_count_ = 0;
  int link_count_ = 0;
  std::uint64_t waits_when_asked_ = 0;  // for host_counts_
  int round_ = 1;                       // the next
  DeviceBuffer<BatchTile> sources_;
  DeviceBuffer<BatchField> fields_;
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
