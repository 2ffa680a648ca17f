#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "host/ground/bypass.h"
#include "kernels/backend.h"

namespace droveway {

// The cost layer that both planners read. Ground costs more in proportion as a crowd on it is slowed, so a queue
// weighs against a detour with nothing to tune.
class Congestion {
 public:
  explicit Congestion(const FloorHeights& heights)
      : heights_(heights),
        grid_(heights.grid()),
        tiles_(grid_.tile_count()),
        changed_in_(grid_.tile_count()),
        bypass_(grid_) {}

  // Once per tick. It looks at a slice of the agents, and publishes new weights twice a second.
  // `ground` must be up to date.
  void observe(const Ground& ground, const Tables& tables, const TickSettings& settings, std::uint64_t tick);

  // A FieldCell weight per cell. Null where all are kPlainWeight.
  [[nodiscard]] const std::uint8_t* weights(int tile) const {
    return tiles_[tile] && tiles_[tile]->costly ? tiles_[tile]->weights.data() : nullptr;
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

  // What the slowed agents round a cell add up to.
  struct Sample {
    float cover = 0;  // the part of the ground under them
    float votes = 0;  // their number, by nearness
    float pace = 0;   // the same, times their pace
    float price = 0;  // the cost that this calls for, beyond that of free ground
    bool in_jam = false;
  };

  struct Tile {
    std::array<Sample, kTileCells> samples{};
    std::array<std::uint8_t, kTileCells> weights{};
    bool costly = false;
  };

  void add_agent(Spot position, float radius, float pace);
  Tile& live_tile(int index);
  void set_prices();
  void discount_jams_with_no_bypass(const Ground& ground, Size size);
  void gather_jam(const Ground& ground, Size size, Cell first);
  void publish();
  [[nodiscard]] Sample* sample_at(Cell cell) const;

  const FloorHeights& heights_;
  Grid grid_;
  std::vector<std::unique_ptr<Tile>> tiles_;
  std::vector<std::unique_ptr<Tile>> spare_;
  std::vector<int> live_;
  std::vector<std::uint64_t> changed_in_;
  std::uint64_t revision_ = 0;
  BypassSearch bypass_;
  std::vector<Cell> jam_;
  std::vector<Cell> core_;
};

}  // namespace droveway
