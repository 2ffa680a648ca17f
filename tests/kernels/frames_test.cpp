#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "host/queries/agent_columns.h"
#include "tests/support/simulation.h"

namespace droveway::test {
namespace {

std::vector<std::uint64_t> varints_in(std::string_view bytes) {
  std::vector<std::uint64_t> values;
  int shift = 0;
  for (const unsigned char byte : bytes) {
    if (shift == 0) values.push_back(0);
    values.back() |= std::uint64_t{byte & 0x7fU} << shift;
    shift = byte < 0x80 ? 0 : shift + 7;
  }
  return values;
}

// Where each agent in the areas is, in steps of 2 cm.
using Places = std::map<AgentId, std::pair<long, long>>;

Places places_in(const AgentColumns& agents, const std::vector<ViewArea>& areas) {
  Places places;
  for (std::size_t row = 0; row < agents.id.size(); ++row) {
    bool is_seen = areas.empty();
    for (const ViewArea& area : areas) {
      const auto anchor = std::ranges::find(agents.id, area.anchor) - agents.id.begin();
      if (area.has_anchor && anchor == std::ssize(agents.id)) continue;
      const Vec2 at =
          Vec2{agents.x[row], agents.y[row]} - (area.has_anchor ? Vec2{agents.x[anchor], agents.y[anchor]} : Vec2{});
      is_seen |= area.is_circle ? length(at - area.min) <= area.radius
                                : at.x >= area.min.x && at.x <= area.max.x && at.y >= area.min.y && at.y <= area.max.y;
    }
    if (is_seen)
      places[agents.id[row]] = {std::lround(agents.x[row] / double{0.02F}), std::lround(agents.y[row] / double{0.02F})};
  }
  return places;
}

void expect_changes(const PackedFrame& frame, const Places& before, const Places& now) {
  std::array<std::vector<std::uint64_t>, kFrameParts> expected;
  const auto zigzag = [](long steps) { return steps < 0 ? -2 * steps - 1 : 2 * steps; };
  for (const auto& [id, place] : now) {
    if (!before.contains(id)) expected[kEnteredIds].push_back(id);
    if (before.contains(id) && before.at(id) == place) continue;
    expected[kIds].push_back(id);
    expected[kX].push_back(zigzag(place.first));
    expected[kY].push_back(zigzag(place.second));
  }
  for (const auto& [id, place] : before) {
    if (!now.contains(id)) expected[kLeftIds].push_back(id);
  }
  for (int part = 0; part < kFrameParts; ++part)
    EXPECT_EQ(varints_in(frame.parts[part]), expected[part]) << "part " << part;
}

class PackedFrames : public testing::TestWithParam<int> {};

TEST_P(PackedFrames, HoldWhatHasChangedInEachViewOnEveryBackEnd) {
  const Box bounds{{-20, -20}, {20, 20}};
  const AgentId far = AgentId{1} << 63U;
  const std::vector<std::vector<ViewArea>> views{
      {},
      {{.min = {-9, -20}, .max = {3, 4}},
       {.radius = 6, .is_circle = true, .has_anchor = true, .anchor = far},
       {.radius = 50, .is_circle = true, .has_anchor = true, .anchor = 77'777}}};
  // The last moves to the GPU on the way.
  for (const BackendOptions& options :
       {kOneThread, kEmulatedCuda, {.kind = BackendKind::kCuda, .threads = 1, .gpu_from_agents = GetParam() + 3}}) {
    World world(open_ground(bounds, 1), options);
    std::vector<std::shared_ptr<const Picture>> last(views.size());
    std::vector<Places> last_places(views.size());
    for (int tick = 0; tick < 7; ++tick) {
      Commands commands;
      if (tick == 1)
        commands = {spawn_in(100, "crowd", GetParam(), bounds, 0.3F), spawn_at(far, "", {{5, 5}}),
                    Steer{Ids{far, 100}, {3, 0}}};
      if (tick == 3) commands = {spawn_in(1, "late", 9, bounds, 0.3F), Steer{"crowd", {0, -0.3F}}, Despawn{Ids{100}}};
      if (tick == 5) commands = {Despawn{Ids{far}}, Despawn{"late"}};
      world.step(commands);
      AgentColumns agents;
      world.read_agents(agents);
      for (std::size_t view = 0; view < views.size(); ++view) {
        std::vector<ViewArea> areas = views[view];
        const std::shared_ptr<const Picture> picture = areas.empty() ? world.picture() : world.picture()->within(areas);
        const Places places = places_in(agents, views[view]);
        const ColumnFormat format{.velocity = false, .status = false, .facing = false, .position_step = 0.02F};
        expect_changes(
            picture->pack({.format = format, .compares = true, .before = last[view].get(), .changes_only = true}),
            last_places[view], places);
        last[view] = picture;
        last_places[view] = places;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(AwkwardSizes, PackedFrames, testing::Values(1, 254, 255, 256, 700));

TEST(Pictures, TargetsAreAlignedAfterAnOddCountOfFloats) {
  for (const BackendOptions& options : {kOneThread, kEmulatedCuda}) {
    WorldSettings settings = open_ground({{0, 0}, {20, 20}});
    settings.map.air.top = 6;
    World world(settings, options);
    Spawn flyer = spawn_at(7, "", {{3, 4}});
    flyer.flies = true;
    world.step(Commands{flyer, Engage{Ids{7}, 5, 1}});
    const PackedFrame frame = world.picture()->pack({.as_arrays = true});
    ASSERT_EQ(frame.parts[kTargets].size(), sizeof(AgentId));
    ASSERT_EQ(frame.parts[kVz].size(), sizeof(float));
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(frame.parts[kTargets].data()) % alignof(AgentId), 0U);
  }
}

TEST(Pictures, OneOutlivesItsWorldAndNeverChanges) {
  for (const BackendOptions& options : {kOneThread, kEmulatedCuda}) {
    std::shared_ptr<const Picture> picture;
    {
      World world(open_ground({{0, 0}, {20, 20}}), options);
      world.step(Commands{spawn_at(7, "", {{3, 4}})}, {}, [&] { picture = world.picture(); });
      world.step(Commands{Teleport{Ids{7}, {9, 9}}, spawn_at(2, "", {{1, 1}})});
      static_cast<void>(world.picture());
    }
    AgentColumns agents;
    read_columns(*picture, agents);
    EXPECT_EQ(agents.id, Ids{7});
    EXPECT_EQ(agents.y, std::vector{4.0F});
    EXPECT_EQ(agents.status, std::vector{Status::kIdle});
  }
}

}  // namespace
}  // namespace droveway::test
