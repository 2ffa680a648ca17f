// A grid of districts. In each, a player runs round a rock and a pack chases it.

#include <algorithm>
#include <cmath>
#include <string>

#include "host/shape_math.h"
#include "service/stress/generators.h"

namespace droveway::stress {
namespace {

constexpr float kLargestPack = 2500;
constexpr float kLeastDistrictSide = 16;
constexpr float kPlayerSpeed = 3;

// Player i has id i. All run the same circle, each round its own rock, and a game would send their input every tick.
struct Players {
  std::vector<Command> operator()(const StepResult& /*last*/) {
    heading = heading + left_of(heading) * (kPlayerSpeed / kTickRate / circle_radius);
    heading = heading * (1 / std::sqrt(length_squared(heading)));
    std::vector<Command> commands;
    commands.reserve(count);
    for (AgentId id = 0; id < count; ++id) commands.emplace_back(Drive{std::vector{id}, heading * kPlayerSpeed});
    return commands;
  }

  AgentId count = 0;
  float circle_radius = 0;
  Vec2 heading{1, 0};
};

}  // namespace

Workload horde(const Recipe& recipe) {
  const auto agents = static_cast<float>(recipe.agents);
  const int across = std::max(2, static_cast<int>(std::ceil(std::sqrt(agents / kLargestPack))));
  const int packs = across * across;
  const float side = std::max(
      kLeastDistrictSide, std::ceil(std::sqrt(agents / TwoStreams::kAgentsPerSquareMetre / static_cast<float>(packs))));
  const float map_side = side * static_cast<float>(across);
  const Players players{static_cast<AgentId>(packs), side / 4};

  Workload workload{settings_for(recipe, {.bounds = {{}, {map_side, map_side}}}), {}, players};
  std::vector<Box> districts;
  Spawn spawn_players{0, "players", kRadius, kPlayerSpeed};
  for (int pack = 0; pack < packs; ++pack) {
    const int row = pack / across;
    const Vec2 corner = Vec2{static_cast<float>(pack % across), static_cast<float>(row)} * side;
    const Vec2 middle = middle_of(districts.emplace_back(Box{corner, corner + Vec2{side, side}}));
    const AddObstacle rock{static_cast<ObstacleId>(pack), Circle{middle, side / 10}};
    workload.opening.emplace_back(rock);
    spawn_players.positions.push_back(middle - Vec2{0, players.circle_radius});
  }
  workload.opening.emplace_back(spawn_players);

  AgentId first_id = packs;
  for (int pack = 0; pack < packs; ++pack) {
    const std::string group = "pack " + std::to_string(pack);
    const Scatter chasers{share_of(recipe.agents - packs, pack, packs), districts[pack],
                          std::uint64_t{recipe.seed} * packs + pack};
    workload.opening.emplace_back(Spawn{first_id, group, kRadius, kSpeed, {}, chasers});
    workload.opening.emplace_back(Follow{group, static_cast<AgentId>(pack), 1});
    first_id += chasers.count;
  }
  return workload;
}

}  // namespace droveway::stress
