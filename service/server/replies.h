#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "service/wire/view.h"

namespace droveway {

// What tells a repeated Step from a new one.
struct StepCall {
  std::uint64_t tick = 0;
  std::uint64_t fingerprint = 0;
  bool operator==(const StepCall&) const = default;
};

// What a world's writer has been told and is yet to be told, so that a Step can be sent again. Not thread safe.
class Replies {
 public:
  // Null unless it is one of the last that were answered.
  [[nodiscard]] std::shared_ptr<const Frame> repeat_of(const StepCall& call) const;

  // The call that has had its first tick, but no reply.
  [[nodiscard]] std::optional<StepCall> unfinished() const;
  void start(const StepCall& call, std::vector<CommandResult> results) { unfinished_ = {call, std::move(results)}; }
  void add_events(const std::shared_ptr<const TickEvents>& events) { unanswered_.push_back(events); }
  // See ViewFilter.
  [[nodiscard]] ViewFilter::Look look(std::shared_ptr<const Picture> picture, const View& view) const {
    return view_.look(std::move(picture), view);
  }
  // What `answer` would give.
  [[nodiscard]] Frame preview(const ViewFilter::Look& look, const WorldState& state) const;
  // Of the unfinished call.
  std::shared_ptr<const Frame> answer(ViewFilter::Look look, const WorldState& state);

  // The ticks after this one have been undone.
  void undo_after(std::uint64_t tick);
  // The next frame is a whole one.
  void forget_view() { view_ = {}; }

 private:
  struct Reply {
    StepCall call;
    std::shared_ptr<const Frame> frame;
  };
  struct Unfinished {
    StepCall call;
    std::vector<CommandResult> results;
  };

  std::deque<Reply> replies_;  // the latest last
  std::optional<Unfinished> unfinished_;
  ViewFilter view_;
  EventList unanswered_;
};

}  // namespace droveway
