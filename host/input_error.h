#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace droveway {

enum class Refusal : std::uint8_t {
  kNone,
  kInvalidValue,  // missing, not finite, out of range or malformed
  kUnknownId,     // no such agent, group or obstacle
  kDuplicateId,
  kNoRoom,  // no place on the ground fits the agents
  kOverLimit,
};

// Bad input. The message names the field, or the file and line. Whatever threw it has changed nothing.
class InputError : public std::runtime_error {
 public:
  InputError(Refusal refusal, const std::string& message) : std::runtime_error(message), refusal_(refusal) {}
  [[nodiscard]] Refusal refusal() const { return refusal_; }

 private:
  Refusal refusal_;
};

}  // namespace droveway
