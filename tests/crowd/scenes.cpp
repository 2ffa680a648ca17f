#include "tests/crowd/scenes.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "tests/crowd/displacement.h"

namespace droveway::test {
namespace {

constexpr Planner kAStar = Planner::kAStar;

Spawn army(std::uint64_t seed) { return spawn(101, "army", scattered(200, box(-30, -10, -10, 10), seed)); }

Scene u_trap(std::uint64_t seed) {
  return {"u_trap",
          50,
          {.done_by = 30},
          {AddObstacle{1, box(0, -10, 1, 10)}, AddObstacle{2, box(-12, 9, 0, 10)}, AddObstacle{3, box(-12, -10, 0, -9)},
           spawn(1, "crowd", scattered(60, box(-11, -7, -2, 7), seed)), spawn(61, "boss", {{-1, 0}}),
           leave("crowd", box(20, -5, 25, 5)), leave("boss", Vec2{22, 0}, kAStar)}};
}

Scene three_sizes() {
  Scene scene{"three_sizes", 50, {.done_by = 28}, wall_with({{0, 1.4F}, {8, 2.8F}, {19, 5.2F}})};
  AgentId id = 1;
  float x = -10;
  for (const float radius : {0.3F, 1.0F, 2.0F}) {
    scene.start = scene.start + Commands{sized(spawn(id, "field", {{x, -3}}), radius),
                                         sized(spawn(id + 1, "named", {{x, -12}}), radius),
                                         leave(ids({id + 1}), Vec2{20, -10}, kAStar)};
    id += 2;
    x -= 6;
  }
  scene.start.emplace_back(leave("field", box(18, -3, 24, 3), Planner::kFlowField));
  return scene;
}

// The tips are 0.95 m apart, with room for an agent on either side of them.
Scene pinch(std::uint64_t seed) {
  return {"pinch",
          50,
          {.done_by = 25},
          {AddObstacle{1, Polygon{{{-0.4F, -25}, {0.4F, -25}, {0, -0.225F}}}},
           AddObstacle{2, Polygon{{{0, 0.725F}, {0.4F, 18}, {-0.4F, 18}}}},
           spawn(1, "crowd", scattered(20, box(-14, -4, -6, 4), seed)), leave("crowd", box(8, -3, 12, 3)),
           spawn(21, "named", {{-3, 0.25F}}), leave("named", Vec2{10, 0}, kAStar)}};
}

Scene door_shuts(std::uint64_t seed) {
  Scene scene{"door_shuts", 60, {.done_by = 35}};
  scene.start = wall_with({{0, 4}, {20, 4}}) +
                Commands{spawn(1, "crowd", scattered(50, box(-35, -6, -22, 6), seed)), spawn(51, "named", {{-20, 0}}),
                         leave("named", Vec2{10, 0}, kAStar), leave("crowd", box(8, -3, 12, 3))};
  scene.later[4] = {AddObstacle{4, box(0, -2, 1, 2)}};
  return scene;
}

Scene gate(const std::string& name, float width, double done_by, std::uint64_t seed) {
  return {name,
          110,
          {.done_by = done_by, .stall = 1.1},
          wall_with({{0, width}}) + Commands{army(seed), leave("army", box(6, -24, 12, 24))}};
}

// The same gate, but each agent has an order, a goal and a route of its own.
Scene named_at_gate(std::uint64_t seed) {
  Scene scene = gate("named_at_gate", 1.6F, 80, seed);
  scene.start.pop_back();
  scene.limits.stall = 3;  // their goals are at different distances
  Dice dice(seed);
  for (AgentId id = 101; id <= 300; ++id) scene.start.emplace_back(leave(ids({id}), dice.in(box(6, -10, 12, 10))));
  return scene;
}

// Ten squads, all mixed up, each with a field of its own.
Scene squads_at_gate(std::uint64_t seed) {
  Scene scene = gate("squads_at_gate", 1.6F, 80, seed);
  scene.start.pop_back();
  scene.limits.stall = 3;
  for (int squad = 0; squad < 10; ++squad) {
    std::vector<AgentId> members(20);
    std::iota(members.begin(), members.end(), 101 + 20 * squad);
    const float y = 2 * static_cast<float>(squad) - 10;
    scene.start.emplace_back(leave(members, box(8, y, 12, y + 2)));
  }
  return scene;
}

// Eight squads in a ring, each bound for the far side. Running alone, one would take 15 s.
Scene crossing_squads(std::uint64_t seed) {
  Scene scene{"crossing_squads", 60, {.done_by = 40}};
  scene.bounds = box(-32, -32, 32, 32);
  for (int squad = 0; squad < 8; ++squad) {
    const Vec2 home = turned({25, 0}, static_cast<float>(squad) * 0.7854F);
    const std::string name = std::to_string(squad);
    scene.start.emplace_back(
        spawn(1 + 30 * squad, name, scattered(30, {home - Vec2{4.5F, 4.5F}, home + Vec2{4.5F, 4.5F}}, seed + squad)));
    scene.start.emplace_back(leave(name, Circle{-home, 3}));
  }
  return scene;
}

Scene door_swap(std::uint64_t seed) {
  return {"door_swap",
          90,
          {.done_by = 60},
          wall_with({{0, 1.6F}}) + Commands{spawn(1, "red", scattered(50, box(-15, -5, -5, 5), seed)),
                                            spawn(51, "blue", scattered(50, box(6, -5, 16, 5), ~seed)),
                                            leave("red", box(20, -5, 24, 5)), leave("blue", box(-23, -5, -19, 5))}};
}

Scene counterflow(std::uint64_t seed) {
  return {.name = "counterflow",
          .seconds = 90,
          .limits = {.done_by = 55, .stall = 3},
          .start = {spawn(1, "red", scattered(100, box(-55, -1.49F, -5, 1.49F), seed)),
                    spawn(101, "blue", scattered(100, box(5, -1.49F, 55, 1.49F), ~seed)),
                    leave("red", box(56, -2, 61, 2)), leave("blue", box(-61, -2, -56, 2))},
          .bounds = box(-62, -2, 62, 2)};
}

Scene circle() {
  Scene scene{
      .name = "circle", .seconds = 60, .limits = {.done_by = 45, .rest_by = 50}, .bounds = box(-60, -60, 60, 60)};
  for (AgentId id = 1; id <= 250; ++id) {
    const Vec2 place = turned({50, 0}, static_cast<float>(id - 1) * 2 * std::numbers::pi_v<float> / 250);
    scene.start.emplace_back(spawn(id, "ring", {place}));
    scene.start.emplace_back(Move{ids({id}), -place});
  }
  return scene;
}

Scene head_on() {
  const Points places{{-40, -20}, {-20, -20}, {-30, -5}, {-30, 15}, {0, 0}, {14, 14}};
  Scene scene{"head_on", 20, {.done_by = 8, .rest_by = 10}, {spawn(1, "pairs", places)}};
  for (std::size_t i = 0; i < places.size(); ++i) scene.start.emplace_back(Move{ids({i + 1}), places[i ^ 1U]});
  return scene;
}

Scene rally(std::uint64_t seed) {
  return {"rally", 50, {.rest_by = 25, .ends_in = Circle{{15, 0}, 12}}, {army(seed), Move{"army", Vec2{15, 0}}}};
}

Scene make_way() {
  return {
      .name = "make_way",
      .seconds = 25,
      .limits = {.done_by = 12, .rest_by = 18},
      .start = {spawn(1, "idle", block(10, 10, 1.2F)), spawn(101, "hero", {{-15, 0.2F}}), Move{"hero", Vec2{15, 0.2F}}},
      .bounds = box(-20, -6, 20, 6)};
}

Scene held_line(std::uint64_t seed) {
  return {.name = "held_line",
          .seconds = 50,
          .limits = {.done_by = 25},
          .start = {sized(spawn(1, "catapult", {{0, 0}}), 1.5F), Hold{"catapult"}, army(seed),
                    leave("army", box(20, -4, 24, 4))},
          .holders = 1};
}

Scene player() {
  return {"player",
          25,
          {},
          {spawn(1, "idle", block(20, 10, 2)), sized(spawn(201, "player", {{-24, 0.3F}}), 1), Drive{"player", {2, 0}}}};
}

Scene stacked_spawn() {
  return {"stacked_spawn",
          15,
          {.rest_by = 10, .ends_in = Circle{{3, 3}, 12}, .excused_from = 0, .excused_to = 5},
          {spawn(1, "pile", Points(50, {3, 3}))}};
}

Scene building_lands() {
  Scene scene{"building_lands", 30, {.done_by = 20, .excused_from = 1, .excused_to = 3}};
  scene.start = {spawn(1, "crowd", block(5, 4, 1.2F))};
  scene.later[1] = {AddObstacle{1, box(-3, -3, 3, 3)}};
  scene.later[4] = {leave("crowd", box(28, -4, 32, 4))};
  return scene;
}

Scene thin_wall(std::uint64_t seed) {
  return {.name = "thin_wall",
          .seconds = 40,
          .limits = {.still_out = 600, .overlap_worst = 0.35, .overlap_p99 = 0.05, .reversals = 2.5},
          .start = wall_with({{0, 2.4F}}, 0.1F) +
                   Commands{sized(spawn(1, "horde", scattered(800, box(-43, -23, -3, 23), seed)), kRadius, 8),
                            leave("horde", box(6, -24, 12, 24))},
          .tick_rate = 20};
}

Scene sealed_island(std::uint64_t seed) {
  return {"sealed_island",
          40,
          {.rest_by = 20, .ends_in = Circle{{8.5F, 0}, 8}},
          walls_round(box(10, -5, 20, 5)) + Commands{spawn(1, "crowd", scattered(30, box(-20, -6, -10, 6), seed)),
                                                     Move{"crowd", Vec2{11, 0}}, spawn(31, "named", {{-8, 0}}),
                                                     Move{"named", Vec2{11, 0}, false, kAStar}}};
}

// The goals twitch by 5 cm, 15 times a second.
Scene nagging(std::uint64_t seed) {
  Scene scene{"nagging", 40, {.done_by = 34}};
  scene.start = wall_with({{20, 4}}) + Commands{spawn(1, "crowd", scattered(20, box(-12, -20, -4, -12), seed)),
                                                spawn(21, "named", {{-2, -16}})};
  for (int nag = 0; nag < 450; ++nag) {
    const float nudge = nag % 2 == 0 ? 0.05F : 0;
    scene.later[nag / 15.0] = {leave("crowd", Circle{{10 + nudge, -16}, 3}),
                               leave("named", Vec2{6 + nudge, -16}, kAStar)};
  }
  return scene;
}

Scene two_gates(std::uint64_t seed) {
  return {"two_gates",
          100,
          {.done_by = 35},
          wall_with({{0, 1.6F}, {20, 6}}) + Commands{army(seed), leave("army", box(10, -5, 16, 5))}};
}

Scene plugged_gate(std::uint64_t seed) {
  return {.name = "plugged_gate",
          .seconds = 100,
          .limits = {.done_by = 50},
          .start = Commands{spawn(1, "guard", {{0.5F, 0}}), Hold{"guard"}} + two_gates(seed).start,
          .holders = 1};
}

}  // namespace

std::vector<Scene> standard_scenes(std::uint64_t seed) {
  return {u_trap(seed),
          three_sizes(),
          pinch(seed),
          door_shuts(seed),
          gate("gate_1_6", 1.6F, 80, seed),
          gate("gate_2_4", 2.4F, 55, seed),
          gate("gate_3_2", 3.2F, 38, seed),
          named_at_gate(seed),
          crossing_squads(seed),
          squads_at_gate(seed),
          door_swap(seed),
          counterflow(seed),
          circle(),
          head_on(),
          rally(seed),
          make_way(),
          held_line(seed),
          player(),
          stacked_spawn(),
          building_lands(),
          thin_wall(seed),
          sealed_island(seed),
          nagging(seed),
          two_gates(seed),
          plugged_gate(seed)};
}

Scene displaced(Scene scene, float radians, Vec2 shift) {
  const Displacement displacement{radians, shift};
  scene.start = walls_round(scene.bounds, 1000) + scene.start;
  displacement.apply(scene.start);
  for (auto& [seconds, commands] : scene.later) displacement.apply(commands);
  if (scene.limits.ends_in) displacement.apply(scene.limits.ends_in->center);
  scene.bounds = displacement.bounds_for(scene.bounds);
  return scene;
}

}  // namespace droveway::test
