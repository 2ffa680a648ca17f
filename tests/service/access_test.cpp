// Tokens, TLS, and listening beyond loopback.

#include <csignal>

#include "host/input_error.h"
#include "tests/service/server_fixture.h"
#include "tests/support/process.h"

namespace droveway {
namespace {

using google::protobuf::Message;
using google::protobuf::MethodDescriptor;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

constexpr const char* kTokens = R"([
    {"token": "secret-of-observer", "role": "observer", "worlds": ["ours", "eu-*"]},
    {"token": "secret-of-writer", "role": "writer", "worlds": ["ours"]},
    {"token": "secret-of-the-admin", "role": "admin", "worlds": ["ours"]},
    {"token": "secret-of-another", "role": "admin", "worlds": ["theirs", "our", "ours2*"]}])";

// Returns whether the request has anywhere to name a world.
bool set_world_id(Message& request, const std::string& id) {
  const google::protobuf::Descriptor& type = *request.GetDescriptor();
  if (const auto* field = type.FindFieldByName("world_id")) {
    request.GetReflection()->SetString(&request, field, id);
    return true;
  }
  const auto* step = type.FindFieldByName("step");
  return step != nullptr && set_world_id(*request.GetReflection()->MutableMessage(&request, step), id);
}

class Access : public testing::Test {
 public:
  ServerOptions with_tokens(const std::string& text) const {
    ServerOptions options = on_loopback();
    options.tokens = folder.write("tokens.json", text);
    return options;
  }

  // Writes NAME.key and NAME.pem, for 127.0.0.1. With no signer it is an authority.
  void make_certificate(const std::string& name, const std::string& signer = "",
                        const std::string& kind = "P-256") const {
    std::vector<std::string> words = {"req", "-x509", "-nodes", "-newkey", kind.starts_with("P-") ? "ec" : kind};
    if (kind.starts_with("P-")) words.insert(words.end(), {"-pkeyopt", "ec_paramgen_curve:" + kind});
    words.insert(words.end(), {"-subj", "/CN=" + name, "-addext", "subjectAltName=IP:127.0.0.1", "-keyout",
                               folder.path(name + ".key"), "-out", folder.path(name + ".pem")});
    if (!signer.empty()) {
      words.insert(words.end(), {"-CA", folder.path(signer + ".pem"), "-CAkey", folder.path(signer + ".key")});
    }
    const Outcome made = Process("openssl", words).wait();
    ASSERT_EQ(made.exit_code, 0) << made.err;
  }

  // By a client that trusts `authority`, and shows the certificate `own` if there is one.
  Ending ask_over_tls(const std::string& address, const std::string& authority, const std::string& own = "") const {
    const grpc::SslCredentialsOptions tls{contents_of(folder.path(authority + ".pem")),
                                          contents_of(folder.path(own + ".key")),
                                          contents_of(folder.path(own + ".pem"))};
    return Client(address, grpc::SslCredentials(tls)).call(&Client::Stub::GetInfo, v1::GetInfoRequest());
  }

  TempFolder folder;
};

// The methods come from the service's descriptor, so a new one fails here until it is given its role.
TEST_F(Access, EveryCallNeedsATokenForItsRoleAndItsWorld) {
  const std::vector<std::string> tokens = {"secret-of-observer", "secret-of-writer", "secret-of-the-admin"};
  const std::map<std::string, std::size_t> least_token = {
      {"GetInfo", 0},     {"Watch", 0},       {"Explain", 0},      {"Query", 0},
      {"ClaimWorld", 1},  {"Step", 1},        {"SetClock", 1},     {"SendCommands", 1},
      {"StreamSteps", 1}, {"CreateWorld", 2}, {"UploadWorld", 2},  {"DeleteWorld", 2},
      {"SaveWorld", 1},   {"Rewind", 1},      {"RestoreWorld", 2}, {"ListWorlds", 0}};
  const auto unknown = is_refused(grpc::UNAUTHENTICATED, v1::REASON_BAD_TOKEN);
  const auto forbidden = is_refused(grpc::PERMISSION_DENIED, v1::REASON_FORBIDDEN);
  const auto let_in = testing::AnyOf(has_code(grpc::OK), has_code(grpc::NOT_FOUND), has_code(grpc::INVALID_ARGUMENT));

  const Server server(with_tokens(kTokens));
  Client client(server.address());
  const auto& service = *v1::StepRequest::descriptor()->file()->FindServiceByName("CrowdService");
  ASSERT_EQ(service.method_count(), least_token.size());
  for (int index = 0; index < service.method_count(); ++index) {
    const MethodDescriptor& method = *service.method(index);
    SCOPED_TRACE(method.name());
    const std::unique_ptr<Message> request(
        google::protobuf::MessageFactory::generated_factory()->GetPrototype(method.input_type())->New());
    const bool names_a_world = set_world_id(*request, "ours");
    EXPECT_EQ(names_a_world, method.name() != "GetInfo" && method.name() != "ListWorlds");
    const auto call_with = [&](const std::string& token) {
      client.token = token;
      return client.call_raw("/droveway.v1.CrowdService/" + method.name(), request->SerializeAsString());
    };

    for (const char* const token : {"", "secret-of-nobody", "secret-of-the-admi", "secret-of-the-admin2"}) {
      EXPECT_THAT(call_with(token), unknown) << token;
    }
    if (names_a_world) {
      EXPECT_THAT(call_with("secret-of-another"), forbidden);
    }
    for (std::size_t role = 0; role < tokens.size(); ++role) {
      if (role < least_token.at(method.name())) {
        EXPECT_THAT(call_with(tokens[role]), forbidden);
      } else {
        EXPECT_THAT(call_with(tokens[role]), let_in);
      }
    }
  }
}

TEST_F(Access, AStreamCannotMoveOnToAnotherWorldAndAStarCoversOnlyItsPrefix) {
  const Server server(with_tokens(kTokens));
  Client client(server.address());
  client.token = "secret-of-another";
  ASSERT_THAT(client.create("theirs", yard()), has_code(grpc::OK));
  client.token = "secret-of-the-admin";
  ASSERT_THAT(client.create("ours", yard()), has_code(grpc::OK));
  StepStream steps(client);
  v1::StepResponse reply;
  ASSERT_TRUE(steps.send(request("ours", 0)) && steps.read(reply) && steps.send(request("theirs", 0)));
  EXPECT_THAT(steps.finish(), has_code(grpc::PERMISSION_DENIED));

  client.token = "secret-of-observer";
  v1::ListWorldsResponse listed;
  ASSERT_THAT(client.call(&Client::Stub::ListWorlds, v1::ListWorldsRequest(), &listed), has_code(grpc::OK));
  EXPECT_THAT(listed.worlds(), testing::ElementsAre(testing::Property(&v1::WorldSummary::world_id, "ours")));
  EXPECT_THAT(WatchStream(client, "eu-7").finish(), has_code(grpc::NOT_FOUND));
  EXPECT_THAT(WatchStream(client, "eu").finish(), has_code(grpc::PERMISSION_DENIED));
}

TEST_F(Access, AHangUpWithdrawsTokensEvenFromOpenStreamsUnlessTheFileIsBad) {
  ServerProcess server({"--tokens", folder.write("tokens.json", kTokens)});
  {
    Client client(server.address);
    client.token = "secret-of-the-admin";
    ASSERT_THAT(client.create("ours", yard()), has_code(grpc::OK));
    with_tokens(R"([{"token": "secret-of-the-admin" oops)");
    kill(server.process.id(), SIGHUP);
    server.process.wait_for_log("kept the old tokens");
    WatchStream watcher(client, "ours");
    v1::StepResponse frame;
    ASSERT_TRUE(watcher.read(frame));

    with_tokens("[]");
    kill(server.process.id(), SIGHUP);
    EXPECT_THAT(watcher.finish(), has_code(grpc::UNAUTHENTICATED));
  }
  EXPECT_THAT(server.process.stop(SIGTERM).err, Not(HasSubstr("secret")));
}

TEST_F(Access, ABadFileOfTokensIsRefusedWithoutQuotingThem) {
  const std::string good = R"({"token": "secret-of-the-admin", "role": "admin", "worlds": ["*"]})";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "it is empty"},
      {good, "not a JSON list"},
      {"[\n" + good + ",\n]", "line 3 "},
      {"[\r\n// admins\r\n" + good + "]", "line 2 "},
      {std::string("\xFF\xFE[\0]\0", 6), "save it as UTF-8"},
      {"[3]", "entry 1 must have"},
      {R"([{"token": "secret", "role": "admin", "worlds": ["*"]}])", "at least 16"},
      {R"([{"token": "secret-of-the-admin", "role": "root", "worlds": ["*"]}])", "needs a role"},
      {R"([{"token": "secret-of-the-admin", "role": "admin", "world": ["*"]}])", "list of worlds"},
      {R"([{"token": "secret-of-the-admin", "role": "admin", "worlds": "*"}])", "list of worlds"},
      {"[" + good + "," + good + "]", "entry 2 repeats"}};
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { Server(with_tokens(bad.first)); },
                ThrowsMessage<InputError>(testing::AllOf(HasSubstr(bad.second), Not(HasSubstr("secret")))));
  }
  EXPECT_EQ(run_droveway({"serve", "--listen", "no-port", "--tokens", ""}).exit_code, 2);
}

TEST_F(Access, TlsTakesOnlyEncryptedCallsAndMutualTlsOnlySignedClients) {
  make_certificate("authority");
  make_certificate("stranger");
  make_certificate("server", "authority");
  make_certificate("game", "authority");
  std::vector<std::string> options = {"--tls-cert", folder.path("server.pem"), "--tls-key", folder.path("server.key")};
  const ServerProcess tls(options);
  EXPECT_THAT(ask_over_tls(tls.address, "authority"), has_code(grpc::OK));
  EXPECT_THAT(ask_over_tls(tls.address, "stranger"), has_code(grpc::UNAVAILABLE));
  EXPECT_THAT(Client(tls.address).create("w", yard()), has_code(grpc::UNAVAILABLE));

  options.insert(options.end(), {"--tls-client-ca", folder.path("authority.pem")});
  const ServerProcess mutual(options);
  EXPECT_THAT(ask_over_tls(mutual.address, "authority", "game"), has_code(grpc::OK));
  EXPECT_THAT(ask_over_tls(mutual.address, "authority"), has_code(grpc::UNAVAILABLE));
  EXPECT_THAT(ask_over_tls(mutual.address, "authority", "stranger"), has_code(grpc::UNAVAILABLE));
}

TEST_F(Access, ACertificateIsTakenOnlyIfClientsCanUseItsKey) {
  for (const std::string kind : {"rsa:2048", "P-384", "P-521", "ed25519", "ed448"}) {
    make_certificate("own", "", kind);
    ServerOptions options = on_loopback();
    options.tls = {folder.path("own.pem"), folder.path("own.key")};
    if (kind == "rsa:2048" || kind == "P-384") {
      EXPECT_THAT(ask_over_tls(Server(options).address(), "own"), has_code(grpc::OK)) << kind;
    } else {
      EXPECT_THAT([&] { const Server server(options); }, ThrowsMessage<InputError>(HasSubstr("RSA, P-256"))) << kind;
    }
  }
}

TEST_F(Access, ABadTlsFileIsNamed) {
  make_certificate("a");
  make_certificate("b");
  const std::string pem = folder.path("a.pem");
  const std::string key = folder.path("a.key");
  const std::vector<std::pair<TlsFiles, std::string>> cases = {
      {{.client_ca = pem}, "needs both"},
      {{key, key}, "a.key: this is not a PEM certificate"},
      {{pem, folder.path("b.key")}, "b.key: this is not the certificate's key"},
      {{pem, key, folder.path("c.pem")}, "c.pem: cannot read"}};
  for (const auto& bad : cases) {
    ServerOptions options = on_loopback();
    options.tls = bad.first;
    EXPECT_THAT([&] { const Server server(options); }, ThrowsMessage<InputError>(HasSubstr(bad.second)));
  }
}

// The port is one that this test already holds on loopback, so that nothing ever does listen beyond it.
TEST_F(Access, ListeningBeyondLoopbackNeedsTokensOrTlsOrTheFlag) {
  const Server holder(on_loopback());
  const std::string everywhere = "0.0.0.0" + holder.address().substr(holder.address().rfind(':'));
  const auto passes_the_guard = ThrowsMessage<InputError>(HasSubstr("the port is in use"));
  make_certificate("a");
  EXPECT_THAT([&] { Server({.listen = everywhere}); }, ThrowsMessage<InputError>(HasSubstr("--allow-open")));
  EXPECT_THAT([&] { Server({.listen = everywhere, .allow_open = true}); }, passes_the_guard);
  EXPECT_THAT([&] { Server({.listen = everywhere, .tokens = with_tokens(kTokens).tokens}); }, passes_the_guard);
  EXPECT_THAT([&] { Server({.listen = everywhere, .tls = {folder.path("a.pem"), folder.path("a.key")}}); },
              passes_the_guard);
}

}  // namespace
}  // namespace droveway
