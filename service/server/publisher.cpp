#include "service/server/publisher.h"

namespace droveway {

void Publisher::add_tick(const StepResult& step, const std::shared_ptr<const TickEvents>& events) {
  if (events) unpublished_.push_back(events);
  stage_times_ = step.stage_times;
}

void Publisher::undo_after(std::uint64_t tick) {
  std::erase_if(unpublished_, [&](const auto& events) { return events->tick > tick; });
  if (state_ && state_->picture) world_ = nullptr;  // the next may be made at the same address
}

void Publisher::publish(const World& world, std::shared_ptr<const Picture> picture) {
  const bool is_watched = audience_.size() > 0;
  if (is_out_ && world_ == &world && state_->tick == world.tick() && (state_->picture || !is_watched)) return;
  if (is_watched && !picture) picture = world.picture();
  state_ = std::make_shared<WorldState>(WorldState{
      world.tick(), world.state_hash(), world.map_revision(), world.agent_count(), world.count_with(Status::kStuck),
      world.count_with(Status::kPending), stage_times_, std::move(picture)});
  is_out_ = true;
  world_ = &world;
  audience_.publish(state_, unpublished_);
  unpublished_.clear();
}

}  // namespace droveway
