#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "droveway/droveway.h"
#include "droveway/v1/service.pb.h"
#include "host/model/step_result.h"
#include "kernels/picture.h"

namespace droveway::client {

// Makes the C API's frames. One points into this and into what it was made from, and lasts until the next.
class Frames {
 public:
  // Of a server's world. Its statuses are null if the reply left them out.
  const DwFrame& of(const v1::StepResponse& reply);
  // Of a world in this process, whose agents are packed as arrays.
  const DwFrame& of(const StepResult& step, const PackedFrame& agents, std::span<const CommandResult> results);

 private:
  // Either kind of column, or zeros if it was left out.
  template <class Column>
  const float* column(const Column& values) const {
    return std::ssize(values) == std::ssize(zeros_) ? values.data() : zeros_.data();
  }
  const DwFrame& with_outcomes();

  DwFrame frame_{};
  std::vector<float> zeros_;
  std::vector<DwEvent> events_;
  std::vector<DwRefusal> refusals_;
};

}  // namespace droveway::client
