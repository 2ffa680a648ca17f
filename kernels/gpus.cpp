#include "kernels/gpus.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace droveway {
namespace {

std::atomic<double> share_kept_free = 0;

}  // namespace

void keep_gpu_memory_free(double share) { share_kept_free = share; }

double gpu_memory_kept_free() { return share_kept_free; }
namespace {

// So that empty and small worlds are spread out too.
std::int64_t load_of(int agents) {
  constexpr std::int64_t kAgentsPerWorld = 1000;
  return kAgentsPerWorld + agents;
}

}  // namespace

Gpus::Seat::Seat(Gpus& gpus, int agents) : gpus_(gpus), load_(load_of(agents)) {
  const std::scoped_lock lock(gpus.mutex_);
  State* least = nullptr;
  for (auto& [gpu, state] : gpus.states_) {
    if (!state.is_sound || (least != nullptr && state.load >= least->load)) continue;
    least = &state;
    gpu_ = gpu;
  }
  if (least != nullptr) least->load += load_;
}

Gpus::Seat::~Seat() {
  const std::scoped_lock lock(gpus_.mutex_);
  if (gpu_) gpus_.states_.find(*gpu_)->second.load -= load_;
}

void Gpus::Seat::set_agents(int agents) {
  if (!gpu_ || load_of(agents) == load_) return;
  const std::scoped_lock lock(gpus_.mutex_);
  gpus_.states_.at(*gpu_).load += load_of(agents) - std::exchange(load_, load_of(agents));
}

void Gpus::set_sound(int gpu, bool is_sound) {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(states_[gpu].is_sound, is_sound) || is_sound || !listener_) return;
  listener_(gpu,
            static_cast<int>(std::ranges::count_if(states_, [](const auto& entry) { return entry.second.is_sound; })));
}

void Gpus::on_loss(std::function<void(int, int)> listener) {
  const std::scoped_lock lock(mutex_);
  listener_ = std::move(listener);
}

Gpus::Census Gpus::census() const {
  const std::scoped_lock lock(mutex_);
  Census census;
  for (const auto& [gpu, state] : states_) ++(state.is_sound ? census.sound : census.lost);
  return census;
}

}  // namespace droveway
