#include "service/server/server.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <future>

#include "host/input_error.h"
#include "tests/service/server_fixture.h"

namespace droveway {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

// For the standard services, whose stubs Debian does not ship.
std::string raw_call(const Client& client, const std::string& method, const std::string& bytes) {
  std::string reply;
  const Ending ending = client.call_raw(method, bytes, &reply);
  return ending.ok() ? reply : ending.error_message();
}

TEST_F(ServerTest, AStepGivesColumnsInAscendingId) {
  const v1::StepRequest first = request("w", 0, R"(
      {"spawn": {"first_id": 9, "radius": 0.5, "max_speed": 1, "positions": [{"x": 4, "y": 5}]}},
      {"spawn": {"first_id": 2, "radius": 0.5, "max_speed": 1, "positions": [{"x": 12, "y": 13}]}},
      {"drive": {"agents": {"ids": [9]}, "velocity": {"x": 3, "y": -6}}})");
  ASSERT_THAT(client.step(first, reply), has_code(grpc::OK));
  const auto near = [](float value) { return testing::FloatNear(value, 1e-3F); };
  EXPECT_EQ(reply.tick(), 1U);
  EXPECT_THAT(reply.agents().id(), ElementsAre(2, 9));
  EXPECT_THAT(reply.agents().x(), ElementsAre(12, near(4.1F)));
  EXPECT_THAT(reply.agents().y(), ElementsAre(13, near(4.8F)));
  EXPECT_THAT(reply.agents().vx(), ElementsAre(0, near(3)));
  EXPECT_THAT(reply.agents().vy(), ElementsAre(0, near(-6)));
  EXPECT_THAT(reply.agents().status(), ElementsAre(v1::STATUS_IDLE, v1::STATUS_DRIVEN));
}

TEST_F(ServerTest, AnOrderIsAnEventAndAGoalInAWallIsSnapped) {
  const v1::StepRequest first = request("w", 0, R"(
      {"add_obstacle": {"id": 1, "shape": {"box": {"min": {"x": 10, "y": 2}, "max": {"x": 18, "y": 18}}}}},
      {"spawn": {"first_id": 4, "radius": 0.5, "max_speed": 1, "positions": [{"x": 4, "y": 10}]}},
      {"move": {"agents": {"ids": [4]}, "goal": {"point": {"x": 11, "y": 10}}, "snap_distance": 1}},
      {"move": {"agents": {"ids": [4]}, "goal": {"point": {"x": 11, "y": 10}}}})");
  ASSERT_THAT(client.step(first, reply), has_code(grpc::OK));
  EXPECT_EQ(reply.results(2).refusal(), v1::REFUSAL_NO_ROOM);
  EXPECT_NEAR(reply.results(3).snapped_goal().x(), 9.25, 0.26);
  ASSERT_GT(reply.events_size(), 0);
  EXPECT_EQ(reply.events(0).kind(), v1::EVENT_KIND_ORDERED);
  EXPECT_EQ(reply.events().rbegin()->status(), reply.agents().status(0));
  EXPECT_NEAR(std::hypot(reply.agents().facing_x(0), reply.agents().facing_y(0)), 1, 1e-3);
}

TEST_F(ServerTest, ExplainAnswersForEachIdInOrder) {
  const v1::StepRequest first = request("w", 0, R"(
      {"add_obstacle": {"id": 1, "shape": {"box": {"min": {"x": 10, "y": 0}, "max": {"x": 11, "y": 9.5}}}}},
      {"add_obstacle": {"id": 2, "shape": {"box": {"min": {"x": 10, "y": 10.5}, "max": {"x": 11, "y": 20}}}}},
      {"spawn": {"first_id": 1, "radius": 1, "max_speed": 1, "positions": [{"x": 4, "y": 10}, {"x": 4, "y": 4}]}},
      {"move": {"agents": {"ids": [1]}, "goal": {"point": {"x": 16, "y": 10}}}})");
  ASSERT_THAT(client.step(first, reply), has_code(grpc::OK));
  v1::ExplainResponse answer;
  ASSERT_THAT(client.explain("w", {2, 77, 1}, answer), has_code(grpc::OK));
  EXPECT_EQ(answer.tick(), 1U);
  std::vector<std::pair<std::uint64_t, v1::Cause>> causes;
  for (const v1::Explanation& why : answer.explanations()) causes.emplace_back(why.agent_id(), why.cause());
  ASSERT_THAT(causes,
              ElementsAre(Pair(2, v1::CAUSE_NO_ORDER), Pair(77, v1::CAUSE_UNKNOWN_AGENT), Pair(1, v1::CAUSE_TOO_WIDE)));
  EXPECT_NEAR(answer.explanations(2).gap().position().x(), 10.5, 1);
  EXPECT_NEAR(answer.explanations(2).gap().width(), 1, 0.5);
}

TEST_F(ServerTest, ExplainTakesFromOneToSixtyFourIds) {
  v1::ExplainResponse answer;
  EXPECT_THAT(client.explain("w", {}, answer), has_code(grpc::INVALID_ARGUMENT, "agent_ids"));
  EXPECT_THAT(client.explain("w", std::vector<std::uint64_t>(64), answer), has_code(grpc::OK));
  EXPECT_THAT(client.explain("w", std::vector<std::uint64_t>(65), answer), has_code(grpc::RESOURCE_EXHAUSTED, "64"));
  EXPECT_THAT(client.explain("v", {1}, answer), has_code(grpc::NOT_FOUND));
}

TEST_F(ServerTest, QueryAnswersEachKindInOrderAndRefusesOnlyTheBadOnes) {
  ASSERT_THAT(client.step(request("w", 0, R"(
      {"add_obstacle": {"id": 1, "shape": {"box": {"min": {"x": 10, "y": 0}, "max": {"x": 11, "y": 20}}}}},
      {"set_link": {"id": 7, "from": {"x": 10, "y": 5}, "to": {"x": 11, "y": 5}, "one_way": true}},
      {"spawn": {"first_id": 3, "radius": 0.5, "max_speed": 1, "positions": [{"x": 4, "y": 10}]}})"),
                          reply),
              has_code(grpc::OK));
  EXPECT_EQ(reply.map_revision(), 1U);
  auto asked = from_json<v1::QueryRequest>(R"({"world_id": "w", "queries": [
      {"path": {"asker": {"radius": 0.5}, "from": {"x": 2, "y": 5}, "to": {"x": 18, "y": 5}}},
      {"reachable": {"asker": {"radius": 0.5}, "from": {"x": 18, "y": 5}, "to": {"x": 2, "y": 5}}},
      {"nearest_point": {"asker": {"radius": 0.5}, "point": {"x": 10.2, "y": 15}}},
      {"raycast": {"from": {"x": 2, "y": 15}, "to": {"x": 18, "y": 15}}},
      {"random_point": {"asker": {"radius": 0.5}, "from": {"x": 18, "y": 5}, "seed": 1}},
      {"agents_in": {"area": {"circle": {"center": {"x": 4, "y": 9}, "radius": 2}}}},
      {"path": {"from": {}, "to": {}}}, {"raycast": {"from": {}}}, {}]})");
  v1::QueryResponse got;
  ASSERT_THAT(client.query(asked, got), has_code(grpc::OK));
  EXPECT_EQ(got.tick(), 1U);
  EXPECT_EQ(got.map_revision(), 1U);
  ASSERT_EQ(got.answers_size(), 9);
  ASSERT_EQ(got.answers(0).path_size(), 4);
  EXPECT_EQ(got.answers(0).path(1).link_id(), 7U);
  EXPECT_FALSE(got.answers(0).path(2).has_link_id());
  EXPECT_FALSE(got.answers(1).found());
  EXPECT_NEAR(got.answers(2).point().x(), 9.5, 0.01);
  EXPECT_NEAR(got.answers(3).point().x(), 10, 0.01);
  EXPECT_NEAR(got.answers(3).normal().x(), -1, 0.01);
  EXPECT_GT(got.answers(4).point().x(), 11);
  EXPECT_THAT(got.answers(5).agent_ids(), ElementsAre(3));
  EXPECT_THAT(got.answers(6).message(), StartsWith("path.asker.radius"));
  EXPECT_THAT(got.answers(7).message(), StartsWith("raycast.to is missing"));
  EXPECT_EQ(got.answers(8).refusal(), v1::REFUSAL_INVALID_VALUE);

  asked.clear_queries();
  for (std::uint32_t faction = 0; faction < 10; ++faction) {
    *asked.add_queries() = from_json<v1::Query>(R"({"nearest_point": {"asker": {"radius": 0.5}, "point": {}}})");
    asked.mutable_queries()->rbegin()->mutable_nearest_point()->mutable_asker()->set_faction(faction % 9);
  }
  ASSERT_THAT(client.query(asked, got), has_code(grpc::OK));
  EXPECT_EQ(got.answers(8).refusal(), v1::REFUSAL_OVER_LIMIT);
  EXPECT_TRUE(got.answers(7).found() && got.answers(9).found());

  while (asked.queries_size() <= 1024) asked.add_queries();
  EXPECT_THAT(client.query(asked, got), has_code(grpc::RESOURCE_EXHAUSTED, "1024"));
}

TEST_F(ServerTest, ABadCommandDoesNotFailItsTick) {
  v1::StepRequest mixed = request("w", 0, R"(
      {"spawn": {"first_id": 1, "radius": "NaN", "max_speed": 1, "positions": [{"x": 4, "y": 5}]}},
      {},
      {"spawn": {"first_id": 2, "radius": 0.5, "max_speed": 1, "positions": [{"x": 4, "y": 5}]}},
      {"spawn": {"first_id": 2, "radius": 0.5, "max_speed": 1, "positions": [{"x": 8, "y": 5}]}},
      {"hold": {"agents": {"ids": [1]}}})");
  ASSERT_TRUE(mixed.mutable_commands(1)->ParseFromString("\xA2\x06\x02\x08\x01"));  // kind 100, from a newer client
  ASSERT_THAT(client.step(mixed, reply), has_code(grpc::OK));
  std::vector<std::pair<v1::Refusal, std::string>> results;
  for (const v1::CommandResult& result : reply.results()) results.emplace_back(result.refusal(), result.message());
  EXPECT_THAT(
      results,
      ElementsAre(Pair(v1::REFUSAL_INVALID_VALUE, StartsWith("spawn.radius")),
                  Pair(v1::REFUSAL_INVALID_VALUE, StartsWith("command")), Pair(v1::REFUSAL_UNSPECIFIED, ""),
                  Pair(v1::REFUSAL_DUPLICATE_ID, StartsWith("spawn.first_id")), Pair(v1::REFUSAL_UNSPECIFIED, "")));
  EXPECT_THAT(reply.results(4).unknown_ids(), ElementsAre(1));
  EXPECT_THAT(reply.agents().id(), ElementsAre(2));
}

TEST_F(ServerTest, AWrongTickIsRefusedWithTheRightOneAndChangesNothing) {
  ASSERT_THAT(client.step(request("w", 0), reply), has_code(grpc::OK));
  for (const std::uint64_t tick : {0, 2}) {
    grpc::ClientContext context;
    EXPECT_THAT(client.stub->Step(&context, request("w", tick, kCrowdSetsOff), &reply),
                has_code(grpc::FAILED_PRECONDITION, "expects tick 1"));
    EXPECT_THAT(context.GetServerTrailingMetadata(), testing::Contains(Pair("droveway-expected-tick", "1")));
  }
  ASSERT_THAT(client.step(request("w", 1), reply), has_code(grpc::OK));
  EXPECT_EQ(reply.agents().id_size(), 0);
}

TEST_F(ServerTest, AWorldIdIsTakenUntilTheWorldIsDeleted) {
  EXPECT_THAT(client.create("w", yard()), has_code(grpc::ALREADY_EXISTS));
  EXPECT_THAT(client.remove("w"), has_code(grpc::OK));
  EXPECT_THAT(client.remove("w"), has_code(grpc::NOT_FOUND));
  EXPECT_THAT(client.step(request("w", 0), reply), has_code(grpc::NOT_FOUND));
  EXPECT_THAT(client.create("w", yard()), has_code(grpc::OK));
}

TEST_F(ServerTest, ABadWorldIsRefusedByFieldAndTakesNoId) {
  EXPECT_THAT(client.create("", yard()), has_code(grpc::INVALID_ARGUMENT, "world_id"));
  EXPECT_THAT(client.create(std::string(257, 'x'), yard()), has_code(grpc::INVALID_ARGUMENT, "world_id"));
  EXPECT_THAT(client.create("v", {}), has_code(grpc::INVALID_ARGUMENT, "world.map.bounds"));
  v1::World world = yard();
  world.set_tick_rate(-1);
  EXPECT_THAT(client.create("v", world), has_code(grpc::INVALID_ARGUMENT, "tick_rate"));
  world = yard();
  world.mutable_map()->mutable_blocked_cells()->set_rows(1'000'000);
  EXPECT_THAT(client.create("v", world), has_code(grpc::RESOURCE_EXHAUSTED, "blocked_cells"));
  EXPECT_THAT(client.create("v", yard()), has_code(grpc::OK));
}

TEST_F(ServerTest, AReplyPastTheCallersLimitLeavesTheAgentsOutIfItMay) {
  v1::StepRequest small = request("w", 0, kCrowdSetsOff);
  small.set_max_reply_bytes(500);
  small.set_allow_omission(true);
  ASSERT_THAT(client.step(small, reply), has_code(grpc::OK));
  EXPECT_TRUE(reply.agents_omitted());
  EXPECT_LE(reply.ByteSizeLong(), 500U);
  EXPECT_EQ(reply.results_size(), 2);

  ASSERT_THAT(client.step(request("w", 1), reply), has_code(grpc::OK));
  EXPECT_FALSE(reply.agents_omitted());
  EXPECT_EQ(reply.agents().id_size(), 60);
}

TEST_F(ServerTest, AStepWhoseReplyIsOneByteTooLargeIsRefusedAndChangesNothing) {
  ASSERT_THAT(client.create("twin", yard()), has_code(grpc::OK));
  std::string whole;
  client.call_raw("/droveway.v1.CrowdService/Step", request("twin", 0, kCrowdSetsOff, 3).SerializeAsString(), &whole);
  v1::StepRequest step = request("w", 0, kCrowdSetsOff, 3);
  for (const std::size_t room : {std::size_t{500}, whole.size() - 1}) {  // foreseen, and not
    step.set_max_reply_bytes(room);
    EXPECT_THAT(client.step(step, reply), is_refused(grpc::RESOURCE_EXHAUSTED, v1::REASON_OVER_LIMIT, "StreamSteps"));
    EXPECT_EQ(client.step(request("w", 9), reply).expected_tick, "0");
  }
  step.set_max_reply_bytes(whole.size());
  std::string same;
  client.call_raw("/droveway.v1.CrowdService/Step", step.SerializeAsString(), &same);
  EXPECT_TRUE(same == whole);
}

TEST_F(ServerTest, AStockClientCanStepACrowdTooLargeForOneReply) {
  const std::string square = R"({"min": {}, "max": {"x": 1000, "y": 1000}})";
  ASSERT_THAT(client.create("big", from_json<v1::World>(R"({"map": {"cell_size": 4, "bounds": )" + square + "}}")),
              has_code(grpc::OK));
  // With ids this long an agent takes 35 bytes, so these pass 4 MiB.
  v1::StepRequest spawn = request("big", 0,
                                  R"({"spawn": {"first_id": "10000000000000000000", "radius": 0.2,
      "max_speed": 1, "scatter": {"count": 160000, "area": {"box": )" +
                                      square + "}}}}");
  ASSERT_THAT(client.step(spawn, reply), has_code(grpc::RESOURCE_EXHAUSTED, "allow_omission"));
  spawn.set_allow_omission(true);
  ASSERT_THAT(client.step(spawn, reply), has_code(grpc::OK));
  EXPECT_EQ(reply.results(0).message(), "");
  EXPECT_TRUE(reply.agents_omitted());
}

TEST_F(ServerTest, WorldsSteppedAtOnceEndAsEachWouldAlone) {
  const auto play = [this](const std::string& id) {
    EXPECT_THAT(client.create(id, yard()), has_code(grpc::OK));
    v1::StepResponse last;
    for (int tick = 0; tick < 40; ++tick) {
      EXPECT_THAT(client.step(request(id, tick, tick == 0 ? kCrowdSetsOff : ""), last), has_code(grpc::OK));
    }
    return last.state_hash();
  };
  const std::uint64_t alone = play("alone");
  std::vector<std::future<std::uint64_t>> hashes;
  for (const char* const id : {"a", "b", "c", "d"}) hashes.push_back(std::async(std::launch::async, play, id));
  for (auto& hash : hashes) EXPECT_EQ(hash.get(), alone);
}

TEST_F(ServerTest, AStepThatCannotBeParsedIsRefusedAndChangesNothing) {
  const std::string whole = request("w", 0, kCrowdSetsOff).SerializeAsString();
  const std::string method = "/droveway.v1.CrowdService/Step";
  EXPECT_THAT(raw_call(client, method, whole.substr(0, whole.size() - 1)),
              HasSubstr("cannot be read as a StepRequest"));
  ASSERT_TRUE(reply.ParseFromString(raw_call(client, method, whole)));
  EXPECT_EQ(reply.tick(), 1U);
  EXPECT_EQ(reply.agents().id_size(), 60);
}

TEST_F(ServerTest, OffersStandardHealthAndReflection) {
  const std::string serving = "\x08\x01";
  EXPECT_EQ(raw_call(client, "/grpc.health.v1.Health/Check", ""), serving);
  EXPECT_EQ(raw_call(client, "/grpc.health.v1.Health/Check", "\n\030droveway.v1.CrowdService"), serving);
  const std::string list_services = "\x3A\x01*";
  EXPECT_THAT(raw_call(client, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", list_services),
              HasSubstr("droveway.v1.CrowdService"));
  for (const auto& [symbol, method] :
       {std::pair<std::string, std::string>("grpc.health.v1.Health", "HealthCheckRequest"),
        {"droveway.v1.CrowdService", "StreamStepsRequest"}}) {
    const std::string describe = std::string{'\x22', static_cast<char>(symbol.size())} + symbol;
    EXPECT_THAT(raw_call(client, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", describe),
                HasSubstr(method));
  }
  EXPECT_THAT(client.call_raw("/droveway.v1.CrowdService/Nothing", ""), has_code(grpc::UNIMPLEMENTED));
}

TEST_F(ServerTest, ARefusalQuotesOnlyTheEndsOfALongName) {
  for (std::string name : {"", "x", "xx"}) {
    while (name.size() < 1'000'000) name += "\xE2\x82\xAC";
    v1::StepRequest step = request("w", reply.tick());
    step.add_commands()->mutable_stop()->mutable_agents()->set_group(name);
    ASSERT_THAT(client.step(step, reply), has_code(grpc::OK));  // which it would not be if a letter were cut
    EXPECT_THAT(reply.results(0).message(), testing::StartsWith("stop.agents.group"));
    EXPECT_LT(reply.results(0).message().size(), 2000U);
  }
}

TEST_F(ServerTest, APortInUseIsAnError) {
  EXPECT_THAT([&] { Server({.listen = server.address()}); }, testing::ThrowsMessage<InputError>(HasSubstr("in use")));
}

TEST(ServerAddress, MustBeAHostAndAPort) {
  for (const char* const listen : {"127.0.0.1", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:x", "7411", ""}) {
    EXPECT_THAT([&] { Server({.listen = listen}); }, testing::ThrowsMessage<InputError>(HasSubstr("give HOST:PORT")));
  }
}

TEST(ServerBackend, AFailureIsReportedAndTheServerCarriesOn) {
  const Server server({.listen = "127.0.0.1:0", .backend = {.kind = BackendKind::kCuda}});
  const Client client(server.address());
  const grpc::Status status = client.create("w", yard());
  if (status.ok()) GTEST_SKIP() << "this machine has a working GPU";
  EXPECT_THAT(status, has_code(grpc::INTERNAL, "CUDA"));
  EXPECT_THAT(client.remove("w"), has_code(grpc::NOT_FOUND));
}

}  // namespace
}  // namespace droveway
