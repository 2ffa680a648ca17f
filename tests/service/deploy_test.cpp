// The files in service/deploy, with the real programs that read them.

#include <csignal>
#include <regex>

#include "tests/service/client.h"
#include "tests/service/name_server.h"
#include "tests/service/siege_game.h"
#include "tests/support/process.h"

namespace droveway {
namespace {

using testing::HasSubstr;

constexpr const char* kHaproxy = "/usr/sbin/haproxy";

// As a game would: the same request again, for as long as the service is unavailable.
template <class Request, class Reply>
Reply insist(const Client& client, grpc::Status (Client::Stub::*method)(grpc::ClientContext*, const Request&, Reply*),
             const Request& request) {
  Reply reply;
  grpc::Status status;
  wait_until([&] {
    const auto context = client.new_context();
    context->AddMetadata("droveway-world", request.world_id());
    status = ((*client.stub).*method)(context.get(), request, &reply);
    return status.error_code() != grpc::UNAVAILABLE && status.error_code() != grpc::CANCELLED;
  });
  EXPECT_THAT(status, has_code(grpc::OK)) << request.world_id();
  return reply;
}

// Servers with TLS behind the shipped haproxy.cfg. Like pods, each new one has another address, and the same ports.
class Cluster : public testing::Test {
 public:
  void SetUp() override {
    if (!std::filesystem::exists(kHaproxy)) GTEST_SKIP() << "HAProxy is not installed";
    Process openssl("openssl", {"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                                "-subj", "/CN=droveway", "-addext", "subjectAltName=DNS:droveway,IP:127.0.0.1",
                                "-keyout", folder.path("key.pem"), "-out", folder.path("ca.pem")});
    ASSERT_EQ(openssl.wait().exit_code, 0);
    (void)folder.write("proxy.pem", contents_of(folder.path("ca.pem")) + contents_of(folder.path("key.pem")));
    const ServerProcess finder({"--http-listen", "127.0.0.1:0", "--viewer", "127.0.0.1:0"});  // of free ports
    for (int line = 0; line < 3; ++line) {
      const std::string text = finder.process.line(line);
      ports[line] = std::stoi(text.substr(text.rfind(':') + 1));
    }
  }

  void start(int number, bool has_tls = true) {
    const std::string host = fmt::format("127.0.0.{}", ++hosts_used);
    std::vector<std::string> words = {"serve",
                                      "--backend=cpu",
                                      "--threads=1",
                                      "--drain-seconds=1",
                                      "--checkpoint-ticks=35",
                                      "--state-dir=" + folder.path("state"),
                                      fmt::format("--listen={}:{}", host, ports[0]),
                                      fmt::format("--http-listen={}:{}", host, ports[1])};
    if (has_tls) words.insert(words.end(), {"--tls-cert", folder.path("ca.pem"), "--tls-key", folder.path("key.pem")});
    servers[number] = std::make_unique<Process>(droveway_program(), words);
    (void)servers[number]->line(0);
    names.set(fmt::format("droveway-{}", number), host);
  }

  void start_proxy(bool has_tls = true) {
    std::string config = contents_of(DROVEWAY_DEPLOY "/haproxy.cfg");
    const auto replace = [&](const char* pattern, const std::string& text) {
      config = std::regex_replace(config, std::regex(pattern), text);
    };
    replace("parse-resolv-conf", "nameserver ours " + names.address);
    replace("/etc/haproxy/droveway/", folder.path(""));
    replace(":7411\n", fmt::format(":{}\n", ports[0]));
    replace("port 9411 ", fmt::format("port {} ", ports[1]));
    replace("bind :7410 ", fmt::format("bind 127.0.0.1:{} ", ports[2]));
    if (!has_tls) replace("default-server ssl .*", "default-server proto h2");
    proxy.emplace(kHaproxy, std::vector<std::string>{"-db", "-f", folder.write("haproxy.cfg", config)});
  }

  [[nodiscard]] Client connect() const {
    return Client(fmt::format("127.0.0.1:{}", ports[2]), grpc::SslCredentials({contents_of(folder.path("ca.pem"))}));
  }

  static void create(const Client& client, const std::string& id) {
    v1::CreateWorldRequest request;
    request.set_world_id(id);
    *request.mutable_world() = SiegeGame::world();
    insist(client, &Client::Stub::CreateWorld, request);
  }

  TempFolder folder;
  NameServer names;
  std::array<int, 3> ports{};  // for gRPC, for probes, and of the proxy
  int hosts_used = 1;
  std::array<std::unique_ptr<Process>, 3> servers;
  std::optional<Process> proxy;
};

TEST_F(Cluster, ThirtyWorldsOutliveAKillAndAnUpdateThatMovesEveryServer) {
  for (int number = 0; number < 3; ++number) start(number);
  start_proxy();
  const Client client = connect();
  std::vector<SiegeGame> games;
  for (int number = 0; number < 30; ++number)
    create(client, games.emplace_back(SiegeGame{fmt::format("match-{}", number), number}).id);

  constexpr std::uint64_t kTicksEach = 10;
  std::vector<std::uint64_t> hashes(games.size());
  for (int stage = 0; stage < 4; ++stage) {
    std::atomic<int> steps = 0;
    std::array<std::jthread, 3> writers;
    for (std::size_t first = 0; first < 3; ++first) {
      writers[first] = std::jthread([&, first] {
        for (std::uint64_t tick = stage * kTicksEach; tick < (stage + 1) * kTicksEach; ++tick) {
          for (std::size_t index = first; index < games.size(); index += 3, ++steps)
            hashes[index] = insist(client, &Client::Stub::Step, games[index].step(tick)).state_hash();
        }
      });
    }
    if (stage == 3) break;
    wait_until([&] { return steps >= 100; });
    EXPECT_EQ(servers[stage]->stop(stage == 0 ? SIGKILL : SIGTERM).exit_code, stage == 0 ? -SIGKILL : 0);
    start(stage);
    proxy->wait_for_log(fmt::format("to 127.0.0.{}", hosts_used));
  }
  for (std::size_t index = 0; index < games.size(); ++index)
    EXPECT_EQ(hashes[index], games[index].hashes(4 * kTicksEach).back()) << index;
}

TEST_F(Cluster, AServerIsDownIfItAndTheProxyDisagreeAboutTls) {
  start(0, true);
  start(1, false);
  for (const bool has_tls : {true, false}) {
    start_proxy(has_tls);
    proxy->wait_for_log(fmt::format("droveway/droveway-{} is DOWN", has_tls ? 1 : 0));
    create(connect(), has_tls ? "sealed" : "plain");
    servers[has_tls ? 0 : 1]->wait_for_log("created world");
  }
}

TEST(Deploy, TheUnitPassesSystemdsOwnCheckAndTakesItsSecretsAsCredentials) {
  const std::string unit = contents_of(DROVEWAY_DEPLOY "/droveway.service");
  for (const std::string secret : {"tokens", "tls-cert", "tls-key"})
    EXPECT_THAT(unit, HasSubstr("\nLoadCredential=droveway." + secret + "\n"));
  if (!std::filesystem::exists("/usr/bin/systemd-analyze")) GTEST_SKIP() << "systemd is not installed";
  const TempFolder folder;
  const std::string file =
      folder.write("droveway.service", std::regex_replace(unit, std::regex("/usr/bin/droveway"), droveway_program()));
  const Outcome run = Process("systemd-analyze", {"verify", "--man=no", file}).wait();
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.err, testing::Not(HasSubstr("droveway.service")));
}

TEST(Deploy, TheImageIsBuiltFromNoIgnoredFileAndItsPodsAskForNoGpu) {
  const std::string left_out = '\n' + contents_of(DROVEWAY_DEPLOY "/../../.dockerignore");
  std::istringstream ignored(contents_of(DROVEWAY_DEPLOY "/../../.gitignore"));
  for (std::string line; std::getline(ignored, line);) {
    const std::string pattern = line.starts_with('/') ? line.substr(1) : "**/" + line;
    EXPECT_THAT(left_out, HasSubstr('\n' + pattern + '\n'));
  }
  const std::string pods = std::regex_replace(contents_of(DROVEWAY_DEPLOY "/kubernetes.yaml"), std::regex("#.*"), "");
  EXPECT_THAT(pods, testing::AllOf(HasSubstr("kind: StatefulSet"), testing::Not(HasSubstr("gpu"))));
}

}  // namespace
}  // namespace droveway
