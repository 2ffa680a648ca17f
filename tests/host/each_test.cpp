// The commands that have a value for each agent.

#include <gmock/gmock.h>

#include "tests/support/simulation.h"

namespace droveway::test {
namespace {

const WorldSettings kPen = open_ground({{0, 0}, {40, 40}});

// Three walkers of different sizes and speeds, and a flyer.
Commands mixed_four() {
  return {
      AddObstacle{1, Box{{24, 24}, {40, 40}}},
      Spawn{.first_id = 1, .positions = {{5, 5}, {5, 10}, {5, 15}}, .radii = {0.3F, 0.5F, 1}, .max_speeds = {1, 2, 3}},
      Spawn{.first_id = 4, .positions = {{5, 20}}, .z = {3}, .flies = true, .radii = {0.4F}, .max_speeds = {4}}};
}

void expect_same_motion(const Command& together, const Commands& singly) {
  Simulation each(kPen, kEmulatedCuda);
  Simulation single(kPen, kOneThread);
  each.step(mixed_four());
  single.step({AddObstacle{1, Box{{24, 24}, {40, 40}}}, Spawn{1, "", 0.3F, 1, {{5, 5}}},
               Spawn{2, "", 0.5F, 2, {{5, 10}}}, Spawn{3, "", 1, 3, {{5, 15}}},
               Spawn{.first_id = 4, .radius = 0.4F, .max_speed = 4, .positions = {{5, 20}}, .z = {3}, .flies = true}});
  each.step({together});
  single.step(singly);
  each.run(20);
  single.run(20);
  EXPECT_EQ(each.agents.x, single.agents.x);
  EXPECT_EQ(each.agents.y, single.agents.y);
  EXPECT_EQ(each.agents.z, single.agents.z);
  EXPECT_EQ(each.agents.status, single.agents.status);
  for (const float x : each.agents.x) EXPECT_GT(x, 5.2F);
}

const std::vector<AgentVelocity> kVelocities{
    {3, {-9, 0, 0}}, {4, {2, 0, 1}}, {1, {5, 0, 0}}, {2, {1, 1, 0}}, {3, {4, -1, 0}}};

TEST(Each, SteeringIsASteerForEachAndTheLastEntryWins) {
  Commands singly;
  for (const auto& [id, velocity] : kVelocities) singly.emplace_back(Steer{Ids{id}, velocity.ground(), velocity.z});
  expect_same_motion(SteerEach{kVelocities}, singly);
}

TEST(Each, DrivingIsADriveForEach) {
  Commands singly;
  for (const auto& [id, velocity] : kVelocities) singly.emplace_back(Drive{Ids{id}, velocity.ground(), velocity.z});
  expect_same_motion(DriveEach{kVelocities}, singly);
}

TEST(Each, MovingIsAMoveForEach) {
  const MoveEach move{{{2, {1, 1}}, {4, {20, 20}, 5}, {1, {25, 25}}, {2, {6, 10}}, {3, {20, 3}}}};
  Commands singly;
  for (const auto& [id, point, z] : move.entries)
    singly.emplace_back(Move{.agents = Ids{id}, .goal = point, .z = {{z}}});
  expect_same_motion(move, singly);
}

TEST(UnknownIds, AreSkippedAndListedByEveryCommand) {
  const auto commands_for = [](const Ids& ids) {
    Commands commands{
        Move{ids, Vec2{20, 5}}, Follow{ids, 2, 1},     Stop{ids},   Hold{ids}, Drive{ids, {1, 0}}, Steer{ids, {1, 0}},
        Change{ids, 0.6F, 1},   Teleport{ids, {9, 9}}, Despawn{ids}};
    std::vector<AgentVelocity> velocities;
    MoveEach moves;
    for (const AgentId id : ids) {
      velocities.push_back({id, {0.1F * static_cast<float>(id), 0, 0}});
      moves.entries.push_back({id, {15, static_cast<float>(id)}});
    }
    commands.insert(commands.end(), {SteerEach{velocities}, DriveEach{velocities}, moves});
    return commands;
  };
  for (const auto& [given, known] : {std::pair{Ids{9, 1, 7, 4}, Ids{1, 4}}, std::pair{Ids{9, 7}, Ids{}}}) {
    for (std::size_t index = 0; index < commands_for(given).size(); ++index) {
      World world(kPen, kOneThread);
      World twin(kPen, kOneThread);
      world.step(mixed_four());
      twin.step(mixed_four());
      const StepResult& result = world.step(Commands{commands_for(given)[index], Stop{Ids{3}}});
      EXPECT_EQ(result.results[0].refusal, Refusal::kNone) << index;
      EXPECT_THAT(result.results[0].unknown_ids, testing::ElementsAre(9, 7)) << index;
      EXPECT_THAT(result.results[1].unknown_ids, testing::IsEmpty()) << index;
      EXPECT_EQ(result.state_hash, twin.step(Commands{commands_for(known)[index], Stop{Ids{3}}}).state_hash) << index;
    }
  }
}

TEST(Each, OneBadEntryIsNamedAndNothingChanges) {
  const std::vector<std::pair<Command, std::string>> cases{
      {DriveEach{{{1, {1, 0, 0}}, {2, {NAN, 0, 0}}}}, "drive_each, for agent 2: velocity.x must be"},
      {SteerEach{{{1, {1, 0, 0}}, {3, {9000, 0, 0}}}}, "steer_each, for agent 3: velocity's length must be"},
      {MoveEach{{{1, {9, 9}}, {2, {33, 33}}}}, "move_each, for agent 2: move.goal is in a wall"},
      {Spawn{.first_id = 7, .max_speed = 1, .positions = {{1, 1}, {2, 2}}, .radii = {0.5F}},
       "spawn.radii has 1 entries"},
      {Spawn{.first_id = 7, .radius = 1, .positions = {{1, 1}, {2, 2}}, .max_speeds = {1, -1}},
       "spawn.max_speeds must be from 0"},
      {Spawn{.first_id = 7, .scatter = Scatter{1, Box{{1, 1}, {9, 9}}}, .radii = {0.5F}}, "each of the 0 positions"}};
  World refusing(kPen, kOneThread);
  World left_alone(kPen, kOneThread);
  refusing.step(mixed_four());
  left_alone.step(mixed_four());
  for (const auto& [command, message] : cases) {
    const StepResult& step = refusing.step(Commands{command});
    EXPECT_THAT(step.results[0].message, testing::HasSubstr(message));
    EXPECT_EQ(step.state_hash, left_alone.step().state_hash) << message;
  }
}

}  // namespace
}  // namespace droveway::test
