#include <gtest/gtest.h>

#include <map>

#include "tests/reference/geometry.h"
#include "tests/support/random.h"
#include "tests/support/simulation.h"

// Rough treatment of a world, with every move judged by the reference's geometry.
namespace droveway::test {
namespace {

class Watched {
 public:
  explicit Watched(const WorldSettings& settings, const BackendOptions& backend = kOneThread)
      : sim(settings, backend),
        scenery_(settings.map),
        // 5 mm, and two steps of a float this far from the origin.
        tolerance_(0.005 + 0x1p-22 * std::abs(settings.map.bounds.max.x)) {}

  // Fails if an agent's move in this tick touched a wall.
  testing::AssertionResult step(const Commands& commands = {}) {
    const StepResult& result = sim.try_step(commands);
    for (std::size_t index = 0; index < commands.size(); ++index) {
      if (result.results[index].refusal == Refusal::kNone) note(commands[index]);
    }
    for (const Event& event : result.events) {
      if (event.kind == EventKind::kPushedOut) known_.at(event.agent).position = event.position;
    }
    for (std::size_t row = 0; row < sim.agents.id.size(); ++row) {
      Known& agent = known_.at(sim.agents.id[row]);
      const Vec2 to = sim.position_in_row(row);
      const Vec2 from = agent.position.value_or(to);
      const double room = scenery_.clearance(from, to);
      if (!std::isfinite(to.x + to.y) || room < agent.radius - tolerance_) {
        return testing::AssertionFailure()
               << "on tick " << result.tick << ", agent " << sim.agents.id[row] << " of radius " << agent.radius
               << " came within " << room << " of a wall, from " << from.x << ", " << from.y << " to " << to.x << ", "
               << to.y;
      }
      agent.position = to;
    }
    return testing::AssertionSuccess();
  }

  testing::AssertionResult run(int ticks) {
    testing::AssertionResult result = testing::AssertionSuccess();
    for (int tick = 0; tick < ticks && result; ++tick) result = step();
    return result;
  }

  Simulation sim;

 private:
  struct Known {
    float radius = 0;
    std::optional<Vec2> position;
  };

  void note(const Command& command) {
    if (const auto* add = std::get_if<AddObstacle>(&command)) scenery_.add(add->id, add->shape);
    if (const auto* remove = std::get_if<RemoveObstacle>(&command)) scenery_.remove(remove->id);
    if (const auto* spawn = std::get_if<Spawn>(&command)) {
      const std::size_t count = spawn->scatter ? spawn->scatter->count : spawn->positions.size();
      for (std::size_t index = 0; index < count; ++index) known_[spawn->first_id + index] = {spawn->radius};
    }
  }

  reference::Scenery scenery_;
  double tolerance_;
  std::map<AgentId, Known> known_;
};

struct Conditions {
  const char* name;
  float tick_rate = 30;
  float speed = 3;
  float offset = 0;  // of the map from the origin
  Avoidance avoidance = Avoidance::kCrowd;
};

class Walls : public testing::TestWithParam<Conditions> {
 protected:
  static Vec2 at(float x, float y) { return {GetParam().offset + x, y - GetParam().offset}; }

  const Box bounds_{at(0, 0), at(24, 20)};
  const WorldSettings settings_{
      .tick_rate = GetParam().tick_rate, .map = {.bounds = bounds_}, .avoidance = GetParam().avoidance};
  const float speed_ = GetParam().speed;
};

TEST_P(Walls, StopEveryKindOfAgentAndPushOutThoseTheyLandOn) {
  for (int seed = 0; seed < 3; ++seed) {
    Random random(seed);
    Watched world(settings_);
    Commands commands{spawn_in(100, "field", 20, bounds_, 0.4F, speed_),
                      spawn_in(200, "named", 4, bounds_, 0.7F, speed_),
                      spawn_in(300, "driven", 8, bounds_, 0.05F, speed_),
                      spawn_in(400, "steered", 8, bounds_, 0.25F, speed_),
                      spawn_in(500, "held", 4, bounds_),
                      Hold{"held"}};
    for (ObstacleId id = 0; id < 16; id += 2) {
      commands.insert(commands.end(),
                      {AddObstacle{id, random.area(bounds_, 3)}, AddObstacle{id + 1, random.area(bounds_, 3)},
                       move_to("field", random.point_in(bounds_)), move_to("named", random.point_in(bounds_)),
                       Drive{"driven", random.direction() * speed_}, Steer{"steered", random.direction() * speed_}});
      ASSERT_TRUE(world.step(commands)) << "seed " << seed;
      ASSERT_TRUE(world.run(15)) << "seed " << seed;
      commands.clear();
    }
    EXPECT_EQ(world.sim.agents.id.size(), 44U);
    EXPECT_GT(world.sim.count(EventKind::kPushedOut), 0);
  }
}

TEST_P(Walls, HoldACrowdThatIsRammedIntoAThinWedge) {
  Watched world(settings_);
  const Polygon wedge{{at(2, -1), at(22, 10), at(2, 21), at(2.04F, 21), at(22.04F, 10), at(2.04F, -1)}};
  ASSERT_TRUE(world.step({AddObstacle{1, wedge}, spawn_in(1, "crowd", 40, Box{at(8, 7), at(16, 13)}, 0.3F, speed_),
                          spawn_at(100, "rams", {at(5, 8), at(5, 10), at(5, 12)}, 1), Steer{"crowd", {speed_, 0}},
                          Drive{"rams", {speed_, 0}}}));
  ASSERT_TRUE(world.run(200));
  EXPECT_EQ(world.sim.agents.id.size(), 43U);
  // The ramming took place: the middle ram is within a cell of as deep as its radius allows.
  EXPECT_NEAR(world.sim.position(101).x, at(22, 0).x - std::hypot(20, 11) / 11, 0.5);
}

INSTANTIATE_TEST_SUITE_P(Under, Walls,
                         testing::Values(Conditions{"Walking"}, Conditions{"TopSpeed", 30, 470},
                                         Conditions{"OneTickASecond", 1, 12},
                                         Conditions{"FarFromTheOrigin", 30, 8, 32000},
                                         Conditions{"PlainOrca", 30, 8, 0, Avoidance::kPlainOrca},
                                         Conditions{"PlainOrcaFarFromTheOrigin", 30, 8, 32000, Avoidance::kPlainOrca},
                                         Conditions{"PlainOrcaAtTopSpeed", 2, 31, 0, Avoidance::kPlainOrca}),
                         [](const testing::TestParamInfo<Conditions>& conditions) { return conditions.param.name; });

// Often refused: ids are few, so they clash or are unknown.
Command random_command(Random& random, const Box& bounds, const Ids& present) {
  const std::string group = random.one_of({"a", "b", "c", "d"});
  Agents agents = group;
  if (!present.empty() && random.chance(0.4F)) {
    agents = Ids{present[random.below(present.size())], present[random.below(present.size())]};
  }
  const auto id = static_cast<std::uint64_t>(random.below(16));
  const Box around{bounds.min - Vec2{2, 2}, bounds.max + Vec2{2, 2}};
  const Vec2 point = random.point_in(around);
  const Shape area = random.area(around, random.one_of({1.0F, 3.0F, 6.0F}));
  const float radius = random.one_of({0.05F, 0.3F, 0.3F, 0.5F, 1.2F});
  const float speed = random.one_of({0.0F, 2.0F, 6.0F, 20.0F});
  const Planner planner = random.one_of({Planner::kChosen, Planner::kFlowField, Planner::kAStar});
  switch (random.below(16)) {
    case 0:
    case 1:
      return AddObstacle{id, area};
    case 2:
      return RemoveObstacle{id};
    case 3:
      return spawn_at(id * 6, group, {point, point}, radius, speed);
    case 4:
    case 5:
      return spawn_in(id * 6, group, 1 + random.below(9), area, radius, speed);
    case 6:
      return spawn_in(id * 6, group, 50, area, random.one_of({2.0F, 4.0F, 7.0F}));  // never fits
    case 7:
      return Despawn{agents};
    case 8:
      return random.chance(0.5F) ? Command(Stop{agents}) : Hold{agents};
    case 9:
      return Drive{agents, random.vector(30)};
    case 10:
      return Steer{agents, random.vector(30)};
    case 11:
    case 12:
      return leave_by(agents, area, planner);
    default:
      return move_to(agents, point, planner);
  }
}

TEST(RandomCommands, KeepAgentsOffWallsAndRefusalsLeaveNoTrace) {
  const Box bounds{{-10, 5}, {26, 29}};
  for (int seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    WorldSettings settings = open_ground(bounds, 0.5F, seed % 4 == 3 ? Avoidance::kPlainOrca : Avoidance::kCrowd);
    settings.tick_rate = 10;
    Watched world(settings);
    Simulation spared(settings, cpu(InstructionSet::kScalar, 2));  // is given only what the other accepted
    for (int tick = 0; tick < 120; ++tick) {
      Commands commands;
      for (int left = random.one_of({0, 0, 1, 2, 6}); left > 0; --left) {
        commands.push_back(random_command(random, bounds, world.sim.agents.id));
      }
      ASSERT_TRUE(world.step(commands));
      Commands accepted;
      for (std::size_t index = 0; index < commands.size(); ++index) {
        if (world.sim.last.results[index].refusal == Refusal::kNone) accepted.push_back(commands[index]);
      }
      spared.step(accepted);
      ASSERT_TRUE(same_tick(world.sim, spared));
      ASSERT_TRUE(std::ranges::adjacent_find(spared.agents.id, std::greater_equal{}) == spared.agents.id.end());
    }
  }
}

}  // namespace
}  // namespace droveway::test
