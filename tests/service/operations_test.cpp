// Metrics, probes, logs, settings and stopping, on the real program.

#include <httplib.h>

#include <sys/resource.h>
#include <csignal>
#include <list>
#include <nlohmann/json.hpp>

#include "tests/service/server_fixture.h"
#include "tests/support/process.h"

namespace droveway {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// A server's HTTP side.
struct Probes {
  explicit Probes(const ServerProcess& server)
      : http("http://" + server.process.line(1).substr(std::string_view("metrics and probes on ").size())) {}

  int status_of(const std::string& path) {
    const httplib::Result result = http.Get(path);
    return result ? result->status : 0;
  }
  std::string metrics() {
    const httplib::Result result = http.Get("/metrics");
    return result ? result->body : "";
  }

  httplib::Client http;
};

v1::Quotas quotas_of(const std::string& address) {
  v1::GetInfoResponse info;
  EXPECT_THAT(Client(address).call(&Client::Stub::GetInfo, v1::GetInfoRequest(), &info), has_code(grpc::OK));
  return info.quotas();
}

TEST(Operations, MetricsCountTicksCallsAndStuckAgentsAndHoldNoClientsText) {
  const ServerProcess server({"--http-listen", "127.0.0.1:0"});
  const Client client(server.address);
  const std::string id = "\"} forged 1\n";
  ASSERT_THAT(client.create(id, yard()), has_code(grpc::OK));
  // Agent 1 is sent through a wall of one agent that holds, in a corridor.
  const v1::StepRequest jam = request(id, 0, R"(
      {"add_obstacle": {"id": 1, "shape": {"box": {"min": {"x": 0, "y": 1.2}, "max": {"x": 20, "y": 20}}}}},
      {"spawn": {"first_id": 1, "radius": 0.4, "max_speed": 2, "positions": [{"x": 4, "y": 0.6}, {"x": 6, "y": 0.6}]}},
      {"drive": {"agents": {"ids": [2]}, "velocity": {}}},
      {"move": {"agents": {"ids": [1]}, "goal": {"point": {"x": 15, "y": 0.6}}}})",
                                      300);
  v1::StepResponse reply;
  ASSERT_TRUE(client.step(jam, reply).ok() && client.step(jam, reply).ok());
  ASSERT_EQ(reply.agents().status(0), v1::STATUS_STUCK);
  EXPECT_FALSE(client.step(request(id, 7), reply).ok());
  WatchStream watcher(client, id);
  ASSERT_TRUE(watcher.read(reply));

  EXPECT_THAT(Probes(server).metrics(),
              AllOf(HasSubstr("\ndroveway_tick_seconds_count 300\n"), HasSubstr("\ndroveway_worlds 1\n"),
                    HasSubstr("\ndroveway_agents 2\n"), HasSubstr("\ndroveway_stuck_agents 1\n"),
                    HasSubstr("\ndroveway_observers 1\n"), HasSubstr("\ndroveway_repeats_total 1\n"),
                    HasSubstr("\ndroveway_stage_seconds_total{stage=\"orca\"} "),
                    HasSubstr("\ndroveway_calls_total{method=\"Step\",result=\"REASON_WRONG_TICK\"} 1\n"),
                    testing::Not(HasSubstr("forged"))));
}

TEST(Operations, ADrainingServerIsLiveButNotReadyAndServesOnlyTheWorldsThatItHas) {
  ServerProcess server({"--http-listen", "127.0.0.1:0", "--drain-seconds", "600"});
  {
    Probes probes(server);
    const Client client(server.address);
    ASSERT_THAT(client.create("w", yard()), has_code(grpc::OK));
    EXPECT_EQ(probes.status_of("/readyz"), 200);
    kill(server.process.id(), SIGTERM);
    server.process.wait_for_log("draining");

    EXPECT_EQ(probes.status_of("/readyz"), 503);
    EXPECT_EQ(probes.status_of("/livez"), 200);
    std::string live;
    std::string ready;
    client.call_raw("/grpc.health.v1.Health/Check", "", &live);
    client.call_raw("/grpc.health.v1.Health/Check", "\n\030droveway.v1.CrowdService", &ready);
    EXPECT_EQ(live, "\x08\x01");   // SERVING
    EXPECT_EQ(ready, "\x08\x02");  // NOT_SERVING
    const auto sent_away = is_refused(grpc::UNAVAILABLE, v1::REASON_DRAINING);
    EXPECT_THAT(client.create("v", yard()), sent_away);

    StepStream steps(client);
    WatchStream watcher(client, "w");
    v1::StepResponse reply;
    ASSERT_TRUE(steps.send(request("w", 0)) && steps.read(reply) && watcher.read(reply));
    kill(server.process.id(), SIGTERM);
    EXPECT_THAT(watcher.finish(), sent_away);
    ASSERT_TRUE(steps.send(request("w", 1)));
    EXPECT_THAT(steps.finish(), sent_away);
  }
  EXPECT_EQ(server.process.wait().exit_code, 0);
}

TEST(Operations, TheSoftLimitOnOpenFilesIsRaised) {
  const Process server("prlimit", {"--nofile=64:512", droveway_program(), "serve", "--listen", "127.0.0.1:0"});
  const Client client(server.line(0).substr(std::string_view("listening on ").size()));
  for (int index = 0; index < 50; ++index)
    ASSERT_THAT(client.create(std::to_string(index), yard()), has_code(grpc::OK));
}

TEST(Operations, NearTheLimitOnOpenFilesWorldsAndThenConnectionsAreRefusedAndTheProbesSaySo) {
  const ServerProcess server({"--http-listen", "127.0.0.1:0", "--checkpoint-ticks", "40"});
  const rlimit limit{128, 128};
  ASSERT_EQ(prlimit(server.process.id(), RLIMIT_NOFILE, &limit, nullptr), 0);
  const Client client(server.address);
  int made = 0;
  while (made < 128 && client.create(std::to_string(made), yard()).ok()) ++made;
  EXPECT_GT(made, 32);
  EXPECT_THAT(client.create("last", yard()), is_refused(grpc::RESOURCE_EXHAUSTED, v1::REASON_OVER_QUOTA, "open files"));
  Probes probes(server);
  EXPECT_EQ(probes.status_of("/readyz"), 200);

  const auto is_let_in = [](const Client& other) {
    return other.call(&Client::Stub::GetInfo, v1::GetInfoRequest()).ok();
  };
  std::list<Client> others;
  while (others.size() < 128 && is_let_in(others.emplace_back(server.address))) {
  }
  server.process.wait_for_log("too many open files");
  EXPECT_EQ(probes.status_of("/readyz"), 503);
  EXPECT_EQ(probes.status_of("/livez"), 200);
  v1::StepResponse reply;
  for (std::uint64_t tick = 0; tick < 90; ++tick)
    ASSERT_THAT(client.step(request("0", tick), reply), has_code(grpc::OK));

  others.clear();
  wait_until([&] { return probes.status_of("/readyz") == 200; });
  EXPECT_TRUE(is_let_in(Client(server.address)));
}

TEST(Operations, AStreamThatSaysNothingCannotKeepTheServerFromStopping) {
  ServerProcess server({"--grace-seconds", "0.1"});
  const Client client(server.address);
  ASSERT_THAT(client.create("w", yard()), has_code(grpc::OK));
  StepStream steps(client);
  v1::StepResponse reply;
  ASSERT_TRUE(steps.send(request("w", 0)) && steps.read(reply));
  EXPECT_EQ(server.process.stop(SIGTERM).exit_code, 0);
  EXPECT_THAT(steps.finish(), has_code(grpc::UNAVAILABLE));
}

TEST(Operations, EachLineOfAJsonLogIsAnObjectWithTheClientsTextAsItWas) {
  ServerProcess server({"--log-format", "json"});
  const std::string id = "a\"}\n{\"level\": \"forged\", \"x\": \"%v {} \xC3\xA9";
  ASSERT_THAT(Client(server.address).create(id, yard()), has_code(grpc::OK));
  EXPECT_THAT(Client(server.address).call_raw("/droveway.v1.CrowdService/Step", "\n\x01\xFF"),  // not UTF-8
              has_code(grpc::INVALID_ARGUMENT));
  std::istringstream log(server.process.stop(SIGTERM).err);
  std::vector<std::string> story;
  for (std::string line; std::getline(log, line);) {
    const auto entry = nlohmann::json::parse(line);
    EXPECT_EQ(entry.at("level"), "info");
    story.push_back(entry.value("message", "") + entry.value("world", ""));
  }
  EXPECT_THAT(story, testing::ElementsAre("started", "keeping worlds", "created world" + id, "draining", "stopping"));
}

TEST(Operations, AnOptionOutranksTheEnvironmentWhichOutranksTheFile) {
  const TempFolder folder;
  const std::string file = folder.write("serve.toml", R"(listen = "127.0.0.1:0"
max-worlds = 1
max-agents = 1
max-calls = 11
idle-seconds = 0
allow-open = false
)");
  const Process server("env", {"DROVEWAY_MAX_WORLDS=22", "DROVEWAY_MAX_AGENTS=22", "DROVEWAY_CONFIG=" + file,
                               droveway_program(), "serve", "--max-worlds", "33"});
  const v1::Quotas quotas = quotas_of(server.line(0).substr(std::string_view("listening on ").size()));
  EXPECT_EQ(quotas.worlds(), 33U);
  EXPECT_EQ(quotas.agents(), 22U);
  EXPECT_EQ(quotas.calls(), 11U);
  EXPECT_EQ(quotas.idle_seconds(), 0);
}

TEST(Operations, ASettingsFileMayComeFromWindowsAndUseAnyOfTomlsNumbers) {
  const TempFolder folder;
  const ServerProcess server({"--config", folder.write("serve.toml",
                                                       "\xEF\xBB\xBFmax-worlds = 1_000  # all\r\n"
                                                       "max-calls = 0x10\r\nidle-seconds = 2.5e3")});
  const v1::Quotas quotas = quotas_of(server.address);
  EXPECT_EQ(quotas.worlds(), 1000U);
  EXPECT_EQ(quotas.calls(), 16U);
  EXPECT_EQ(quotas.idle_seconds(), 2500);
}

TEST(Operations, ABadSettingIsNamed) {
  const TempFolder folder;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"max-wolds = 3", "serve.toml:1: there is no setting \"max-wolds\""},
      {"\nmax-worlds = -3", "serve.toml:2: --max-worlds"},
      {"idle-seconds = nan", "--idle-seconds"},
      {"max-worlds = 010", "serve.toml:1: this is not TOML"},
      {"allow-open\n", "this is not TOML"},
      {"# old line ends\rmax-worlds = 3\r", "this is not TOML"},
      {"[serve]\nmax-worlds = 3", "in no table"}};
  for (const auto& [line, complaint] : cases) {
    const Outcome run = run_droveway({"serve", "--listen", "no-port", "--config", folder.write("serve.toml", line)});
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.err, HasSubstr(complaint));
  }
  const ServerProcess server;
  EXPECT_THAT(run_droveway({"serve", "--listen", "127.0.0.1:0", "--http-listen", server.address}).err,
              HasSubstr("the port is in use"));
}

TEST(Operations, AnIdleWorldIsDeletedIfThereIsNoStateFolder) {
  const ServerProcess server({"--idle-seconds", "0.05", "--in-memory"});
  const Client client(server.address);
  ASSERT_THAT(client.create("w", yard()), has_code(grpc::OK));
  server.process.wait_for_log(R"(deleted world world="w" cause="idle")");
  EXPECT_THAT(client.remove("w"), has_code(grpc::NOT_FOUND));
}

TEST(Operations, TheLoadClientFindsEachMatchOnItsSoloHash) {
#ifdef DROVEWAY_LOAD
  const Outcome run =
      Process(DROVEWAY_LOAD, {"matches", "--matches", "4", "--agents", "100", "--large", "1000", "--ticks", "20"})
          .wait();
  EXPECT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("5 of 5 worlds ended on their solo hashes"));
#else
  GTEST_SKIP() << "the benchmarks are not built";
#endif
}

}  // namespace
}  // namespace droveway
