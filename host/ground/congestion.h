#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "host/ground/bypass.h"
#include "host/row_pool.h"
#include "kernels/backend.h"

namespace droveway {

// The cost layer that both planners read. Ground costs more in proportion as a crowd on it is slowed, so a queue
// weighs against a detour with nothing to tune.
class Congestion {
 public:
  Congestion(const FloorHeights& heights, Tables& tables)
      : heights_(heights),
        grid_(heights.grid()),
        tables_(tables),
        prices_(grid_.tile_count()),
        changed_in_(grid_.tile_count()),
        bypass_(grid_) {}

  // A survey begins twice a second, if the last has ended. The back end prices the tiles that have slowed agents, jams
  // with no way round are discounted, and the weights ease toward the result. Each step has a budget for one tick.
  // These two are called before and after the back end steps. The first gives TickRequest::price_from.
  std::optional<int> begin_tick(std::uint64_t tick, float tick_rate);
  void end_tick(std::span<const PricedTile> priced, const Ground& ground, Size size);

  // A FieldCell weight per cell. Null where all are kPlainWeight.
  [[nodiscard]] const std::uint8_t* weights(int tile) const {
    const std::int32_t row = costly_count_ > 0 ? tables_.congestion_directory[tile] : -1;
    return row >= 0 ? tables_.congestion_tiles[row].weights : nullptr;
  }
  [[nodiscard]] std::uint8_t weight(Cell cell) const {
    const std::uint8_t* all = weights(grid_.tile_of(cell));
    return all != nullptr ? all[local_index(cell)] : kPlainWeight;
  }
  // What a straight walk costs beyond its length, in metres.
  [[nodiscard]] float delay_along(Spot from, Vec2 to) const;

  // Counts the times that any weight has changed.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  [[nodiscard]] std::uint64_t revision_of(int tile) const { return changed_in_[tile]; }

 private:
  friend class Resume;

  enum class Phase : std::uint8_t { kIdle, kPricing, kJudging, kPublishing };

  struct Prices {
    std::array<std::uint8_t, kTileCells> prices;  // see PricedTile
    std::array<std::uint8_t, kTileCells> judged;  // not 0 for a cell of a jam that has been
  };

  // The most work on jams that can be saved up, in cells.
  static constexpr std::int64_t kMostCredit = 32'768;

  void add_prices(const PricedTile& priced);
  // These return true once they have passed the last tile.
  bool discount_jams_with_no_bypass(const Ground& ground, Size size);
  bool publish();
  // Fills jam_ with the priced cells that are joined to `first`.
  void gather_jam(const Ground& ground, Size size, Cell first);
  void judge_jam(const Ground& ground, Size size);
  [[nodiscard]] std::uint8_t& price_at(Cell cell) const {
    return prices_[grid_.tile_of(cell)]->prices[local_index(cell)];
  }
  // Returns true if any differ from before.
  bool set_weights(int tile, const CongestionTile& fresh);

  const FloorHeights& heights_;
  Grid grid_;
  Tables& tables_;
  RowPool rows_;
  int costly_count_ = 0;  // of tiles
  Phase phase_ = Phase::kIdle;
  int next_tile_ = 0;  // of the phase
  std::int64_t credit_ = kMostCredit;
  std::vector<std::unique_ptr<Prices>> prices_;  // by tile, during a survey
  std::vector<std::unique_ptr<Prices>> spare_;
  std::vector<std::uint64_t> changed_in_;
  std::uint64_t revision_ = 0;
  BypassSearch bypass_;
  std::vector<Cell> jam_;
  std::vector<Cell> core_;
};

}  // namespace droveway
