#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <vector>

#include "host/ground/areas.h"
#include "host/ground/clearance.h"
#include "host/ground/congestion.h"
#include "host/ground/wall_index.h"
#include "host/model/map.h"
#include "kernels/growth.h"
#include "kernels/workers.h"

namespace droveway {

// The map, with its obstacles, areas and links: exact walls for collisions, and a tiled clearance grid for planning.
// Edits only mark tiles; each is rebuilt once, when it is next needed.
class Ground {
 public:
  struct Obstacle {
    Zone zone;
    Elevation z;  // as given
    std::uint32_t kind = 0;
    std::optional<float> break_cost;
    Box bounds;
    Range walls;
  };

  struct Edition {
    std::uint32_t number = 0;  // counts the times that a tile has been rebuilt
    Box changed;               // no cell that it does not meet differs from the last
  };

  // The map must have passed check_map.
  Ground(Map map, Tables& tables);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const Map& map() const { return map_; }
  [[nodiscard]] const FloorHeights& heights() const { return heights_; }
  [[nodiscard]] const Box& bounds() const { return map_.bounds; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

  // Counts every change but those of holding agents.
  [[nodiscard]] std::uint64_t edit_count() const { return edit_count_; }

  // Counts the updates that rebuilt any tile.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  [[nodiscard]] bool has_obstacle(std::uint64_t id) const { return obstacles_.contains(id); }
  [[nodiscard]] const Shape& shape_of(std::uint64_t id) const { return obstacles_.at(id).zone.shape; }
  [[nodiscard]] const std::unordered_map<std::uint64_t, Obstacle>& obstacles() const { return obstacles_; }
  void add_obstacle(std::uint64_t id, const Shape& shape, const Elevation& z = {}, std::uint32_t kind = 0,
                    std::optional<float> break_cost = {});
  void remove_obstacle(std::uint64_t id);
  // Those that have a break cost, by id.
  [[nodiscard]] const std::map<std::uint64_t, const Obstacle*>& breakables() const { return breakables_; }
  // The sum of those of the obstacles that a disc would meet on a short, level slide. Nothing if it would meet a wall
  // that cannot be broken.
  [[nodiscard]] std::optional<float> cost_to_break(Spot from, Vec2 to, float radius, std::uint32_t heeds) const;

  // Each setter adds or replaces, and does nothing if nothing would change.
  [[nodiscard]] const Areas& areas() const { return areas_; }
  void set_area(AreaId id, const Area& area);
  void remove_area(AreaId id);
  void set_profile(Faction faction, std::uint32_t kind, const Profile& profile);
  [[nodiscard]] const std::map<LinkId, Link>& links() const { return links_; }
  void set_link(LinkId id, const Link& link);
  void remove_link(LinkId id);
  // Where its ends land: `from`, then `to`.
  [[nodiscard]] std::array<Spot, 2> ends_of(const Link& link) const;
  // In metres of plain ground.
  [[nodiscard]] float cost_of(const Link& link) const;

  // A holding agent is an obstacle to every planner, but is not solid: fits and is_solid pass over it.
  // It becomes one in place_holders.
  void set_holder(Handle agent, Spot position, float radius, std::uint32_t layers);
  void remove_holder(Handle agent);
  [[nodiscard]] bool has_holders() const { return !holders_.empty(); }
  // Places those of so many tiles. The rest wait for the next call.
  void place_holders(int tiles);

  Congestion& congestion() { return congestion_; }
  [[nodiscard]] const Congestion& congestion() const { return congestion_; }

  // Prepares for agents of this radius that look this far beyond their edge. Costs nothing if it already is.
  void serve(float radius, float look_ahead);
  // Once per tick. Every few seconds it falls back to what has been served since the last time.
  void forget_unserved(std::uint64_t tick);
  // The largest size that it serves.
  [[nodiscard]] Size cap() const { return cap_; }

  // The bounds of the edits that may have made some ground solid, or barred it.
  [[nodiscard]] const std::vector<Box>& covered() const { return covered_; }
  // True if some edit may have done the opposite.
  [[nodiscard]] bool has_uncovered() const { return has_uncovered_; }
  void forget_edits() {
    clear_and_trim(covered_);
    has_uncovered_ = false;
  }

  // Brings walls(), is_solid and fits up to date.
  void update_walls() { walls_.update(); }
  // Brings everything up to date, and adds the tiles that edits have touched to `rebuilt`. If it is interrupted, the
  // next call starts again.
  void update(Workers& workers, TileSet& rebuilt);

  [[nodiscard]] const WallIndex& walls() const { return walls_; }
  // True inside an obstacle or a blocked cell, off the map, and where a faction of `heeds` is barred.
  [[nodiscard]] bool is_solid(Spot point, std::uint32_t heeds = 0) const;
  // For any radius, served or not.
  [[nodiscard]] bool fits(Spot point, float radius, std::uint32_t heeds = 0) const;
  // True if a disc can slide along the ground to a point. `heeds` is as Heeds::layers, and the radius must be served.
  [[nodiscard]] bool is_clear(Spot from, Vec2 to, float radius, std::uint32_t heeds, LastHits* last = nullptr) const {
    return heights_.is_stacked() ? slide(from, to, radius, heeds).has_value()
                                 : walls_.is_clear(from, to, radius, {heeds}, last);
  }
  // The same, if it has to end on that spot's floor.
  [[nodiscard]] bool is_clear(Spot from, Spot to, float radius, std::uint32_t heeds, LastHits* last = nullptr) const {
    if (!heights_.is_stacked()) return walls_.is_clear(from, to, radius, {heeds}, last);
    const std::optional<float> height = slide(from, to, radius, heeds);
    return height && heights_.is_same_floor(*height, to.z);
  }
  // How far along that line the disc gets, from 0 to 1.
  [[nodiscard]] float clear_part(Spot from, Vec2 to, float radius, std::uint32_t heeds) const;

  // The lowest faction that every area, profile and link treats as it does this one.
  [[nodiscard]] Faction kin_of(Faction faction) const {
    return static_cast<Faction>(std::ranges::find(treatments_, treatments_[faction]) - treatments_.begin());
  }

  [[nodiscard]] const Edition& edition_of(int tile) const { return editions_[tile]; }
  // Null for a tile with no wall in or near it.
  [[nodiscard]] const TileClearance* clearance(int tile) const { return clearances_[tile].get(); }
  // 0 off the grid.
  [[nodiscard]] Size step_clearance(Cell cell, int step) const;
  [[nodiscard]] Size centre_clearance(Cell cell) const;
  // The same for a straight step by way of gap points; 0 if that is no better.
  [[nodiscard]] Size squeeze_clearance(Cell cell, int step) const;
  // The cell's centre, if it has none. See GapTile.
  [[nodiscard]] Spot gap_point(Cell cell) const {
    return {GapsView{tables_.gap_directory.data(), tables_.gap_tiles.data()}.point(grid_, cell),
            heights_.tread(cell).height};
  }
  // Of a step to `next`, as FloorHeights::beyond gives it. One to another floor has the lesser of its two centres'.
  // Squeezes count.
  [[nodiscard]] Size clearance_toward(Cell cell, int step, Cell next) const;
  // Where a step ends, on whichever floor. Nothing if it has no room for this size. Squeezes do not count.
  [[nodiscard]] std::optional<Cell> step_from(Cell cell, int step, Size size) const;

 private:
  friend class Resume;

  struct Holder {
    Spot position;
    float radius = 0;
    std::uint32_t layers = 0;
    Range walls;  // none until it is placed
  };

  void place(Obstacle& obstacle);
  void place(Handle agent);
  [[nodiscard]] int tile_of(const Holder& holder) const { return grid_.tile_of(grid_.cell_at(holder.position)); }
  // The height at which it arrives, if it does.
  [[nodiscard]] std::optional<float> slide(Spot from, Vec2 to, float radius, std::uint32_t heeds) const;
  // Marks the cells whose clearance or steps an edit within these bounds can change.
  void touch(const Box& edited);
  void cover(const Box& edited);
  void uncover(const Box& edited);
  // Adds a rule to the factions that something is not open to, or with a `sign` of -1 takes it away.
  void single_out(std::uint32_t open_to, std::uint64_t rule, int sign);
  void touch_ends(const Link& link);
  [[nodiscard]] bool is_off_map(const Box& box) const;
  [[nodiscard]] std::bitset<kTileCells> solid_cells(int tile, const Box& within) const;
  void rebuild_clearance(int tile, Box within);
  void publish_gaps(int tile);

  Tables& tables_;
  Map map_;
  Grid grid_;
  FloorHeights heights_;
  WallIndex walls_;
  Congestion congestion_;
  Areas areas_;
  std::map<LinkId, Link> links_;
  std::unordered_map<Handle, Holder> holders_;
  std::set<std::pair<int, Handle>> unplaced_;  // holders, by tile
  int next_to_place_ = 0;                      // a tile
  std::unordered_map<std::uint64_t, Obstacle> obstacles_;
  std::map<std::uint64_t, const Obstacle*> breakables_;
  std::map<std::uint32_t, std::uint64_t> breakable_walls_;  // their ids, by the row of their first wall
  std::vector<Obstacle> map_obstacles_;
  std::vector<std::vector<const Obstacle*>> tile_obstacles_;
  std::vector<std::unique_ptr<TileClearance>> clearances_;
  std::vector<Edition> editions_;
  std::vector<Box> covered_;
  bool has_uncovered_ = false;
  std::array<std::uint64_t, kFactions>
      treatments_{};  // by faction: the sum of the hashes of the rules that single it out
  RowPool gap_rows_;
  TileSet stale_;
  std::vector<Box> stale_parts_;                 // by place in stale_
  Size cap_ = static_cast<Size>(kSizesPerCell);  // clearance is measured as far as the largest agent needs
  bool cap_grew_ = false;
  Size served_cap_ = 0;  // these two since it last fell back
  float served_reach_ = 0;
  std::uint64_t hash_ = 0;
  std::uint64_t edit_count_ = 0;
  std::uint64_t revision_ = 0;
};

// The bounds of a link's end, which is `from` or `to`.
Box bounds_of_end(const Link& link, Vec2 end);

}  // namespace droveway
