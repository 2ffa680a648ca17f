#include <algorithm>

#include "host/ground/outline.h"
#include "host/ground/passable_cells.h"
#include "host/limits.h"
#include "host/shape_math.h"

namespace droveway {
namespace {

class BreachFinder {
 public:
  BreachFinder(const PassableCells& passable, std::uint64_t id)
      : passable_(passable), id_(id), obstacle_(*ground_.breakables().at(id)), breach_{{}, obstacle_.bounds} {}

  Breach find() && {
    for (int floor = 0; floor < passable_.grid().floors && obstacle_.walls.count > 0; ++floor) {
      for (const Wall& wall : walls_of_obstacle(obstacle_.zone))
        wall.a == wall.b ? add_round(wall, floor) : add_along(wall, floor);
    }
    breach_.bounds = widened(breach_.bounds, radius_ + cell_size_);
    return std::move(breach_);
  }

 private:
  void add_along(const Wall& wall, int floor) {
    const Vec2 along = wall.b - wall.a;
    const int count = static_cast<int>(length(along) / cell_size_) | 1;  // with one in the middle, for a tight door
    const std::size_t first = breach_.connections.size();
    for (int index = 0; index < count; ++index)
      add(wall.a + along * ((static_cast<float>(index) + 0.5F) / static_cast<float>(count)), unit(left_of(along)),
          floor, first);
  }

  void add_round(const Wall& circle, int floor) {
    const int count = 2 * (static_cast<int>(circle.thickness / cell_size_) + 1);  // for each quarter
    const std::size_t first = breach_.connections.size();
    Vec2 quarter{1, 0};
    for (int turn = 0; turn < 4; ++turn, quarter = left_of(quarter)) {
      for (int index = 0; index < count; ++index) {
        const Vec2 inward =
            unit(quarter * static_cast<float>(count - index) + left_of(quarter) * static_cast<float>(index));
        add(circle.a - inward * circle.thickness, inward, floor, first);
      }
    }
  }

  // From a point of its outline.
  void add(Vec2 point, Vec2 inward, int floor, std::size_t first) {
    const FloorHeights& heights = passable_.heights();
    const Vec2 outside = point - inward * (radius_ + cell_size_ / 8);
    const Tread tread = heights.tread(on_floor(passable_.grid().cell_at(outside), floor));
    const Spot from(outside, tread.height);
    if (!tread.is_there || !obstacle_.zone.band.holds(from.z) || !ground_.fits(from, radius_, passable_.heeds()))
      return;
    const std::optional<Spot> to = way_out(from, inward);
    const std::optional<float> toll = to ? ground_.cost_to_break(from, *to, radius_, passable_.heeds()) : std::nullopt;
    const std::optional<Cell> start = toll ? landing_at(passable_, from) : std::nullopt;
    const std::optional<Cell> end = start ? landing_at(passable_, *to) : std::nullopt;
    if (!end) return;
    const float cells = (*toll + length(heights.centre(*end) - heights.centre(*start))) / cell_size_;
    const auto cost = static_cast<std::uint32_t>(std::clamp(cells, 1.0F, limits::kLinkCostCells) * kCellCost);
    add_beside(passable_, {*start, *end, cost, LinkKey(id_, true)}, first, breach_.connections);
  }

  // The first place beyond where the traveller fits again.
  std::optional<Spot> way_out(Spot from, Vec2 inward) {
    const float stride = std::min(cell_size_ / 2, radius_);
    const float most = limits::kBreachCells * cell_size_ + 2 * radius_;
    Spot at = passable_.heights().walked(from, from + inward * (2 * radius_ + cell_size_ / 8));
    for (; length(at - from) <= most && contains(ground_.bounds(), at);
         at = passable_.heights().walked(at, at + inward * stride)) {
      breach_.bounds = hull(breach_.bounds, {at, at});
      if (ground_.fits(at, radius_, passable_.heeds())) return at;
    }
    return std::nullopt;
  }

  const PassableCells& passable_;
  const Ground& ground_ = passable_.ground();
  float radius_ = passable_.sweep_radius();
  float cell_size_ = passable_.grid().cell_size;
  std::uint64_t id_;
  const Ground::Obstacle& obstacle_;
  Breach breach_;
};

}  // namespace

Breach find_breach(const PassableCells& passable, std::uint64_t obstacle) {
  return BreachFinder(passable, obstacle).find();
}

}  // namespace droveway
