#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

namespace droveway {

// The GPUs that worlds may be put on, and how much each has to do. Thread safe.
class Gpus {
 public:
  struct Census {
    int sound = 0;
    int lost = 0;
  };

  // A world's place on the least loaded of them, for as long as it lasts.
  class Seat {
   public:
    Seat(Gpus& gpus, int agents);
    ~Seat();
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;

    // Empty if none is sound.
    [[nodiscard]] std::optional<int> gpu() const { return gpu_; }
    void set_agents(int agents);

   private:
    Gpus& gpus_;
    std::optional<int> gpu_;
    std::int64_t load_;
  };

  // It is told of each GPU that was sound and is no longer, with how many are left. It must not call this object.
  void on_loss(std::function<void(int gpu, int left)> listener);
  // By CUDA's number. No world is put on one that is not sound.
  void set_sound(int gpu, bool is_sound);
  [[nodiscard]] Census census() const;

 private:
  struct State {
    bool is_sound = false;
    std::int64_t load = 0;
  };

  mutable std::mutex mutex_;
  std::map<int, State> states_;
  std::function<void(int, int)> listener_;
};

// Of each GPU's memory, for the whole process; 0 at first. A world that would leave less is told that there is none.
void keep_gpu_memory_free(double share);
double gpu_memory_kept_free();

}  // namespace droveway
