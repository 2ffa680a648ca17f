#include "service/cli/trajectory.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include "service/viewer/palette.h"

namespace droveway {
namespace {

constexpr std::size_t kBlockBytes = 65536;

}  // namespace

Trajectory::Trajectory(const std::filesystem::path& file, bool with_z) : file_(file), with_z_(with_z) {
  file_.write(with_z ? "tick,id,x,y,vx,vy,status,z\n" : "tick,id,x,y,vx,vy,status\n");
}

void Trajectory::add_tick(const World& world) {
  world.read_agents(agents_);
  const std::uint64_t tick = world.tick();
  fmt::memory_buffer rows;
  for (std::size_t i = 0; i < agents_.id.size(); ++i) {
    fmt::format_to(fmt::appender(rows), FMT_COMPILE("{},{},{},{},{},{},{}"), tick, agents_.id[i], agents_.x[i],
                   agents_.y[i], agents_.vx[i], agents_.vy[i], look_of(agents_.status[i]).name);
    if (with_z_) fmt::format_to(fmt::appender(rows), FMT_COMPILE(",{}"), agents_.z.empty() ? 0 : agents_.z[i]);
    rows.push_back('\n');
    if (rows.size() >= kBlockBytes || i + 1 == agents_.id.size()) {
      file_.write({rows.data(), rows.size()});
      rows.clear();
    }
  }
}

}  // namespace droveway
