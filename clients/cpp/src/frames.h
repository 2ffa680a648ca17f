#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "droveway/droveway.h"
#include "droveway/v1/service.pb.h"
#include "service/wire/view.h"

namespace droveway::client {

// Makes the C API's frames for one caller. One points into this and into what it was made from, and lasts until the
// next.
class Frames {
 public:
  // As a server sent it, for a view with that position_step.
  const DwFrame& of(const v1::StepResponse& reply, float position_step);
  // Of a world in this process: with its agents packed as arrays, or as a view has them.
  const DwFrame& of_arrays(const droveway::Frame& frame);
  const DwFrame& of_view(const droveway::Frame& frame, const View& view);

 private:
  struct Outcomes {
    void add_event(const DwEvent& event, std::uint64_t tick, std::uint32_t waypoint, std::uint64_t obstacle);

    std::vector<DwEvent> events;
    std::vector<std::uint64_t> ticks;
    std::vector<std::uint32_t> waypoints;
    std::vector<std::uint64_t> obstacles;
    std::vector<DwRefusal> refusals;
    std::vector<std::uint64_t> unknown_ids;
    std::vector<std::uint32_t> snapped_commands;
    std::vector<DwVec3> snapped_goals;
  };

  // Either kind of column, or zeros if it was left out.
  template <class Column>
  const float* column(const Column& values) const {
    return std::ssize(values) == std::ssize(zeros_) ? values.data() : zeros_.data();
  }
  const float* position(int axis, const google::protobuf::RepeatedField<float>& exact,
                        const google::protobuf::RepeatedField<std::int32_t>& steps, float step);
  void read_outcomes(const v1::StepResponse& reply);
  const DwFrame& with_outcomes();

  DwFrame frame_{};
  Outcomes outcomes_;
  std::vector<float> zeros_;
  std::vector<std::int32_t> no_statuses_;
  std::vector<std::uint64_t> ids_;  // which the next reply may leave out
  std::array<std::vector<float>, 3> positions_;
  v1::StepResponse decoded_;
};

}  // namespace droveway::client
