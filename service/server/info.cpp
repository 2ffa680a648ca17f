#include "service/server/info.h"

#include "host/world/world.h"
#include "service/wire/call_limits.h"

namespace droveway {

v1::GetInfoResponse info_of(const Quotas& given) {
  v1::GetInfoResponse info;
  info.set_version(DROVEWAY_VERSION);
  info.set_simulation_version(kSimulationVersion);

  v1::Limits& most = *info.mutable_limits();
  most.set_request_bytes(limits::kRequestBytes);
  most.set_request_parts(limits::kRequestParts);
  most.set_world_id_bytes(limits::kWorldIdBytes);
  most.set_commands_per_step(limits::kCommandsPerStep);
  most.set_ticks_per_call(limits::kTicksPerCall);
  most.set_replies_kept(limits::kRepliesKept);
  most.set_queries_per_call(limits::kQueriesPerCall);
  most.set_explained_per_call(limits::kExplainedPerCall);
  most.set_regions(limits::kRegions);
  most.set_nearest_agents(limits::kNearestAgents);
  most.set_observer_backlog(limits::kObserverBacklog);
  most.set_agents(limits::kAgents);
  most.set_map_cells(limits::kCells);
  most.set_map_cells_per_side(limits::kCellsPerSide);
  most.set_map_floors(limits::kFloors);
  most.set_map_voxels(limits::kVoxels);
  most.set_map_obstacles(limits::kMapObstacles);
  most.set_mesh_triangles(limits::kMeshTriangles);
  most.set_mesh_coverage(limits::kMeshCoverage);
  most.set_polygon_points(limits::kPolygonPoints);
  most.set_coordinate(static_cast<std::uint64_t>(limits::kCoordinate));
  most.set_tick_rate(static_cast<std::uint64_t>(limits::kMaxTickRate));
  most.set_radius_cells(static_cast<std::uint64_t>(limits::kRadiusCells));
  most.set_cells_per_tick(static_cast<std::uint64_t>(limits::kCellsPerTick));
  most.set_obstacles(limits::kObstacles);
  most.set_breakable_obstacles(limits::kBreakables);
  most.set_areas(limits::kAreas);
  most.set_groups(limits::kGroups);
  most.set_profiles(limits::kProfiles);
  most.set_links(limits::kLinks);
  most.set_goals(limits::kGoals);
  most.set_waypoints(limits::kWaypoints);
  most.set_queued_moves(limits::kQueuedMoves);
  most.set_group_name_bytes(limits::kGroupNameBytes);
  most.set_snapshot_bytes(limits::kSnapshotBytes);
  most.set_rewind_ticks(limits::kRewindTicks);

  v1::Quotas& quotas = *info.mutable_quotas();
  quotas.set_worlds(given.worlds);
  quotas.set_agents(given.agents);
  quotas.set_agents_per_world(given.agents_per_world);
  quotas.set_map_cells(given.map_cells);
  quotas.set_observers_per_world(given.observers_per_world);
  quotas.set_calls(given.calls);
  quotas.set_idle_seconds(given.idle_seconds);
  quotas.set_memory_bytes(given.memory_bytes);
  quotas.set_disk_bytes(given.disk_bytes);
  return info;
}

}  // namespace droveway
