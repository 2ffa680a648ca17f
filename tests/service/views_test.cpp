// Sending less, observers, and chunks.

#include <cmath>
#include <map>

#include "tests/service/server_fixture.h"

namespace droveway {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Agent 1 is driven east from (2, 10) at 0.1 m a tick. Agents 2 and 3 stand at (10, 5) and (18, 18).
constexpr const char* kOneOfThreeMoves = R"(
    {"spawn": {"first_id": 1, "radius": 0.3, "max_speed": 1,
               "positions": [{"x": 2, "y": 10}, {"x": 10, "y": 5}, {"x": 18, "y": 18}]}},
    {"drive": {"agents": {"ids": [1]}, "velocity": {"x": 3}}})";

v1::StepRequest with_view(v1::StepRequest step, const std::string& view) {
  *step.mutable_view() = from_json<v1::View>(view);
  return step;
}

using Places = std::map<std::uint64_t, std::pair<int, int>>;

// What a client does with a frame.
void take_frame(const v1::StepResponse& frame, Places& places) {
  if (!frame.changes_only()) places.clear();
  for (const std::uint64_t id : frame.left_ids()) places.erase(id);
  const v1::AgentColumns& agents = frame.agents();
  for (int i = 0; i < agents.id_size(); ++i) places[agents.id(i)] = {agents.quantised_x(i), agents.quantised_y(i)};
}

class Views : public ServerTest {
 public:
  // A square of 2 km, with a request that scatters this many agents over it.
  v1::StepRequest big_crowd(int count) const {
    const std::string square = R"({"min": {}, "max": {"x": 2000, "y": 2000}})";
    EXPECT_THAT(client.create("big", from_json<v1::World>(R"({"map": {"cell_size": 4, "bounds": )" + square + "}}")),
                has_code(grpc::OK));
    return request("big", 0,
                   R"({"spawn": {"group": "g", "radius": 0.2, "max_speed": 1, "scatter": {"count": )" +
                       std::to_string(count) + R"(, "area": {"box": )" + square + "}}}}");
  }

  Ending upload(const std::string& bytes, std::uint64_t total_bytes) const {
    constexpr std::size_t kChunkBytes = 1 << 20;
    const auto context = client.new_context();
    v1::UploadWorldResponse uploaded;
    const auto stream = client.stub->UploadWorld(context.get(), &uploaded);
    for (std::size_t sent = 0; sent < bytes.size(); sent += kChunkBytes) {
      v1::UploadWorldRequest piece;
      if (sent == 0) piece.set_world_id("up");
      piece.mutable_chunk()->set_total_bytes(total_bytes);
      piece.mutable_chunk()->set_data(bytes.substr(sent, kChunkBytes));
      if (!stream->Write(piece)) break;
    }
    stream->WritesDone();
    return {stream->Finish(), *context};
  }
};

TEST_F(Views, IdsAreLeftOutOnlyWhileTheCallerHasThem) {
  std::uint64_t tick = 0;
  const auto ids_in = [&](const std::string& commands, const std::string& more = "", std::uint32_t most_bytes = 0) {
    v1::StepRequest step = with_view(request("w", tick++, commands), R"({"omit_unchanged_ids": true)" + more + "}");
    step.set_max_reply_bytes(most_bytes);
    step.set_allow_omission(true);
    reply = stepped(step);
    EXPECT_EQ(reply.ids_unchanged() ? 0 : reply.agents().x_size(), reply.agents().id_size());
    return std::vector(reply.agents().id().begin(), reply.agents().id().end());
  };
  EXPECT_THAT(ids_in(kOneOfThreeMoves), ElementsAre(1, 2, 3));
  EXPECT_THAT(ids_in(""), IsEmpty());
  EXPECT_EQ(reply.agents().x_size(), 3);
  EXPECT_THAT(ids_in(R"({"despawn": {"agents": {"ids": [3]}}})", "", 30), IsEmpty());
  ASSERT_TRUE(reply.agents_omitted());
  EXPECT_THAT(ids_in(""), ElementsAre(1, 2));
  const std::string region =
      R"(, "regions": [{"area": {"circle": {"center": {}, "radius": 1}}, "around_agent_id": 1}])";
  EXPECT_THAT(ids_in("", region), ElementsAre(1));
  EXPECT_THAT(ids_in("", region), IsEmpty());
  EXPECT_THAT(ids_in(""), ElementsAre(1, 2));
  EXPECT_THAT(ids_in("", R"(, "changed_only": true)"), ElementsAre(1));
  EXPECT_THAT(ids_in(""), ElementsAre(1, 2));
}

TEST_F(Views, OnlyTheColumnsAskedForAreSent) {
  reply = stepped(with_view(request("w", 0, kOneOfThreeMoves), R"({"columns": ["COLUMN_STATUS"]})"));
  EXPECT_EQ(
      reply.agents().DebugString(),
      from_json<v1::AgentColumns>(R"({"id": [1, 2, 3], "status": ["STATUS_DRIVEN", "STATUS_IDLE", "STATUS_IDLE"]})")
          .DebugString());
  const v1::AgentColumns agents =
      stepped(with_view(request("w", 1), R"({"columns": ["COLUMN_VELOCITY", "COLUMN_FACING"]})")).agents();
  EXPECT_THAT((std::array{agents.x_size(), agents.status_size(), agents.vy_size(), agents.facing_y_size()}),
              ElementsAre(0, 0, 3, 3));
}

TEST_F(Views, QuantisedPositionsAreTheNearestStepOnEitherSideOfZero) {
  ASSERT_THAT(client.create("c", from_json<v1::World>(R"({"map": {"bounds":
                  {"min": {"x": -200, "y": -20}, "max": {"x": 200, "y": 20}}}})")),
              has_code(grpc::OK));
  const std::string spawn = R"({"spawn": {"radius": 0.3, "max_speed": 1,
      "positions": [{"x": -150.26, "y": 0.04}, {"x": 199.06, "y": -0.06}]}})";
  reply = stepped(with_view(request("c", 0, spawn), R"({"position_step": 0.1})"));
  EXPECT_THAT(reply.agents().quantised_x(), ElementsAre(-1503, 1991));
  EXPECT_THAT(reply.agents().quantised_y(), ElementsAre(0, -1));
  EXPECT_THAT(reply.agents().x(), IsEmpty());
}

TEST_F(Views, ChangedOnlyLeavesOutThoseThatLookTheSame) {
  const std::string view = R"({"changed_only": true, "columns": ["COLUMN_POSITION"]})";
  reply = stepped(with_view(request("w", 0, kOneOfThreeMoves), view));
  EXPECT_FALSE(reply.changes_only());
  EXPECT_THAT(reply.entered_ids(), ElementsAre(1, 2, 3));

  reply = stepped(with_view(request("w", 1, R"({"despawn": {"agents": {"ids": [3]}}})"), view));
  EXPECT_TRUE(reply.changes_only());
  EXPECT_THAT(reply.agents().id(), ElementsAre(1));
  EXPECT_THAT(reply.left_ids(), ElementsAre(3));

  reply = stepped(with_view(request("w", 2), R"({"changed_only": true})"));  // with columns that were not sent before
  EXPECT_FALSE(reply.changes_only());
  EXPECT_THAT(reply.agents().id(), ElementsAre(1, 2));
}

TEST_F(Views, ARegionTellsWhoEntersAndLeavesAndOnlyTheirEvents) {
  const std::string view =
      R"({"regions": [{"area": {"box": {"min": {"x": 4.95, "y": 4}, "max": {"x": 11.95, "y": 12}}}}]})";
  std::vector<std::string> story;
  for (int tick = 0; tick < 110; ++tick) {
    const char* const commands = tick == 0   ? kOneOfThreeMoves
                                 : tick == 5 ? R"({"hold": {"agents": {"ids": [2, 3]}}})"
                                             : "";
    reply = stepped(with_view(request("w", tick, commands), view));
    const std::string at = " at " + std::to_string(reply.tick());
    for (const std::uint64_t id : reply.entered_ids()) story.push_back(std::to_string(id) + " enters" + at);
    for (const std::uint64_t id : reply.left_ids()) story.push_back(std::to_string(id) + " leaves" + at);
    for (const v1::Event& event : reply.events()) story.push_back(std::to_string(event.agent_id()) + " is told" + at);
  }
  EXPECT_THAT(story, ElementsAre("2 enters at 1", "2 is told at 6", "1 enters at 30", "1 leaves at 100"));
  EXPECT_THAT(reply.agents().id(), ElementsAre(2));
}

TEST_F(Views, ARegionCanFollowAnAgent) {
  const std::string view = R"({"regions": [{"around_agent_id": 1, "area": {"circle": {"center": {}, "radius": 6}}}]})";
  EXPECT_THAT(stepped(with_view(request("w", 0, kOneOfThreeMoves), view)).agents().id(), ElementsAre(1));
  EXPECT_THAT(stepped(with_view(request("w", 1, "", 79), view)).agents().id(), ElementsAre(1, 2));
  reply = stepped(with_view(request("w", 80, R"({"despawn": {"agents": {"ids": [1]}}})"), view));
  EXPECT_THAT(reply.left_ids(), ElementsAre(1, 2));
}

TEST_F(Views, ABadViewIsRefusedByFieldBeforeTheWorldSteps) {
  for (const char* const view : {R"({"columns": [9]})", R"({"position_step": -1})", R"({"position_step": "NaN"})",
                                 R"({"regions": [{}]})", R"({"regions": [{"area": {"circle": {"center": {}}}}]})"}) {
    EXPECT_THAT(client.step(with_view(request("w", 0, kCrowdSetsOff), view), reply),
                is_refused(grpc::INVALID_ARGUMENT, v1::REASON_INVALID_REQUEST, "view."));
    EXPECT_THAT(WatchStream(client, "w", from_json<v1::View>(view)).finish(),
                has_code(grpc::INVALID_ARGUMENT, "view."));
  }
  EXPECT_THAT(stepped(request("w", 0)).agents().id(), IsEmpty());
}

TEST_F(Views, AnObserversChangesAddUpToWhatTheWriterSeesHoweverManyFramesItMisses) {
  WatchStream watcher(client, "w", from_json<v1::View>(R"({"changed_only": true, "position_step": 0.25,
      "columns": ["COLUMN_POSITION"], "regions": [{"area": {"box": {"min": {"x": 6}, "max": {"x": 15, "y": 20}}}}]})"));
  Places seen;
  v1::StepResponse frame;
  for (int tick = 0; tick < 200; ++tick) {
    reply = stepped(request("w", tick, tick == 0 ? kCrowdSetsOff : ""));
    if (tick % 7 != 0) continue;
    while (frame.tick() < reply.tick()) {
      ASSERT_TRUE(watcher.read(frame));
      take_frame(frame, seen);
    }
    Places expected;
    const v1::AgentColumns& all = reply.agents();
    for (int i = 0; i < all.id_size(); ++i) {
      if (all.x(i) >= 6 && all.x(i) <= 15) expected[all.id(i)] = {std::lround(all.x(i) * 4), std::lround(all.y(i) * 4)};
    }
    ASSERT_EQ(seen, expected) << tick;
    ASSERT_EQ(frame.state_hash(), reply.state_hash());
  }
  EXPECT_FALSE(seen.empty());
}

TEST_F(Views, AnObserverJoinsAtThePresentAndIsToldWhenTheWorldGoes) {
  const v1::StepResponse written = stepped(request("w", 0, kCrowdSetsOff, 3));
  WatchStream watcher(client, "w");
  ASSERT_TRUE(watcher.read(reply));
  EXPECT_EQ(reply.tick(), 3U);
  EXPECT_EQ(reply.agents().DebugString(), written.agents().DebugString());
  ASSERT_THAT(client.remove("w"), has_code(grpc::OK));
  EXPECT_THAT(watcher.finish(), is_refused(grpc::NOT_FOUND, v1::REASON_UNKNOWN_WORLD));
}

TEST_F(Views, AStalledObserverHoldsUpNoTickAndIsToldThatItFellBehind) {
  constexpr int kAgents = 40'000;
  constexpr int kTicks = 60;  // whose frames are many times what the connection can buffer
  stepped(big_crowd(kAgents));
  const Client other(server.address());
  WatchStream watcher(other, "big", from_json<v1::View>(R"({"changed_only": true})"));
  ASSERT_TRUE(watcher.read(reply));
  for (int tick = 1; tick < kTicks; ++tick) {
    stepped(request("big", tick,
                    tick % 2 == 0 ? R"({"stop": {"agents": {"group": "g"}}})"
                                  : R"({"drive": {"agents": {"group": "g"}, "velocity": {"x": 0.1}}})"));
  }
  int falls = 0;
  while (reply.tick() < kTicks) {
    const std::uint64_t before = reply.tick();
    ASSERT_TRUE(watcher.read(reply));
    EXPECT_EQ(reply.changes_only(), !reply.fell_behind());
    if (reply.fell_behind()) {
      ++falls;
      EXPECT_EQ(reply.agents().id_size(), kAgents);
    } else {
      EXPECT_GE(reply.events_size(), kAgents * (reply.tick() - before));
    }
  }
  EXPECT_GT(falls, 0);
}

TEST_F(Views, AStockClientRunsAMillionAgentsOnAStream) {
  StepStream steps(client);
  ASSERT_TRUE(steps.send(big_crowd(1'000'000)) && steps.read(reply));
  EXPECT_GT(steps.messages, 6);
  ASSERT_EQ(reply.agents().facing_y_size(), 1'000'000);
  EXPECT_EQ(reply.agents().id(999'999), 999'999U);

  WatchStream watcher(client, "big");
  v1::StepResponse watched;
  ASSERT_TRUE(watcher.read(watched));
  EXPECT_TRUE(watched.agents().SerializeAsString() == reply.agents().SerializeAsString());
}

TEST_F(Views, AMapPastFourMebibytesIsUploadedInChunks) {
  constexpr int kSide = 6000;
  auto world = from_json<v1::World>(R"({"map": {"cell_size": 1, "bounds": {"min": {}, "max": {"x": 6000, "y": 6000}},
                                                "blocked_cells": {"columns": 6000, "rows": 6000}}})");
  std::string& bits = *world.mutable_map()->mutable_blocked_cells()->mutable_bits();
  bits.resize(kSide * kSide / 8);
  bits.back() = '\x01';  // cell (5992, 5999)
  const std::string bytes = world.SerializeAsString();
  EXPECT_THAT(upload(bytes, bytes.size() + 1), has_code(grpc::INVALID_ARGUMENT, "the chunks ended"));
  EXPECT_THAT(upload(bytes, bytes.size() - 1), has_code(grpc::INVALID_ARGUMENT, "chunk.data"));
  EXPECT_THAT(upload(bytes, UINT64_MAX), is_refused(grpc::RESOURCE_EXHAUSTED, v1::REASON_OVER_LIMIT, "total_bytes"));
  ASSERT_THAT(upload(bytes, bytes.size()), has_code(grpc::OK));

  v1::QueryResponse answers;
  ASSERT_THAT(client.query(from_json<v1::QueryRequest>(R"({"world_id": "up", "queries": [
                  {"raycast": {"from": {"x": 5980, "y": 5999.5}, "to": {"x": 5999, "y": 5999.5}}}]})"),
                           answers),
              has_code(grpc::OK));
  EXPECT_NEAR(answers.answers(0).point().x(), 5992, 0.01);
}

}  // namespace
}  // namespace droveway
