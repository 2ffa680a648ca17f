#include <algorithm>

#include "kernels/bulk.h"
#include "kernels/cuda/darkroom.cuh"
#include "kernels/stages/frame.h"

// A thread measures each entry of each part. A running sum over them all says where each goes, and a thread writes it.

namespace droveway::cuda {
namespace {

constexpr int kThreads = 256;

// The parts that are packed, end to end, with `rows` threads for each.
struct Jobs {
  std::uint64_t parts = 0;  // four bits for each
  int count = 0;
  int rows = 0;

  [[nodiscard]] __host__ __device__ int part(int job) const { return static_cast<int>(parts >> (4 * job) & 15U); }
};

__global__ void compare_kernel(PackView view, std::uint8_t* kinds) {
  const int row = thread_index();
  if (row < view.now.count)
    kinds[row] = compare_row(view, row, view.now.ids == view.before.ids ? row : row_of(view.before, view.now.ids[row]));
}

__device__ __forceinline__ bool is_listed(const PackView& view, const std::uint8_t* kinds, int part, int row) {
  if (row >= view.rows_of(part)) return false;
  if (part == kLeftIds) return row_of(view.now, view.before.ids[row]) < 0;
  return kinds == nullptr || (kinds[row] & (part == kEnteredIds ? kHasEntered : kIsSent)) != 0;
}

__global__ void measure_kernel(PackView view, Jobs jobs, const std::uint8_t* kinds, std::uint32_t* sizes) {
  const int item = thread_index();
  if (item > jobs.count * jobs.rows) return;
  const int part = jobs.part(item / jobs.rows);
  const int row = item % jobs.rows;
  sizes[item] =
      item < jobs.count * jobs.rows && is_listed(view, kinds, part, row) ? entry_at(view, part, row).bytes() : 0;
}

__global__ void write_kernel(PackView view, Jobs jobs, const std::uint32_t* offsets, std::uint8_t* bytes,
                             std::uint32_t* ends) {
  const int item = thread_index();
  if (item >= jobs.count * jobs.rows) return;
  const int row = item % jobs.rows;
  if (offsets[item + 1] > offsets[item]) entry_at(view, jobs.part(item / jobs.rows), row).write(bytes + offsets[item]);
  if (row == jobs.rows - 1) ends[item / jobs.rows] = offsets[item + 1];
}

__global__ void place_kernel(PictureView picture, ViewArea* areas, int count) {
  if (thread_index() < count) place_area(picture, areas[thread_index()]);
}

__global__ void see_kernel(PictureView picture, const ViewArea* areas, int count, std::uint32_t* seen) {
  const int row = thread_index();
  if (row > picture.count) return;
  bool is_seen = false;
  for (int area = 0; area < count && row < picture.count && !is_seen; ++area)
    is_seen = holds(areas[area], {picture.column(kX)[row], picture.column(kY)[row]});
  seen[row] = is_seen ? 1 : 0;
}

__global__ void cut_kernel(PictureView picture, const std::uint32_t* places, PictureView part) {
  const int row = thread_index();
  if (row < picture.count && places[row + 1] > places[row]) copy_row(picture, row, part, static_cast<int>(places[row]));
}

}  // namespace

PackedFrame Darkroom::pack(const PictureView& picture, const Packing& packing, FrameParts parts) {
  const PackView view = pack_view(picture, packing);
  Jobs jobs{.rows = std::max({picture.count, view.before.count, 1})};
  std::size_t verbatim_size = 0;
  std::size_t room = 0;
  for (int part = 0; part < kFrameParts; ++part) {
    if (!has_part(parts, part)) continue;
    if (view.is_verbatim(part)) {
      verbatim_size += Bulk::room_for(verbatim_bytes(picture, part).size());
    } else {
      jobs.parts |= std::uint64_t{1} * part << (4 * jobs.count++);
      room += std::size_t{1} * PackView::most_bytes(part) * view.rows_of(part);
    }
  }

  PackedFrame frame;
  const Stream::Drain drain(stream_);
  char* next = start_of<char>(frame.owners[0] = pinned_->take(verbatim_size));
  for (int part = 0; part < kFrameParts; ++part) {
    if (!has_part(parts, part) || !view.is_verbatim(part)) continue;
    const std::string_view from = verbatim_bytes(picture, part);
    stream_.download(next, DevicePointer(const_cast<char*>(from.data())), from.size());
    frame.parts[part] = {next, from.size()};
    next += Bulk::room_for(from.size());  // the next part may be read as an array of ids
  }
  if (room == 0) {
    stream_.wait();
    return frame;
  }

  const int items = jobs.count * jobs.rows;
  const bool compares = packing.changes_only || has_part(parts, kEnteredIds);
  std::uint8_t* const kinds = compares ? kinds_.room_for(jobs.rows).for_device() : nullptr;
  std::uint32_t* const offsets = offsets_.room_for(items + 1).for_device();
  if (compares) stream_.launch(over("comparing frames", picture.count, kThreads), compare_kernel, view, kinds);
  stream_.launch(over("measuring a frame", items + 1, kThreads), measure_kernel, view, jobs, kinds, offsets);
  primitives_.sum_before(offsets_.data(), items + 1);
  stream_.launch(over("packing a frame", items, kThreads), write_kernel, view, jobs, offsets,
                 bytes_.room_for(room).for_device(), ends_.room_for(kFrameParts).for_device());
  stream_.download(host_ends_.data(), ends_.data(), jobs.count);

  // Its size is not known until the wait, so a little more than last time comes down. If that is short, it all comes
  // again.
  const auto fetch = [&](std::size_t bytes) {
    stream_.download(start_of<std::uint8_t>(frame.owners[1] = pinned_->take(bytes)), bytes_.data(), bytes);
    stream_.wait();
  };
  std::size_t& size = last_sizes_[parts];
  const std::size_t guess = std::min(size + size / 32 + 256, room);
  fetch(guess);
  size = host_ends_[jobs.count - 1];
  if (size > guess) fetch(size);
  for (int job = 0; job < jobs.count; ++job) {
    const std::uint32_t start = job > 0 ? host_ends_[job - 1] : 0;
    frame.parts[jobs.part(job)] = {start_of<char>(frame.owners[1]) + start, host_ends_[job] - start};
  }
  return frame;
}

void Darkroom::cut(const PictureView& picture, std::span<ViewArea> areas, const std::function<PictureView(int)>& make) {
  const auto count = static_cast<int>(areas.size());
  stream_.upload(areas_.room_for(count), areas.data(), count);
  std::uint32_t* const places = offsets_.room_for(picture.count + 1).for_device();
  stream_.launch(over("placing areas", count, kThreads), place_kernel, picture, areas_.data().for_device(), count);
  stream_.launch(over("finding who is seen", picture.count + 1, kThreads), see_kernel, picture,
                 areas_.data().for_device(), count, places);
  primitives_.sum_before(offsets_.data(), picture.count + 1);
  stream_.download(host_ends_.data(), offsets_.data() + picture.count, 1);
  stream_.download(areas.data(), areas_.data(), count);
  stream_.wait();
  stream_.launch(over("cutting a picture", picture.count, kThreads), cut_kernel, picture, places,
                 make(static_cast<int>(host_ends_[0])));
  stream_.wait();
}

}  // namespace droveway::cuda
