// Writes the snapshot target's seeds to a folder: the saves of tiny worlds, each with a few of the parts that a
// snapshot can hold. They are made afresh, so they are always in the latest format.

#include <fstream>
#include <iostream>
#include <map>

#include "host/saves/envelope.h"
#include "host/world/world.h"

namespace droveway {
namespace {

using Script = std::vector<std::vector<Command>>;  // by tick

struct Seed {
  float length = 0;  // of the map; a tile is 32
  Script script;
  Floors floors;
};

Spawn agents_at(std::vector<Vec2> places) { return {1, "g", 0.4F, 3, std::move(places)}; }
Agents agent(AgentId id) { return std::vector{id}; }

// For a map 10 long: a ramp along its first two rows leads to a deck over the last two.
Floors ramp_and_deck() {
  Floors floors{10, 6, 2, 0.5F, 2, 0, 0.5F, std::vector<std::uint16_t>(120)};
  for (int cell = 0; cell < 60; ++cell) {
    floors.levels[cell] = cell < 20 ? 1 + std::min(cell % 10, 5) : 1;
    if (cell >= 20 && cell % 10 >= 5) floors.levels[60 + cell] = 6;
  }
  return floors;
}

std::map<std::string, Seed> seeds() {
  Spawn flyers = agents_at({{2, 2}, {3, 2}, {2, 4}});
  flyers.flies = true;
  const Move upstairs{.agents = "g", .goal = Vec2{8, 5}, .planner = Planner::kFlowField, .z = {3}};
  const Spawn three = agents_at({{2, 2}, {3, 2}, {2, 4}});
  const AddObstacle wall{1, Box{{5, 0}, {6, 6}}};
  const auto walk = [](Agents agents, Shape goal, Planner planner) {
    return Move{.agents = std::move(agents), .goal = std::move(goal), .planner = planner};
  };
  return {
      {"standing", {10, {{three, Hold{agent(1)}, Steer{agent(2), {1, 0}}, Drive{agent(3), {0, 1}}}}}},
      {"leaving",
       {10, {{three, Move{.agents = agent(1), .goal = Vec2{2, 2}, .remove_on_arrival = true}}, {Despawn{agent(2)}}}}},
      {"ground",
       {10,
        {{three, wall, AddObstacle{2, Polygon{{{7, 1}, {9, 1}, {8, 3}}}}, AddObstacle{3, Circle{{8, 5}, 0.5F}, {-1, 0}},
          SetArea{1, {.shape = Box{{1, 1}, {4, 3}}, .cost = 3, .kind = 1}}, SetProfile{0, 1, {.cost = 2}}}}}},
      {"follow", {10, {{three, Follow{agent(1), 3, 1}, walk(agent(3), Vec2{9, 5}, Planner::kAStar)}, {}}}},
      {"formation", {10, {{three, Move{.agents = "g", .goal = Vec2{8, 3}, .keep_formation = true}}, {}}}},
      {"walled-in", {10, {{three, wall, walk("g", Vec2{9, 3}, Planner::kAStar)}, {}, {}}}},
      {"link",
       {10,
        {{agents_at({{4, 3}}), wall, SetLink{1, {.from = {4, 3}, .to = {7, 3}, .width = 1, .duration = 1}},
          walk("g", Vec2{9, 3}, Planner::kFlowField)},
         {},
         {}}}},
      {"field",
       {40,
        {{three, walk("g", Circle{{38, 3}, 1}, Planner::kFlowField)}, {}, {AddObstacle{1, Box{{20, 0}, {21, 3}}}}}}},
      {"floors",
       {10,
        {{three, upstairs, Follow{agent(2), 1, 1}, AddObstacle{1, Circle{{9, 3}, 0.3F}, {}, 3}}, {}},
        ramp_and_deck()}},
      {"flying",
       {10,
        {{flyers, AddObstacle{1, Box{{5, 0}, {6, 6}}, {}, {0, 4}, 1}, upstairs, Follow{agent(2), 1, 1}, Hold{agent(3)}},
         {}}}},
      {"searching", {130, {{three, walk("g", Vec2{128, 3}, Planner::kAStar)}}}},
      {"route", {100, {{agents_at({{2, 2}}), walk("g", Vec2{98, 3}, Planner::kAStar)}, {}, {}, {}, {}, {}, {}, {}}}},
  };
}

std::string save_of(const Seed& seed) {
  World world({.map = {.bounds = {{0, 0}, {seed.length, 6}}, .cell_size = 1, .floors = seed.floors},
               .budgets = {.search_nodes = 2}},
              {.kind = BackendKind::kCpu, .threads = 1});
  for (const std::vector<Command>& commands : seed.script) {
    for (const CommandResult& result : world.step(commands).results) {
      if (result.refusal != Refusal::kNone) throw std::runtime_error(result.message);
    }
  }
  return unseal_snapshot(world.save());
}

}  // namespace
}  // namespace droveway

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("give a folder");
  for (const auto& [name, seed] : droveway::seeds()) {
    std::ofstream file(std::string(argv[1]) + "/" + name, std::ios::binary);
    if (!(file << droveway::save_of(seed) << std::flush)) throw std::runtime_error("cannot write " + name);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "snapshot seeds: " << error.what() << '\n';
  return 1;
}
