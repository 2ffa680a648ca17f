#include "host/fields/field.h"

namespace droveway {

const Connection* Field::connection_under(const AgentState& state) const {
  const PassableCells& passable = router->passable();
  const Grid& grid = passable.grid();
  const Cell cell = on_floor(grid.cell_at(state.position), state.floor);
  const auto is_open = [&](const Connection& way) {
    return way.link && passable.has_connection(way.link, way.from, way.to);
  };
  for (int step = 0; step < kSteps && state.connection == kBesideConnection; ++step) {
    if (!grid.contains(cell + step_offset(step))) continue;
    for (const Connection& way : connections_from(connections, grid, cell + step_offset(step))) {
      if (is_open(way) && way.link->is_breach) return &way;
    }
  }
  const std::span<const Connection> ways = connections_from(connections, grid, cell);
  if (state.connection == 0 || state.connection > ways.size()) return nullptr;
  return is_open(ways[state.connection - 1]) ? &ways[state.connection - 1] : nullptr;
}

}  // namespace droveway
