#pragma once

#include <optional>
#include <string_view>

#include "service/wire/payload.h"

namespace droveway {

// One gRPC call of any kind, as bytes, for one thread.
class Call {
 public:
  Call() = default;
  virtual ~Call() = default;
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  // Nothing, once the caller has sent its last request or has left.
  virtual std::optional<Payload> read() = 0;
  // It does not wait. All that has been written goes out before the call ends.
  virtual void write(Payload message) = 0;
  // Waits until that has gone. Returns false if the caller has left.
  virtual bool flush() = 0;
  // It goes out with the call's status.
  virtual void write_last(Payload message) = 0;

  // The caller has left, or its deadline has passed.
  [[nodiscard]] virtual bool is_cancelled() const = 0;
  // The metadata of that name, or nothing.
  [[nodiscard]] virtual std::string_view authorization() const = 0;
};

}  // namespace droveway
