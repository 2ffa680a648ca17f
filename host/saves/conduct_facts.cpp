#include <utility>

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

void load_shove(const saved::Conducts& columns, int row, Handle agent, WorldParts& world) {
  require_saved(std::cmp_less_equal(columns.shove_ticks(row), world.stages.shove_ticks()), "a shove");
  const auto ticks = static_cast<int>(columns.shove_ticks(row));
  const float most = 4 * limits::kCellsPerTick * world.cell_size() * world.settings.tick_rate /
                     static_cast<float>(world.stages.shove_ticks());
  const Vec2 shove = saved_vector(columns.shove_x(row), columns.shove_y(row), most, "a shove");
  world.conducts.set_shove(agent, shove, ticks);
  if (ticks > 0) world.stages.note_shove(length(shove) * static_cast<float>(ticks));
}

void load_rule(const saved::Conducts& columns, int row, const SavedRows& rows, WorldParts& world) {
  const Handle agent = rows.handles[row];
  check_rule("the snapshot's rule", columns.sight(row), columns.range(row));
  const auto phase = static_cast<Phase>(columns.phase(row));
  require_saved(columns.phase(row) <= static_cast<std::uint32_t>(Phase::kEngaged) &&
                    (columns.target(row) != 0 || phase != Phase::kEngaged) &&
                    (columns.sight(row) > 0 || (columns.target(row) == 0 && phase == Phase::kNone)),
                "a target");
  if (columns.sight(row) == 0) return;
  world.conducts.set_rule(agent, columns.sight(row), columns.range(row), columns.needs_line_of_sight(row));
  world.hunts().count(agent, 1);
  Reaction& reaction = world.tables.reactions.edit(agent);
  reaction.target = agent_numbered(columns.target(row), rows);
  reaction.phase = phase;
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
    const Reaction& reaction = bulk.reactions[agent];
    columns.add_shove_ticks(reaction.shove_ticks);
    columns.add_shove_x(reaction.shove.x);
    columns.add_shove_y(reaction.shove.y);
    columns.add_sight(conduct.sight);
    columns.add_range(conduct.range);
    columns.add_needs_line_of_sight(conduct.needs_line_of_sight);
    columns.add_target(number_of(reaction.target, rows));
    columns.add_phase(static_cast<std::uint32_t>(reaction.phase));
  }
}

void load_conducts(const saved::Facts& facts, const SavedRows& rows, WorldParts& world) {
  if (!facts.has_conducts()) return;
  const saved::Conducts& columns = facts.conducts();
  const int count = facts.agents().id_size();
  for (const int size :
       {columns.turn_rate_size(), columns.moves_forward_size(), columns.facing_x_size(), columns.facing_y_size(),
        columns.faces_on_the_way_size(), columns.faced_size(), columns.shove_ticks_size(), columns.shove_x_size(),
        columns.shove_y_size(), columns.sight_size(), columns.range_size(), columns.needs_line_of_sight_size(),
        columns.target_size(), columns.phase_size()})
    require_saved(size == count, "the length of a column");
  world.tables.add_conducts();
  for (int row = 0; row < count; ++row) {
    load_turning(columns, row, rows, world);
    load_shove(columns, row, rows.handles[row], world);
    load_rule(columns, row, rows, world);
  }
}

}  // namespace droveway
