#include "service/cli/trajectory.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <string_view>

namespace droveway {
namespace {

constexpr std::size_t kBlockBytes = 65536;

std::string_view name_of(Status status) {
  switch (status) {
    case Status::kIdle:
      return "idle";
    case Status::kMoving:
      return "moving";
    case Status::kArrived:
      return "arrived";
    case Status::kPartial:
      return "partial";
    case Status::kUnreachable:
      return "unreachable";
    case Status::kHolding:
      return "holding";
    case Status::kDriven:
      return "driven";
    case Status::kAbsent:
      break;
  }
  return "absent";
}

}  // namespace

Trajectory::Trajectory(const std::filesystem::path& file) : file_(file) { file_.write("tick,id,x,y,vx,vy,status\n"); }

void Trajectory::add_tick(const World& world) {
  world.read_agents(agents_);
  const std::uint64_t tick = world.tick();
  fmt::memory_buffer rows;
  for (std::size_t i = 0; i < agents_.id.size(); ++i) {
    fmt::format_to(fmt::appender(rows), FMT_COMPILE("{},{},{},{},{},{},{}\n"), tick, agents_.id[i], agents_.x[i],
                   agents_.y[i], agents_.vx[i], agents_.vy[i], name_of(agents_.status[i]));
    if (rows.size() >= kBlockBytes || i + 1 == agents_.id.size()) {
      file_.write({rows.data(), rows.size()});
      rows.clear();
    }
  }
}

}  // namespace droveway
