// Saving and restoring a world: its settings, and then each of its parts.

#include <algorithm>

#include "host/limits.h"
#include "host/snapshot/archive.h"
#include "host/snapshot/envelope.h"
#include "host/world/engine.h"

namespace droveway {
namespace {

void transfer_settings(Archive& io, WorldSettings& settings) {
  Map& map = settings.map;
  Budgets& budgets = settings.budgets;
  io(settings.tick_rate, settings.settle_seconds, budgets.search_nodes, budgets.field_tiles, budgets.field_cache_tiles);
  io.within(settings.avoidance, Avoidance::kCrowd, Avoidance::kPlainOrca, "the avoidance");
  io.within(budgets.sharing, Sharing::kBiased, Sharing::kProgressive, "the sharing of searches");
  io(map.bounds.min, map.bounds.max, map.cell_size, map.cells.columns, map.cells.rows, map.cells.blocked);
  io(map.obstacles, map.costs.columns, map.costs.rows, map.costs.sixteenths);
  Air& air = map.air;
  io(air.bottom, air.top, air.wall_height, air.voxels.columns, air.voxels.rows, air.voxels.layers, air.voxels.solid,
     air.triangles);
  Floors& floors = map.floors;
  io(floors.columns, floors.rows, floors.count, floors.step_height, floors.head_room, floors.base, floors.unit,
     floors.levels);
}

}  // namespace

World::World(std::string_view snapshot, const BackendOptions& backend,
             const std::function<void(const WorldSettings&)>& admit) {
  const std::string bytes = unseal_snapshot(snapshot);
  Archive io(bytes);
  WorldSettings settings;
  transfer_settings(io, settings);
  check_settings(settings);
  if (admit) admit(settings);
  engine_ = std::make_unique<Engine>(settings, backend);
  engine_->transfer(io);
  Archive::require(io.is_at_end(), "its length");
}

std::string World::save() const { return seal_snapshot(archive(), kSimulationVersion); }

std::string World::archive() const {
  Archive io;
  WorldSettings whole = settings();
  transfer_settings(io, whole);
  engine_->backend().fetch_facings();
  engine_->backend().fetch_marks();
  engine_->transfer(io);
  return std::move(io).written();
}

void World::Engine::transfer(Archive& io) {
  const float cell_size = routers_.grid().cell_size;
  io.set_grid(routers_.grid());
  io(result_.tick, result_.state_hash, result_.map_revision);
  io.within(largest_agent_, 0, limits::kRadiusCells * cell_size, "a radius");
  io.within(settings_.largest_radius, largest_agent_, 4 * limits::kCoordinate, "a radius");
  io.within(settings_.top_speed, 0, Roster::kFastestBody, "a speed");
  if (io.is_loading()) allow_for(largest_agent_, 0);

  roster_.transfer(io);
  size_sum_ = 0;
  for (const Handle agent : roster_.handles()) {
    const AgentTraits& traits = tables_.traits[agent];
    Archive::require(traits.radius >= limits::kMinRadius &&
                         traits.radius <= (traits.flies ? limits::kRadiusCells * cell_size : largest_agent_),
                     "a radius");
    check_speed("the snapshot's max_speed", traits.max_speed);
    if (!traits.flies) size_sum_ += routers_.size_for(traits.radius);
  }
  routers_.transfer(io, routers_.size_for(largest_agent_));
  if (io.is_loading() && result_.tick > 0) routers_.forget_edits();
  moving_.transfer(io);
  Archive::require(routers_.ground().obstacles().size() + moving_.all().size() <= limits::kObstacles &&
                       routers_.ground().areas().all().size() <= limits::kAreas,
                   "the number of obstacles or areas");
  orders_.transfer(io);

  io.handles(buried_);
  io.handles(leaving_);
  const auto is_here = [&](Handle agent) { return is_agent(tables_, agent); };
  Archive::require(std::ranges::all_of(buried_, is_here) && std::ranges::all_of(leaving_, is_here) &&
                       std::ranges::adjacent_find(leaving_, std::greater_equal()) == leaving_.end(),
                   "an agent's row");
}

}  // namespace droveway
