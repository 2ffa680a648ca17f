// What untidy input costs, each beside a tidy twin or a plain tick.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <stdexcept>
#include <utility>

#include "bench/fields/whole_fields.h"
#include "bench/routes/parts.h"
#include "host/world/world.h"
#include "kernels/stopwatch.h"

namespace droveway::bench {
namespace {

using Commands = std::vector<Command>;
using Figures = std::map<std::string, double>;

// A world on one thread, whose steps are timed.
struct Game {
  explicit Game(const Map& map) : world({.map = map}, {.kind = BackendKind::kCpu, .threads = 1}) {}

  // In milliseconds.
  double step(const Commands& commands = {}, bool is_refused = false) {
    Stopwatch watch;
    const StepResult& result = world.step(commands);
    const double ms = watch.lap() * 1e3;
    for (const CommandResult& outcome : result.results) {
      if ((outcome.refusal != Refusal::kNone) != is_refused) throw std::runtime_error("unexpected: " + outcome.message);
    }
    return ms;
  }

  // The commands go with the first.
  std::vector<double> run(int ticks, const Commands& commands = {}) {
    std::vector<double> times{step(commands)};
    while (std::ssize(times) < ticks) times.push_back(step());
    return times;
  }

  World world;
};

double sum_of(const std::vector<double>& times) { return std::accumulate(times.begin(), times.end(), 0.0); }

double median_of(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

Map flat(float side) { return {.bounds = {{0, 0}, {side, side}}}; }

// So many default cells across, and strewn with walls.
Map strewn(int cells) {
  Map map = strewn_map(cells);
  map.cell_size = 0.5F;
  map.bounds.max = map.bounds.max * map.cell_size;
  return map;
}

Spawn scatter(AgentId first, const std::string& group, std::uint32_t count, const Box& area, float radius = 0.4F) {
  return {.first_id = first, .group = group, .radius = radius, .max_speed = 3, .scatter = Scatter{count, area, first}};
}

Box box_at(Vec2 corner, float side) { return {corner, corner + Vec2{side, side}}; }

// 10,000 agents on their way across open ground.
void start_stream(Game& game) {
  game.run(10, {scatter(1, "all", 10'000, box_at({}, 141)), Move{std::string("all"), Box{{230, 0}, {240, 240}}}});
}

double plain_tick() {
  Game game(flat(241));
  start_stream(game);
  return median_of(game.run(30));
}

double crate_tick(Game& game) {
  std::vector<double> times(21);
  for (ObstacleId id = 0; id < times.size(); ++id)
    times[id] = game.step({AddObstacle{id, box_at(Vec2{100, 100} + Vec2{7, 5} * static_cast<float>(id), 2)}});
  return median_of(times);
}

double mixed_radii() {
  const Map map = strewn(1024);
  const auto time_of = [&](float least, float most, int factions) {
    std::mt19937 random(1);
    Commands commands;
    for (AgentId id = 0; id < 500; ++id) {
      const AgentId row = id / 25;
      commands.emplace_back(
          Spawn{.first_id = id,
                .group = "all",
                .radius = least + (most - least) * static_cast<float>(random() % 1024) / 1024,
                .max_speed = 3,
                .positions = {Vec2{60, 60} + Vec2{static_cast<float>(id % 25), static_cast<float>(row)} * 1.5F},
                .manner = {.faction = id % factions}});
    }
    commands.emplace_back(Move{std::string("all"), Vec2{435, 435}});
    Game game(map);
    return sum_of(game.run(60, commands));
  };
  return time_of(0.25F, 0.6F, 4) / time_of(0.4F, 0.4F, 1);
}

double single_orders() {
  constexpr std::uint32_t kAgents = 5000;
  const Box goal = box_at({300, 300}, 150);
  const auto time_of = [](const Commands& orders) {
    Game game(flat(512));
    game.step({scatter(0, "all", kAgents, box_at({5, 5}, 100))});
    return sum_of(game.run(30, orders));
  };
  Commands each;
  for (AgentId id = 0; id < kAgents; ++id) each.emplace_back(Move{std::vector{id}, goal});
  return time_of(each) / time_of({Move{std::string("all"), goal}});
}

double explain() {
  Map map = flat(2048);
  map.obstacles = {Box{{50, 50}, {70, 51}}, Box{{50, 69}, {70, 70}}, Box{{50, 50}, {51, 70}}, Box{{69, 50}, {70, 70}}};
  Game game(map);
  game.run(5, {scatter(0, "all", 64, box_at({5, 5}, 20)), Move{std::string("all"), Vec2{60, 60}}});
  Stopwatch watch;
  for (AgentId id = 0; id < 64; ++id) {
    if (game.world.inspector().explain(id).cause != Cause::kNoRoute) throw std::runtime_error("there is a route");
  }
  const double ms = watch.lap() * 1e3;
  return ms / plain_tick();
}

double refused_giants() {
  Game game(strewn(1024));
  game.run(2, {scatter(0, "all", 100, box_at({60, 60}, 40))});
  return game.step({scatter(1000, "", 50, box_at({100, 100}, 50), 16)}, true) / plain_tick();
}

double refused_scatter() {
  Game game(flat(200));
  game.step({AddObstacle{1, box_at({10, 10}, 180)}});
  return game.step({scatter(0, "", 10, box_at({15, 15}, 170), 0.01F)}, true);
}

double after_a_fast_body() {
  Game game(flat(241));
  Game twin(flat(241));
  start_stream(game);
  start_stream(twin);
  game.step({Spawn{.first_id = 0, .radius = 0.1F, .max_speed = 100, .positions = {{200, 200}}}});
  game.step({Despawn{std::vector<AgentId>{0}}});
  twin.run(2);
  std::vector<double> ratios(41);
  for (double& ratio : ratios) ratio = game.step() / twin.step();
  return median_of(ratios);
}

double shut_door() {
  Map map = flat(2048);
  map.obstacles = {Box{{1024, 0}, {1025, 1004}}, Box{{1024, 1008}, {1025, 1040}}, Box{{1024, 1044}, {1025, 2048}}};
  Game game(map);
  game.run(100, {scatter(0, "all", 2000, {{5, 5}, {1019, 2043}}), Move{std::string("all"), Vec2{2028, 1024}}});
  return std::ranges::max(game.run(100, {AddObstacle{1, Box{{1024, 1004}, {1025, 1008}}}})) / plain_tick();
}

double mass_hold() {
  Game game(strewn(1024));
  game.run(10, {scatter(0, "all", 10'000, box_at({}, 512)), scatter(10'000, "others", 100, box_at({}, 40)),
                Move{std::string("others"), Vec2{435, 435}}});
  return std::ranges::max(game.run(80, {Hold{std::string("all")}})) / plain_tick();
}

double crate_by_area() {
  const auto time_of = [](float side) {
    Game game(flat(side));
    game.step({scatter(0, "all", 1, box_at({5, 5}, 5)), Move{std::string("all"), Vec2{400, 30}}});
    return crate_tick(game);
  };
  return time_of(2048) / time_of(512);
}

// In ticks, the longest that any agent took to set off, and that any was pending.
struct Waits {
  int to_start = 0;
  int pending = 0;
  double worst_tick = 0;  // over the median
};

Waits waits_after(Game& game, const Commands& orders, int ticks) {
  AgentColumns agents;
  std::vector<int> pending(game.world.agent_count());
  std::vector<bool> has_moved(pending.size());
  std::vector<double> times;
  Waits waits;
  for (int tick = 0; tick < ticks; ++tick) {
    times.push_back(tick == 0 ? game.step(orders) : game.step());
    game.world.read_agents(agents);
    for (std::size_t row = 0; row < pending.size(); ++row) {
      const Status status = agents.status[row];
      if (!has_moved[row]) waits.to_start = tick + 1;
      if (agents.vx[row] != 0 || agents.vy[row] != 0 || status == Status::kArrived || status == Status::kUnreachable)
        has_moved[row] = true;
      pending[row] = status == Status::kPending ? pending[row] + 1 : 0;
      waits.pending = std::max(waits.pending, pending[row]);
    }
  }
  waits.worst_tick = std::ranges::max(times) / median_of(times);
  return waits;
}

Vec2 anywhere(std::mt19937& random, float side) {
  return Vec2{static_cast<float>(random() % 4096), static_cast<float>(random() % 4096)} * ((side - 60) / 4096) +
         Vec2{10, 10};
}

void many_groups(Figures& figures) {
  std::mt19937 random(1);
  Game game(strewn(4096));
  Commands spawns;
  Commands orders;
  for (AgentId group = 0; group < 200; ++group) {
    spawns.emplace_back(scatter(300 * group, std::to_string(group), 300, box_at(anywhere(random, 2048), 30)));
    orders.emplace_back(Move{std::to_string(group), anywhere(random, 2048)});
  }
  game.step(spawns);
  const Waits waits = waits_after(game, orders, 300);
  figures["groups_wait_seconds"] = std::max(waits.to_start, waits.pending) / 30.0;
  figures["groups_worst_tick"] = waits.worst_tick;
}

// On open ground, where other ticks are cheap, and among walls. It keeps the worse.
void many_named(Figures& figures) {
  constexpr std::uint32_t kAgents = 100'000;
  for (const Map& map : {flat(1024), strewn(2048)}) {
    std::mt19937 random(1);
    Game game(map);
    game.step({scatter(0, "all", kAgents, box_at({}, 1024))});
    MoveEach orders;
    for (AgentId id = 0; id < kAgents; ++id) orders.entries.push_back({id, anywhere(random, 1024)});
    const Waits waits = waits_after(game, {orders}, 90);
    figures["named_ticks_to_start"] = std::max<double>(figures["named_ticks_to_start"], waits.to_start);
    figures["named_worst_tick"] = std::max(figures["named_worst_tick"], waits.worst_tick);
  }
}

}  // namespace

void time_untidy_input() {
  Figures figures;
  for (const auto& [name, measure] : {std::pair("mixed_radii", &mixed_radii),
                                      {"single_orders", single_orders},
                                      {"explain", explain},
                                      {"refused_giants", refused_giants},
                                      {"refused_scatter_ms", refused_scatter},
                                      {"after_a_fast_body", after_a_fast_body},
                                      {"shut_door", shut_door},
                                      {"mass_hold", mass_hold},
                                      {"crate_by_area", crate_by_area}})
    figures[name] = measure();
  many_groups(figures);
  many_named(figures);
  for (const char* before = "{"; const auto& [name, figure] : figures)
    fmt::print("{}\n  \"{}\": {:.4g}", std::exchange(before, ","), name, figure);
  fmt::print("\n}}\n");
}

}  // namespace droveway::bench
