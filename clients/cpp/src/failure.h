#pragma once

#include <stdexcept>
#include <string>

#include "droveway/droveway.h"
#include "kernels/float_mode.h"

namespace droveway::client {

class Failure : public std::runtime_error {
 public:
  Failure(DwResult result, const std::string& message) : std::runtime_error(message), result_(result) {}
  [[nodiscard]] DwResult result() const { return result_; }

 private:
  DwResult result_;
};

// Keeps the message of the exception in flight for dw_last_error.
DwResult note_failure() noexcept;

// No exception may cross into C.
template <class Work>
DwResult guarded(const Work& work) noexcept {
  const StandardFloatMode mode;  // for the importers too
  try {
    work();
    return DW_OK;
  } catch (...) {
    return note_failure();
  }
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw Failure(DW_INVALID, std::string(name) + " is null");
  return *pointer;
}

inline std::string text_of(const char* text) { return text == nullptr ? "" : text; }

}  // namespace droveway::client
