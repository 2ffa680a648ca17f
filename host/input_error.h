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

// Without its middle, if it is long. A message may quote a caller's text, which can be of any length.
inline std::string shortened(const std::string& message) {
  constexpr std::size_t kEndBytes = 800;
  if (message.size() <= 2 * kEndBytes + 100) return message;
  const auto start_of_letter = [&](std::size_t place) {
    for (int back = 0; back < 3 && (static_cast<unsigned char>(message[place]) & 0xc0U) == 0x80U; ++back) --place;
    return place;
  };
  return message.substr(0, start_of_letter(kEndBytes)) + " ... " +
         message.substr(start_of_letter(message.size() - kEndBytes));
}

// Bad input. The message names the field, or the file and line. Whatever threw it has changed nothing.
class InputError : public std::runtime_error {
 public:
  InputError(Refusal refusal, const std::string& message) : std::runtime_error(shortened(message)), refusal_(refusal) {}
  [[nodiscard]] Refusal refusal() const { return refusal_; }

 private:
  Refusal refusal_;
};

}  // namespace droveway
