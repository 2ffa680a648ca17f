#include <limits>
#include <optional>
#include <thread>

#include "clients/cpp/src/frames.h"
#include "clients/cpp/src/session.h"

namespace droveway::client {
namespace {

class RemoteWatcher final : public FrameSource {
 public:
  RemoteWatcher(Connection connection, const std::string& world_id, const v1::View& view)
      : connection_(std::move(connection)) {
    request_.set_world_id(world_id);
    *request_.mutable_view() = view;
    request_.set_max_reply_bytes(std::numeric_limits<std::int32_t>::max());
    // The first frame is waited for, so that a bad view is refused here and no later event is missed.
    has_unread_ = receive(Deadline::max());
  }

  const DwFrame* next(Deadline until) override {
    if (!std::exchange(has_unread_, false) && !receive(until)) return nullptr;
    return &frames_.of(reply_.frame(), request_.view().position_step());
  }

 private:
  bool receive(Deadline until) {
    constexpr Seconds kPause{0.1};
    for (;;) {
      if (!stream_) {
        std::this_thread::sleep_until(std::min(until, next_attempt_));
        if (until < next_attempt_) return false;
        stream_ = connection_.start("Watch", request_.SerializeAsString());
      }
      std::string bytes;
      const Exchange::Read read = stream_->read(bytes, until);
      if (read == Exchange::Read::kNotYet) return false;
      if (read == Exchange::Read::kReply) {
        parse_reply(bytes, reply_);
        if (std::exchange(failing_since_, std::nullopt)) reply_.mutable_frame()->set_fell_behind(true);
        return true;
      }
      const CallEnd end = std::exchange(stream_, nullptr)->end();
      const auto now = std::chrono::steady_clock::now();
      failing_since_ = failing_since_.value_or(now);
      next_attempt_ = deadline_in(kPause);
      connection_.note_failure(end, now - *failing_since_);
    }
  }

  Connection connection_;
  v1::WatchRequest request_;
  std::unique_ptr<Exchange> stream_;
  Deadline next_attempt_;
  std::optional<std::chrono::steady_clock::time_point> failing_since_;
  v1::WatchResponse reply_;
  bool has_unread_ = false;
  Frames frames_;
};

}  // namespace

std::unique_ptr<FrameSource> remote_watcher(Connection connection, const std::string& world_id, const v1::View& view) {
  return std::make_unique<RemoteWatcher>(std::move(connection), world_id, view);
}

}  // namespace droveway::client
