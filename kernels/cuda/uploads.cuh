#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "kernels/backend.h"
#include "kernels/cuda/device.cuh"

namespace droveway::cuda {

// Brings device copies of tables up to date. Small edits travel together in one copy, and a kernel puts them in place.
class Uploads {
 public:
  // A run of words in the packet, and where they go.
  struct Piece {
    std::uint32_t* to;
    std::uint32_t first;
    std::uint32_t count;
  };

  explicit Uploads(const Stream& stream) : stream_(stream) {}

  // Once one call has failed, all do.
  void send(Tables& tables);

 private:
  template <class Row>
  void add(Table<Row>& table, DeviceBuffer<std::uint32_t>& copy);
  void send_edits(Tables& tables);
  void pack(void* to, const void* from, std::size_t bytes);

  const Stream& stream_;
  bool is_sending_ = false;
  std::vector<Piece> pieces_;
  std::deque<DeviceBuffer<std::uint32_t>> copies_;  // by table
  std::vector<std::uint32_t> packet_;               // the words, then the pieces
  DeviceBuffer<std::uint32_t> device_packet_;
};

}  // namespace droveway::cuda
