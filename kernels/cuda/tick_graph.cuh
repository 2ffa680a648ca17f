#pragma once

#include <array>
#include <vector>

#include "kernels/cuda/primitives.cuh"
#include "kernels/cuda/tick_kernels.cuh"
#include "kernels/stages/tick_columns.h"

namespace droveway::cuda {

// The stages of a tick, as one CUDA graph. Its launches are sized by capacity, and its kernels read their view from
// memory, so it is recorded again only when a capacity grows.
class TickGraph {
 public:
  explicit TickGraph(const Stream& stream) : stream_(stream) {}

  // The tables must have been uploaded.
  void queue(const TickSettings& settings, Tables& tables);
  // For timing. The stages after kCorners are queued by others.
  void note_end_of(Stage stage) const { events_[stage + 1].set(stream_); }
  // Of the tick that was last queued.
  [[nodiscard]] DeviceTick on_device() const;

  // These two are there once the stream has been waited for.
  [[nodiscard]] const TickTotals& totals() const { return host_totals_[0]; }
  [[nodiscard]] double seconds_of(Stage stage) const { return events_[stage + 1].seconds_since(events_[stage]); }

 private:
  // All that decides which work is queued.
  struct Shape {
    TickRoom room;
    int key_bits = 0;
    bool crowd_rules = false;
    bool has_conducts = false;
    bool has_legs = false;
    bool has_pedestrians = false;

    bool operator==(const Shape&) const = default;
  };

  void queue_stages();

  const Stream& stream_;
  Shape shape_;
  Graph graph_;
  std::array<Event, kStageCount + 1> events_;
  Primitives primitives_{stream_};

  TickColumns<DeviceBuffer> columns_;
  DeviceBuffer<std::uint32_t> pairs_;  // keys and handles, and then both again in order
  DeviceBuffer<std::uint32_t> list_;
  DeviceBuffer<TickView> view_;
  DeviceBuffer<TickTotals> totals_;
  std::pmr::vector<TickView> host_view_ = std::pmr::vector<TickView>(1, pinned_memory());
  std::pmr::vector<TickTotals> host_totals_ = std::pmr::vector<TickTotals>(1, pinned_memory());
};

}  // namespace droveway::cuda
