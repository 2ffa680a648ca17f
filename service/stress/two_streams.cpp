#include "service/stress/two_streams.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <tuple>

#include "host/model/apply/scatter.h"
#include "service/stress/generators.h"

namespace droveway::stress {
namespace {

constexpr float kMargin = 10;  // between the crowd and the map's edge
constexpr float kGoalWidth = 2;

std::vector<Vec2> scatter_in_rows(int count, const Box& square, const Box& bounds, std::uint32_t seed) {
  Tables tables;
  Ground ground({.bounds = bounds}, tables);
  ground.serve(TwoStreams::kRadius, 0);
  ground.update_walls();
  const std::vector<Spot> spots =
      scatter_places({static_cast<std::uint32_t>(count), square, seed}, TwoStreams::kRadius, 0, ground, tables, {});
  std::vector<Vec2> places(spots.begin(), spots.end());
  // Peers that store agents as they were added are faster when neighbours are added together.
  std::ranges::sort(places, {}, [](Vec2 place) { return std::tuple(static_cast<int>(place.y / 4), place.x, place.y); });
  return places;
}

}  // namespace

TwoStreams::TwoStreams(int agent_count, std::uint32_t seed) {
  const float half = std::sqrt(static_cast<float>(agent_count) / kAgentsPerSquareMetre) / 2;
  const float edge = std::ceil(half) + kMargin;
  bounds = {{-edge, -edge}, {edge, edge}};
  square = {{-half, -half}, {half, half}};
  eastward.goal = {{edge - kGoalWidth, -edge}, {edge, edge}};
  westward.goal = {{-edge, -edge}, {kGoalWidth - edge, edge}};

  std::mt19937 random(seed);
  auto unplaced = static_cast<std::size_t>(agent_count);
  const std::size_t eastward_count = unplaced / 2;
  for (const Vec2 place : scatter_in_rows(agent_count, square, bounds, seed)) {
    const bool goes_east = random() % unplaced-- < eastward_count - eastward.starts.size();
    (goes_east ? eastward : westward).starts.push_back(place);
  }
}

WorldSettings TwoStreams::settings(Avoidance avoidance) const {
  return settings_for({.avoidance = avoidance}, {.bounds = bounds});
}

std::vector<Command> TwoStreams::commands() const {
  // Urgent, or in a large crowd the second stream would stand through the warm-up, waiting for the field budget.
  return {Spawn{0, "eastward", kRadius, kSpeed, eastward.starts},
          Spawn{eastward.starts.size(), "westward", kRadius, kSpeed, westward.starts},
          Move{.agents = "eastward", .goal = eastward.goal, .planner = Planner::kFlowField, .urgent = true},
          Move{.agents = "westward", .goal = westward.goal, .planner = Planner::kFlowField, .urgent = true}};
}

}  // namespace droveway::stress
