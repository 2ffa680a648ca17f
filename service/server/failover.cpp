#include "service/server/failover.h"

#include "kernels/check_in.h"
#include "kernels/gpus.h"
#include "service/log.h"

namespace droveway {

void Failover::run(const std::function<void(World&)>& work) {
  try {
    work(*world_);
  } catch (const BackendError& error) {
    if (!history_.has_begun()) throw;
    leave_gpu(error);
    try {
      const Uninterrupted whole;
      world_ = history_.rebuild(history_.last_tick(), backend_);
    } catch (const std::exception& second) {
      give_up_(second);
    }
    work(*world_);
  }
}

void Failover::start(const std::function<void()>& work) {
  try {
    work();
  } catch (const BackendError& error) {
    leave_gpu(error);
    work();
  }
}

void Failover::remake() {
  world_.reset();
  start([&] { world_ = history_.rebuild(history_.last_tick(), backend_); });
}

std::unique_ptr<World> Failover::rebuild(std::uint64_t tick) {
  std::unique_ptr<World> earlier;
  run([&](World& /*present*/) { earlier = history_.rebuild(tick, backend_); });
  return earlier;
}

void Failover::leave_gpu(const BackendError& error) {
  if (backend_.kind != BackendKind::kCuda) throw BackendError(error);
  log_warning("the GPU failed, and the world moves to the CPU", {{"world", id_}, {"error", error.what()}});
  // The world has not seen a failure that came while one of its frames was packed.
  const auto* loss = dynamic_cast<const GpuLost*>(&error);
  if (loss != nullptr && backend_.gpus != nullptr) backend_.gpus->set_sound(loss->gpu(), false);
  backend_.kind = BackendKind::kCpu;
}

}  // namespace droveway
