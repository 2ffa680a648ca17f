#pragma once

#include <functional>
#include <memory>
#include <string>

#include "service/store/history.h"

namespace droveway {

// Holds a world, and makes it again on the CPU from its history if its GPU fails. Not thread safe.
class Failover {
 public:
  // `give_up` is called if the world cannot be made again, and must throw.
  Failover(std::string id, const BackendOptions& backend, History& history,
           std::function<void(const std::exception&)> give_up)
      : id_(std::move(id)), backend_(backend), history_(history), give_up_(std::move(give_up)) {}

  [[nodiscard]] World& world() const { return *world_; }
  // What to make its next world with.
  [[nodiscard]] const BackendOptions& backend() const { return backend_; }
  void hold(std::unique_ptr<World> world) { world_ = std::move(world); }

  // If the GPU fails during `work`, that is tried once more on the CPU. Until the history has begun, it only throws.
  void run(const std::function<void(World&)>& work);
  // The same for work that makes the world, and begins its history.
  void start(const std::function<void()>& work);
  // The world at the history's last tick. The present one is freed first. After an exception it has none.
  void remake();
  // The world at an earlier tick of the history. The present one is still held.
  std::unique_ptr<World> rebuild(std::uint64_t tick);

 private:
  // Throws the error again unless the world is on a GPU.
  void leave_gpu(const BackendError& error);

  std::string id_;
  BackendOptions backend_;
  History& history_;
  std::function<void(const std::exception&)> give_up_;
  std::unique_ptr<World> world_;
};

}  // namespace droveway
