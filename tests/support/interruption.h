#pragma once

#include <stdexcept>

#include "kernels/check_in.h"

namespace droveway {

// Ends this thread's work with std::runtime_error, at the first chance after so many.
class Interruption final : public Overseer {
 public:
  explicit Interruption(int after = 0) : left_(after) {}

  void check_in() override {
    if (!Uninterrupted::holds() && left_-- <= 0) throw std::runtime_error("interrupted");
  }

 private:
  int left_;
};

}  // namespace droveway
