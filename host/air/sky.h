#pragma once

#include <array>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "host/air/airspace.h"
#include "host/ground/moving_obstacles.h"

namespace droveway {

// A world's airspace, kept in step with its obstacles. It is built when it is first asked for, so a world with no
// flyers pays nothing.
class Sky {
 public:
  Sky(const Ground& ground, const MovingObstacles& moving) : ground_(ground), moving_(moving) {}

  [[nodiscard]] bool is_built() const { return airspace_.has_value(); }
  Airspace& airspace();
  // Where flyers of this size and faction can be, with every command so far.
  std::shared_ptr<Octree> tree_for(float radius, Faction faction);
  // The same without the flyers that hold, for finding places: each of those would be in its own way.
  std::shared_ptr<Octree> bare_tree_for(float radius, Faction faction);

  // The obstacle has been added, moved or removed.
  void note_obstacle(ObstacleId id);
  // Once per tick, after they have moved.
  void note_moving_obstacles();

  // The kinds of obstacle that a faction's flyers pass through.
  [[nodiscard]] const std::set<std::uint32_t>& ignored_by(Faction faction) const { return ignored_[faction]; }
  // Returns false if that changes nothing.
  bool set_ignored(Faction faction, std::uint32_t kind, bool is_ignored);

 private:
  const Ground& ground_;
  const MovingObstacles& moving_;
  std::optional<Airspace> airspace_;
  std::array<std::set<std::uint32_t>, kFactions> ignored_;
  std::vector<ObstacleId> moved_;  // those that were moving in the last tick
};

}  // namespace droveway
