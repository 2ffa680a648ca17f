#include "host/world/world.h"

#include "host/limits.h"
#include "host/model/checks.h"
#include "host/world/engine.h"

namespace droveway {

void World::check_settings(const WorldSettings& settings) {
  check_range("world.tick_rate", settings.tick_rate, limits::kMinTickRate, limits::kMaxTickRate);
  check_range("world.settle_seconds", settings.settle_seconds, 0, limits::kSettleSeconds);
  const Budgets& budgets = settings.budgets;
  check_range("world.budgets.search_nodes", static_cast<float>(budgets.search_nodes), 1, limits::kBudget);
  check_range("world.budgets.field_tiles", static_cast<float>(budgets.field_tiles), 1, limits::kBudget);
  check_range("world.budgets.field_cache_tiles", static_cast<float>(budgets.field_cache_tiles), 1, limits::kBudget);
  check_map("world.map", settings.map);
}

World::World(const WorldSettings& settings, const BackendOptions& backend) {
  check_settings(settings);
  engine_ = std::make_unique<Engine>(settings, backend);
}

World::~World() = default;

const StepResult& World::step(std::span<const Command> commands) { return engine_->step(commands); }

Answer World::ask(const Query& query) { return engine_->ask(query); }

std::uint64_t World::map_revision() const { return engine_->map_revision(); }

WorldSettings World::settings() const { return engine_->settings(); }

float World::tick_rate() const { return engine_->tick_rate(); }

std::uint64_t World::state_hash() const { return engine_->state_hash(); }

std::uint64_t World::tick() const { return engine_->tick(); }

std::size_t World::agent_count() const { return engine_->roster().count(); }

const Inspector& World::inspector() const { return engine_->inspector(); }

std::string World::backend_name() const { return engine_->backend().name(); }

void World::read_agents(AgentColumns& columns) const {
  const std::vector<Handle>& handles = engine_->roster().handles();
  columns.id.resize(handles.size());
  columns.status.resize(handles.size());
  for (std::vector<float>* column :
       {&columns.x, &columns.y, &columns.vx, &columns.vy, &columns.facing_x, &columns.facing_y})
    column->resize(handles.size());
  engine_->backend().fetch_facings();
  const Facing* facings = engine_->tables().facings.data();
  const AgentTraits* traits = engine_->tables().traits.data();
  const AgentState* states = engine_->tables().states.data();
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
  engine_->read_heights(columns);
}

}  // namespace droveway
