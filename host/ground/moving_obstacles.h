#pragma once

#include <map>
#include <optional>
#include <vector>

#include "host/ground/ground.h"
#include "host/model/roster.h"

namespace droveway {

// Obstacles that move, and so are no part of the Ground. Each is covered by a few discs that never yield, so walkers
// foresee its motion as they do each other's, and their planners know nothing of it. One that hangs over their heads
// has no discs. To flyers each is a solid; see Flights.
class MovingObstacles {
 public:
  struct Obstacle {
    Shape shape;
    Vec2 velocity;
    Elevation z;
    float climb = 0;
    std::uint32_t kind = 0;
    std::optional<float> break_cost;  // which counts only once it has settled
    float ground_z = 0;               // under its middle
    std::optional<Shape> next_shape;  // where this tick's command puts it
    std::optional<Elevation> next_z;
    bool lands = false;  // that command gave a z
    int still_ticks = 0;
    std::vector<Handle> bodies;
    std::vector<Circle> discs;
  };

  // The most that this tick's discs ask of the neighbour search.
  struct Extent {
    float radius = 0;
    float speed = 0;
  };

  MovingObstacles(Ground& ground, Roster& roster, Tables& tables, float tick_rate, float settle_seconds);

  [[nodiscard]] const std::map<ObstacleId, Obstacle>& all() const { return obstacles_; }
  // It is on one floor, even with no z.
  void add(const AddObstacle& command);
  // Takes it off the ground, if it is there and really moves.
  void move(const MoveObstacle& command);
  void remove(ObstacleId id);
  // Adds one as it was saved. It gets its discs in the next tick.
  void restore(const AddObstacle& saved, float ground_z, int still_ticks);

  // Once per tick, after the commands.
  Extent advance(std::uint64_t tick);

 private:
  friend class Resume;

  void rise(Obstacle& obstacle, const Shape& next) const;
  void place_discs(ObstacleId id, Obstacle& obstacle, const Shape& next, Extent& extent);

  Ground& ground_;
  Roster& roster_;
  Tables& tables_;
  float tick_rate_;
  float settle_ticks_;
  std::map<ObstacleId, Obstacle> obstacles_;
  std::vector<Circle> next_discs_;
};

}  // namespace droveway
