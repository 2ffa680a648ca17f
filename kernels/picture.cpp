#include "kernels/picture.h"

#include "kernels/stopwatch.h"

namespace droveway {

Picture::Picture(int count, FrameParts parts, std::shared_ptr<Ids> ids, Block columns, int place)
    : ids_(std::move(ids)),
      columns_(std::move(columns)),
      view_{count, parts, start_of<std::uint64_t>(ids_->block), start_of<float>(columns_)},
      place_(place) {}

PackedFrame Picture::pack(const Packing& packing) const {
  if (packing.before != nullptr && packing.before->place_ != place_) {  // the world has moved since
    const std::shared_ptr<const Picture> now = on_host();
    const std::shared_ptr<const Picture> before = packing.before->on_host();
    Packing same = packing;
    if (before) same.before = before.get();
    return (now ? *now : *this).pack(same);
  }

  Stopwatch watch;
  FrameParts parts = parts_of(packing.format) & view_.parts;
  const bool has_same_ids = packing.before != nullptr && packing.before->ids_ == ids_;
  if (packing.compares && !has_same_ids) parts |= part_bit(kEnteredIds) | part_bit(kLeftIds);
  if (!packing.changes_only) parts &= ~part_bit(kIds);
  PackedFrame frame = pack_parts(packing, parts);
  if (!packing.changes_only) {
    const std::scoped_lock lock(ids_->mutex);
    std::optional<PackedFrame>& ids = ids_->packed[packing.as_arrays ? 1 : 0];
    if (!ids) ids = pack_parts({.as_arrays = packing.as_arrays}, part_bit(kIds));
    frame.parts[kIds] = ids->parts[kIds];
    frame.owners[2] = Block(ids_, ids_->block.get());
  }
  frame.seconds = watch.lap();
  return frame;
}

}  // namespace droveway
