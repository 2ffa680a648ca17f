#pragma once

#include <grpcpp/support/status_code_enum.h>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

#include "droveway/v1/limits.pb.h"
#include "host/input_error.h"

namespace droveway {

// Why a call fails.
class CallError : public std::runtime_error {
 public:
  CallError(v1::Reason reason, const std::string& message, std::optional<std::uint64_t> expected_tick = {})
      : std::runtime_error(shortened(message)), reason_(reason), expected_tick_(expected_tick) {}

  [[nodiscard]] v1::Reason reason() const { return reason_; }
  [[nodiscard]] std::optional<std::uint64_t> expected_tick() const { return expected_tick_; }

 private:
  v1::Reason reason_;
  std::optional<std::uint64_t> expected_tick_;
};

// The one table of errors.
grpc::StatusCode code_of(v1::Reason reason);

// The exception that is being handled, as the caller is told it. It logs those that are not the caller's doing.
CallError current_error();

CallError unknown_world(const std::string& id);
CallError moving_world(const std::string& id);
CallError draining();

}  // namespace droveway
