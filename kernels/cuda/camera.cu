#include <mutex>

#include "kernels/cpu/host_picture.h"
#include "kernels/cuda/camera.cuh"
#include "kernels/cuda/darkroom.cuh"
#include "kernels/stages/frame.h"

namespace droveway::cuda {

// What a world's pictures share, and keep alive.
struct Camera::Rooms {
  explicit Rooms(int number) : device(number) {}

  int device;
  std::shared_ptr<BlockCache> memory = std::make_shared<BlockCache>(device_memory());
  std::shared_ptr<BlockCache> pinned = std::make_shared<BlockCache>(pinned_memory());
  std::mutex mutex;  // for these two
  Stream stream;
  Darkroom shared{stream, pinned};
};

struct Camera::Exposure {
  Darkroom* room;  // null once it has settled
};

namespace {

constexpr int kThreads = 256;

__global__ void picture_kernel(CameraView camera, PictureView picture, bool with_ids) {
  const int row = thread_index();
  if (row >= picture.count) return;
  take_row(camera, picture, row);
  if (with_ids) picture.ids[row] = camera.traits[camera.by_id[row]].id;
}

class DevicePicture final : public Picture {
 public:
  DevicePicture(int count, FrameParts parts, const std::shared_ptr<Camera::Rooms>& rooms,
                std::shared_ptr<Camera::Exposure> exposure, const std::shared_ptr<Ids>& ids = {})
      : Picture(count, parts, ids ? ids : std::make_shared<Ids>(rooms->memory->take(sizeof(std::uint64_t) * count)),
                rooms->memory->take(PictureView{count, parts}.bytes()), rooms->device),
        rooms_(rooms),
        exposure_(std::move(exposure)) {}

  [[nodiscard]] std::shared_ptr<const Picture> within(std::span<ViewArea> areas) const override {
    std::shared_ptr<const Picture> part;
    in_darkroom([&](Darkroom& room) {
      room.cut(view(), areas, [&](int count) {
        part = std::make_shared<DevicePicture>(count, view().parts, rooms_, exposure_);
        return part->view();
      });
    });
    return part;
  }

 private:
  template <class Work>
  void in_darkroom(const Work& work) const {
    const OnDevice scope(rooms_->device);
    if (exposure_->room != nullptr) return work(*exposure_->room);
    const std::scoped_lock lock(rooms_->mutex);
    work(rooms_->shared);
  }

  [[nodiscard]] PackedFrame pack_parts(const Packing& packing, FrameParts parts) const override {
    PackedFrame frame;
    in_darkroom([&](Darkroom& room) { frame = room.pack(view(), packing, parts); });
    return frame;
  }

  [[nodiscard]] std::shared_ptr<const Picture> on_host() const override {
    const auto copy =
        std::make_shared<HostPicture>(view().count, view().parts, std::make_shared<BlockCache>(host_memory()));
    in_darkroom([&](const Darkroom& room) {
      room.stream().download(copy->view().ids, DevicePointer(view().ids), view().count);
      room.stream().download(copy->columns().get(), DevicePointer(columns().get()), view().bytes());
      room.stream().wait();
    });
    return copy;
  }

  std::shared_ptr<Camera::Rooms> rooms_;
  std::shared_ptr<Camera::Exposure> exposure_;
};

}  // namespace

Camera::Camera(const Stream& stream)
    : stream_(stream),
      rooms_(std::make_shared<Rooms>(current_device())),
      own_room_(std::make_shared<Darkroom>(stream, rooms_->pinned)) {}

std::shared_ptr<const Picture> Camera::take(const Shot& shot, Tables& tables) {
  if (!exposure_) exposure_ = std::make_shared<Exposure>(Exposure{own_room_.get()});
  const bool has_ids = ids_ && roster_ == shot.roster;
  const auto picture =
      std::make_shared<DevicePicture>(shot.count, shot.parts, rooms_, exposure_, has_ids ? ids_ : nullptr);
  stream_.launch(over("taking a picture", shot.count, kThreads), picture_kernel, camera_view(shot.grid, tables),
                 picture->view(), !has_ids);
  ids_ = picture->ids();
  roster_ = shot.roster;
  return picture;
}

void Camera::settle() {
  if (exposure_) exposure_->room = nullptr;
  exposure_.reset();
}

}  // namespace droveway::cuda
