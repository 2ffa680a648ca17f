#include "host/queries/agent_columns.h"

#include "host/parts/world_parts.h"

namespace droveway {

std::shared_ptr<const Picture> take_picture(WorldParts& world, const ColumnFormat& columns) {
  FrameParts parts = parts_of(columns);
  if (world.flights.all().empty())
    parts &= ~(part_bit(kVz) | part_bit(kFacingZ) | (world.heights().has_heights() ? 0 : part_bit(kZ)));
  if (!world.conducts.has_fighters()) parts &= ~part_bit(kTargets);
  return world.backend->take_picture(
      {world.ground.grid(), static_cast<int>(world.roster.count()), world.roster.publish(), parts});
}

void read_columns(const Picture& picture, AgentColumns& columns) {
  const PackedFrame frame = picture.pack({.as_arrays = true});
  const auto copy = [&]<class T>(FramePart part, std::vector<T>& column) {
    column.assign(frame.array<T>(part).begin(), frame.array<T>(part).end());
  };
  copy(kIds, columns.id);
  copy(kTargets, columns.target_id);
  int part = kX;
  for (std::vector<float>* column : {&columns.x, &columns.y, &columns.z, &columns.vx, &columns.vy, &columns.vz,
                                     &columns.facing_x, &columns.facing_y, &columns.facing_z})
    copy(static_cast<FramePart>(part++), *column);
  columns.status.clear();
  for (const std::int32_t status : frame.array<std::int32_t>(kStatuses))
    columns.status.push_back(static_cast<Status>(status));
}

}  // namespace droveway
