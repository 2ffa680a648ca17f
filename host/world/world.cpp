#include "host/world/world.h"

#include "host/model/checks.h"
#include "host/queries/agent_columns.h"
#include "host/queries/world_inspector.h"
#include "host/saves/envelope.h"
#include "host/saves/save.h"
#include "host/world/tick.h"
#include "kernels/float_mode.h"

namespace droveway {

struct World::Engine {
  explicit Engine(std::unique_ptr<WorldParts> made)
      : parts(std::move(made)), inspector(*parts), queries(parts->routers, *parts->backend) {}

  std::unique_ptr<WorldParts> parts;
  WorldInspector inspector;
  QueryDesk queries;
};

World::World(const WorldSettings& settings, const BackendOptions& backend) {
  const StandardFloatMode mode;
  check_settings(settings);
  engine_ = std::make_unique<Engine>(std::make_unique<WorldParts>(settings, backend));
}

World::World(std::string_view snapshot, const BackendOptions& backend,
             const std::function<void(const WorldSettings&)>& admit) {
  const StandardFloatMode mode;
  engine_ = std::make_unique<Engine>(read_snapshot(snapshot, backend, admit));
}

World::World(OwnSave save, const BackendOptions& backend) {
  const StandardFloatMode mode;
  engine_ = std::make_unique<Engine>(read_own_save(save.bytes, backend));
}

World::~World() = default;

const StepResult& World::step(std::span<const Command> commands, const Screen& screen, const Glance& glance) {
  const StandardFloatMode mode;
  run_tick(*engine_->parts, engine_->queries, commands, screen, glance);
  return engine_->parts->result;
}

Answer World::ask(const Query& query) {
  const StandardFloatMode mode;
  return engine_->queries.ask(query, engine_->parts->stages.largest_agent());
}

std::string World::save() const { return seal_snapshot(begin_save()(), kSimulationVersion); }

std::function<std::string()> World::begin_save() const { return droveway::begin_save(*engine_->parts); }

void World::expect_save() const { engine_->parts->backend->expect_copy(); }

WorldSettings World::settings() const {
  WorldSettings whole = engine_->parts->settings;
  whole.map = engine_->parts->ground.map();
  return whole;
}

float World::tick_rate() const { return engine_->parts->settings.tick_rate; }

std::uint64_t World::tick() const { return engine_->parts->result.tick; }

std::uint64_t World::state_hash() const { return engine_->parts->result.state_hash; }

std::uint64_t World::map_revision() const { return engine_->parts->result.map_revision; }

std::size_t World::agent_count() const { return engine_->parts->roster.count(); }

bool World::has_agent(AgentId id) const { return engine_->parts->roster.has(id); }

std::size_t World::count_with(Status status) const { return engine_->parts->log.count_with(status); }

std::size_t World::count_unplanned() const {
  return count_with(Status::kPending) + engine_->parts->walkers.count_waiting();
}

std::shared_ptr<const Picture> World::picture(const ColumnFormat& columns) const {
  const StandardFloatMode mode;
  return take_picture(*engine_->parts, columns);
}

void World::read_agents(AgentColumns& columns) const { read_columns(*picture(), columns); }
double World::backend_seconds() const { return engine_->parts->backend->busy_seconds(); }

const Inspector& World::inspector() const { return engine_->inspector; }

std::string World::backend_name() const { return engine_->parts->backend->name(); }

}  // namespace droveway
