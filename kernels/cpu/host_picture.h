#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "kernels/backend.h"
#include "kernels/workers.h"

namespace droveway {

// A picture in host memory. A frame points into it for the columns that need no packing.
class HostPicture final : public Picture {
 public:
  // For the caller to fill in. With no `ids` it has its own.
  HostPicture(int count, FrameParts parts, const std::shared_ptr<BlockCache>& memory,
              const std::shared_ptr<Ids>& ids = {});

  [[nodiscard]] std::shared_ptr<const Picture> within(std::span<ViewArea> areas) const override;

 private:
  // The rows by squares of ground, so that an area costs by the agents near it. The first to need it builds it.
  struct Index {
    [[nodiscard]] Cell square_at(Vec2 point) const;

    Vec2 origin;
    Vec2 per_metre;
    int side = 1;             // in squares
    std::vector<int> starts;  // by square, and one more
    std::vector<int> rows;
  };

  [[nodiscard]] PackedFrame pack_parts(const Packing& packing, FrameParts parts) const override;
  void build_index() const;

  std::shared_ptr<BlockCache> memory_;
  mutable std::once_flag indexed_;
  mutable Index index_;
};

class HostCamera {
 public:
  std::shared_ptr<const Picture> take(const Shot& shot, Tables& tables, Workers& workers);

 private:
  std::shared_ptr<BlockCache> memory_ = std::make_shared<BlockCache>(host_memory());
  std::shared_ptr<Picture::Ids> ids_;
  std::uint64_t roster_ = 0;  // that those are of
};

}  // namespace droveway
