#pragma once

#include <memory>
#include <vector>

#include "kernels/backend.h"
#include "kernels/cuda/device.cuh"

namespace droveway::cuda {

class Darkroom;

// Takes pictures that stay on the GPU. Only the frames that are packed from them come down.
class Camera {
 public:
  explicit Camera(const Stream& stream);
  ~Camera() { settle(); }
  Camera(const Camera&) = delete;
  Camera& operator=(const Camera&) = delete;

  // The tables must have been uploaded. It does not wait. Until `settle`, the picture and its parts are for this thread
  // alone, and are packed in the world's stream, so that one wait serves for a tick and its frame.
  std::shared_ptr<const Picture> take(const Shot& shot, Tables& tables);
  // Once the stream has been waited for. From now on they are packed in a stream that no tick waits for.
  void settle();

  struct Rooms;
  struct Exposure;

 private:
  const Stream& stream_;
  std::shared_ptr<Rooms> rooms_;
  std::shared_ptr<Darkroom> own_room_;
  std::shared_ptr<Exposure> exposure_;  // of the pictures that have not settled
  std::shared_ptr<Picture::Ids> ids_;
  std::uint64_t roster_ = 0;  // that those are of
};

}  // namespace droveway::cuda
