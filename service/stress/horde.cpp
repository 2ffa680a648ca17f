// A horde goes after the nearest of some players, who run round the blocks of a town. A door opens or shuts twice a
// second.

#include <algorithm>
#include <cmath>

#include "host/shape_math.h"
#include "service/stress/generators.h"

namespace droveway::stress {
namespace {

constexpr float kStreet = 12;
constexpr float kPitch = 32;
constexpr float kOpenPart = 0.6F;  // of the town
constexpr int kFewestPlayers = 8;
constexpr int kAgentsPerPlayer = 2000;
constexpr float kPlayerSpeed = 3;

Box block_at(int column, int row) {
  const Vec2 corner = Vec2{static_cast<float>(column), static_cast<float>(row)} * kPitch;
  return {corner + Vec2{kStreet, kStreet}, corner + Vec2{kPitch, kPitch}};
}

// A game would send its players' input on every tick.
struct Town {
  std::vector<Command> operator()(const StepResult& last) {
    constexpr auto kTicksPerSide = static_cast<std::uint64_t>(kPitch / kPlayerSpeed * kTickRate);
    constexpr std::uint64_t kTicksPerSwing = kTickRate / 2;
    if (last.tick % kTicksPerSide == 0) heading = left_of(heading);
    DriveEach input;
    for (AgentId id = 0; id < players; ++id) input.entries.push_back({id, raised(heading * kPlayerSpeed, 0)});
    std::vector<Command> commands{input};
    if (last.tick % (2 * kTicksPerSwing) == kTicksPerSwing) commands.emplace_back(AddObstacle{0, door});
    if (last.tick % (2 * kTicksPerSwing) == 0) commands.emplace_back(RemoveObstacle{0});
    return commands;
  }

  AgentId players = 0;  // they have the ids below this
  Box door;
  Vec2 heading{1, 0};
};

}  // namespace

Workload horde(const Recipe& recipe) {
  const float ground = static_cast<float>(recipe.agents) / TwoStreams::kAgentsPerSquareMetre / kOpenPart;
  const int blocks = std::max(5, static_cast<int>(std::ceil(std::sqrt(ground) / kPitch)));
  const float side = static_cast<float>(blocks) * kPitch + kStreet;
  Map map{.bounds = {{}, {side, side}}};
  for (int block = 0; block < blocks * blocks; ++block)
    map.obstacles.emplace_back(block_at(block % blocks, block / blocks));

  // Each player has a block of an even column and row, and the door is between two of an odd column.
  const int players = std::max(kFewestPlayers, recipe.agents / kAgentsPerPlayer);
  const int across = (blocks + 1) / 2;
  // They avoid nobody, or the horde would soon pin them down.
  Spawn spawn_players{0, "players", kRadius, kPlayerSpeed, {}, {}, {.avoids = 0, .faction = 1}};
  for (int player = 0; player < players; ++player) {
    const int site = player * across * across / players;
    spawn_players.positions.push_back(block_at(site % across * 2, site / across * 2).min -
                                      Vec2{kStreet, kStreet} * 0.5F);
  }
  const Vec2 post = block_at(blocks / 2 | 1, blocks / 2).min;
  const Scatter everywhere{static_cast<std::uint32_t>(recipe.agents - players), map.bounds, recipe.seed};
  return {settings_for(recipe, map),
          {SetRelation{1, 2, true}, spawn_players,
           Spawn{static_cast<AgentId>(players), "horde", kRadius, kSpeed, {}, everywhere, {.faction = 2}},
           Engage{"horde", 2 * side, 0.2F}},
          Town{static_cast<AgentId>(players), {post - Vec2{0, kStreet}, post + Vec2{0.5F, 0}}}};
}

}  // namespace droveway::stress
