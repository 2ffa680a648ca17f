// Limits, quotas and the table of errors.

#include <fmt/core.h>
#include <sys/resource.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "service/server/errors.h"
#include "service/server/memory_quota.h"
#include "tests/service/server_fixture.h"
#include "tests/support/process.h"

namespace droveway {
namespace {

using testing::HasSubstr;

auto is_over_limit(const std::string& text) {
  return is_refused(grpc::RESOURCE_EXHAUSTED, v1::REASON_OVER_LIMIT, text);
}
auto is_over_quota(const std::string& text) {
  return is_refused(grpc::RESOURCE_EXHAUSTED, v1::REASON_OVER_QUOTA, text);
}

std::string spawn(std::uint64_t first_id, std::uint64_t count) {
  return fmt::format(R"({{"spawn": {{"first_id": {}, "radius": 0.2, "max_speed": 1, "scatter": {{"count": {},
      "area": {{"circle": {{"center": {{"x": 10, "y": 10}}, "radius": 8}}}}}}}}}})",
                     first_id, count);
}

v1::World open_ground(float width, float height) {
  v1::World world = yard();
  world.mutable_map()->set_cell_size(1);
  world.mutable_map()->mutable_bounds()->mutable_max()->set_x(width);
  world.mutable_map()->mutable_bounds()->mutable_max()->set_y(height);
  return world;
}

std::string repeated(const std::string& bytes, std::size_t times) {
  std::string all = bytes;
  while (all.size() < times * bytes.size()) all += all;
  return all.substr(0, times * bytes.size());
}

// Laid out as the manual says, with a zstd frame (RFC 8878) of blocks that each unpack to 128 KiB of zeros.
std::string snapshot_of_zeros(std::uint64_t stated_bytes, std::uint64_t true_bytes) {
  const auto bytes_of = [](auto number) { return std::string(reinterpret_cast<const char*>(&number), sizeof number); };
  constexpr std::uint32_t kBlockBytes = 1U << 17U;
  constexpr std::uint32_t kBlock = (kBlockBytes << 3U) | 2U;
  const std::string frame = bytes_of(0xFD2FB528U) + bytes_of(std::uint16_t{0x3800}) +
                            repeated(bytes_of(kBlock), (true_bytes / kBlockBytes) - 1) + bytes_of(kBlock | 1U);
  const std::string body = "DROVSNAP" + bytes_of(1U) + bytes_of(1U) + bytes_of(stated_bytes) + frame;
  return body + bytes_of(XXH3_64bits(body.data(), body.size()));
}

// The real program, which cannot have more than 1 GiB.
class UnderAMemoryCap : public testing::Test {
 public:
  void SetUp() override {
#ifndef __SANITIZE_ADDRESS__  // whose own memory is over any cap
    const rlimit cap{1 << 30, 1 << 30};
    ASSERT_EQ(prlimit(server.process.id(), RLIMIT_DATA, &cap, nullptr), 0);
#endif
    ASSERT_THAT(client.create("w", yard()), has_code(grpc::OK));
    ASSERT_THAT(client.call(&Client::Stub::GetInfo, v1::GetInfoRequest(), &info), has_code(grpc::OK));
  }

  // Why the one command was refused.
  std::string refusal_of(const v1::Command& command) {
    v1::StepRequest step = request("w", reply.tick());
    *step.add_commands() = command;
    step.set_allow_omission(true);
    EXPECT_THAT(client.step(step, reply), has_code(grpc::OK));
    return reply.results().empty() ? "" : reply.results(0).message();
  }
  std::string refusal_of(const std::string& command) { return refusal_of(from_json<v1::Command>(command)); }

  // Gives "w" that many things, with ids from 0. `make` returns the command for an id.
  void fill(std::uint64_t count, const std::function<v1::Command(std::uint64_t)>& make) {
    constexpr std::uint64_t kBatch = 65536;
    for (std::uint64_t first = 0; first < count; first += kBatch) {
      v1::StepRequest step = request("w", reply.tick());
      step.set_allow_omission(true);
      for (std::uint64_t id = first; id < std::min(first + kBatch, count); ++id) *step.add_commands() = make(id);
      ASSERT_THAT(client.step(step, reply), has_code(grpc::OK));
      for (const v1::CommandResult& result : reply.results()) ASSERT_EQ(result.message(), "");
    }
  }

  ServerProcess server{{"--backend", "cpu", "--threads", "1", "--max-memory", "1TiB"}};
  Client client{server.address};
  v1::GetInfoResponse info;
  const v1::Limits& most() const { return info.limits(); }
  v1::StepResponse reply;
};

TEST_F(UnderAMemoryCap, TheInfoCallStatesEveryLimitAndQuota) {
  EXPECT_THAT(run_droveway({"--version"}).out,
              testing::AllOf(HasSubstr(info.version() + " ("),
                             HasSubstr(fmt::format("simulation version {};", info.simulation_version()))));
  for (const google::protobuf::Message* const stated :
       std::initializer_list<const google::protobuf::Message*>{&info.limits(), &info.quotas()}) {
    std::vector<const google::protobuf::FieldDescriptor*> fields;
    stated->GetReflection()->ListFields(*stated, &fields);
    EXPECT_EQ(fields.size(), stated->GetDescriptor()->field_count()) << stated->DebugString();
  }
}

TEST_F(UnderAMemoryCap, ARequestIsMeasuredBeforeItIsParsed) {
  const std::string step = "/droveway.v1.CrowdService/Step";
  const std::string start = request("w", 0).SerializeAsString();
  const std::string empty_command("\x1A\x00", 2);
  const std::string unknown_field("\x78\x00", 2);
  const std::size_t pairs = (most().request_bytes() - start.size()) / 2;
  EXPECT_THAT(client.call_raw(step, start + repeated(empty_command, pairs)), is_over_limit("commands"));
  EXPECT_THAT(client.call_raw(step, start + repeated(unknown_field, pairs)), is_over_limit("list entries"));
  EXPECT_THAT(client.call_raw(step, start + "\x7B" + repeated(unknown_field, pairs - 1) + "\x7C"),  // in a group
              has_code(grpc::INVALID_ARGUMENT));
  EXPECT_THAT(client.call_raw(step, std::string(most().request_bytes() + 1, ' ')), has_code(grpc::RESOURCE_EXHAUSTED));

  v1::StepRequest ids = request("w", 0, R"({"hold": {"agents": {}}})");
  ids.mutable_commands(0)->mutable_hold()->mutable_agents()->mutable_ids()->Resize(most().request_parts(), 0);
  EXPECT_THAT(client.step(ids, reply), is_over_limit("list entries"));

  EXPECT_THAT(client.call_raw(step, start + repeated(empty_command, most().commands_per_step() + 1)),
              is_over_limit("commands"));
  v1::StepRequest full = request("w", 0, spawn(1, 1));
  const auto hold = from_json<v1::Command>(R"({"hold": {"agents": {"ids": [1]}}})");
  while (std::cmp_less(full.commands_size(), most().commands_per_step())) *full.add_commands() = hold;
  ASSERT_THAT(client.step(full, reply), has_code(grpc::OK));
  EXPECT_EQ(reply.results_size(), most().commands_per_step());
}

TEST_F(UnderAMemoryCap, ARequestLargerThanTheCapIsCutOffAsItComes) {
  const std::vector<grpc::Slice> mebibytes(1900, grpc::Slice(std::string(1 << 20, ' ')));
  EXPECT_THAT(client.call_raw("/droveway.v1.CrowdService/Step", grpc::ByteBuffer(mebibytes.data(), mebibytes.size())),
              has_code(grpc::RESOURCE_EXHAUSTED));
  EXPECT_THAT(Client(server.address).step(request("w", 0), reply), has_code(grpc::OK));
}

TEST_F(UnderAMemoryCap, ACompressedRequestIsNotInflated) {
  const auto context = client.new_context();
  context->set_compression_algorithm(GRPC_COMPRESS_GZIP);
  EXPECT_THAT(client.stub->Step(context.get(), request(std::string(1 << 20, 'w'), 0), &reply),
              has_code(grpc::UNIMPLEMENTED, "gzip"));
}

TEST_F(UnderAMemoryCap, ACallsLimitsHoldAtTheStatedNumbers) {
  EXPECT_THAT(client.step(request("w", 0, "", most().ticks_per_call() + 1), reply), is_over_limit("ticks"));
  v1::StepRequest step = request("w", 0, "", most().ticks_per_call());
  const auto region = from_json<v1::Region>(R"({"area": {"circle": {"center": {}, "radius": 1}}})");
  for (std::uint64_t i = 0; i <= most().regions(); ++i) *step.mutable_view()->add_regions() = region;
  EXPECT_THAT(client.step(step, reply), is_over_limit("view.regions"));
  step.mutable_view()->mutable_regions()->RemoveLast();
  EXPECT_THAT(client.step(step, reply), has_code(grpc::OK));

  v1::ExplainResponse explained;
  EXPECT_THAT(client.explain("w", std::vector<std::uint64_t>(most().explained_per_call() + 1), explained),
              is_over_limit("agent_ids"));
  auto queries = from_json<v1::QueryRequest>(R"({"world_id": "w"})");
  for (std::uint64_t i = 0; i <= most().queries_per_call(); ++i) queries.add_queries();
  EXPECT_THAT(client.call(&Client::Stub::Query, queries), is_over_limit("queries"));
  EXPECT_THAT(client.create(std::string(most().world_id_bytes() + 1, 'x'), yard()), has_code(grpc::INVALID_ARGUMENT));
  EXPECT_THAT(client.create(std::string(most().world_id_bytes(), 'x'), yard()), has_code(grpc::OK));
}

TEST_F(UnderAMemoryCap, AWorldPastALimitIsNotMade) {
  const std::uint64_t side = most().map_cells_per_side();
  const std::uint64_t rows = most().map_cells() / side;
  EXPECT_THAT(client.create("v", open_ground(side + 1, 1)), is_over_limit("cells"));
  EXPECT_THAT(client.create("v", open_ground(side, rows + 1)), is_over_limit("cells"));
  EXPECT_THAT(client.create("v", open_ground(most().coordinate() + 1, 1)), has_code(grpc::INVALID_ARGUMENT, "max.x"));
  v1::World fast = yard();
  fast.set_tick_rate(most().tick_rate() + 1);
  EXPECT_THAT(client.create("v", fast), has_code(grpc::INVALID_ARGUMENT, "tick_rate"));
}

TEST_F(UnderAMemoryCap, ACommandPastALimitIsRefusedAlone) {
  EXPECT_THAT(refusal_of(spawn(1, most().agents() + 1)), HasSubstr(std::to_string(most().agents())));
  auto one = from_json<v1::Command>(spawn(1, 1));
  one.mutable_spawn()->set_group(std::string(most().group_name_bytes() + 1, 'g'));
  EXPECT_THAT(refusal_of(one), HasSubstr("spawn.group"));
  one.mutable_spawn()->set_max_speed(0.5F * 30 * (most().cells_per_tick() + 1));
  EXPECT_THAT(refusal_of(one), HasSubstr("spawn.max_speed"));
  one.mutable_spawn()->set_radius(0.5F * (most().radius_cells() + 1));
  EXPECT_THAT(refusal_of(one), HasSubstr("spawn.radius"));

  v1::Command obstacle;
  v1::Polygon& polygon = *obstacle.mutable_add_obstacle()->mutable_shape()->mutable_polygon();
  for (std::uint64_t i = 0; i <= most().polygon_points(); ++i) polygon.add_points();
  EXPECT_THAT(refusal_of(obstacle), HasSubstr(std::to_string(most().polygon_points())));

  ASSERT_EQ(refusal_of(spawn(1, 1)), "");
  auto move = from_json<v1::Command>(R"({"move": {"agents": {"ids": [1]}, "goal": {"point": {"x": 5, "y": 5}}}})");
  for (std::uint64_t i = 0; i < most().goals(); ++i) *move.mutable_move()->add_other_goals() = move.move().goal();
  EXPECT_THAT(refusal_of(move), HasSubstr("move.other_goals"));
}

TEST_F(UnderAMemoryCap, AWorldHoldsTheStatedObstaclesWhetherTheyMoveOrNot) {
  auto crate = from_json<v1::Command>(  // off the map, which is quick
      R"({"add_obstacle": {"shape": {"circle": {"center": {"x": 900, "y": 900}, "radius": 1}}}})");
  const auto make = [&](std::uint64_t id) {
    crate.mutable_add_obstacle()->set_id(id);
    return crate;
  };
  fill(most().obstacles() - 1, make);
  crate.mutable_add_obstacle()->mutable_velocity()->set_x(1);
  EXPECT_EQ(refusal_of(make(most().obstacles() - 1)), "");
  EXPECT_THAT(refusal_of(make(most().obstacles())), HasSubstr(fmt::format("{} obstacles", most().obstacles())));
  EXPECT_EQ(reply.results(0).refusal(), v1::REFUSAL_OVER_LIMIT);
  EXPECT_EQ(refusal_of(R"({"remove_obstacle": {"id": 7}})"), "");
  EXPECT_EQ(refusal_of(make(most().obstacles())), "");
}

TEST_F(UnderAMemoryCap, AWorldHoldsTheStatedAreasAndCanStillChangeThem) {
  auto mud = from_json<v1::Command>(
      R"({"set_area": {"cost": 2, "shape": {"circle": {"center": {"x": 5, "y": 5}, "radius": 1}}}})");
  const auto make = [&](std::uint64_t id) {
    mud.mutable_set_area()->set_id(id);
    return mud;
  };
  fill(most().areas(), make);
  EXPECT_THAT(refusal_of(make(most().areas())), HasSubstr(fmt::format("{} areas", most().areas())));
  EXPECT_EQ(reply.results(0).refusal(), v1::REFUSAL_OVER_LIMIT);
  mud.mutable_set_area()->set_cost(3);
  EXPECT_EQ(refusal_of(make(7)), "");
}

TEST_F(UnderAMemoryCap, AWorldHoldsTheStatedProfilesAndCanStillChangeThem) {
  const auto make = [](std::uint64_t kind) {
    v1::Command command;
    command.mutable_set_profile()->set_kind(kind);
    command.mutable_set_profile()->set_barred(true);
    return command;
  };
  fill(most().profiles(), make);
  EXPECT_THAT(refusal_of(make(most().profiles())), HasSubstr(fmt::format("{} profiles", most().profiles())));
  EXPECT_EQ(refusal_of(make(7)), "");
}

TEST_F(UnderAMemoryCap, AWorldHoldsTheStatedGroupsAndCanStillAddToThem) {
  ASSERT_TRUE(client.remove("w").ok() && client.create("w", open_ground(600, 600)).ok());
  const auto spawn_in = [](std::uint64_t group, std::uint64_t id) {
    v1::Command command;
    v1::Spawn& spawn = *command.mutable_spawn();
    spawn.set_first_id(id);
    spawn.set_group(std::to_string(group));
    spawn.set_radius(0.2F);
    const std::uint64_t row = id / 512;
    spawn.add_positions()->set_x(static_cast<float>(1 + (id % 512)));
    spawn.mutable_positions(0)->set_y(static_cast<float>(1 + row));
    return command;
  };
  const std::uint64_t groups = most().groups();
  fill(groups, [&](std::uint64_t id) { return spawn_in(id, id); });
  EXPECT_THAT(refusal_of(spawn_in(groups, groups)), HasSubstr(fmt::format("{} groups", groups)));
  EXPECT_EQ(refusal_of(spawn_in(7, groups)), "");

  const auto despawn = [](int group) {
    return fmt::format(R"({{"despawn": {{"agents": {{"group": "{}"}}}}}})", group);
  };
  for (const int group : {9, 3, 5}) ASSERT_EQ(refusal_of(despawn(group)), "");
  v1::SaveWorldRequest save;
  save.set_world_id("w");
  save.set_max_reply_bytes(1U << 22U);
  v1::SaveWorldResponse saved;
  const auto context = client.new_context();
  ASSERT_TRUE(client.stub->SaveWorld(context.get(), save)->Read(&saved) && saved.has_snapshot());
  ASSERT_TRUE(client.remove("w").ok() && client.restore("w", saved.snapshot().data()).ok());
  EXPECT_EQ(refusal_of(spawn_in(groups, groups + 1)), "");
  EXPECT_THAT(refusal_of(despawn(9)), HasSubstr("there is no group"));
  EXPECT_EQ(refusal_of(despawn(3)), "");
}

TEST_F(UnderAMemoryCap, AWorldHoldsTheStatedLinksAndCanStillChangeThem) {
  ASSERT_TRUE(client.remove("w").ok() && client.create("w", open_ground(2100, 2100)).ok());
  const auto make = [](std::uint64_t id) {  // 16 m apart, so that few end near each other
    const std::uint64_t x = 8 + (id % 128 * 16);
    const std::uint64_t y = 8 + (id / 128 * 16);
    return from_json<v1::Command>(
        fmt::format(R"({{"set_link": {{"id": {0}, "from": {{"x": {1}, "y": {3}}}, "to": {{"x": {2}, "y": {3}}}}}}})",
                    id, x, x + 2, y));
  };
  fill(most().links(), make);
  EXPECT_THAT(refusal_of(make(most().links())), HasSubstr(fmt::format("{} links", most().links())));
  EXPECT_EQ(reply.results(0).refusal(), v1::REFUSAL_OVER_LIMIT);
  v1::Command wider = make(7);
  wider.mutable_set_link()->set_width(2);
  EXPECT_EQ(refusal_of(wider), "");
}

TEST_F(UnderAMemoryCap, ASnapshotIsUnpackedNoFurtherThanTheLimitOrTheSizeThatItStates) {
  const std::uint64_t limit = most().snapshot_bytes();
  constexpr std::uint64_t kSmall = 1 << 20;
  EXPECT_THAT(client.restore("v", snapshot_of_zeros(kSmall, kSmall)),
              has_code(grpc::INVALID_ARGUMENT, "not of a possible world"));
  EXPECT_THAT(client.restore("v", snapshot_of_zeros(limit + kSmall, limit + kSmall)), is_over_limit("unpacks to"));
  const auto is_misstated = has_code(grpc::INVALID_ARGUMENT, "the size that it states");
  EXPECT_THAT(client.restore("v", snapshot_of_zeros(kSmall, 2 * limit)), is_misstated);
  EXPECT_THAT(client.restore("v", snapshot_of_zeros(limit, kSmall)), is_misstated);
  EXPECT_THAT(client.restore("v", snapshot_of_zeros(limit, limit)),
              is_refused(grpc::RESOURCE_EXHAUSTED, v1::REASON_OUT_OF_MEMORY));
  EXPECT_THAT(client.create("v", yard()), has_code(grpc::OK));
  EXPECT_THAT(client.step(request("w", 0), reply), has_code(grpc::OK));
}

TEST_F(UnderAMemoryCap, ATickThatRunsOutOfMemoryIsUndoneAndItsWorldLives) {
  ASSERT_THAT(client.create("v", open_ground(200, 200)), has_code(grpc::OK));
  WatchStream observer(client, "v");
  ASSERT_TRUE(observer.read(reply));
  const std::string multitude = fmt::format(R"({{"spawn": {{"radius": 0.01, "max_speed": 1, "scatter": {{"count": {},
      "area": {{"box": {{"min": {{}}, "max": {{"x": 200, "y": 200}}}}}}}}}}}})",
                                            most().agents() - 10);
  ASSERT_THAT(client.step(request("v", 0, spawn(1'000'000'000, 10), 5), reply), has_code(grpc::OK));
  v1::StepRequest too_much = request("v", 5, multitude);
  too_much.set_max_reply_bytes(INT32_MAX);
  ASSERT_THAT(client.step(too_much, reply), is_refused(grpc::RESOURCE_EXHAUSTED, v1::REASON_OUT_OF_MEMORY));

  ASSERT_THAT(client.create("twin", open_ground(200, 200)), has_code(grpc::OK));
  ASSERT_THAT(client.step(request("twin", 0, spawn(1'000'000'000, 10), 6), reply), has_code(grpc::OK));
  const std::uint64_t hash = reply.state_hash();
  ASSERT_THAT(client.step(request("v", 5), reply), has_code(grpc::OK));
  EXPECT_EQ(reply.state_hash(), hash);
  while (observer.read(reply) && reply.tick() < 6) EXPECT_LE(reply.agents().id_size(), 10);
  EXPECT_EQ(reply.state_hash(), hash);
}

TEST(Quota, OfMemoryRefusesNewWorldsAndGreedyTicksWhileASmallMatchGoesOn) {
  const ServerProcess server({"--backend", "cpu", "--max-memory", "64MiB", "--in-memory"});
  const Client client(server.address);
  v1::StepResponse reply;
  ASSERT_TRUE(client.create("small", yard()).ok() && client.create("greedy", open_ground(1024, 1024)).ok());
  ASSERT_THAT(client.step(request("small", 0, kCrowdSetsOff, 20), reply), has_code(grpc::OK));
  const std::uint64_t hash = reply.state_hash();
  ASSERT_TRUE(client.remove("small").ok() && client.create("small", yard()).ok());

  int made = 0;
  for (const float side : {2048.0F, 256.0F, 20.0F}) {
    while (made < 1000 && client.create(std::to_string(made), open_ground(side, side)).ok()) ++made;
  }
  EXPECT_THAT(client.create("last", open_ground(256, 256)), is_over_quota("--max-memory"));
  EXPECT_THAT(client.step(request("greedy", 0, spawn(1, 100'000)), reply), is_over_quota("--max-memory"));
  v1::StepRequest walls = request("greedy", 0);
  for (int index = 0; index < 32 * 32; ++index) {  // one in each tile, which takes far more memory than its command
    *walls.add_commands() = from_json<v1::Command>(fmt::format(
        R"({{"add_obstacle": {{"id": {}, "shape": {{"circle": {{"center": {{"x": {}, "y": {}}}, "radius": 1}}}}}}}})",
        index, 16 + index % 32 * 32, 16 + index / 32 * 32));
  }
  EXPECT_THAT(client.step(walls, reply), is_over_quota("--max-memory"));
  EXPECT_THAT(client.step(request("greedy", 0), reply), has_code(grpc::OK));
  ASSERT_THAT(client.step(request("small", 0, kCrowdSetsOff, 20), reply), has_code(grpc::OK));
  EXPECT_EQ(reply.state_hash(), hash);
  for (int index = 0; index < made; ++index) ASSERT_THAT(client.remove(std::to_string(index)), has_code(grpc::OK));
  walls.set_tick(1);
  EXPECT_THAT(client.step(walls, reply), has_code(grpc::OK));
}

TEST(Quota, OfMemoryIsByDefaultThreeQuartersOfTheTightestCgroup) {
  const TempFolder root;
  for (const char* folder : {"proc/self", "sys/fs/cgroup/pod/game", "sys/fs/cgroup/memory"})
    std::filesystem::create_directories(root.path(folder));
  (void)root.write("sys/fs/cgroup/pod/game/memory.max", "max\n");
  (void)root.write("sys/fs/cgroup/pod/memory.max", "4000000\n");
  (void)root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "8000000\n");
  (void)root.write("proc/self/cgroup", "0::/pod/game\n");
  EXPECT_EQ(default_memory_quota(root.path("")), 3'000'000U);
  (void)root.write("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/unseen\n");
  EXPECT_EQ(default_memory_quota(root.path("")), 6'000'000U);
}

TEST(Quota, OfWorldsAndMapCellsIsGivenBackWhenAWorldGoes) {
  ServerOptions options = on_loopback();
  options.quotas = {.worlds = 2, .map_cells = 1000};
  const Server server(options);
  const Client client(server.address());
  EXPECT_THAT(client.create("a", open_ground(30, 30)), has_code(grpc::OK));
  EXPECT_THAT(client.create("b", open_ground(101, 1)), is_over_quota("1001 map cells"));
  EXPECT_THAT(client.create("b", open_ground(10, 5)), has_code(grpc::OK));
  EXPECT_THAT(client.create("c", open_ground(10, 5)), is_over_quota("3 worlds"));
  EXPECT_THAT(client.remove("a"), has_code(grpc::OK));
  EXPECT_THAT(client.create("c", open_ground(30, 30)), has_code(grpc::OK));
}

TEST(Quota, OfAgentsFailsTheWholeStepAndIsGivenBackWhenTheyGo) {
  ServerOptions options = on_loopback();
  options.quotas = {.agents = 15, .agents_per_world = 10};
  const Server server(options);
  const Client client(server.address());
  ASSERT_TRUE(client.create("a", yard()).ok() && client.create("b", yard()).ok());
  v1::StepResponse reply;
  EXPECT_THAT(client.step(request("a", 0, spawn(1, 6) + "," + spawn(7, 5)), reply), is_over_quota("11 agents in one"));
  EXPECT_THAT(client.step(request("a", 0, spawn(1, 10)), reply), has_code(grpc::OK));
  EXPECT_THAT(client.step(request("b", 0, spawn(1, 6)), reply), is_over_quota("16 agents in all"));
  EXPECT_THAT(client.step(request("a", 1, R"({"despawn": {"agents": {"ids": [1]}}})"), reply), has_code(grpc::OK));
  EXPECT_THAT(client.step(request("b", 0, spawn(1, 6)), reply), has_code(grpc::OK));
  EXPECT_EQ(reply.agents().id_size(), 6);
}

TEST(Quota, OfObserversAndCallsIsGivenBackWhenAStreamEnds) {
  ServerOptions options = on_loopback();
  options.quotas = {.observers_per_world = 1, .calls = 2};
  const Server server(options);
  const Client client(server.address());
  ASSERT_TRUE(client.create("a", yard()).ok() && client.create("b", yard()).ok());
  v1::StepResponse frame;
  {
    WatchStream first(client, "a");
    ASSERT_TRUE(first.read(frame));
    EXPECT_THAT(WatchStream(client, "a").finish(), is_over_quota("2 observers"));
    WatchStream second(client, "b");
    ASSERT_TRUE(second.read(frame));
    EXPECT_THAT(client.step(request("a", 0), frame), is_over_quota("3 calls"));
  }
  EXPECT_NO_THROW(wait_until([&] { return WatchStream(client, "a").read(frame); }));
}

TEST(Errors, EachReasonHasTheCodeThatTheManualGives) {
  const std::map<grpc::StatusCode, std::string> names = {{grpc::INVALID_ARGUMENT, "INVALID_ARGUMENT"},
                                                         {grpc::RESOURCE_EXHAUSTED, "RESOURCE_EXHAUSTED"},
                                                         {grpc::NOT_FOUND, "NOT_FOUND"},
                                                         {grpc::ALREADY_EXISTS, "ALREADY_EXISTS"},
                                                         {grpc::FAILED_PRECONDITION, "FAILED_PRECONDITION"},
                                                         {grpc::ABORTED, "ABORTED"},
                                                         {grpc::UNAUTHENTICATED, "UNAUTHENTICATED"},
                                                         {grpc::PERMISSION_DENIED, "PERMISSION_DENIED"},
                                                         {grpc::CANCELLED, "CANCELLED"},
                                                         {grpc::UNAVAILABLE, "UNAVAILABLE"},
                                                         {grpc::DATA_LOSS, "DATA_LOSS"},
                                                         {grpc::INTERNAL, "INTERNAL"}};
  const std::string manual = contents_of(DROVEWAY_SCENES "/../docs/api.md");
  for (int index = 1; index < v1::Reason_descriptor()->value_count(); ++index) {
    const auto reason = static_cast<v1::Reason>(v1::Reason_descriptor()->value(index)->number());
    const std::string row = fmt::format("| `{}` | `{}` |", v1::Reason_Name(reason), names.at(code_of(reason)));
    EXPECT_NE(manual.find(row), std::string::npos) << row;
  }
}

}  // namespace
}  // namespace droveway
