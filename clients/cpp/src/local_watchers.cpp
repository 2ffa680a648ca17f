#include "clients/cpp/src/local_watchers.h"

#include <condition_variable>
#include <mutex>
#include <optional>

#include "clients/cpp/src/failure.h"
#include "clients/cpp/src/frames.h"

namespace droveway::client {

struct LocalWatchers::Mailbox {
  std::mutex mutex;
  std::condition_variable changed;
  std::optional<WorldState> unread;
  EventList events;
  std::size_t event_count = 0;
  bool has_lost_events = false;
  bool is_closed = false;
};

namespace {

constexpr std::size_t kMostWaitingEvents = 1U << 18U;

class LocalWatcher final : public FrameSource {
 public:
  LocalWatcher(std::shared_ptr<LocalWatchers::Mailbox> mailbox, View view)
      : mailbox_(std::move(mailbox)), view_(std::move(view)) {}

  const DwFrame* next(Deadline until) override {
    LocalWatchers::Mailbox& box = *mailbox_;
    std::unique_lock lock(box.mutex);
    if (!box.changed.wait_until(lock, until, [&] { return box.unread || box.is_closed; })) return nullptr;
    if (!box.unread) throw Failure(DW_UNKNOWN_WORLD, "the world has been deleted or closed");
    const WorldState state = *std::exchange(box.unread, std::nullopt);
    EventList events = std::exchange(box.events, {});
    const bool fell_behind = std::exchange(box.has_lost_events, false);
    box.event_count = 0;
    lock.unlock();
    droveway::Frame frame = filter_.next(filter_.look(state.picture, view_, fell_behind), state, std::move(events));
    frame.fell_behind = frame.fell_behind || fell_behind;
    return &frames_.of_view(frame, view_);
  }

 private:
  std::shared_ptr<LocalWatchers::Mailbox> mailbox_;
  View view_;
  ViewFilter filter_;
  Frames frames_;
};

WorldState pictured_state_of(const World& world) {
  WorldState state = state_of(world);
  state.picture = world.picture();
  return state;
}

}  // namespace

WorldState state_of(const World& world) { return {world.tick(), world.state_hash(), world.map_revision()}; }

std::unique_ptr<FrameSource> LocalWatchers::add(const World& world, View view) {
  auto mailbox = std::make_shared<Mailbox>();
  mailbox->unread = pictured_state_of(world);
  mailboxes_.push_back(mailbox);
  return std::make_unique<LocalWatcher>(std::move(mailbox), std::move(view));
}

void LocalWatchers::publish(const World& world, const EventList& events) {
  std::erase_if(mailboxes_, [](const auto& mailbox) { return mailbox.expired(); });
  if (mailboxes_.empty()) return;
  const WorldState state = pictured_state_of(world);
  for (const auto& mailbox : mailboxes_) {
    const std::shared_ptr<Mailbox> box = mailbox.lock();
    if (!box) continue;
    const std::scoped_lock lock(box->mutex);
    if (box->event_count > kMostWaitingEvents) {
      box->events.clear();
      box->event_count = 0;
      box->has_lost_events = true;
    }
    for (const auto& batch : events) box->event_count += box->events.emplace_back(batch)->events.size();
    box->unread = state;
    box->changed.notify_one();
  }
}

void LocalWatchers::close() {
  for (const auto& mailbox : std::exchange(mailboxes_, {})) {
    const std::shared_ptr<Mailbox> box = mailbox.lock();
    if (!box) continue;
    const std::scoped_lock lock(box->mutex);
    box->is_closed = true;
    box->changed.notify_one();
  }
}

}  // namespace droveway::client
