#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "host/ground/floor_heights.h"
#include "host/ground/wall_index.h"
#include "host/model/features.h"
#include "host/row_pool.h"

namespace droveway {

// A map's areas, and what each faction makes of them. The outline of an area is a wall to those that it bars.
class Areas {
 public:
  struct Placed {
    Area area;
    Box bounds;
    Band band;
    std::uint32_t barred = 0;  // the faction_bit of each faction that may not enter
    Range walls;
  };

  Areas(const FloorHeights& heights, const CellCosts& costs, WallIndex& walls, Tables& tables)
      : heights_(heights), costs_(costs), walls_(walls), tables_(tables), by_tile_(grid_.tile_count()) {}

  [[nodiscard]] const std::map<AreaId, Placed>& all() const { return areas_; }
  [[nodiscard]] const auto& profiles() const { return profiles_; }
  [[nodiscard]] Profile profile(Faction faction, std::uint32_t kind) const;

  // The id must be free.
  const Placed& add(AreaId id, const Area& area);
  void remove(AreaId id);
  // Returns the areas of that kind.
  std::vector<const Placed*> set_profile(Faction faction, std::uint32_t kind, const Profile& profile);

  // True inside an area that bars a faction of `heeds`.
  [[nodiscard]] bool bars(Spot point, std::uint32_t heeds) const;
  [[nodiscard]] bool has_any_in(int tile) const { return !by_tile_[tile].empty(); }
  // The faction_bit of each faction that some area of the tile bars.
  [[nodiscard]] std::uint32_t barred_in(int tile) const;
  // A FieldCell weight per cell of the tile; none if all are plain. Where areas overlap, the highest id counts.
  [[nodiscard]] std::vector<std::uint8_t> weights(int tile, Faction faction) const;

  // No ground multiplies a walker's speed by more. At least 1.
  [[nodiscard]] float top_speed() const { return speeds_.empty() ? 1 : std::max(speeds_.rbegin()->first, 1.0F); }
  // Brings the tile up to date for the stages; see SpeedsView.
  void publish_speeds(int tile);

 private:
  struct Entry {
    AreaId id;
    const Placed* placed;
  };

  void fence(Placed& placed);
  void count_speed(std::optional<float> speed, int change);
  [[nodiscard]] float speed_of(const Area& area, Faction faction) const;
  // Sets each cell of the tile that an area covers to `value_of(area)`.
  template <class Value, class ValueOf>
  void paint(int tile, Value* cells, const ValueOf& value_of) const;

  const FloorHeights& heights_;
  const Grid& grid_ = heights_.grid();
  const CellCosts& costs_;
  WallIndex& walls_;
  Tables& tables_;
  RowPool speed_rows_;
  std::map<float, std::int64_t> speeds_;  // how many areas and profiles give each
  std::map<AreaId, Placed> areas_;
  std::map<std::pair<std::uint32_t, Faction>, Profile> profiles_;  // by kind and faction
  std::vector<std::vector<Entry>> by_tile_;                        // in ascending id
};

}  // namespace droveway
