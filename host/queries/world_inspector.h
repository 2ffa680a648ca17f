#pragma once

#include <map>
#include <tuple>

#include "host/parts/world_parts.h"
#include "host/queries/inspection.h"
#include "host/routes/bottleneck.h"

namespace droveway {

// Reads a world's parts. explain is in explain.cpp.
class WorldInspector final : public Inspector {
 public:
  explicit WorldInspector(WorldParts& world) : world_(world), routers_(world.routers) {}

  [[nodiscard]] Explanation explain(AgentId id) const override;
  [[nodiscard]] const Grid& grid() const override { return world_.ground.grid(); }
  [[nodiscard]] std::vector<AgentInfo> agents() const override;
  [[nodiscard]] std::vector<ObstacleInfo> obstacles() const override;
  [[nodiscard]] std::vector<SetArea> areas() const override;
  [[nodiscard]] std::vector<SetLink> links() const override;
  [[nodiscard]] float wall_penetration(Spot position, float radius) const override;
  [[nodiscard]] std::optional<int> floor_of(const Shape& shape, std::optional<float> z) const override;
  [[nodiscard]] Zone zone_of(const Shape& shape, std::optional<float> z) const override {
    return world_.heights().zone_of(shape, z);
  }
  [[nodiscard]] float head_room() const override {
    return world_.ground.grid().is_stacked() ? kHeadRoomPart * world_.ground.grid().head_room : kHuge;
  }
  [[nodiscard]] std::vector<RouteInfo> routes() const override;
  [[nodiscard]] std::vector<FieldInfo> fields(int stride) const override;
  [[nodiscard]] std::vector<PortalsInfo> portals() const override;
  [[nodiscard]] CellValues clearance() const override;
  [[nodiscard]] std::vector<CostlyCell> congestion() const override;

 private:
  [[nodiscard]] std::optional<Bottleneck> bottleneck_of(Handle agent) const;
  [[nodiscard]] Explanation explain_no_route(Handle agent) const;
  [[nodiscard]] Explanation explain_fight(Handle agent) const;
  [[nodiscard]] Explanation explain_flight(Handle agent) const;
  [[nodiscard]] Explanation explain_motion(Handle agent) const;

  const WorldParts& world_;
  const Tables& tables_ = world_.tables;
  Routers& routers_;
  // By traveller, island and the hash of the goals, for one revision of the ground.
  mutable std::map<std::tuple<Traveller, Island, std::uint64_t>, std::optional<Bottleneck>> bottlenecks_;
  mutable std::uint64_t revision_ = 0;
};

}  // namespace droveway
