#include "service/server/publisher.h"

#include <atomic>

namespace droveway {

// Keeps a state's memory for a later tick. A slow caller's frame may still be on its way then, or outlive its world.
class Publisher::SpareState : public std::enable_shared_from_this<SpareState> {
 public:
  SpareState() = default;
  ~SpareState() { delete spare_.load(); }
  SpareState(const SpareState&) = delete;
  SpareState& operator=(const SpareState&) = delete;

  std::shared_ptr<WorldState> lend() {
    WorldState* const spare = spare_.exchange(nullptr);
    return {spare != nullptr ? spare : new WorldState,
            [self = shared_from_this()](WorldState* state) { delete self->spare_.exchange(state); }};
  }

 private:
  std::atomic<WorldState*> spare_ = nullptr;
};

Publisher::Publisher(Audience& audience)
    : audience_(audience), state_(audience.latest()), spare_state_(std::make_shared<SpareState>()) {}

void Publisher::add_tick(const StepResult& step, const std::shared_ptr<const TickEvents>& events) {
  if (events) unpublished_.push_back(events);
  stage_times_ = step.stage_times;
}

void Publisher::undo_after(std::uint64_t tick) {
  std::erase_if(unpublished_, [&](const auto& events) { return events->tick > tick; });
}

void Publisher::publish(const World& world) {
  if (state_->tick == world.tick()) return;
  const std::shared_ptr<WorldState> state = spare_state_->lend();
  state->tick = world.tick();
  state->state_hash = world.state_hash();
  state->stage_times = stage_times_;
  state->map_revision = world.map_revision();
  world.read_agents(state->agents);
  state_ = state;
  audience_.publish(state_, unpublished_);
  unpublished_.clear();
}

}  // namespace droveway
