// The pedestrian's gait against measured people, and ground that changes speed.
#include <gmock/gmock.h>

#include <cmath>

#include "tests/crowd/posed.h"

namespace droveway::test {
namespace {

constexpr float kBody = 0.2F;
constexpr float kWalk = 1.34F;

Spawn people(AgentId first_id, const std::string& group, Points places, bool are_pedestrians = true) {
  return sized(spawn(first_id, group, std::move(places), {.is_pedestrian = are_pedestrians}), kBody, kWalk);
}

// Staggered and a little jumbled.
Points filling(const Box& area, float density) {
  const Vec2 size = area.max - area.min;
  const int rows = static_cast<int>(std::lround(size.y * std::sqrt(density)));
  const int columns = static_cast<int>(size.x * size.y * density) / rows;
  const Vec2 pitch{size.x / static_cast<float>(columns), size.y / static_cast<float>(rows)};
  Dice dice(1);
  Points places;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const Vec2 at{(static_cast<float>(column) + (row % 2 == 0 ? 0.25F : 0.75F)) * pitch.x,
                    (static_cast<float>(row) + 0.5F) * pitch.y};
      places.push_back(area.min + at + dice.in(box(-0.04F, -0.04F, 0.04F, 0.04F)));
    }
  }
  return places;
}

WorldSettings hall(const Box& bounds) { return {.map = {.bounds = bounds, .cell_size = 0.2F}}; }

class AtDensity : public testing::TestWithParam<float> {};
INSTANTIATE_TEST_SUITE_P(Each, AtDensity, testing::Values(0.7F, 1.5F, 2.5F, 4.0F));

TEST_P(AtDensity, PedestriansWalkAsWeidmannMeasured) {
  Trial trial(hall(box(0, 0, 50, 4)));
  trial.step({people(1, "all", filling(box(0, 0, 36, 4), GetParam())), leave("all", box(48, 0, 50, 4))});
  trial.wait(3);
  double inside = 0;
  double speeds = 0;
  trial.wait(3, [&] {
    for (const AgentId agent : trial.agents().id) {
      if (std::abs(trial.at(agent).x - 14) > 5) continue;
      ++inside;
      speeds += trial.velocity(agent).x;
    }
  });
  const double density = inside / 90 / 40;
  EXPECT_NEAR(speeds / inside, 1.34 * (1 - std::exp(-1.913 * (1 / density - 1 / 5.4))), 0.2);
}

class AtDoor : public testing::TestWithParam<Vec2> {};  // its length and its width
INSTANTIATE_TEST_SUITE_P(Each, AtDoor, testing::Values(Vec2{1, 0.9F}, Vec2{1, 2}, Vec2{3, 1.1F}));

TEST_P(AtDoor, AboutTwoPedestriansPassPerMetreAndSecond) {
  const auto [length, width] = GetParam();
  Trial trial(hall(box(-7, -6, 8, 6)));
  trial.step({AddObstacle{1, box(0, -6, length, -width / 2)}, AddObstacle{2, box(0, width / 2, length, 6)},
              people(1, "all", filling(box(-6, -4, -1, 4), 3)), leave("all", box(6, -6, 8, 6))});
  ASSERT_TRUE(trial.until(60, [&] { return trial.size() <= 100; }));
  const double start = trial.now();
  ASSERT_TRUE(trial.until(120, [&] { return trial.size() <= 25; }));
  EXPECT_NEAR(75 / (trial.now() - start) / width, 1.95, 0.55);
  EXPECT_LT(trial.quality().overlap_worst, 0.05);
}

TEST(Pedestrians, TwoDenseCrowdsPassInACorridor) {
  Trial trial(hall(box(-20, 0, 20, 4)));
  trial.step({people(1, "east", filling(box(-18, 0, -3, 4), 2)), people(1001, "west", filling(box(3, 0, 18, 4), 2)),
              leave("east", box(19, 0, 20, 4)), leave("west", box(-20, 0, -19, 4))});
  EXPECT_TRUE(trial.until_only(100, 0));
}

// The part of all steps in the middle of a two-way corridor that its busiest 5 cm strip takes.
double busiest_strip(bool are_pedestrians) {
  Trial trial(hall(box(-14, 0, 14, 4)));
  Dice dice(1);
  std::array<double, 80> strips{};
  double steps = 0;
  for (AgentId id = 1; id <= 300; ++id) {
    const float way = id % 2 == 0 ? 1 : -1;
    trial.step({people(id, "", {{-way * dice.between(9, 12), dice.between(0.3F, 3.7F)}}, are_pedestrians),
                leave(ids({id}), box(13.5F * way - 0.5F, 0, 13.5F * way + 0.5F, 4), Planner::kFlowField)});
    trial.wait(0.2, [&] {
      for (const Vec2 place : trial.positions()) {
        if (std::abs(place.x) > 4) continue;
        ++strips.at(static_cast<std::size_t>(place.y * 20));
        ++steps;
      }
    });
  }
  return std::ranges::max(strips) / steps;
}

TEST(Counterflow, WearsNoLineIntoTheFloor) {
  EXPECT_LT(busiest_strip(true), 0.045);
  EXPECT_LT(busiest_strip(false), 0.06);
}

class Walking : public Posed {};
INSTANTIATE_TEST_SUITE_P(Each, Walking, every_pose());

TEST_P(Walking, PedestriansGiveACornerAWiderBerthThanUnits) {
  const auto nearest = [&](AgentId first, bool are_pedestrians) {
    step({sized(spawn(first, "", block(5, 1, 4, {12, -2}), {.is_pedestrian = are_pedestrians}), 0.4F, 2),
          leave(ids({first, first + 1, first + 2, first + 3, first + 4}), Vec2{-3, 15}, planner())});
    std::map<AgentId, float> gaps;
    EXPECT_TRUE(trial_.until(40, [&] {
      for (const AgentId agent : trial_.agents().id) {
        float& gap = gaps.try_emplace(agent, kHuge).first->second;
        gap = std::min(gap, norm(at(agent)) - 0.4F);
      }
      return trial_.size() == 0;
    }));
    float sum = 0;
    for (const auto& [agent, gap] : gaps) sum += gap;
    return sum / 5;
  };
  step({AddObstacle{1, box(0, 0, 30, 20)}});
  EXPECT_GT(nearest(1, true), nearest(11, false) + 0.25F);
}

TEST_P(Walking, AMixedCrowdArrivesAndRestsAndPedestriansStandApart) {
  step({spawn(1, "people", scattered(60, box(-40, -20, -20, 20), seed()), {.is_pedestrian = true}),
        spawn(101, "units", scattered(60, box(20, -20, 40, 20), seed())), go("people", Vec2{25, 0}),
        go("units", Vec2{-25, 0})});
  ASSERT_TRUE(until_arrived(60, 120));
  trial_.wait(3);
  EXPECT_LT(trial_.quality().last_motion_seconds, trial_.now() - 1);
  const auto spread = [&](AgentId first, Vec2 goal) {
    float sum = 0;
    for (AgentId agent = first; agent < first + 60; ++agent) sum += distance(at(agent), goal);
    return sum / 60;
  };
  EXPECT_GT(spread(1, {25, 0}), 1.1F * spread(101, {-25, 0}));
  EXPECT_LT(spread(1, {25, 0}), 7);
}

TEST_P(Walking, ChangeSetsTheGaitAndLeavesItOtherwise) {
  step({spawn(1, "file", block(10, 1, 1.4F, {-30, 0})), go("file", Vec2{40, 0})});
  const auto last_speed_after = [&](const Manner& manner) {
    step({Change{.agents = "file", .manner = manner}});
    trial_.wait(0.3);
    return norm(trial_.velocity(1));
  };
  EXPECT_NEAR(last_speed_after({}), kSpeed, 0.1);
  EXPECT_LT(last_speed_after({.is_pedestrian = true}), kSpeed / 2);
  EXPECT_LT(last_speed_after({.priority = 1}), kSpeed / 2);
  EXPECT_GT(last_speed_after({.is_pedestrian = false}), 0.9 * kSpeed);
}

TEST(GroundSpeed, MultipliesMaxSpeedByAreaProfileAndHighestId) {
  Trial trial;
  trial.step({spawn(1, "", {{-40, -10}}), spawn(2, "", {{-40, 0}}, {.faction = 1}), spawn(3, "", {{-40, 10}}),
              Steer{ids({1, 2}), {100, 0}}, Drive{ids({3}), {2, 0}}});
  const auto speeds_after = [&](const Command& command) {
    trial.step({command});
    return trial.agents().vx;
  };
  const auto are = [](float first, float second) {
    return testing::Pointwise(testing::FloatNear(0.001F), std::vector{first * kSpeed, second * kSpeed, 2.0F});
  };
  EXPECT_THAT(speeds_after(SetArea{5, {.shape = kArena, .kind = 7, .speed = 0.25F}}), are(0.25F, 0.25F));
  EXPECT_THAT(speeds_after(SetProfile{1, 7, {.speed = 3.0F}}), are(0.25F, 3));
  EXPECT_THAT(speeds_after(SetArea{9, {box(-45, -15, 45, -5)}}), are(1, 3));
  EXPECT_THAT(speeds_after(SetProfile{1, 7, {}}), are(1, 0.25F));
  EXPECT_THAT(speeds_after(RemoveArea{5}), are(1, 1));
  for (const float bad : {0.0F, 4.5F, NAN}) {
    EXPECT_THAT(trial.attempt({SetArea{1, {.shape = kArena, .speed = bad}}}).results[0].message,
                testing::StartsWith("set_area.speed"));
    EXPECT_THAT(trial.attempt({SetProfile{1, 1, {.speed = bad}}}).results[0].message,
                testing::StartsWith("set_profile.speed"));
  }
}

TEST(GroundSpeed, IsPricedByBothPlannersAndStopsNobodyArriving) {
  for (const Planner planner : kPlanners) {
    Trial trial;
    trial.step({SetArea{1, {.shape = box(-25, -6, 25, 6), .speed = 0.25F}},
                SetArea{2, {.shape = box(-45, 8, 45, 12), .speed = 4.0F}},
                spawn(1, "one", {{-35, 0}}, {.max_acceleration = 30.0F}), Move{"one", Vec2{35, 10}, false, planner}});
    // Straight through the mud takes a minute, and round it on plain ground 20 s.
    EXPECT_TRUE(trial.until_status(10, 1, Status::kArrived));
    trial.wait(2);
    EXPECT_LT(distance(trial.at(1), {35, 10}), 0.1);
    EXPECT_EQ(trial.quality().wall_penetration, 0);
  }
}

}  // namespace
}  // namespace droveway::test
