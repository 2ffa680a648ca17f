#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "service/server/errors.h"
#include "service/server/quota.h"
#include "service/wire/frame.h"

namespace droveway {

// The observers of one world. A tick only hands over pointers: each observer's own thread has its frame packed, and
// sends it. Thread safe.
class Audience {
 public:
  // What has happened since an observer last asked.
  struct News {
    std::shared_ptr<const WorldState> state;  // the latest
    EventList events;
    bool fell_behind = false;  // earlier events were too many to keep
  };

  // One observer's place, for as long as it lives. Its first news is the latest state that has a picture.
  class Seat {
   public:
    // Throws CallError if there are too many.
    explicit Seat(Audience& audience);
    ~Seat();
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;

    // Nothing, if none comes in time. Once the audience is closed and the last news is taken, it throws the reason.
    std::optional<News> wait(std::chrono::milliseconds patience);

   private:
    Audience& audience_;
    Quota::Share share_;
    News news_;
    std::size_t backlog_ = 0;  // of events

    friend Audience;
  };

  explicit Audience(std::uint64_t most_seats) : seat_quota_("observers of one world", most_seats) {}

  // If the tick goes back, the unread events of the ticks that were undone are dropped.
  void publish(const std::shared_ptr<const WorldState>& state, const EventList& events);
  void close(const CallError& reason);

  [[nodiscard]] std::shared_ptr<const WorldState> latest() const;
  [[nodiscard]] std::uint64_t size() const { return seat_quota_.used(); }

 private:
  Quota seat_quota_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<const WorldState> latest_ = std::make_shared<WorldState>();
  std::vector<Seat*> seats_;
  std::optional<CallError> closed_;
};

}  // namespace droveway
