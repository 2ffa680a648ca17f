#pragma once

#include <memory>
#include <vector>

#include "host/world/world.h"
#include "service/server/audience.h"

namespace droveway {

// Holds back what a world's ticks have done until they are stored, and then gives it to the observers. Not thread safe.
class Publisher {
 public:
  explicit Publisher(Audience& audience);

  // `events` may be null.
  void add_tick(const StepResult& step, const std::shared_ptr<const TickEvents>& events);
  // The ticks after this one have been undone.
  void undo_after(std::uint64_t tick);
  // The world is being loaded, and its observers have no use for what happened before they came.
  void drop_events() { unpublished_.clear(); }
  // The same, and its loading starts again.
  void start_again() { state_ = std::make_shared<WorldState>(); }

  // It does nothing if the world's tick is out already. Throws BackendError, having changed nothing.
  void publish(const World& world);
  // As last published.
  [[nodiscard]] const std::shared_ptr<const WorldState>& state() const { return state_; }

 private:
  class SpareState;

  Audience& audience_;
  EventList unpublished_;
  std::vector<StageTime> stage_times_;
  std::shared_ptr<const WorldState> state_;
  std::shared_ptr<SpareState> spare_state_;
};

}  // namespace droveway
