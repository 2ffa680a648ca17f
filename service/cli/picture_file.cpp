#include "service/cli/picture_file.h"

#include <fmt/core.h>

#include "service/viewer/pictures.h"

namespace droveway {

void PictureFile::add_tick(std::span<const Command> commands, const World& world) {
  groups_.add_spawns(commands);
  if (kind_ != PictureKind::kDensity) return;
  world.read_agents(agents_);
  density_.add(agents_);
}

std::string PictureFile::finish(const World& world) {
  const auto colour_of = [this](const AgentInfo& agent, Status status) {
    return kind_ == PictureKind::kStatus ? look_of(status).colour : Groups::colour_of(groups_.number_of(agent.group));
  };
  const bool is_density = kind_ == PictureKind::kDensity;
  const Map& map = settings_.map;
  file_.finish((is_density ? draw_density(map, world, density_) : draw_frame(map, world, colour_of)).png());

  const double seconds = static_cast<double>(world.tick()) / settings_.tick_rate;
  if (!is_density) return fmt::format("the frame at {:.1f} s", seconds);
  return fmt::format("mean density over {:.1f} s; the palest is {:.2f} agents per square metre", seconds,
                     density_.peak());
}

}  // namespace droveway
