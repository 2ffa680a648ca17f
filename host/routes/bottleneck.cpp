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
  Spot tightest;

  // Of ways with equal room, the shorter.
  bool operator<(const Way& other) const {
    return std::tuple(room, other.steps, cell.floor, cell.y, cell.x) <
           std::tuple(other.room, steps, other.cell.floor, other.cell.y, other.cell.x);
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
        reached_(grid_.cell_count()) {}

  [[nodiscard]] int free_room() const { return size_ + 1; }
  [[nodiscard]] int held_room() const { return size_; }

  std::optional<Way> find(Spot from, const Goals& goals) {
    for (int step = 0; step <= kSteps; ++step) {
      const Cell own = heights_.cell_at(from);
      const std::optional<Cell> cell = step < kSteps ? heights_.beyond(own, step) : own;
      if (cell && is_in_view(from, grid_.centre(*cell))) open_.push({free_room(), 0, *cell, from});
    }
    while (!open_.empty()) {
      const Way way = open_.top();
      open_.pop();
      if (is_reached(way.cell)) continue;
      reached_[grid_.index_of(way.cell)] = true;
      const Spot centre = heights_.centre(way.cell);
      const Zone& goal = nearest_goal(goals, centre);
      if (distance_to(goal, centre) <= radius_ + grid_.cell_size && is_in_view(centre, nearest_in(goal.shape, centre)))
        return way;
      for (int step = 0; step < kSteps; ++step) {
        const std::optional<Cell> next = heights_.beyond(way.cell, step);
        if (!next || is_reached(*next)) continue;
        const int room = room_on(way.cell, step, *next);
        const Spot tightest = room < way.room ? Spot((centre + grid_.centre(*next)) * 0.5F, centre.z) : way.tightest;
        if (room > 0) open_.push({std::min(room, way.room), way.steps + 1, *next, tightest});
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool is_reached(Cell cell) const { return reached_[grid_.index_of(cell)]; }
  [[nodiscard]] bool is_in_view(Spot from, Vec2 to) const { return ground_.is_clear(from, to, kWallSlop, barred_); }

  // The grid's clearance takes no account of areas, so those that bar the agent are measured by sweeps.
  [[nodiscard]] Size beside_barred(Spot from, Vec2 to, Size clearance) const {
    const auto fits = [&](int size) {
      const float radius = sweep_radius_of(static_cast<Size>(size), grid_.cell_size);
      return ground_.is_clear(from, to, radius, barred_) || !ground_.is_clear(from, to, radius, 0);
    };
    int high = std::min(clearance, size_);
    if (!is_barred_anywhere_ || fits(high)) return clearance;
    int low = 0;
    while (high - low > 1) {
      const int middle = (low + high) / 2;
      (fits(middle) ? low : high) = middle;
    }
    return static_cast<Size>(low);
  }

  // The step's clearance, if that is too little even with the holding agents gone.
  [[nodiscard]] int room_on(Cell cell, int step, Cell next) const {
    const Spot from = heights_.centre(cell);
    const Spot to = heights_.centre(next);
    if (ground_.areas().bars(to, barred_)) return 0;
    const Size clearance = beside_barred(from, to, ground_.clearance_toward(cell, step, next));
    if (clearance >= size_) return free_room();
    return ground_.is_clear(from, to, radius_, barred_) && !ground_.is_clear(from, to, radius_, kAllLayers)
               ? held_room()
               : clearance;
  }

  const Ground& ground_;
  const FloorHeights& heights_ = ground_.heights();
  const Grid& grid_;
  std::uint32_t barred_;
  bool is_barred_anywhere_ =
      std::ranges::any_of(ground_.areas().all(), [&](const auto& area) { return (area.second.barred & barred_) != 0; });
  Size size_;
  float radius_;
  std::vector<bool> reached_;
  std::priority_queue<Way> open_;
};

// The point of a wall nearest to `point`, among those that lie ahead of it.
std::optional<Vec2> nearest_wall_point(const Ground& ground, Faction faction, Spot point, Vec2 ahead, float reach) {
  const WallsView view = ground.walls().view();
  std::optional<Vec2> best;
  for (const WallRef& ref : walls_near(view, point + ahead, reach)) {
    if (!blocks(view.walls[ref.wall], {kAllLayers | faction_bit(faction), point.z})) continue;
    const WallContact contact = wall_contact(view.walls[ref.wall], point, 0);
    const Vec2 offset = contact.normal * -contact.gap;
    const bool is_ahead = ahead == Vec2{} || dot(offset, unit(ahead)) > std::max(contact.gap / 2, kWallSlop);
    if (is_ahead && (!best || length(offset) < length(*best - point))) best = point + offset;
  }
  return best;
}

}  // namespace

std::optional<Bottleneck> find_bottleneck(const Ground& ground, Spot from, float radius, Faction faction,
                                          const Goals& goals) {
  WidestWay search(ground, radius, faction);
  const std::optional<Way> way = search.find(from, goals);
  if (!way) return std::nullopt;
  // A goal that the agent can see but not stand at is itself the tight place.
  const Spot last = ground.heights().centre(way->cell);
  const Spot tightest = way->room == search.free_room() ? Spot(nearest_in(goals, last), last.z) : way->tightest;
  Bottleneck result{tightest, 0, way->room == search.held_room()};

  // The grid knows the place to a cell. Crossing from wall to wall a few times finds the narrowest line.
  const float reach = radius + 2 * ground.grid().cell_size;
  std::optional<Vec2> side = nearest_wall_point(ground, faction, tightest, {}, reach);
  for (int crossing = 0; side && crossing < 4; ++crossing) {
    const std::optional<Vec2> other =
        nearest_wall_point(ground, faction, {*side, tightest.z}, result.position - *side, reach);
    if (other) result = {{(*side + *other) * 0.5F, tightest.z}, length(*other - *side), result.is_held};
    side = other;
  }
  return result;
}

}  // namespace droveway
