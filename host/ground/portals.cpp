#include "host/ground/passable_cells.h"

// Both tiles at a border apply these rules to the same steps, so each portal has a twin.
namespace droveway {
namespace {

// One portal stands for at most this many cells of border.
constexpr int kPortalSpan = 16;

// The open steps over one side of a tile. A run is a stretch of them whose cells are joined along the border, and cost
// the same, on both sides.
void add_straight_portals(const PassableTile& own, const PassableTile& beyond, int out, std::vector<Portal>& portals) {
  constexpr int kLast = kTileSide - 1;
  const int along = out == kEast || out == kWest ? kNorth : kEast;
  const int stride = local_offset(along);
  const int across = kLast * local_offset(along == kNorth ? kEast : kNorth);
  const int own_first = out < kSteps / 2 ? across : 0;
  const int other_first = across - own_first;
  const auto crosses = [&](int place) { return has_step(own.steps[own_first + place * stride], out); };
  const auto goes_on = [&](const PassableTile& tile, int cell) {
    return has_step(tile.steps[cell], along) && tile.weight(cell) == tile.weight(cell + stride);
  };
  for (int place = 0; place < kTileSide; ++place) {
    if (!crosses(place)) continue;
    const int first = place;
    while (place < kLast && crosses(place + 1) && goes_on(own, own_first + place * stride) &&
           goes_on(beyond, other_first + place * stride))
      ++place;
    const int span = place - first + 1;
    const int count = (span + kPortalSpan - 1) / kPortalSpan;
    for (int part = 0; part < count; ++part) {
      const int cell = own_first + (first + (2 * part + 1) * span / (2 * count)) * stride;
      portals.push_back({static_cast<std::uint16_t>(cell), static_cast<std::uint8_t>(out)});
    }
  }
}

}  // namespace

void find_portals(const PassableCells& passable, int tile, std::vector<Portal>& portals) {
  constexpr int kLast = kTileSide - 1;
  const PassableTile& own = passable.tile(tile);
  std::array<const PassableTile*, kSteps / 2> sides{};
  portals.clear();
  for (int out = 0; out < kSteps; out += 2) {
    const int beside = passable.grid().tile_beside(tile, out);
    sides[out / 2] = beside >= 0 ? &passable.tile(beside) : closed_tile().get();
    add_straight_portals(own, *sides[out / 2], out, portals);
  }
  if (&own == open_tile().get() && std::ranges::count(sides, &own) == kSteps / 2) return;

  // A diagonal step needs a portal only where two straight steps cannot replace it.
  const auto by_corner = [&](Cell cell, int first, int second) {
    const Cell corner = cell + step_offset(first);
    return has_step(own.steps[local_index(cell)], first) &&
           has_step((is_in_tile(corner) ? own : *sides[first / 2]).steps[local_index(corner)], second);
  };
  for (int y = 0; y < kTileSide; ++y) {
    for (int x = 0; x < kTileSide; x += y == 0 || y == kLast ? 1 : kLast) {
      const Cell cell{x, y};
      DW_UNROLL
      for (int step = kNorthEast; step < kSteps; step += 2) {
        const int right = step - 1;
        const int left = (step + 1) % kSteps;
        if (has_step(own.steps[local_index(cell)], step) && !is_in_tile(cell + step_offset(step)) &&
            !by_corner(cell, right, left) && !by_corner(cell, left, right))
          portals.push_back({static_cast<std::uint16_t>(local_index(cell)), static_cast<std::uint8_t>(step)});
      }
    }
  }
}

}  // namespace droveway
