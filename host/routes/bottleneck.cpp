#include "host/routes/bottleneck.h"

#include <algorithm>
#include <queue>
#include <tuple>
#include <vector>

#include "host/shape_math.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

// The way to a cell. Its room is the least on any of its steps: see WidestWay::room_on.
struct Way {
  int room;
  int steps;
  Cell cell;
  Vec2 tightest;

  // Of ways with equal room, the shorter.
  bool operator<(const Way& other) const {
    return std::tuple(room, other.steps, cell.y, cell.x) < std::tuple(other.room, steps, other.cell.y, other.cell.x);
  }
};

class WidestWay {
 public:
  WidestWay(const Ground& ground, float radius, Faction faction)
      : ground_(ground),
        grid_(ground.grid()),
        barred_(faction_bit(faction)),
        size_(size_of(radius, grid_.cell_size)),
        radius_(sweep_radius_of(size_, grid_.cell_size)),
        reached_(static_cast<std::size_t>(grid_.columns) * grid_.rows) {}

  [[nodiscard]] int free_room() const { return size_ + 1; }
  [[nodiscard]] int held_room() const { return size_; }

  std::optional<Way> find(Vec2 from, const Goals& goals) {
    for (int step = 0; step <= kSteps; ++step) {
      const Cell cell = grid_.cell_at(from) + step_offset(step);  // past the last step is no step at all
      if (grid_.contains(cell) && is_in_view(from, grid_.centre(cell))) open_.push({free_room(), 0, cell, from});
    }
    while (!open_.empty()) {
      const Way way = open_.top();
      open_.pop();
      if (is_reached(way.cell)) continue;
      reached_[index_of(way.cell)] = true;
      const Vec2 centre = grid_.centre(way.cell);
      const Vec2 goal = nearest_in(goals, centre);
      if (length(goal - centre) <= radius_ + grid_.cell_size && is_in_view(centre, goal)) return way;
      for (int step = 0; step < kSteps; ++step) {
        const Cell next = way.cell + step_offset(step);
        if (!grid_.contains(next) || is_reached(next)) continue;
        const int room = room_on(way.cell, step);
        const Vec2 tightest = room < way.room ? (centre + grid_.centre(next)) * 0.5F : way.tightest;
        if (room > 0) open_.push({std::min(room, way.room), way.steps + 1, next, tightest});
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::size_t index_of(Cell cell) const {
    return static_cast<std::size_t>(cell.y) * grid_.columns + cell.x;
  }
  [[nodiscard]] bool is_reached(Cell cell) const { return reached_[index_of(cell)]; }
  [[nodiscard]] bool is_in_view(Vec2 from, Vec2 to) const {
    return ground_.walls().is_clear(from, to, kWallSlop, barred_);
  }

  // The step's clearance, if that is too little even with the holding agents gone.
  [[nodiscard]] int room_on(Cell cell, int step) const {
    const Size clearance = ground_.step_clearance(cell, step);
    const Vec2 from = grid_.centre(cell);
    const Vec2 to = grid_.centre(cell + step_offset(step));
    if (ground_.areas().bars(to, barred_)) return 0;
    if (clearance >= size_) return free_room();
    const WallIndex& walls = ground_.walls();
    return walls.is_clear(from, to, radius_, 0) && !walls.is_clear(from, to, radius_, kAllLayers) ? held_room()
                                                                                                  : clearance;
  }

  const Ground& ground_;
  const Grid& grid_;
  std::uint32_t barred_;
  Size size_;
  float radius_;
  std::vector<bool> reached_;
  std::priority_queue<Way> open_;
};

// The point of a wall nearest to `point`, among those that lie ahead of it.
std::optional<Vec2> nearest_wall_point(const Ground& ground, Vec2 point, Vec2 ahead, float reach) {
  const WallsView view = ground.walls().view();
  std::optional<Vec2> best;
  for (const WallRef& ref : walls_near(view, point + ahead, reach)) {
    const WallContact contact = wall_contact(view.walls[ref.wall], point, 0);
    const Vec2 offset = contact.normal * -contact.gap;
    const bool is_ahead = ahead == Vec2{} || dot(offset, unit(ahead)) > std::max(contact.gap / 2, kWallSlop);
    if (is_ahead && (!best || length(offset) < length(*best - point))) best = point + offset;
  }
  return best;
}

}  // namespace

std::optional<Bottleneck> find_bottleneck(const Ground& ground, Vec2 from, float radius, Faction faction,
                                          const Goals& goals) {
  WidestWay search(ground, radius, faction);
  const std::optional<Way> way = search.find(from, goals);
  if (!way) return std::nullopt;
  // A goal that the agent can see but not stand at is itself the tight place.
  const Vec2 tightest =
      way->room == search.free_room() ? nearest_in(goals, ground.grid().centre(way->cell)) : way->tightest;
  Bottleneck result{tightest, 0, way->room == search.held_room()};

  // The grid knows the place to a cell. Crossing from wall to wall a few times finds the narrowest line.
  const float reach = radius + 2 * ground.grid().cell_size;
  std::optional<Vec2> side = nearest_wall_point(ground, tightest, {}, reach);
  for (int crossing = 0; side && crossing < 4; ++crossing) {
    const std::optional<Vec2> other = nearest_wall_point(ground, *side, result.position - *side, reach);
    if (other) result = {(*side + *other) * 0.5F, length(*other - *side), result.is_held};
    side = other;
  }
  return result;
}

}  // namespace droveway
