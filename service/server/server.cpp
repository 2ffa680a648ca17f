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
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // or two servers would silently share the callers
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

}  // namespace

struct Server::Parts {
  explicit Parts(const ServerOptions& options) : api(options) {}

  Api api;
  std::optional<GrpcCalls> calls;
  std::optional<StatusServer> status;
  std::optional<LiveView> viewer;
  std::unique_ptr<grpc::Server> server;
  std::string address;
};

Server::Server(const ServerOptions& options) {
  Address address(options.listen);
  check_exposure(address, options);
  if (!options.viewer.empty()) check_exposure(Address(options.viewer), options);
  const std::shared_ptr<grpc::ServerCredentials> credentials = credentials_for(options.tls);
  parts_ = std::make_unique<Parts>(options);
  grpc::EnableDefaultHealthCheckService(true);
  grpc::health::v1::HealthCheckRequest::descriptor();  // links it in, for reflection
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  int port = 0;
  grpc::ServerBuilder builder;
  builder.AddListeningPort(options.listen, credentials, &port);
  configure(builder);
  parts_->calls.emplace(parts_->api, builder);
  gpr_set_log_function([](gpr_log_func_args*) {});  // its report of a failed bind is a screenful
  parts_->server = builder.BuildAndStart();
  gpr_set_log_function([](gpr_log_func_args* line) { log_warning("gRPC says", {{"text", line->message}}); });
  google::protobuf::SetLogHandler(nullptr);  // it would write a line of its own for each malformed request
  if (!parts_->server || port == 0) throw address.cannot_listen();
  parts_->calls->start();
  parts_->server->GetHealthCheckService()->SetServingStatus(kServiceName, true);
  address.port = static_cast<std::uint16_t>(port);
  parts_->address = address.text();

  if (!options.viewer.empty()) parts_->viewer.emplace(options.viewer, parts_->api);
  if (options.http_listen.empty()) return;
  Api& api = parts_->api;
  parts_->status.emplace(
      options.http_listen, [&api] { return api.hosting.metrics.scrape(api.worlds.census()); },
      [&api] { return api.hosting.ready.load(); });
}

Server::~Server() {
  Hosting& hosting = parts_->api.hosting;
  begin_drain();
  hosting.stopping = true;
  parts_->api.worlds.halt();
  parts_->server->GetHealthCheckService()->Shutdown();
  const std::chrono::duration<double> grace(hosting.options.grace_seconds);
  parts_->server->Shutdown(std::chrono::system_clock::now() +
                           std::chrono::duration_cast<std::chrono::system_clock::duration>(grace));
  parts_->calls->stop();
}

void Server::begin_drain() {
  parts_->api.hosting.ready = false;
  parts_->server->GetHealthCheckService()->SetServingStatus(kServiceName, false);
}

void Server::reload_tokens() { parts_->api.tokens.reload(); }

const std::string& Server::address() const { return parts_->address; }

std::string Server::viewer_url() const { return parts_->viewer ? parts_->viewer->url() : ""; }

std::string Server::http_address() const { return parts_->status ? parts_->status->address() : ""; }

}  // namespace droveway
