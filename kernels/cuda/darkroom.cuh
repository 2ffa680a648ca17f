#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>

#include "kernels/cuda/primitives.cuh"
#include "kernels/picture.h"

namespace droveway::cuda {

// Cuts and packs pictures in one stream. Each call ends by waiting for it.
class Darkroom {
 public:
  Darkroom(const Stream& stream, std::shared_ptr<BlockCache> pinned) : stream_(stream), pinned_(std::move(pinned)) {}

  [[nodiscard]] const Stream& stream() const { return stream_; }

  // See Picture::pack_parts.
  PackedFrame pack(const PictureView& picture, const Packing& packing, FrameParts parts);
  // See Picture::within. `make(count)` gives the picture to copy into.
  void cut(const PictureView& picture, std::span<ViewArea> areas, const std::function<PictureView(int)>& make);

 private:
  const Stream& stream_;
  std::shared_ptr<BlockCache> pinned_;
  Primitives primitives_{stream_};
  DeviceBuffer<std::uint8_t> kinds_;     // by row; see compare_row
  DeviceBuffer<std::uint32_t> offsets_;  // by part and row, and one more
  DeviceBuffer<std::uint8_t> bytes_;
  DeviceBuffer<std::uint32_t> ends_;  // of the parts
  DeviceBuffer<ViewArea> areas_;
  std::pmr::vector<std::uint32_t> host_ends_ = std::pmr::vector<std::uint32_t>(kFrameParts, pinned_memory());
  std::map<FrameParts, std::size_t> last_sizes_;  // by the parts that were packed
};

}  // namespace droveway::cuda
