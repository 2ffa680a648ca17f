#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

// All that libdroveway needs of gRPC. It is in libdroveway-grpc, which is loaded at the first call to a server. Only
// bytes cross, since Protocol Buffers would refuse a second copy of our messages.
namespace droveway::client {

using Deadline = std::chrono::system_clock::time_point;

struct CallEnd {
  bool is_ok = false;
  bool may_pass = false;      // by its code alone, a later call may succeed
  bool is_exhausted = false;  // it met one of gRPC's own limits
  std::string message;
  std::string reason;  // the name of a droveway.v1.Reason, if the server gave one
};

// It is cancelled if it is destroyed before its end.
class Exchange {
 public:
  enum class Read : std::uint8_t { kReply, kNotYet, kEnded };

  virtual ~Exchange() = default;
  virtual Read read(std::string& reply, Deadline until) = 0;
  // Once a read has said that it has ended.
  [[nodiscard]] virtual CallEnd end() const = 0;
};

struct CallStart {
  std::string method;
  std::vector<std::string> requests;  // at least one
  std::vector<std::pair<std::string, std::string>> metadata;
  Deadline deadline = Deadline::max();
};

class Channel {
 public:
  virtual ~Channel() = default;
  virtual std::unique_ptr<Exchange> start(CallStart call) = 0;
};

struct Dialling {
  std::string address;
  std::string tls_ca;  // TLS is off without one
  std::string tls_cert;
  std::string tls_key;
  bool may_use_proxy = true;
};

}  // namespace droveway::client

// The caller owns the result.
extern "C" droveway::client::Channel* droveway_dial(const droveway::client::Dialling& dialling);
