#include "service/server/replies.h"

#include <algorithm>

#include "service/wire/call_limits.h"

namespace droveway {

std::shared_ptr<const Frame> Replies::repeat_of(const StepCall& call) const {
  const auto reply = std::ranges::find(replies_, call, &Reply::call);
  return reply != replies_.end() ? reply->frame : nullptr;
}

std::optional<StepCall> Replies::unfinished() const {
  return unfinished_ ? std::optional(unfinished_->call) : std::nullopt;
}

Frame Replies::preview(const ViewFilter::Look& look, const WorldState& state) const {
  Frame frame = ViewFilter().next(look, state, unanswered_);
  frame.results = unfinished_->results;
  return frame;
}

std::shared_ptr<const Frame> Replies::answer(ViewFilter::Look look, const WorldState& state) {
  if (replies_.size() == limits::kRepliesKept) replies_.pop_front();
  const auto frame = std::make_shared<Frame>(view_.next(std::move(look), state, unanswered_));
  frame->results = std::move(unfinished_->results);
  replies_.push_back({unfinished_->call, frame});
  unfinished_.reset();
  unanswered_.clear();
  return frame;
}

void Replies::undo_after(std::uint64_t tick) {
  std::erase_if(unanswered_, [&](const auto& events) { return events->tick > tick; });
  if (unfinished_ && unfinished_->call.tick >= tick) unfinished_.reset();
}

}  // namespace droveway
