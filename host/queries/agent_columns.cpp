#include "host/queries/agent_columns.h"

namespace droveway {
namespace {

// Fills in the columns that heights and flyers need, once the others are.
void read_heights(const WorldParts& world, AgentColumns& columns) {
  const std::vector<Handle>& agents = world.roster.handles();
  const bool has_flyers = !world.flights.all().empty();
  columns.z.resize(has_flyers || world.heights().has_heights() ? agents.size() : 0);
  columns.vz.assign(has_flyers ? agents.size() : 0, 0);
  columns.facing_z.assign(columns.vz.size(), 0);
  for (std::size_t row = 0; row < columns.z.size(); ++row) {
    const AgentTraits& traits = world.tables.traits[agents[row]];
    if (!traits.flies) {
      columns.z[row] = traits.on_link ? world.crossings.height_of(agents[row]) : world.shown_place(agents[row]).z;
      continue;
    }
    const Flight& flight = world.flights.flight_of(agents[row]);
    columns.z[row] = flight.position.z;
    columns.vz[row] = flight.velocity.z;
    columns.facing_x[row] = flight.facing.x;
    columns.facing_y[row] = flight.facing.y;
    columns.facing_z[row] = flight.facing.z;
  }
}

}  // namespace

void read_columns(const WorldParts& world, AgentColumns& columns) {
  const std::vector<Handle>& handles = world.roster.handles();
  columns.id.resize(handles.size());
  columns.status.resize(handles.size());
  for (std::vector<float>* column :
       {&columns.x, &columns.y, &columns.vx, &columns.vy, &columns.facing_x, &columns.facing_y})
    column->resize(handles.size());
  world.backend->fetch_facings();
  const Facing* facings = world.tables.facings.data();
  const AgentTraits* traits = world.tables.traits.data();
  const AgentState* states = world.tables.states.data();
  for (std::size_t row = 0; row < handles.size(); ++row) {
    const AgentState& state = states[handles[row]];
    columns.id[row] = traits[handles[row]].id;
    columns.x[row] = state.position.x;
    columns.y[row] = state.position.y;
    columns.vx[row] = state.velocity.x;
    columns.vy[row] = state.velocity.y;
    columns.status[row] = state.status;
    columns.facing_x[row] = facings[handles[row]].direction.x;
    columns.facing_y[row] = facings[handles[row]].direction.y;
  }
  read_heights(world, columns);
}

}  // namespace droveway
