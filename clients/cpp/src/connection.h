#pragma once

#include <google/protobuf/message.h>

#include <functional>

#include "clients/cpp/src/transport.h"
#include "droveway/droveway.h"

namespace droveway::client {

using Seconds = std::chrono::duration<double>;

inline Deadline deadline_in(Seconds time) {
  constexpr Seconds kLongest{1e8};
  return std::chrono::system_clock::now() + duration_cast<std::chrono::microseconds>(time < kLongest ? time : kLongest);
}

// Calls to a server about one world, made again until they are answered. All throw Failure.
class Connection {
 public:
  enum class Slow : std::uint8_t { kTryAgain, kWaitForIt };

  // It fails soon if no server answers.
  Connection(const DwHost& host, const std::string& world_id);

  // Another to the same world, with a channel of its own.
  [[nodiscard]] Connection another() const;

  // Returns every reply.
  std::vector<std::string> exchange(const std::string& method, const std::vector<std::string>& requests, Slow slow);
  // Of one request and one reply.
  void call(const std::string& method, const google::protobuf::Message& request, google::protobuf::Message& reply,
            Slow slow = Slow::kTryAgain);

  // One attempt, with no deadline.
  std::unique_ptr<Exchange> start(const std::string& method, const std::string& request);
  // Throws if the failure will last, or if they have gone on for too long. Otherwise the next attempt dials again.
  void note_failure(const CallEnd& end, Seconds failing_for);

 private:
  std::unique_ptr<Exchange> start(CallStart call);

  Dialling dialling_;
  std::vector<std::pair<std::string, std::string>> metadata_;
  Seconds patience_;
  std::shared_ptr<Channel> channel_;
};

void parse_reply(const std::string& bytes, google::protobuf::Message& reply);

}  // namespace droveway::client
