#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/backend.h"
#include "kernels/cpu/stage_set.h"
#include "kernels/cpu/tile_sweeps.h"
#include "kernels/stages/field_fill.h"

namespace droveway {

// Solves fields in place, one at a time and tile by tile, cheapest tile first. That order only saves work: any order
// gives the same field. It can stop and go on later.
class FieldSolver {
 public:
  FieldSolver(const StageSet& stages, Tables& tables) : stages_(stages), tables_(tables) {}

  // The batch must last until finish, and the table of field tiles must have its rows.
  void begin(const FieldBatch& batch, const BatchField& whole);
  // The first part of that alone.
  void fill(const FieldBatch& batch, const BatchField& field);
  // Does about the work of this many tiles, or what is left.
  void advance(int tiles);
  // Does nothing unless a field is unfinished.
  void finish();
  void abandon();

 private:
  struct Waiting {
    std::uint32_t cost = kUnreached;  // the lowest that has reached it since it was last relaxed
    Cell entry;                       // where that did
    bool is_seeded = false;           // a goal or a link gave it costs that the tiles beside it have not seen
  };

  // Tiles and cells are numbered as in FieldLink.
  [[nodiscard]] const PendingTile& pending(std::uint32_t tile) const { return pending_[tile - first_]; }
  [[nodiscard]] FieldTile& cells_of(std::uint32_t tile) const {
    return tables_.field_tiles.results()[pending(tile).row];
  }
  [[nodiscard]] FieldCell& cell(std::uint32_t node) const {
    return cells_of(node / kTileCells).cells[node % kTileCells];
  }
  void work(std::int64_t visits);
  void wake(std::uint32_t tile, std::uint32_t cost, Cell entry);
  void seed(std::uint32_t node);
  void load_rim(std::uint32_t tile);
  void relax(std::uint32_t tile);
  void wake_beyond(std::uint32_t tile, Cell edge);
  void spread_along_links(std::uint32_t tile);

  const StageSet& stages_;
  Tables& tables_;
  std::unique_ptr<SweepSpace> space_ = std::make_unique<SweepSpace>();
  std::vector<PendingTile> pending_;  // by tile of the field
  std::uint32_t first_ = 0;
  std::uint32_t end_ = 0;
  std::uint32_t headed_ = 0;  // the tiles before it have their headings
  std::span<const FieldLink> links_;
  std::vector<FieldLink> links_by_end_;
  std::vector<Waiting> waiting_;     // by tile of the field
  std::vector<std::uint64_t> heap_;  // a cost above a tile; void unless that is still the tile's cost
};

}  // namespace droveway
