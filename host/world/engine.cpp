#include "host/world/engine.h"

#include <algorithm>

#include "host/ground/places.h"
#include "kernels/core/hash.h"
#include "kernels/growth.h"
#include "kernels/stages/walls.h"
#include "kernels/stopwatch.h"

namespace droveway {
namespace {

constexpr float kCrowdAgentHorizon = 0.5F;
constexpr float kCrowdWallHorizon = 0.1F;
constexpr float kPlainHorizon = 2;
constexpr float kPlainSight = 5;

TickSettings tick_settings(const WorldSettings& world, const Grid& grid) {
  const bool crowd = world.avoidance == Avoidance::kCrowd;
  const float tick = 1 / world.tick_rate;
  return {.grid = grid,
          .tick_rate = world.tick_rate,
          .crowd_rules = crowd,
          .agent_horizon = std::max(crowd ? kCrowdAgentHorizon : kPlainHorizon, tick),
          .wall_horizon = std::max(crowd ? kCrowdWallHorizon : kPlainHorizon, tick),
          .sight = crowd ? 0 : kPlainSight};
}

}  // namespace

World::Engine::Engine(const WorldSettings& settings, const BackendOptions& options)
    : backend_(make_backend(options)),
      tables_(backend_->tables()),
      ground_(settings.map, tables_),
      routers_(ground_, options.threads),
      roster_(tables_),
      moving_(routers_.ground(), roster_, tables_, settings.tick_rate, settings.settle_seconds),
      orders_(routers_, *backend_, moving_, result_.events, settings.tick_rate, settings.budgets),
      inspector_(*backend_, routers_, roster_, orders_, moving_),
      queries_(routers_, roster_, tables_),
      given_{settings.tick_rate, {}, settings.avoidance, settings.settle_seconds, settings.budgets},
      settings_(tick_settings(settings, routers_.grid())) {}

WorldSettings World::Engine::settings() const {
  WorldSettings whole = given_;
  whole.map = routers_.ground().map();
  return whole;
}

void World::Engine::read_heights(AgentColumns& columns) const {
  const std::vector<Handle>& agents = roster_.handles();
  const bool has_flyers = !flights_.all().empty();
  columns.z.resize(has_flyers || routers_.heights().has_heights() ? agents.size() : 0);
  columns.vz.assign(has_flyers ? agents.size() : 0, 0);
  columns.facing_z.assign(columns.vz.size(), 0);
  for (std::size_t row = 0; row < columns.z.size(); ++row) {
    const AgentTraits& traits = tables_.traits[agents[row]];
    if (!traits.flies) {
      columns.z[row] = traits.on_link ? orders_.crossings().height_of(agents[row])
                                      : routers_.heights().shown(spot_of(agents[row])).z;
      continue;
    }
    const Flight& flight = flights_.flight_of(agents[row]);
    columns.z[row] = flight.position.z;
    columns.vz[row] = flight.velocity.z;
    columns.facing_x[row] = flight.facing.x;
    columns.facing_y[row] = flight.facing.y;
    columns.facing_z[row] = flight.facing.z;
  }
}

const StepResult& World::Engine::step(std::span<const Command> commands) {
  clear_and_trim(result_.events);
  result_.stage_times.clear();
  Stopwatch watch;
  const auto finish = [&](std::string_view stage) { result_.stage_times.push_back({stage, watch.lap()}); };

  const std::uint64_t edits_before = routers_.ground().edit_count();
  land_crossings();
  apply_all(commands);
  finish("commands");

  const MovingObstacles::Extent extent = moving_.advance();
  allow_for_body(extent.radius, extent.speed);
  routers_.update();
  push_out_of_obstacles();
  routers_.update();  // a holding agent may have been moved
  result_.tiles_rebuilt = routers_.rebuilt().size();
  settings_.air = flights_.settings();
  settings_.agent_count = static_cast<int>(roster_.body_count()) - settings_.air.flyer_count;
  settings_.mean_radius =
      radius_of(static_cast<Size>(size_sum_ / std::max(roster_.count() - settings_.air.flyer_count, 1U)),
                settings_.grid.cell_size);
  Ground& ground = routers_.ground();
  if (ground.edit_count() != edits_before) ++result_.map_revision;
  settings_.has_links = !ground.links().empty();
  if (settings_.crowd_rules) ground.congestion().observe(ground, tables_, settings_, result_.tick);
  routers_.reprice();
  finish("ground");

  orders_.plan(result_.tick);
  finish("routes");

  orders_.solve_fields();
  queries_.note_edits();
  routers_.end_tick();
  finish("fields");

  const TickOutput output = backend_->step(settings_);
  for (int stage = 0; stage < kStageCount; ++stage) {
    result_.stage_times.push_back({kStageNames[stage], output.seconds[stage]});
  }
  watch.lap();

  collect(output);
  finish("events");
  return result_;
}

void World::Engine::apply_all(std::span<const Command> commands) {
  for (const Handle agent : leaving_) remove(agent);
  clear_and_trim(leaving_);
  result_.results.clear();
  for (const Command& command : commands) {
    result_.results.emplace_back();
    try {
      std::visit([this](const auto& known) { apply(known); }, command);
    } catch (const InputError& error) {
      result_.results.back() = {error.refusal(), error.what()};
    }
  }
  // A handle that is now free may go to an obstacle's disc.
  const auto has_left = [&](Handle agent) { return tables_.states[agent].status == Status::kAbsent; };
  std::erase_if(unplaced_, has_left);
  std::erase_if(buried_, has_left);
  roster_.sweep();
}

void World::Engine::land_crossings() {
  const std::size_t first = unplaced_.size();
  orders_.crossings().release(unplaced_);
  for (const Handle agent : std::span(unplaced_).subspan(first)) {
    if (tables_.states[agent].status == Status::kHolding) orders_.displaced(agent);  // it is an obstacle from now on
  }
}

void World::Engine::push_out_of_obstacles() {
  const TileSet& rebuilt = routers_.rebuilt();
  if (!rebuilt.empty()) {
    const Grid& grid = routers_.grid();
    for (const Handle agent : roster_.handles()) {
      if (rebuilt.contains(grid.tile_of(grid.cell_at(tables_.states[agent].position)))) {
        unplaced_.push_back(agent);
      }
    }
    unplaced_.insert(unplaced_.end(), buried_.begin(), buried_.end());
    buried_.clear();
  }
  std::ranges::sort(unplaced_);
  unplaced_.erase(std::ranges::unique(unplaced_).begin(), unplaced_.end());
  for (const Handle agent : unplaced_) push_out(agent);
  clear_and_trim(unplaced_);
}

void World::Engine::push_out(Handle agent) {
  const Spot spot = spot_of(agent);
  const AgentTraits& traits = tables_.traits[agent];
  const float radius = traits.radius;
  if (traits.on_link || traits.flies ||
      routers_.ground().fits(spot, radius - 4 * kWallSlop, faction_bit(traits.faction)))
    return;
  const std::optional<Spot> place =
      nearest_fit(routers_.router(routers_.traveller_of(traits))->passable(), spot, radius);
  if (!place) {
    buried_.push_back(agent);
    return;
  }
  routers_.heights().put(tables_.states.edit(agent), *place);
  result_.events.push_back({EventKind::kPushedOut, tables_.traits[agent].id, routers_.heights().shown(*place),
                            orders_.reported_status(agent)});
  orders_.displaced(agent);
}

void World::Engine::collect(const TickOutput& output) {
  clear_and_trim(noticed_);
  noticed_.assign(output.noticed.begin(), output.noticed.end());
  std::ranges::sort(noticed_);
  for (const Handle agent : noticed_) {
    if (orders_.notice(agent)) leaving_.push_back(agent);
  }
  const std::uint64_t flyers_hash = flights_.look_back(leaving_);
  std::ranges::sort(leaving_);
  if (!std::ranges::is_sorted(result_.events, {}, &Event::agent)) {
    std::ranges::stable_sort(result_.events, {}, &Event::agent);
  }
  ++result_.tick;
  result_.state_hash =
      output.agents_hash + flyers_hash + mix(mix(routers_.ground().hash(), orders_.hash()), result_.tick);
}

}  // namespace droveway
