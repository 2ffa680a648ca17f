#include "host/ground/passable_cells.h"

// Both tiles at a border apply these rules to the same steps, so each portal has a twin.
namespace droveway {
namespace {

// One portal stands for at most this many cells of border.
constexpr int kPortalSpan = 11;

void add_portal(std::vector<Portal>& portals, Cell cell, int step) {
  portals.push_back({static_cast<std::uint16_t>(local_index(cell)), static_cast<std::uint8_t>(step)});
}

// A run is a stretch of open steps across the border, whose cells are joined along it, and cost the same, on both
// sides.
void add_straight_portals(const PassableCells& passable, Cell corner, int out, int along,
                          std::vector<Portal>& portals) {
  const auto cell_at = [&](int place) {
    return corner + Cell{step_offset(along).x * place, step_offset(along).y * place};
  };
  const auto crosses = [&](int place) { return has_step(passable.steps(cell_at(place)), out); };
  const auto joins_next = [&](int place) {
    return place + 1 < kTileSide && crosses(place + 1) && has_step(passable.steps(cell_at(place)), along) &&
           has_step(passable.steps(cell_at(place) + step_offset(out)), along) &&
           passable.weight(cell_at(place)) == passable.weight(cell_at(place + 1)) &&
           passable.weight(cell_at(place) + step_offset(out)) == passable.weight(cell_at(place + 1) + step_offset(out));
  };
  for (int place = 0; place < kTileSide; ++place) {
    if (!crosses(place)) continue;
    const int first = place;
    while (joins_next(place)) ++place;
    const int span = place - first + 1;
    const int count = (span + kPortalSpan - 1) / kPortalSpan;
    for (int part = 0; part < count; ++part)
      add_portal(portals, cell_at(first + (2 * part + 1) * span / (2 * count)), out);
  }
}

// A diagonal step needs a portal only where two straight steps cannot replace it.
bool is_only_way(const PassableCells& passable, Cell cell, int diagonal) {
  const auto by_corner = [&](int first, int second) {
    return has_step(passable.steps(cell), first) && has_step(passable.steps(cell + step_offset(first)), second);
  };
  const int right = diagonal - 1;
  const int left = (diagonal + 1) % kSteps;
  return has_step(passable.steps(cell), diagonal) && !by_corner(right, left) && !by_corner(left, right);
}

}  // namespace

std::vector<Portal> find_portals(const PassableCells& passable, int tile) {
  constexpr int kLast = kTileSide - 1;
  const Cell first = passable.grid().first_cell(tile);
  std::vector<Portal> portals;
  add_straight_portals(passable, first + Cell{kLast, 0}, kEast, kNorth, portals);
  add_straight_portals(passable, first + Cell{0, kLast}, kNorth, kEast, portals);
  add_straight_portals(passable, first, kWest, kNorth, portals);
  add_straight_portals(passable, first, kSouth, kEast, portals);
  for (int y = 0; y < kTileSide; ++y) {
    for (int x = 0; x < kTileSide; x += y == 0 || y == kLast ? 1 : kLast) {
      for (int step = kNorthEast; step < kSteps; step += 2) {
        if (!is_in_tile(Cell{x, y} + step_offset(step)) && is_only_way(passable, first + Cell{x, y}, step)) {
          add_portal(portals, {x, y}, step);
        }
      }
    }
  }
  return portals;
}

}  // namespace droveway
