#pragma once

#include <fmt/core.h>

#include "droveway/v1/service.pb.h"
#include "service/wire/decode.h"
#include "tests/service/messages.h"

namespace droveway {

// A jam at a gate, with searches that wait for their budget. Every tick spawns an agent, so one that is lost or applied
// twice changes all later hashes.
struct SiegeGame {
  std::string id = "w";
  int seed = 0;
  int bystanders = 0;

  static v1::World world() {
    return from_json<v1::World>(R"({"tick_rate": 10, "budgets": {"search_nodes": 60},
                                    "map": {"bounds": {"min": {}, "max": {"x": 64, "y": 32}}}})");
  }

  [[nodiscard]] v1::StepRequest step(std::uint64_t tick, std::uint32_t ticks = 1) const {
    std::string commands = fmt::format(R"(
        {{"spawn": {{"first_id": {0}, "radius": 0.3, "max_speed": 3, "positions": [{{"x": 62, "y": {1}}}]}}}},
        {{"move": {{"agents": {{"ids": [{0}]}}, "goal": {{"point": {{"x": 2, "y": {1}}}}}, "remove_on_arrival": true}}}},
        {{"despawn": {{"agents": {{"ids": [{2}]}}}}}})",
                                       1000 + tick, 1 + (tick * 7 + seed) % 30, 960 + tick);
    if (tick == 0) {
      commands += R"(,
          {"add_obstacle": {"id": 1, "shape": {"box": {"min": {"x": 20, "y": 0}, "max": {"x": 21, "y": 15}}}}},
          {"add_obstacle": {"id": 2, "shape": {"box": {"min": {"x": 20, "y": 16.6}, "max": {"x": 21, "y": 32}}}}},
          {"spawn": {"group": "g", "radius": 0.4, "max_speed": 3,
                     "scatter": {"count": 100, "area": {"box": {"min": {"x": 10, "y": 9}, "max": {"x": 20, "y": 23}}}}}},
          {"move": {"agents": {"group": "g"}, "goal": {"point": {"x": 60, "y": 16}}}})";
    }
    if (tick == 0 && bystanders > 0) {
      commands += fmt::format(R"(, {{"spawn": {{"first_id": 100000000, "radius": 0.1, "scatter": {{"count": {},
          "area": {{"box": {{"min": {{"x": 25, "y": 1}}, "max": {{"x": 55, "y": 31}}}}}}}}}}}})",
                              bystanders);
    }
    auto request = from_json<v1::StepRequest>(R"({"commands": [)" + commands + "]}");
    request.set_world_id(id);
    request.set_tick(tick);
    request.set_ticks(ticks);
    return request;
  }

  // Of a world in this process that nothing disturbs, by tick.
  [[nodiscard]] std::vector<std::uint64_t> hashes(std::uint64_t ticks) const {
    World alone(decode_world(world()), {.kind = BackendKind::kCpu, .threads = 1});
    std::vector<std::uint64_t> all{0};
    while (alone.tick() < ticks) {
      CommandBatch batch;
      decode_commands(step(alone.tick()).commands(), batch);
      all.push_back(alone.step(batch.commands()).state_hash);
    }
    return all;
  }
};

}  // namespace droveway
