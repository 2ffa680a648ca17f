#include "bench/two_streams.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>
#include <tuple>

#include "host/world/scatter.h"

namespace droveway::bench {
namespace {

constexpr float kMargin = 10;  // between the crowd and the map's edge
constexpr float kGoalWidth = 2;

std::vector<Vec2> scatter_in_rows(int count, const Box& square, const Box& bounds) {
  Tables tables;
  Ground ground({.bounds = bounds}, tables);
  ground.serve(TwoStreams::kRadius, 0);
  ground.update_walls();
  std::vector<Vec2> places =
      scatter_places({static_cast<std::uint32_t>(count), square, 1}, TwoStreams::kRadius, 0, ground, tables);
  // Peers that store agents as they were added are faster when neighbours are added together.
  std::ranges::sort(places, {}, [](Vec2 place) { return std::tuple(static_cast<int>(place.y / 4), place.x, place.y); });
  return places;
}

}  // namespace

TwoStreams::TwoStreams(int agent_count) {
  const float half = std::sqrt(static_cast<float>(agent_count) / kAgentsPerSquareMetre) / 2;
  const float edge = std::ceil(half) + kMargin;
  bounds = {{-edge, -edge}, {edge, edge}};
  eastward.goal = {{edge - kGoalWidth, -edge}, {edge, edge}};
  westward.goal = {{-edge, -edge}, {kGoalWidth - edge, edge}};

  std::mt19937 random(1);
  auto unplaced = static_cast<std::size_t>(agent_count);
  const std::size_t eastward_count = unplaced / 2;
  for (const Vec2 place : scatter_in_rows(agent_count, {{-half, -half}, {half, half}}, bounds)) {
    const bool goes_east = random() % unplaced-- < eastward_count - eastward.starts.size();
    (goes_east ? eastward : westward).starts.push_back(place);
  }
}

WorldSettings TwoStreams::settings(Avoidance avoidance) const {
  return {.tick_rate = kTickRate, .map = {.bounds = bounds}, .avoidance = avoidance};
}

std::vector<Command> TwoStreams::commands() const {
  return {Spawn{0, "eastward", kRadius, kSpeed, eastward.starts},
          Spawn{eastward.starts.size(), "westward", kRadius, kSpeed, westward.starts},
          Move{"eastward", eastward.goal, false, Planner::kFlowField},
          Move{"westward", westward.goal, false, Planner::kFlowField}};
}

void require_accepted(const StepResult& step) {
  for (const CommandResult& result : step.results) {
    if (result.refusal != Refusal::kNone) throw std::runtime_error(result.message);
  }
}

}  // namespace droveway::bench
