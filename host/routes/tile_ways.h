#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "host/four.h"
#include "host/ground/passable_tile.h"

namespace droveway {

// The cheapest ways within one tile, from each of its cells to each of a few ends. A route is read off these, so
// no search of cells is needed. Travellers who see a tile alike share one. It is worked out when it is first read, on
// any thread, so an edit where nobody plans costs little.
class TileWays {
 public:
  struct Layout {
    std::shared_ptr<const PassableTile> cells;
    std::vector<std::uint8_t> prices;  // of congestion, as weights; none if all are plain
    std::vector<std::uint16_t> ends;
    bool operator==(const Layout&) const = default;
  };

  // How much has been worked out: the costs between the ends, and then the steps toward them.
  enum class Detail : std::uint8_t { kNone, kCosts, kWhole };

  explicit TileWays(Layout layout);
  // Keeps its memory. Nobody may be reading it.
  void set_prices(std::span<const std::uint8_t> prices);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] int end_count() const { return static_cast<int>(layout_.ends.size()); }
  // The end at a cell, or -1.
  [[nodiscard]] int end_at(int cell) const;
  // The first end of its region.
  [[nodiscard]] int first_joined_to(int end) const;
  // To each end, in fours. kUnreached for one in another region, and past the last.
  [[nodiscard]] std::span<const FourCosts> costs_from(int end) const {
    need(Detail::kCosts);
    return {&costs_[end * fours_], fours_};
  }
  void need(Detail detail) const {
    if (detail_.load(std::memory_order_acquire) < detail) solve(detail);
  }

  // For these two, the cell must be in the end's region.
  [[nodiscard]] std::uint32_t cost(int cell, int end) const;
  // Appends the cells where the way turns, with its first and last. `first` is the tile's first cell.
  void trace(int cell, int end, Cell first, std::vector<Cell>& turns) const;

 private:
  void weigh();
  void solve(Detail detail) const;
  // Visits each run of like steps on the way: its first cell, the step and the count.
  template <class Visit>
  void for_runs(int cell, int end, const Visit& visit) const;

  mutable std::atomic<Detail> detail_{Detail::kNone};
  bool is_open_ = false;  // plain open ground, which needs no steps
  Layout layout_;
  std::vector<std::uint8_t> weights_;  // with congestion; none if all are plain
  std::size_t fours_;                  // in a row of costs_
  mutable std::vector<FourCosts> costs_;
  mutable std::vector<std::uint8_t> steps_toward_;  // by end, then 4 bits per cell
  mutable std::mutex mutex_;
};

}  // namespace droveway
