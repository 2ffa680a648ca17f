#pragma once

#include "host/ground/moving_obstacles.h"
#include "host/queries/inspection.h"
#include "host/travel/orders.h"

namespace droveway {

// Reads a world's parts. explain is in explain.cpp.
class WorldInspector final : public Inspector {
 public:
  WorldInspector(Backend& backend, const Routers& routers, const Roster& roster, const Orders& orders,
                 const MovingObstacles& moving)
      : backend_(backend),
        tables_(backend.tables()),
        routers_(routers),
        roster_(roster),
        orders_(orders),
        moving_(moving) {}

  [[nodiscard]] Explanation explain(AgentId id) const override;
  [[nodiscard]] const Grid& grid() const override { return routers_.grid(); }
  [[nodiscard]] std::vector<AgentInfo> agents() const override;
  [[nodiscard]] std::vector<ObstacleInfo> obstacles() const override;
  [[nodiscard]] std::vector<SetArea> areas() const override;
  [[nodiscard]] std::vector<SetLink> links() const override;
  [[nodiscard]] float wall_penetration(Spot position, float radius) const override;
  [[nodiscard]] std::optional<int> floor_of(const Shape& shape, std::optional<float> z) const override;
  [[nodiscard]] Zone zone_of(const Shape& shape, std::optional<float> z) const override {
    return routers_.heights().zone_of(shape, z);
  }
  [[nodiscard]] float head_room() const override {
    return routers_.grid().is_stacked() ? kHeadRoomPart * routers_.grid().head_room : kHuge;
  }
  [[nodiscard]] std::vector<RouteInfo> routes() const override;
  [[nodiscard]] std::vector<FieldInfo> fields(int stride) const override;
  [[nodiscard]] std::vector<PortalsInfo> portals() const override;
  [[nodiscard]] CellValues clearance() const override;
  [[nodiscard]] std::vector<CostlyCell> congestion() const override;

 private:
  [[nodiscard]] Explanation explain_no_route(Handle agent) const;
  [[nodiscard]] Explanation explain_flight(Handle agent) const;
  [[nodiscard]] Explanation explain_motion(Handle agent) const;

  Backend& backend_;
  const Tables& tables_;
  const Routers& routers_;
  const Roster& roster_;
  const Orders& orders_;
  const MovingObstacles& moving_;
};

}  // namespace droveway
