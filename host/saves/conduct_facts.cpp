#include <algorithm>

#include "host/limits.h"
#include "host/model/checks.h"
#include "host/saves/facts.h"

namespace droveway {
namespace {

// Where 0 stands for nobody.
std::uint32_t number_of(Handle agent, std::span<const std::uint32_t> rows) {
  return agent == kNobody ? 0 : rows[agent] + 1;
}
Handle agent_numbered(std::uint32_t number, const SavedRows& rows) {
  return number == 0 ? kNobody : rows.handle_of(number - 1);
}

void load_turning(const saved::Conducts& columns, int row, const SavedRows& rows, WorldParts& world) {
  const Handle agent = rows.handles[row];
  const Manner manner{.turn_rate = columns.turn_rate(row), .moves_forward = columns.moves_forward(row)};
  check_manner("the snapshot's agent", manner);
  world.conducts.set_manner(agent, manner);
  world.conducts.face(agent, saved_vector(columns.facing_x(row), columns.facing_y(row), 2, "a facing"),
                      columns.faces_on_the_way(row));
  if (columns.faced(row) != 0) world.conducts.face(agent, agent_numbered(columns.faced(row), rows));
}

}  // namespace

void write_conducts(const Bulk& bulk, std::span<const std::uint32_t> rows, saved::Facts& facts) {
  if (bulk.conducts.empty() || bulk.by_id.empty()) return;
  saved::Conducts& columns = *facts.mutable_conducts();
  for (const Handle agent : bulk.by_id) {
    const Conduct& conduct = bulk.conducts[agent];
    columns.add_turn_rate(conduct.turn_rate);
    columns.add_moves_forward(conduct.moves_forward);
    columns.add_facing_x(conduct.facing.x);
    columns.add_facing_y(conduct.facing.y);
    columns.add_faces_on_the_way(conduct.faces_on_the_way);
    columns.add_faced(number_of(conduct.faced, rows));
  }
}

void load_conducts(const saved::Facts& facts, const SavedRows& rows, WorldParts& world) {
  if (!facts.has_conducts()) return;
  const saved::Conducts& columns = facts.conducts();
  const int count = facts.agents().id_size();
  for (const int size : {columns.turn_rate_size(), columns.moves_forward_size(), columns.facing_x_size(),
                         columns.facing_y_size(), columns.faces_on_the_way_size(), columns.faced_size()})
    require_saved(size == count, "the length of a column");
  world.tables.add_conducts();
  for (int row = 0; row < count; ++row) {
    load_turning(columns, row, rows, world);
  }
}

}  // namespace droveway
