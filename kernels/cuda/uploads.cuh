#pragma once

#include <cstdint>
#include <vector>

#include "kernels/cuda/device.cuh"
#include "kernels/table.h"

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

  template <class Row>
  void add(Table<Row>& table, DeviceBuffer<Row>& copy) {
    static_assert(sizeof(Row) % sizeof(std::uint32_t) == 0);
    copy.grow_keeping(table.size(), stream_);
    for (const Range range : table.edits()) {
      const std::size_t bytes = range.count * sizeof(Row);
      if (bytes >= kLargeBytes) {
        stream_.upload(copy.data() + range.first, table.data() + range.first, range.count);
      } else {
        pack((copy.data() + range.first).for_device(), table.data() + range.first, bytes);
      }
    }
    table.forget_edits();
  }

  // The stream must be waited for before the next add.
  void send();

 private:
  static constexpr std::size_t kLargeBytes = std::size_t{1} << 16U;

  void pack(void* to, const void* from, std::size_t bytes);

  const Stream& stream_;
  std::vector<Piece> pieces_;
  std::pmr::vector<std::uint32_t> packet_{pinned_memory()};  // the words, then the pieces
  DeviceBuffer<std::uint32_t> device_packet_;
};

}  // namespace droveway::cuda
