#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <random>
#include <set>
#include <stdexcept>

#include "bench/routes/parts.h"
#include "host/world/world.h"
#include "kernels/stopwatch.h"

namespace droveway::bench {
namespace {

using Commands = std::vector<Command>;
constexpr BackendOptions kOneThread{.kind = BackendKind::kCpu, .threads = 1};

struct Tick {
  double seconds = 0;
  double planning_seconds = 0;  // the stages ground, routes and fields
};

Tick step(World& world, const Commands& commands = {}) {
  Stopwatch watch;
  const StepResult& result = world.step(commands);
  Tick tick{watch.lap()};
  for (const CommandResult& outcome : result.results) {
    if (outcome.refusal != Refusal::kNone) throw std::runtime_error(outcome.message);
  }
  for (const StageTime& stage : result.stage_times) {
    if (stage.name == "ground" || stage.name == "routes" || stage.name == "fields")
      tick.planning_seconds += stage.seconds;
  }
  return tick;
}

double quantile(std::vector<double> values, double part) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(part * static_cast<double>(values.size() - 1))];
}

// Runs are alike to the bit, so the least time of each tick over a few runs leaves out the machine's own noise.
void keep_least(std::vector<double>& least, std::size_t index, double seconds) {
  if (index == least.size()) least.push_back(seconds);
  least[index] = std::min(least[index], seconds);
}

// Distinct cells' centres that can be reached from the level's longest query, outside `shunned`.
std::vector<Vec2> places_on(const Level& level, World& world, std::size_t count, const Box& shunned = {}) {
  const Vec2 from = centre_of(level.queries.back().start);
  std::set<std::pair<int, int>> taken;
  std::vector<Vec2> places;
  for (std::uint64_t seed = 0; places.size() < count; ++seed) {
    if (seed > 100 * count) throw std::runtime_error(level.name + " is too small for this");
    const Vec2 point = world.ask(RandomPoint{{kRadius}, from, seed}).point.value();
    const Cell cell{static_cast<int>(point.x), static_cast<int>(point.y)};
    const bool is_shunned =
        point.x > shunned.min.x && point.y > shunned.min.y && point.x < shunned.max.x && point.y < shunned.max.y;
    if (!is_shunned && taken.emplace(cell.x, cell.y).second) places.push_back(centre_of(cell));
  }
  return places;
}

Spawn named_agents(std::span<const Vec2> places) {
  return {.radius = kRadius, .max_speed = 4, .positions = {places.begin(), places.end()}};
}

Move send(AgentId agent, Vec2 goal) { return {.agents = std::vector{agent}, .goal = goal}; }

// A square of open ground, this many cells across.
Box find_clearing(const Level& level, int side) {
  const BlockedCells& cells = level.map.cells;
  for (const PathQuery& query : level.queries) {
    const Cell low = query.start;
    bool is_open = low.x + side <= cells.columns && low.y + side <= cells.rows;
    for (int index = 0; is_open && index < side * side; ++index)
      is_open = cells.blocked[(low.y + index / side) * cells.columns + low.x + index % side] == 0;
    if (is_open) return {centre_of(low), centre_of(low + Cell{side - 1, side - 1})};
  }
  throw std::runtime_error(level.name + " has no clearing for an island");
}

// Each agent is sent to a new place in the clearing on every tick. Returns the mean time of a tick.
double seconds_reordering(const Level& level, bool is_sealed) {
  constexpr std::size_t kAgents = 1000;
  constexpr int kTicks = 60;
  const auto [low, high] = find_clearing(level, 36);
  World world({.map = level.map}, kOneThread);
  Commands commands{named_agents(places_on(level, world, kAgents, {low - Vec2{2, 2}, high + Vec2{2, 2}})),
                    AddObstacle{1, Box{low, {high.x, low.y + 1}}}, AddObstacle{2, Box{{low.x, high.y - 1}, high}},
                    AddObstacle{3, Box{low, {low.x + 1, high.y}}}};
  if (is_sealed) commands.emplace_back(AddObstacle{4, Box{{high.x - 1, low.y}, high}});
  step(world, commands);
  std::mt19937 random(1);
  double seconds = 0;
  for (int tick = 0; tick < kTicks; ++tick) {
    commands.clear();
    for (AgentId agent = 0; agent < kAgents; ++agent)
      commands.emplace_back(
          send(agent, low + Vec2{static_cast<float>(3 + random() % 30), static_cast<float>(3 + random() % 30)}));
    seconds += step(world, commands).seconds;
  }
  AgentColumns agents;
  world.read_agents(agents);
  if (std::ranges::count(agents.status, is_sealed ? Status::kPartial : Status::kMoving) <
      static_cast<int>(kAgents * 9 / 10))
    throw std::runtime_error("the agents are not on their way");
  return seconds / kTicks;
}

// Four armies and 1,000 named agents cross a square of 300 m.
void run_forest(int edits_per_tick, std::vector<double>& seconds) {
  constexpr float kSide = 300;
  constexpr int kWarmUpTicks = 30;
  constexpr int kTicks = 600;
  std::mt19937 random(1);
  const auto between = [&](float low, float high) {
    return low + (high - low) * static_cast<float>(random() % 65536) / 65536;
  };
  std::deque<ObstacleId> trees;
  const auto plant = [&] {
    trees.push_back(trees.empty() ? 0 : trees.back() + 1);
    return AddObstacle{trees.back(), Circle{{between(0, kSide), between(0, kSide)}, between(0.3F, 0.6F)}};
  };
  World world({.map = {.bounds = {{0, 0}, {kSide, kSide}}}}, kOneThread);
  Commands commands;
  while (trees.size() < 5000) commands.emplace_back(plant());
  const Box middle{{50, 50}, {250, 250}};
  commands.emplace_back(Spawn{.radius = 0.4F, .max_speed = 1.4F, .scatter = Scatter{1000, middle, 9}});
  for (AgentId agent = 0; agent < 1000; ++agent)
    commands.emplace_back(send(agent, {agent % 2 == 0 ? 10 : kSide - 10, between(10, kSide - 10)}));
  for (const Box& edge : {Box{{0, 0}, {4, kSide}}, Box{{kSide - 4, 0}, {kSide, kSide}}, Box{{0, 0}, {kSide, 4}},
                          Box{{0, kSide - 4}, {kSide, kSide}}}) {
    const AgentId first = 10'000 * commands.size();
    commands.emplace_back(Spawn{.first_id = first,
                                .group = std::to_string(first),
                                .radius = 0.4F,
                                .max_speed = 1.4F,
                                .scatter = Scatter{4750, middle, first}});
    commands.emplace_back(Move{.agents = std::to_string(first), .goal = edge});
  }
  step(world, commands);
  for (int tick = -kWarmUpTicks; tick < kTicks; ++tick) {
    commands.clear();
    for (int edit = 0; edit < edits_per_tick; edit += 2) {
      commands.insert(commands.end(), {RemoveObstacle{trees.front()}, plant()});
      trees.pop_front();
    }
    const Tick timed = step(world, commands);
    if (tick >= 0) keep_least(seconds, tick, timed.seconds);
  }
  AgentColumns agents;
  world.read_agents(agents);
  if (std::ranges::count(agents.status, Status::kMoving) < 19'500) throw std::runtime_error("the crowd has stopped");
}

}  // namespace

double building_edit_seconds(const Level& level) {
  constexpr std::size_t kBuildings = 200;
  World world({.map = level.map}, kOneThread);
  const std::vector<Vec2> places = places_on(level, world, kBuildings + 1);
  step(world, {named_agents(std::span(places).last(1))});
  double seconds = 0;
  for (const Vec2 place : std::span(places).first(kBuildings)) {
    seconds += step(world, {AddObstacle{1, Box{place - Vec2{6, 4}, place + Vec2{6, 4}}}}).seconds;
    seconds += step(world, {RemoveObstacle{1}}).seconds;
  }
  return seconds / (2 * kBuildings);
}

void time_mass_order(const Level& level) {
  constexpr std::size_t kAgents = 10'000;
  constexpr int kTicks = 300;
  std::vector<double> planning;
  int all_moving = 0;
  int all_routed = 0;
  for (int run = 0; run < 3; ++run) {
    World world({.map = level.map}, kOneThread);
    const std::vector<Vec2> places = places_on(level, world, 2 * kAgents);
    step(world, {named_agents(std::span(places).first(kAgents))});
    Commands commands;
    for (AgentId agent = 0; agent < kAgents; ++agent) commands.emplace_back(send(agent, places[kAgents + agent]));
    std::vector<bool> has_moved(kAgents);
    AgentColumns agents;
    all_moving = all_routed = 0;
    for (int tick = 1; tick <= kTicks; ++tick) {
      keep_least(planning, tick - 1, step(world, tick == 1 ? commands : Commands{}).planning_seconds);
      world.read_agents(agents);
      for (std::size_t row = 0; row < kAgents; ++row) {
        if (agents.status[row] != Status::kPending && (agents.vx[row] != 0 || agents.vy[row] != 0))
          has_moved[row] = true;
      }
      if (all_moving == 0 && std::ranges::count(has_moved, false) == 0) all_moving = tick;
      if (all_moving != 0 && all_routed == 0 &&
          std::ranges::none_of(world.inspector().routes(), &RouteInfo::is_awaited))
        all_routed = tick;
    }
  }
  if (all_routed == 0) throw std::runtime_error(fmt::format("some agent had no route after {} ticks", kTicks));
  const double worst = std::ranges::max(planning);
  fmt::print(
      "{}: all moving by tick {}, all routed by tick {}; planning takes {:.1f} ms in the worst tick ({:.2f} plain "
      "queries), and {:.1f} ms in the median one until then\n",
      level.name, all_moving, all_routed, worst * 1e3, worst / plain_query_seconds(level),
      quantile({planning.begin(), planning.begin() + all_routed}, 0.5) * 1e3);
}

void time_sealed_island(const Level& level) {
  std::vector<double> seconds;
  for (std::size_t run = 0; run < 6; ++run) keep_least(seconds, run % 2, seconds_reordering(level, run % 2 == 1));
  fmt::print("{}: a tick takes {:.2f} ms with the island open, and {:.2f} ms with it sealed ({:.2f}x)\n", level.name,
             seconds[0] * 1e3, seconds[1] * 1e3, seconds[1] / seconds[0]);
}

void time_forest() {
  std::vector<double> still;
  std::vector<double> changing;
  for (int run = 0; run < 2; ++run) {
    run_forest(0, still);
    run_forest(10, changing);
  }
  for (const auto& [name, part] : {std::pair("p50", 0.5), std::pair("p99", 0.99), std::pair("max", 1.0)}) {
    fmt::print("{}: {:.2f} ms with no edits, {:.2f} ms with 10 a tick ({:.2f}x)\n", name, quantile(still, part) * 1e3,
               quantile(changing, part) * 1e3, quantile(changing, part) / quantile(still, part));
  }
}

}  // namespace droveway::bench
