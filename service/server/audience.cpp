#include "service/server/audience.h"

#include <utility>

#include "service/wire/call_limits.h"

namespace droveway {
namespace {

std::size_t count_of(const EventList& events) {
  std::size_t count = 0;
  for (const auto& batch : events) count += batch->events.size();
  return count;
}

}  // namespace

Audience::Seat::Seat(Audience& audience) : audience_(audience), share_(audience.seat_quota_, 1) {
  const std::scoped_lock lock(audience.mutex_);
  if (!audience.closed_ && audience.latest_->picture) news_.state = audience.latest_;
  audience.seats_.push_back(this);
}

Audience::Seat::~Seat() {
  const std::scoped_lock lock(audience_.mutex_);
  std::erase(audience_.seats_, this);
}

std::optional<Audience::News> Audience::Seat::wait(std::chrono::milliseconds patience) {
  std::unique_lock lock(audience_.mutex_);
  if (!audience_.changed_.wait_for(lock, patience, [this] { return news_.state || audience_.closed_; })) return {};
  if (!news_.state) throw CallError(*audience_.closed_);
  backlog_ = 0;
  return std::exchange(news_, {});
}

void Audience::publish(const std::shared_ptr<const WorldState>& state, const EventList& events) {
  const std::size_t count = count_of(events);
  {
    const std::scoped_lock lock(mutex_);
    const bool is_rewound = state->tick < latest_->tick;
    latest_ = state;
    for (Seat* const seat : seats_) {
      if (is_rewound) {
        std::erase_if(seat->news_.events, [&](const auto& batch) { return batch->tick > state->tick; });
        seat->backlog_ = count_of(seat->news_.events);
      }
      // One step's events are always kept whole, however many they are.
      if (count > 0 && seat->backlog_ > 0 && seat->backlog_ + count > limits::kObserverBacklog) {
        seat->news_ = {.fell_behind = true};
        seat->backlog_ = 0;
      }
      seat->news_.state = state;
      seat->news_.events.insert(seat->news_.events.end(), events.begin(), events.end());
      seat->backlog_ += count;
    }
  }
  changed_.notify_all();
}

void Audience::close(const CallError& reason) {
  const std::scoped_lock lock(mutex_);
  if (!closed_) closed_ = reason;
  latest_ = std::make_shared<WorldState>();
  changed_.notify_all();
}

std::shared_ptr<const WorldState> Audience::latest() const {
  const std::scoped_lock lock(mutex_);
  return latest_;
}

}  // namespace droveway
