#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "host/ground/census.h"
#include "host/ground/ground.h"

namespace droveway {

// Cells of one tile that are joined within it. Numbered from 1; a cell that is too tight is in region 0.
using Region = std::uint16_t;

using TileSteps = std::array<std::uint8_t, kTileCells>;  // a bit per open step

// One tile as some travellers see it. It never changes, and all who see the tile alike share it.
struct PassableTile {
  [[nodiscard]] std::uint8_t weight(int cell) const { return weights.empty() ? kPlainWeight : weights[cell]; }
  [[nodiscard]] bool is_like(const PassableTile& other) const {
    return this == &other || (steps == other.steps && is_squeezed == other.is_squeezed &&
                              is_barred == other.is_barred && weights == other.weights && regions == other.regions);
  }

  TileSteps steps{};
  std::array<Region, kTileCells> regions{};
  std::vector<std::uint8_t> weights;  // see Areas::weights
  Region region_count = 0;
  std::uint8_t lightest = kPlainWeight;
  bool is_squeezed = false;  // some step is open only by way of gap points
  bool is_barred = false;    // a barred area closes some of it
};

// A tile, and whom else it is right for.
struct TileReading {
  [[nodiscard]] bool holds_for(Traveller traveller, std::uint32_t tile_edition) const {
    return edition == tile_edition && least <= traveller.size && traveller.size <= most &&
           (factions >> traveller.faction & 1U) != 0;
  }

  std::shared_ptr<const PassableTile> tile;
  std::uint32_t edition = 0;  // see Ground::edition_of
  Size least = 0;             // no clearance in the tile lies between these two sizes
  Size most = 0;
  std::uint16_t factions = 0;  // a bit for each
};

// The ground must be up to date and serve the size. With the same traveller's last reading, an edit costs by its cells.
TileReading read_tile(const Ground& ground, int tile, Traveller traveller, const TileReading& last);

// With every step open, and no weights. There is only this one.
const std::shared_ptr<const PassableTile>& open_tile();
// With no cell open.
const std::shared_ptr<const PassableTile>& closed_tile();

}  // namespace droveway
