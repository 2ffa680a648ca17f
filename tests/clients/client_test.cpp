#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sys/resource.h>
#include <cmath>
#include <csignal>
#include <future>
#include <optional>

#include "droveway/world.h"
#include "host/levels/mesh.h"
#include "tests/support/process.h"

namespace droveway::client {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Property;

const Settings kYard{.world_id = "yard", .min = Vec3(-20, -10), .max = Vec3(20, 10)};
constexpr Spawn kWalker{.first_id = 1, .group = "crowd", .radius = 0.4F, .max_speed = 3};

auto fails_with(DwResult result, const std::string& text) {
  return testing::Throws<Error>(AllOf(Property(&Error::result, result), Property(&Error::what, HasSubstr(text))));
}

void set_off(World& world) {
  world.add_obstacle(1, box({0, -10}, {1, -1.5}));
  world.add_obstacle(2, polygon({{0, 1.5}, {1, 1.5}, {1, 10}, {0, 10}}));
  world.scatter(kWalker, 40, box({-12, -5}, {-2, 5}), 7);
  world.move("crowd", circle({12, 0}, 3));
}

// Every tick has a command that would change the hash if it were lost or applied twice.
std::uint64_t play(World& world, std::uint64_t last_tick) {
  Frame frame;
  while (world.tick() < last_tick) {
    world.spawn({.first_id = 1000 + world.tick(), .radius = 0.1F, .max_speed = 1},
                {{-19 + 0.25F * static_cast<float>(world.tick()), 9}});
    frame = world.step();
    EXPECT_TRUE(frame.refusals.empty());
  }
  return frame.state_hash;
}

std::uint64_t hash_in_process(std::uint64_t ticks) {
  World world = World::create({}, kYard);
  set_off(world);
  return play(world, ticks);
}

TEST(Client, ArraysGiveEachAgentItsOwnSizeSpeedAndOrder) {
  using Floats = std::vector<float>;
  using Numbers = std::vector<std::uint64_t>;
  World world = World::create({}, kYard);
  world.spawn({.first_id = 1}, {{0, -6}, {0, 0}, {0, 6}, {5, 9.9F}}, Floats{0.3F, 0.3F, 0.3F, 1}, Floats{1, 2, 3, 4});
  world.steer_each(Numbers{2, 1}, Floats{9, -9}, Floats{0, 0});
  world.drive_each(Numbers{3}, Floats{6}, Floats{0}, Floats{0});
  world.move_each(Numbers{4}, Floats{5}, Floats{5}, {}, DW_REMOVE_ON_ARRIVAL);
  Frame frame = world.step();
  EXPECT_TRUE(frame.refusals.empty());
  EXPECT_THAT(Floats(frame.vx.begin(), frame.vx.begin() + 3),
              testing::Pointwise(testing::FloatNear(0.01F), Floats{-1, 2, 6}));
  EXPECT_LT(frame.y[3], 9.01F);  // its radius does not fit where it was put
  while (frame.tick < 60) frame = world.step();
  EXPECT_EQ(frame.id.size(), 3U);

  EXPECT_THAT([&] { world.steer_each(Numbers{1, 2}, Floats{1}, Floats{1, 1}); },
              fails_with(DW_INVALID, "one entry for each"));
  EXPECT_THAT([&] { world.steer_each(Numbers{1}, {}, Floats{1}); }, fails_with(DW_INVALID, "vx is null"));
}

// A server that keeps its worlds, and comes back at the same address.
class ClientRestarts : public testing::Test {
 public:
  ClientRestarts() : address(start("127.0.0.1:0")) {}

  std::string start(const std::string& at) {
    server.emplace(droveway_program(),
                   std::vector<std::string>{"serve", "--listen", at, "--state-dir", folder.path("state")});
    return server->line(0).substr(std::string_view("listening on ").size());
  }

  TempFolder folder;
  std::optional<Process> server;
  std::string address;
};

TEST_F(ClientRestarts, AMatchOutlivesAKilledServerWithTheSameHash) {
  World world = World::create({.address = address.c_str()}, kYard);
  set_off(world);
  play(world, 30);
  server->stop(SIGKILL);
  auto rest = std::async(std::launch::async, [&] { return play(world, 60); });
  EXPECT_EQ(rest.wait_for(std::chrono::milliseconds(200)), std::future_status::timeout);
  start(address);
  EXPECT_EQ(rest.get(), hash_in_process(60));
}

TEST_F(ClientRestarts, AStepThatFoundNoServerIsFinishedByTheNext) {
  // So little patience may run out on a live server too, if the machine is busy.
  const auto insisting = [](const auto& call) {
    for (int tries = 0;; ++tries) {
      try {
        return call();
      } catch (const Error& error) {
        if (error.result() != DW_UNREACHABLE || tries == 100) throw;
      }
    }
  };
  World::create({.address = address.c_str()}, kYard);
  World world = insisting([&] { return World::attach({.address = address.c_str(), .patience_seconds = 1}, "yard"); });
  world.spawn(kWalker, {{0, 0}});
  server->stop(SIGTERM);
  EXPECT_THAT([&] { world.step(); }, fails_with(DW_UNREACHABLE, "droveway serve --listen " + address));
  start(address);
  world.spawn({.first_id = 2, .radius = 0.4F, .max_speed = 1}, {{5, 0}});
  EXPECT_THAT(insisting([&] { return world.step(); }).id, ElementsAre(1));
  EXPECT_THAT(insisting([&] { return world.step(); }).id, ElementsAre(1, 2));
}

TEST(Client, AttachingLocksOutTheLastWriter) {
  const ServerProcess server;
  const Host host{.address = server.address.c_str()};
  World first = World::create(host, kYard);
  EXPECT_THAT([&] { World::create(host, kYard); }, fails_with(DW_WORLD_EXISTS, "attach"));
  set_off(first);
  play(first, 5);
  World second = World::attach(host, "yard");
  EXPECT_THAT([&] { first.step(); }, fails_with(DW_SUPERSEDED, ""));
  EXPECT_EQ(play(second, 10), hash_in_process(10));
  second.destroy();
  EXPECT_THAT([&] { World::attach(host, "yard"); }, fails_with(DW_UNKNOWN_WORLD, "--in-memory"));
}

TEST(Client, ASnapshotMovesAMatchBetweenAProcessAndAServer) {
  const ServerProcess server;
  World here = World::create({}, kYard);
  set_off(here);
  play(here, 5);
  World there = World::restore({.address = server.address.c_str()}, here.save());
  play(there, 10);
  World back = World::restore({}, there.save());
  EXPECT_EQ(play(back, 15), hash_in_process(15));
}

TEST(Client, TakesNoProxyToLoopbackAndNamesOneThatItTakes) {
  const ServerProcess server;
  const ServerProcess not_a_proxy;
  setenv("grpc_proxy", ("http://" + not_a_proxy.address).c_str(), 1);
  setenv("no_grpc_proxy", "", 1);
  EXPECT_EQ(World::create({.address = server.address.c_str()}, kYard).step().tick, 1);
  EXPECT_THAT([&] { World::create({.address = "game.test:7411", .patience_seconds = 0.2}, kYard); },
              fails_with(DW_UNREACHABLE, "grpc_proxy is set"));
  unsetenv("grpc_proxy");
}

TEST(Client, SaysWhenItHasTooManyOpenFiles) {
  const ServerProcess server;
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit none{3, usual.rlim_max};
  setrlimit(RLIMIT_NOFILE, &none);
  EXPECT_THAT([&] { World::create({.address = server.address.c_str()}, kYard); },
              fails_with(DW_UNREACHABLE, "too many open files"));
  setrlimit(RLIMIT_NOFILE, &usual);
}

TEST(Client, ShowsItsTokenOverTls) {
  const TempFolder folder;
  const std::string cert = folder.path("cert.pem");
  const std::string key = folder.path("key.pem");
  Process openssl("/usr/bin/openssl", {"req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-addext",
                                       "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert});
  ASSERT_EQ(openssl.wait().exit_code, 0);
  const ServerProcess server(
      {"--tls-cert", cert, "--tls-key", key, "--tls-client-ca", cert, "--tokens",
       folder.write("tokens.json", R"([{"token": "0123456789abcdef", "role": "admin", "worlds": ["*"]}])")});
  const std::string cert_text = contents_of(cert);
  const std::string key_text = contents_of(key);
  Host host{.address = server.address.c_str(),
            .tls_ca = cert_text.c_str(),
            .tls_cert = cert_text.c_str(),
            .tls_key = key_text.c_str()};
  EXPECT_THAT([&] { World::create(host, kYard); }, fails_with(DW_DENIED, "token"));
  host.token = "01234567\n89abcdef";
  EXPECT_THAT([&] { World::create(host, kYard); }, fails_with(DW_INVALID, "line break"));
  host.token = "0123456789abcdef\r\n";
  EXPECT_EQ(World::create(host, kYard).step().tick, 1);
}

class ClientHosts : public testing::TestWithParam<bool> {
 public:
  ClientHosts() {
    if (GetParam()) host.address = server.emplace().address.c_str();
  }

  std::optional<ServerProcess> server;
  Host host{};
};

INSTANTIATE_TEST_SUITE_P(, ClientHosts, testing::Bool(),
                         [](const auto& it) { return it.param ? "Server" : "Process"; });

TEST_P(ClientHosts, EachOrderGivesItsStatus) {
  World world = World::create(host, kYard);
  world.spawn(kWalker, {{-15, 0}, {-10, 0}, {-5, 0}, {0, 0}, {5, 0}, {10, 0}});
  world.hold("crowd");
  world.drive({2}, {0, 3});
  world.steer({3}, {0, -1});
  world.stop(4);
  world.teleport({4}, {0, 5});
  world.despawn({5});
  world.follow({6}, 1, 2);
  const Frame frame = world.step();
  EXPECT_TRUE(frame.refusals.empty());
  EXPECT_THAT(frame.id, ElementsAre(1, 2, 3, 4, 6));
  EXPECT_THAT(frame.status,
              ElementsAre(DW_STATUS_HOLDING, DW_STATUS_DRIVEN, DW_STATUS_MOVING, DW_STATUS_IDLE, DW_STATUS_MOVING));
  EXPECT_NEAR(frame.y[1], 3.0 / 30, 1e-5);
  EXPECT_NEAR(frame.vy[2], -1, 1e-3);
  EXPECT_EQ(frame.y[3], 5);
  EXPECT_LT(frame.vx[4], 0);
  EXPECT_THAT(frame.z, testing::Each(0));
}

TEST_P(ClientHosts, ARefusalNamesItsCommandAndStopsNoOther) {
  World world = World::create(host, kYard);
  world.spawn(kWalker, {{0, 0}});
  world.move({1}, point({500, 0}));
  EXPECT_THAT([&] { world.send_json(R"({"hol": {}})"); }, fails_with(DW_INVALID, "hol"));
  world.send_json(R"({"hold": {"agents": {"ids": [1]}}})");
  const Frame frame = world.step();
  ASSERT_EQ(frame.refusals.size(), 1);
  EXPECT_EQ(frame.refusals[0].command, 1);
  EXPECT_THAT(frame.refusals[0].message, AllOf(HasSubstr("off the map"), HasSubstr("Check the goal's axes")));
  EXPECT_THAT(frame.status, ElementsAre(DW_STATUS_HOLDING));
}

TEST_P(ClientHosts, QuestionsFollowTheObstacles) {
  World world = World::create(host, kYard);
  world.add_obstacle(1, box({1, 10}, {0, -10}));
  world.spawn(kWalker, {{-5, 0}});
  world.move({1}, point({5, 0}));
  world.step();
  EXPECT_TRUE(world.find_path({-5, 0}, {5, 0}, 0.4F).empty());
  EXPECT_THAT(world.explain(1), HasSubstr("every way"));
  world.remove_obstacle(1);
  world.step();
  const std::vector<Vec3> path = world.find_path({-5, 5}, {5, 5}, 0.4F);
  ASSERT_EQ(path.size(), 2);
  EXPECT_EQ(path[1].x, 5);
  EXPECT_THAT(world.query_json(R"({"agents_in": {"area": {"circle": {"center": {"x": -5}, "radius": 1}}}})"),
              HasSubstr(R"("agent_ids":["1"])"));
}

TEST_P(ClientHosts, OpensALevelAndSaysWhatIsWrongWithBadSettings) {
  World world = World::create(host, {.level_file = DROVEWAY_SCENES "/keep.map", .json = R"({"tick_rate": 10})"});
  world.scatter(kWalker, 1, box({0, 0}, {20, 20}));
  EXPECT_EQ(world.step().id.size(), 1);
  EXPECT_THAT([&] { World::create(host, {.level_file = "none.obj"}); }, fails_with(DW_INVALID, "Check the name"));
  EXPECT_THAT([&] { World::create(host, {}); }, fails_with(DW_INVALID, "bounds"));
}

TEST(CApi, RefusesNullArguments) {
  const DwHost host{};
  DwWorld* world = nullptr;
  EXPECT_EQ(dw_create(&host, nullptr, &world), DW_INVALID);
  EXPECT_STREQ(dw_last_error(), "settings is null");
  ASSERT_EQ(dw_create(&host, &kYard, &world), DW_OK);
  EXPECT_EQ(dw_spawn(world, &kWalker, nullptr, 3), DW_INVALID);
  EXPECT_EQ(dw_move(world, nullptr, nullptr, 0), DW_INVALID);
  EXPECT_EQ(dw_step(world, nullptr), DW_INVALID);
  const DwFrame* frame = nullptr;
  ASSERT_EQ(dw_step(world, &frame), DW_OK);
  EXPECT_EQ(frame->refusal_count + frame->agent_count, 0);
  dw_close(world);
}

TEST(CApi, ConvertsAxesAsTheMeshImporterDoes) {
  for (const auto& [axes, importer] :
       {std::pair{DW_Y_UP, Axes::kYUp}, std::pair{DW_Z_UP, Axes::kZUp}, std::pair{DW_GODOT, Axes::kGodot},
        std::pair{DW_UNITY, Axes::kUnity}, std::pair{DW_UNREAL, Axes::kUnreal},
        std::pair{DW_UNITY_EXPORT, Axes::kUnityExport}}) {
    const auto [x, y, z] = from_source({100, 200, 300}, {.axes = importer});
    const Vec3 ours = from_engine(axes, 100, 200, 300);
    EXPECT_NEAR(ours.x, x, 1e-5);
    EXPECT_NEAR(ours.y, y, 1e-5);
    EXPECT_NEAR(ours.z, z, 1e-5);
    EXPECT_NEAR(100 * dw_metres_per_unit(axes), std::abs(x), 1e-5);
    const Vec3 back = to_engine(axes, ours);
    EXPECT_THAT((std::array{back.x, back.y, back.z}), ElementsAre(100, 200, 300));
  }
}

}  // namespace
}  // namespace droveway::client
