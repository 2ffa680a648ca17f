#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "kernels/block_cache.h"
#include "kernels/frame_records.h"

namespace droveway {

class Picture;

// How to make a frame of a picture.
struct Packing {
  ColumnFormat format;
  // Arrays for a program in this process: 64-bit ids, 32-bit statuses and floats. Otherwise each column has the bytes
  // of a packed protobuf field. It does not go with the rest of the options.
  bool as_arrays = false;
  bool compares = false;            // with `before`, to list the ids that have entered and left
  const Picture* before = nullptr;  // null has no agents
  bool changes_only = false;        // leaves out the agents that are the same in `before`
};

// In host memory, which is pinned if it came from a GPU.
struct PackedFrame {
  std::array<std::string_view, kFrameParts> parts;
  std::array<Block, 3> owners;  // keep those alive
  double seconds = 0;           // that packing took

  // Of one packed as arrays, or of a column of floats.
  template <class T>
  [[nodiscard]] std::span<const T> array(FramePart part) const {
    return {reinterpret_cast<const T*>(parts[part].data()), parts[part].size() / sizeof(T)};
  }
};

// Agents' columns at one tick, in ascending id, kept in the back end. It never changes and outlives its world, so any
// thread can make frames of it while the world steps on. Its calls may throw BackendError.
class Picture {
 public:
  // Pictures share it for as long as their agents stay the same, and so its bytes are packed and fetched only once.
  struct Ids {
    explicit Ids(Block made) : block(std::move(made)) {}

    Block block;
    std::mutex mutex;
    std::array<std::optional<PackedFrame>, 2> packed;  // by Packing::as_arrays
  };

  // `place` is -1 for host memory, or else the GPU's number.
  Picture(int count, FrameParts parts, std::shared_ptr<Ids> ids, Block columns, int place);
  virtual ~Picture() = default;
  Picture(const Picture&) = delete;
  Picture& operator=(const Picture&) = delete;

  [[nodiscard]] const PictureView& view() const { return view_; }
  [[nodiscard]] const std::shared_ptr<Ids>& ids() const { return ids_; }
  [[nodiscard]] const Block& columns() const { return columns_; }

  // Of the format's columns, it gives those that the picture has.
  [[nodiscard]] PackedFrame pack(const Packing& packing) const;
  // The agents in any of the areas. It leaves each area where its anchor is, with has_anchor set only if there is none.
  [[nodiscard]] virtual std::shared_ptr<const Picture> within(std::span<ViewArea> areas) const = 0;

 private:
  // `packing.before` is in the same place. It may use the first two owners.
  [[nodiscard]] virtual PackedFrame pack_parts(const Packing& packing, FrameParts parts) const = 0;
  // A copy, or null if it is there already.
  [[nodiscard]] virtual std::shared_ptr<const Picture> on_host() const { return nullptr; }

  std::shared_ptr<Ids> ids_;
  Block columns_;
  PictureView view_;
  int place_;
};

}  // namespace droveway
