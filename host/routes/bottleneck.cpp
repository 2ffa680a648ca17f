#include "host/routes/bottleneck.h"

#include <algorithm>
#include <map>
#include <queue>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "host/ground/places.h"
#include "host/routes/goal_cells.h"
#include "host/shape_math.h"
#include "kernels/check_in.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

// The way to a cell. Its room is the least on any of its steps: see WidestWay::room_on.
struct Way {
  int room;
  float to_goal;  // from the tightest place
  Cell cell;
  Spot tightest;
  std::optional<LinkId> link;

  // Of ways with equal room, the one that is tightest nearer to the goal.
  bool operator<(const Way& other) const {
    return std::tuple(room, other.to_goal, cell.floor, cell.y, cell.x) <
           std::tuple(other.room, to_goal, other.cell.floor, other.cell.y, other.cell.x);
  }
};

class WidestWay {
 public:
  WidestWay(const PassableCells& passable, const Goals& goals) : passable_(passable), goals_(goals) {
    for (int tile = 0; tile < grid_.tile_count(); ++tile) {
      for (Region region = 1; region <= passable.tile(tile).region_count; ++region)
        regions_[passable.island(tile, region)].emplace_back(tile, region);
    }
  }

  [[nodiscard]] int free_room() const { return size_ + 1; }
  [[nodiscard]] int held_room() const { return size_; }

  // It searches from the side that has less ground.
  std::optional<Way> find(Spot from, std::optional<Cell> anchor) {
    constexpr std::size_t kStepsBetweenChecks = 4096;
    std::vector<Cell> starts = anchor ? std::vector{*anchor} : cells_round(from);
    std::vector<Cell> ends = goal_cells();
    const bool is_backward = extent_of(ends) < extent_of(starts);
    if (is_backward) starts.swap(ends);
    list_links(is_backward);
    std::unordered_set<Node> last;
    for (const Cell cell : ends) last.insert(node_of(cell));
    for (const Cell cell : last.empty() ? std::vector<Cell>() : starts) open_.push({free_room(), 0, cell, from});
    for (std::size_t steps = 0; !open_.empty(); ++steps) {
      if (steps % kStepsBetweenChecks == 0) check_in();
      const Way way = open_.top();
      open_.pop();
      const Node node = node_of(way.cell);
      if (!reached_.insert(node).second) continue;
      if (last.contains(node)) return way;
      passable_.is_open(way.cell) ? leave_island(way) : leave(way, way.cell);
      for (auto [entry, end] = links_.equal_range(node); entry != end; ++entry) {
        const Way& over = entry->second;
        open_.push(over.room < way.room ? over : Way{way.room, way.to_goal, over.cell, way.tightest, way.link});
      }
    }
    return std::nullopt;
  }

 private:
  // An island, or one cell that is too tight.
  using Node = std::uint64_t;
  static constexpr int kClosedLinkRoom = 0;

  [[nodiscard]] Node node_of(Cell cell) const {
    return passable_.is_open(cell) ? passable_.island(cell) : Node{1} << 32U | static_cast<Node>(grid_.index_of(cell));
  }
  [[nodiscard]] bool is_in_view(Spot from, Vec2 to) const { return ground_.is_clear(from, to, kWallSlop, barred_); }

  [[nodiscard]] std::vector<Cell> cells_round(Spot from) const {
    std::vector<Cell> cells;
    const Cell own = heights_.cell_at(from);
    for (int step = 0; step <= kSteps; ++step) {
      const std::optional<Cell> cell = step < kSteps ? heights_.beyond(own, step) : own;
      if (cell && is_in_view(from, ground_.gap_point(*cell))) cells.push_back(*cell);
    }
    return cells;
  }

  // One for each island that reaches the goal, or if there is none, those that see it.
  [[nodiscard]] std::vector<Cell> goal_cells() const {
    std::vector<Cell> cells;
    std::unordered_set<Node> nodes;
    const GoalCells open(passable_, goals_);
    for (const GoalCell& end : open.all()) {
      const Cell cell = grid_.first_cell(end.tile) + local_cell(end.cell);
      if (nodes.insert(node_of(cell)).second) cells.push_back(cell);
    }
    for (const Zone& goal : cells.empty() ? std::span(goals_) : std::span<const Zone>()) {
      const Box around = widened(bounds_of(goal.shape), radius_ + grid_.cell_size);
      for_tiles_in(grid_, around, [&](int tile) {
        for_cells_in(grid_, tile, around, [&](Cell cell) {
          const Spot point = ground_.gap_point(cell);
          if (distance_to(goal, point) <= radius_ + grid_.cell_size && !ground_.is_solid(point, barred_) &&
              is_in_view(point, nearest_in(goal.shape, point)))
            cells.push_back(cell);
        });
      });
    }
    return cells;
  }

  // In regions.
  [[nodiscard]] std::size_t extent_of(std::span<const Cell> cells) const {
    std::size_t extent = 0;
    for (const Cell cell : cells) extent += passable_.is_open(cell) ? regions_.at(passable_.island(cell)).size() : 0;
    return extent;
  }

  void list_links(bool is_backward) {
    const auto add = [&](Cell from, Cell to, Spot start, int room, LinkId id) {
      if (is_backward) std::swap(from, to);
      links_.emplace(node_of(from), Way{room, 0, to, start, id});
    };
    for (const auto& [id, link] : ground_.links()) {
      for (const Connection& connection : passable_.connections_of(id)) {
        if (connection.is_portal) add(connection.from, connection.to, {}, free_room(), id);
      }
      const auto [from, to] = ground_.ends_of(link);
      const bool is_open = !link.off && (link.open_to >> passable_.traveller().faction & 1U) != 0;
      // Where an open link has no connection, an end is too tight.
      const auto cell_of = [&](Spot end, bool may_take) {
        return (may_take ? std::nullopt : anchor_of(passable_, end)).value_or(heights_.cell_at(end));
      };
      for (const auto& [start, end, may_take] : {std::tuple(from, to, is_open), {to, from, is_open && !link.one_way}})
        add(cell_of(start, may_take), cell_of(end, may_take), start, may_take ? free_room() : kClosedLinkRoom, id);
    }
  }

  void leave_island(const Way& way) {
    for (const auto& [tile, region] : regions_.at(passable_.island(way.cell))) {
      const PassableTile& cells = passable_.tile(tile);
      if (&cells == open_tile().get()) continue;
      check_in();
      for (int index = 0; index < kTileCells; ++index) {
        if (cells.regions[index] == region && cells.steps[index] != 0xff)
          leave(way, grid_.first_cell(tile) + local_cell(index));
      }
    }
  }

  void leave(const Way& way, Cell cell) {
    for (int step = 0; step < kSteps; ++step) {
      const std::optional<Cell> next =
          has_step(passable_.steps(cell), step) ? std::nullopt : heights_.beyond(cell, step);
      if (!next || reached_.contains(node_of(*next))) continue;
      const int room = room_on(cell, step, *next);
      if (room == 0) continue;
      const Spot middle((ground_.gap_point(cell) + ground_.gap_point(*next)) * 0.5F, heights_.centre(cell).z);
      open_.push(room < way.room ? Way{room, length(nearest_in(goals_, middle) - middle), *next, middle}
                                 : Way{way.room, way.to_goal, *next, way.tightest, way.link});
    }
  }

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
    return ground_.has_holders() && ground_.is_clear(from, to, radius_, barred_) &&
                   !ground_.is_clear(from, to, radius_, kAllLayers)
               ? held_room()
               : clearance;
  }

  const PassableCells& passable_;
  const Goals& goals_;
  const Ground& ground_ = passable_.ground();
  const FloorHeights& heights_ = ground_.heights();
  const Grid& grid_ = ground_.grid();
  std::uint32_t barred_ = faction_bit(passable_.traveller().faction);
  bool is_barred_anywhere_ =
      std::ranges::any_of(ground_.areas().all(), [&](const auto& area) { return (area.second.barred & barred_) != 0; });
  Size size_ = passable_.size();
  float radius_ = passable_.sweep_radius();
  std::unordered_map<Island, std::vector<std::pair<int, Region>>> regions_;
  std::multimap<Node, Way> links_;
  std::unordered_set<Node> reached_;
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

std::optional<Bottleneck> find_bottleneck(const PassableCells& passable, Spot from, std::optional<Cell> anchor,
                                          const Goals& goals) {
  const Ground& ground = passable.ground();
  const Faction faction = passable.traveller().faction;
  WidestWay search(passable, goals);
  const std::optional<Way> way = search.find(from, anchor);
  if (!way) return std::nullopt;
  if (way->link) return Bottleneck{.position = way->tightest, .link = way->link};
  // A goal that the agent can see but not stand at is itself the tight place.
  const Spot last = ground.heights().centre(way->cell);
  const Spot tightest = way->room == search.free_room() ? Spot(nearest_in(goals, last), last.z) : way->tightest;
  Bottleneck result{tightest, 0, way->room == search.held_room()};

  // The grid knows the place to a cell. Crossing from wall to wall a few times finds the narrowest line.
  const float reach = passable.sweep_radius() + 2 * ground.grid().cell_size;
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
