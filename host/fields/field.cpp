#include "host/fields/field.h"

namespace droveway {

const Connection* Field::connection_under(const AgentState& state) const {
  const PassableCells& passable = router->passable();
  const Grid& grid = passable.grid();
  const std::span<const Connection> ways =
      connections_from(connections, grid, on_floor(grid.cell_at(state.position), state.floor));
  if (state.connection == 0 || state.connection > ways.size()) return nullptr;
  const Connection& connection = ways[state.connection - 1];
  return connection.link && passable.has_connection(connection.link, connection.from, connection.to) ? &connection
                                                                                                     : nullptr;
}

}  // namespace droveway
