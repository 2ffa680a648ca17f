#include <gtest/gtest.h>

#include <array>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "host/ground/ground.h"
#include "kernels/stages/neighbour_list.h"
#include "tests/levels/test_files.h"
#include "tests/reference/orca.h"
#include "tests/support/backends.h"
#include "tests/support/random.h"

// Single steps of plain ORCA, against the reference solver's velocities, and RVO2's if there is outside data.
namespace droveway::test {
namespace {

using Json = nlohmann::json;

Vec2 vector_of(const Json& pair) { return {pair.at(0).get<float>(), pair.at(1).get<float>()}; }

void add_agent(Tables& tables, const Json& agent, Vec2 preferred, float max_speed) {
  const Handle handle = tables.states.size();
  tables.states.edit(handle) = {.position = vector_of(agent.at("position")),
                                .velocity = vector_of(agent.at("velocity")),
                                .status = Status::kMoving};
  tables.facings.edit(handle) = {};
  tables.marks.edit(handle) = {};
  tables.traits.edit(handle) = {
      .id = handle, .radius = agent.at("radius").get<float>(), .max_speed = max_speed, .aim = preferred};
}

// Puts the case in the tables, with its subject as handle 0.
TickSettings set_up(const Json& step, Tables& tables) {
  constexpr float kEdge = 128;  // beyond every agent's sight
  const auto max_speed = step.at("max_speed").get<float>();
  const float wall_horizon = step.value("time_horizon_obst", 1.0F);
  tables.plans.edit(0) = {.mode = Mode::kSteer};
  add_agent(tables, step, vector_of(step.at("pref_velocity")), max_speed);
  for (const Json& neighbour : step.at("neighbours")) add_agent(tables, neighbour, {}, max_speed);

  Ground ground({.bounds = {{-kEdge, -kEdge}, {kEdge, kEdge}}, .cell_size = 2 * kEdge / kTileSide}, tables);
  if (step.contains("polygon")) {
    Polygon polygon;
    for (const Json& point : step.at("polygon")) polygon.points.push_back(vector_of(point));
    ground.add_obstacle(1, polygon);
  }
  ground.serve(2, max_speed * wall_horizon);
  ground.update_walls();
  return {.grid = ground.grid(),
          .agent_count = static_cast<int>(tables.states.size()),
          .tick_rate = 1 / step.at("dt").get<float>(),
          .crowd_rules = false,
          .agent_horizon = step.at("time_horizon").get<float>(),
          .wall_horizon = wall_horizon,
          .sight = kEdge,
          .top_speed = max_speed,
          .largest_radius = 2,
          .mean_radius = 2};
}

Vec2 after_a_whole_tick(const Json& step, const BackendOptions& options) {
  const std::unique_ptr<Backend> backend = make_backend(options);
  backend->step(set_up(step, backend->tables()), {});
  return backend->tables().states[0].velocity;
}

Vec2 after_the_orca_stage(const Json& step, const StageSet& stages) {
  constexpr int kSlots = kMaxNeighbours + 1;
  Tables tables;
  const TickSettings settings = set_up(step, tables);
  std::array<Handle, kSlots> handles{};
  std::iota(handles.begin(), handles.end(), 0);
  std::int32_t nearest[kMaxNeighbours]{};
  std::iota(nearest, nearest + (settings.agent_count - 1), 1);
  std::array<Motion, kSlots> motions{};
  std::array<Motion, kSlots> trials{};
  std::array<Body, kSlots> bodies{};
  std::array<Intent, kSlots> intents{};
  std::array<Own, kSlots> own{};
  NeighbourList neighbours{};
  std::array<std::int32_t, kSlots> flags{};
  std::array<std::uint8_t, kSlots> disturbed{};
  const TickView view{
      .settings = settings,
      .ground = {settings.grid, tables.walls.data(), tables.wall_refs.data(), tables.wall_buckets.data()},
      .plans = tables.plans.data(),
      .states = tables.states.results(),
      .traits = tables.traits.data(),
      .handles = handles.data(),
      .motions = motions.data(),
      .trials = trials.data(),
      .bodies = bodies.data(),
      .intents = intents.data(),
      .own = own.data(),
      .neighbours = &neighbours,
      .flags = flags.data(),
      .disturbed = disturbed.data()};
  store_neighbours<float>(view, {{0}}, nearest);
  stages.steer(view, 0, settings.agent_count);
  stages.choose_velocities(view, 0, 1);
  return trials[0].change * settings.tick_rate;
}

Json json_of(const reference::Disc& agent) {
  return {{"position", {agent.position.x, agent.position.y}},
          {"velocity", {agent.velocity.x, agent.velocity.y}},
          {"radius", agent.radius}};
}

// An agent among up to ten others, some of which touch it, and sometimes beside a long wall. Nothing if no velocity is
// allowed, or if rounding could change the answer much.
std::optional<Json> reference_case(int seed) {
  constexpr double kHorizon = 2;
  constexpr double kTick = 0.1;
  constexpr double kMaxSpeed = 2;
  Random random(seed);
  const auto some_agent = [&](Vec2 position) {
    return reference::Disc{reference::exact(position), reference::exact(random.vector(1.5F)),
                           random.between(0.2F, 0.6F)};
  };
  const reference::Disc self = some_agent({});
  const Vec2 preferred = random.vector(kMaxSpeed);
  Json step = json_of(self);
  step.update({{"id", seed},
               {"kind", "reference"},
               {"dt", kTick},
               {"time_horizon", kHorizon},
               {"max_speed", kMaxSpeed},
               {"pref_velocity", {preferred.x, preferred.y}},
               {"neighbours", Json::array()}});
  std::vector<reference::Constraint> constraints;
  for (int count = 1 + seed % kMaxNeighbours; count > 0; --count) {
    const Vec2 way = random.direction();
    const reference::Disc other = some_agent(way * random.between(0.7F, 5));
    step["neighbours"].push_back(json_of(other));
    constraints.push_back(reference::orca_constraint(self, other, kHorizon, kTick));
  }
  if (seed % 3 == 0) {  // it may close the gap in the walls' horizon of a second, and no sooner
    const float wall = random.between(0.7F, 1.5F);
    step["polygon"] = {{wall, -100}, {wall + 20, -100}, {wall + 20, 100}, {wall, 100}};
    constraints.push_back({-1, 0, self.radius - wall});
  }
  const auto best = reference::nearest_allowed(constraints, reference::exact(preferred), kMaxSpeed);
  for (reference::Constraint& constraint : constraints) constraint.offset += 1e-4;
  const auto tighter = reference::nearest_allowed(constraints, reference::exact(preferred), kMaxSpeed);
  if (!best || !tighter || reference::distance(*best, *tighter) > 1e-3) return std::nullopt;
  step["result_velocity"] = {best->x, best->y};
  return step;
}

class PlainOrca : public testing::Test {
 protected:
  void SetUp() override {
    for (int seed = 0; seed < 150; ++seed) {
      if (const std::optional<Json> step = reference_case(seed)) cases_.push_back(*step);
    }
    const auto swerves = [](const Json& step) {
      return reference::distance(vector_of(step.at("pref_velocity")), vector_of(step.at("result_velocity"))) > 0.1;
    };
    ASSERT_GT(std::ranges::count_if(cases_, swerves), 50);
    if (outside_data().empty()) return;
    const Json file = Json::parse(std::ifstream(outside_data() / "orca_cases.json"));
    for (const Json& step : file.at("cases")) {
      if (step.at("well_conditioned").get<bool>()) cases_.push_back(step);
    }
  }

  void expect_match(const Json& step, Vec2 velocity) {
    const double error = reference::distance(velocity, vector_of(step.at("result_velocity")));
    EXPECT_LT(error, 1e-3) << "case " << step.at("id") << ", " << step.at("kind");
    worst_ = std::max(worst_, error);
  }

  void report() const { std::cout << cases_.size() << " cases; the worst error is " << worst_ << " m/s\n"; }

  std::vector<Json> cases_;
  double worst_ = 0;
};

TEST_F(PlainOrca, ChoosesTheKnownVelocities) {
  for (const Json& step : cases_) {
    for (const StageSet* stages : {&scalar_stages(), &portable_stages(), avx2_stages(), avx512_stages()}) {
      if (stages != nullptr) expect_match(step, after_the_orca_stage(step, *stages));
    }
  }
  report();
}

// An agent that starts inside a wall is left out: RVO2 lets it stay there, and our last stage pushes it out.
TEST_F(PlainOrca, AWholeTickMovesAtTheKnownVelocities) {
  std::erase_if(cases_, [](const Json& step) { return step.at("kind") == "wall_touching"; });
  for (const Json& step : cases_) {
    for (const BackendOptions& options : every_instruction_set()) expect_match(step, after_a_whole_tick(step, options));
  }
  report();
}

}  // namespace
}  // namespace droveway::test
