#pragma once

#include <memory>
#include <vector>

#include "host/world/world.h"
#include "service/server/audience.h"

namespace droveway {

// Holds back what a world's ticks have done until they are stored, and then gives it to the observers. Not thread safe.
class Publisher {
 public:
  explicit Publisher(Audience& audience) : audience_(audience), state_(audience.latest()) {}

  // `events` may be null.
  void add_tick(const StepResult& step, const std::shared_ptr<const TickEvents>& events);
  // The ticks after this one have been undone.
  void undo_after(std::uint64_t tick);
  // The world is being loaded, and its observers have no use for what happened before they came.
  void drop_events() { unpublished_.clear(); }
  // The same, and its loading starts again.
  void start_again() { is_out_ = false; }

  // It does nothing if the world's tick is out already, with a picture if anyone is watching. `picture` may be null, or
  // else has every column. Throws BackendError, having changed nothing.
  void publish(const World& world, std::shared_ptr<const Picture> picture);
  // As last published.
  [[nodiscard]] const std::shared_ptr<const WorldState>& state() const { return state_; }

 private:
  Audience& audience_;
  EventList unpublished_;
  std::vector<StageTime> stage_times_;
  std::shared_ptr<const WorldState> state_;
  bool is_out_ = false;
  const World* world_ = nullptr;  // that state_ is of. If it has been made again, the picture may be lost with a GPU
};

}  // namespace droveway
