#include "service/server/server.h"

#include <fmt/core.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/resource_quota.h>

#include <chrono>

#include "grpc/health/v1/health.pb.h"
#include "service/log.h"
#include "service/server/address.h"
#include "service/server/grpc_calls.h"
#include "service/server/listener.h"
#include "service/server/live_view.h"
#include "service/server/status_server.h"
#include "service/server/tls.h"
#include "service/wire/call_limits.h"

namespace droveway {
namespace {

constexpr const char* kServiceName = "droveway.v1.CrowdService";
constexpr std::size_t kMostBufferedBytes = 8 * limits::kRequestBytes;
constexpr int kPingMs = 30'000;  // finds peers that have vanished, whose streams would hold their places for ever
constexpr int kLeastClientPingMs = 5'000;

bool has_tls(const TlsFiles& tls) { return !tls.certificate.empty() || !tls.key.empty() || !tls.client_ca.empty(); }

std::shared_ptr<grpc::ServerCredentials> credentials_for(const TlsFiles& files) {
  if (!has_tls(files)) return grpc::InsecureServerCredentials();
  const TlsKeys keys = read_tls(files);
  grpc::SslServerCredentialsOptions tls(keys.client_ca.empty()
                                            ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                            : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  tls.pem_root_certs = keys.client_ca;
  tls.pem_key_cert_pairs.push_back({keys.key, keys.certificate});
  return grpc::SslServerCredentials(tls);
}

void check_exposure(const Address& address, const ServerOptions& options) {
  if (address.is_loopback()) return;
  if (!has_tls(options.tls) && options.tokens.empty() && !options.allow_open) {
    throw InputError(Refusal::kInvalidValue,
                     fmt::format("anyone who can reach {} could use this server, unencrypted. Give --tokens, or "
                                 "--tls-cert and --tls-key, or else --allow-open",
                                 address.text()));
  }
  if (!has_tls(options.tls)) log_warning("calls from beyond loopback are not encrypted");
  if (options.tokens.empty() && options.tls.client_ca.empty()) log_warning("anyone who can connect can do anything");
}

void configure(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(limits::kRequestBytes);
  // gRPC 1.51 receives a message whole, and inflates it whole, before it measures it.
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(kMostBufferedBytes));
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kPingMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, kLeastClientPingMs);
}

// A port that the system picks must not bring an earlier server's worlds with it.
std::unique_ptr<Listener> listen_apart(const Address& address, const std::filesystem::path& state_home) {
  constexpr int kTries = 16;
  auto listener = std::make_unique<Listener>(address);
  for (int tries = 0; tries < kTries && address.port == 0 && !state_home.empty(); ++tries) {
    std::error_code ignored;
    if (!std::filesystem::exists(default_state_dir(state_home, listener->address().text()), ignored)) break;
    listener = std::make_unique<Listener>(address);
  }
  return listener;
}

ServerOptions with_state_dir(ServerOptions options, const std::string& address) {
  if (!options.state_home.empty()) options.store.state_dir = default_state_dir(options.state_home, address);
  return options;
}

}  // namespace

struct Server::Parts {
  Parts(std::unique_ptr<Listener> bound, const ServerOptions& options)
      : listener(std::move(bound)), api(with_state_dir(options, address)) {}

  // Each says what is wrong, or nothing.
  [[nodiscard]] std::string_view liveness() const {
    return api.hosting.stopping || listener->is_answering() ? "" : "the gRPC port does not answer";
  }
  [[nodiscard]] std::string_view readiness() const {
    if (!api.hosting.ready) return "draining";
    return listener->has_room() ? liveness() : "too many open files";
  }
  void tell_health() {
    const std::scoped_lock lock(health_mutex);
    server->GetHealthCheckService()->SetServingStatus(kServiceName, readiness().empty());
  }

  std::unique_ptr<Listener> listener;
  std::string address = listener->address().text();
  Api api;
  std::optional<StatusServer> status;
  std::optional<LiveView> viewer;
  std::optional<GrpcCalls> calls;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor;
  std::unique_ptr<grpc::Server> server;
  std::mutex health_mutex;
};

Server::Server(const ServerOptions& options) {
  const Address address(options.listen);
  check_exposure(address, options);
  if (!options.viewer.empty()) check_exposure(Address(options.viewer), options);
  const std::shared_ptr<grpc::ServerCredentials> credentials = credentials_for(options.tls);
  parts_ = std::make_unique<Parts>(listen_apart(address, options.state_home), options);
  Parts& parts = *parts_;
  if (!options.viewer.empty()) parts.viewer.emplace(options.viewer, parts.api);
  if (!options.http_listen.empty()) {
    parts.status.emplace(
        options.http_listen, [&parts] { return parts.api.hosting.metrics.scrape(parts.api.worlds.census()); },
        [&parts] { return parts.liveness(); }, [&parts] { return parts.readiness(); });
  }

  grpc::EnableDefaultHealthCheckService(true);
  grpc::health::v1::HealthCheckRequest::descriptor();  // links it in, for reflection
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  gpr_set_log_function([](gpr_log_func_args* line) { log_warning("gRPC says", {{"text", line->message}}); });
  google::protobuf::SetLogHandler(nullptr);  // it would write a line of its own for each malformed request
  grpc::ServerBuilder builder;
  configure(builder);
  parts.acceptor = builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD, credentials);
  parts.calls.emplace(parts.api, builder);
  parts.server = builder.BuildAndStart();
  if (!parts.server) throw std::runtime_error("gRPC could not start; the log says why");
  parts.calls->start();
  parts.tell_health();
  parts.listener->start(
      [&parts](int socket, int connection) {
        grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters given{socket, connection};
        parts.acceptor->HandleNewConnection(&given);
      },
      [&parts] { parts.tell_health(); });
}

Server::~Server() {
  Hosting& hosting = parts_->api.hosting;
  begin_drain();
  hosting.stopping = true;
  if (const std::uint64_t count = parts_->api.worlds.loaded().size(); count > 0 && state_dir().empty())
    log_warning("the worlds are lost, as there is no state folder", {{"worlds", count}});
  parts_->api.worlds.halt();
  parts_->listener->stop();
  parts_->server->GetHealthCheckService()->Shutdown();
  const std::chrono::duration<double> grace(hosting.options.grace_seconds);
  parts_->server->Shutdown(std::chrono::system_clock::now() +
                           std::chrono::duration_cast<std::chrono::system_clock::duration>(grace));
  parts_->calls->stop();
  const std::filesystem::path picked = hosting.options.state_home.empty() ? "" : state_dir();
  const bool had_any_port = Address(hosting.options.listen).port == 0;
  parts_.reset();
  if (had_any_port && !picked.empty()) StateDir::remove_if_empty(picked);
}

void Server::begin_drain() {
  parts_->api.hosting.ready = false;
  parts_->tell_health();
}

void Server::reload_tokens() { parts_->api.tokens.reload(); }

const std::string& Server::address() const { return parts_->address; }

const std::filesystem::path& Server::state_dir() const { return parts_->api.hosting.options.store.state_dir; }

std::string Server::viewer_url() const { return parts_->viewer ? parts_->viewer->url() : ""; }

std::string Server::http_address() const { return parts_->status ? parts_->status->address() : ""; }

}  // namespace droveway
