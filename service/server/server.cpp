#include "service/server/server.h"

#include <fmt/core.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

#include <chrono>
#include <deque>

#include "service/log.h"
#include "service/server/address.h"
#include "service/server/api.h"
#include "service/server/live_view.h"
#include "service/server/status_server.h"
#include "service/server/tls.h"
#include "service/wire/call_limits.h"

namespace droveway {
namespace {

using ByteStream = grpc::ServerReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

constexpr std::size_t kMostBufferedBytes = 8 * limits::kRequestBytes;
constexpr int kPingMs = 30'000;  // finds peers that have vanished, whose streams would hold their places for ever
constexpr int kLeastClientPingMs = 5'000;

const google::protobuf::ServiceDescriptor& crowd_service() {
  return *v1::StepRequest::descriptor()->file()->FindServiceByName("CrowdService");
}

// gRPC passes things between its threads under locks that TSan cannot see. These show it, and otherwise do nothing.
#ifdef __SANITIZE_THREAD__
void note_given(void* thing) { __tsan_release(thing); }
void note_taken(void* thing) { __tsan_acquire(thing); }
#else
void note_given(void* /*thing*/) {}
void note_taken(void* /*thing*/) {}
#endif

// Points into the payload, and keeps it until gRPC has sent the last piece.
grpc::ByteBuffer bytes_of(const Payload& payload) {
  using Owner = std::shared_ptr<const void>;
  const auto release = [](void* owner) {
    note_taken(owner);
    delete static_cast<Owner*>(owner);
  };
  std::vector<grpc::Slice> slices;
  slices.reserve(payload.pieces.size());
  for (const std::string_view piece : payload.pieces) {
    if (piece.empty()) continue;
    auto* const owner = new Owner(payload.owner);
    note_given(owner);
    slices.emplace_back(const_cast<char*>(piece.data()), piece.size(), release, owner);
  }
  return {slices.data(), slices.size()};
}

class GrpcCall final : public Call {
 public:
  GrpcCall(grpc::ServerContext& context, ByteStream& stream) : context_(context), stream_(stream) {
    const auto found = context.client_metadata().find("authorization");
    if (found != context.client_metadata().end()) authorization_ = {found->second.data(), found->second.size()};
  }

  std::optional<std::string> read() override {
    grpc::ByteBuffer buffer;
    std::vector<grpc::Slice> slices;
    if (!stream_.Read(&buffer) || !buffer.Dump(&slices).ok()) return {};
    std::string bytes;
    bytes.reserve(buffer.Length());
    for (const grpc::Slice& slice : slices) bytes.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
    return bytes;
  }
  bool write(const Payload& message) override { return stream_.Write(bytes_of(message)); }
  void write_last(const Payload& message) override { stream_.WriteLast(bytes_of(message), {}); }
  bool is_cancelled() const override {
    return context_.IsCancelled() || context_.deadline() < std::chrono::system_clock::now();
  }
  std::string_view authorization() const override { return authorization_; }

 private:
  grpc::ServerContext& context_;
  ByteStream& stream_;
  std::string_view authorization_;
};

// Every method is registered as a stream of bytes each way, which is what any call is on the wire. So a token is
// checked before a request is read, a request is measured before it is parsed, and a reply is sent with no copy. gRPC's
// own raw methods would not do: they run on its few polling threads, where one world's tick would hold up others.
class CrowdService final : public grpc::Service {
 public:
  explicit CrowdService(Api& api) : api_(api) {
    using Handler = grpc::internal::BidiStreamingHandler<CrowdService, grpc::ByteBuffer, grpc::ByteBuffer>;
    for (int index = 0; index < crowd_service().method_count(); ++index) {
      const std::string name(crowd_service().method(index)->name());
      const auto handle = [name](CrowdService* self, grpc::ServerContext* context, ByteStream* stream) {
        return self->answer(name, *context, *stream);
      };
      paths_.push_back(fmt::format("/{}/{}", crowd_service().full_name(), name));
      AddMethod(new grpc::internal::RpcServiceMethod(paths_.back().c_str(), grpc::internal::RpcMethod::BIDI_STREAMING,
                                                     new Handler(handle, this)));
    }
  }

 private:
  // The one place where a failure becomes a gRPC status.
  grpc::Status answer(const std::string& method, grpc::ServerContext& context, ByteStream& stream) {
    try {
      GrpcCall call(context, stream);
      run_call(api_, method, call);
    } catch (const std::exception&) {
      const CallError error = current_error();
      const std::string& reason = v1::Reason_Name(error.reason());
      api_.hosting.metrics.count_call(method, reason);
      context.AddTrailingMetadata("droveway-reason", reason);
      if (const auto tick = error.expected_tick()) {
        context.AddTrailingMetadata("droveway-expected-tick", std::to_string(*tick));
      }
      return {code_of(error.reason()), error.what()};
    }
    api_.hosting.metrics.count_call(method, "OK");
    return grpc::Status::OK;
  }

  Api& api_;
  std::deque<std::string> paths_;  // gRPC keeps pointers to them
};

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
  explicit Parts(const ServerOptions& options) : api(options), service(api) {}

  Api api;
  CrowdService service;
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
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  int port = 0;
  grpc::ServerBuilder builder;
  builder.AddListeningPort(options.listen, credentials, &port);
  configure(builder);
  builder.RegisterService(&parts_->service);
  gpr_set_log_function([](gpr_log_func_args*) {});  // its report of a failed bind is a screenful
  parts_->server = builder.BuildAndStart();
  gpr_set_log_function([](gpr_log_func_args* line) { log_warning("gRPC says", {{"text", line->message}}); });
  google::protobuf::SetLogHandler(nullptr);  // it would write a line of its own for each malformed request
  if (!parts_->server || port == 0) throw address.cannot_listen();
  parts_->server->GetHealthCheckService()->SetServingStatus(crowd_service().full_name(), true);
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
}

void Server::begin_drain() {
  parts_->api.hosting.ready = false;
  parts_->server->GetHealthCheckService()->SetServingStatus(crowd_service().full_name(), false);
}

void Server::reload_tokens() { parts_->api.tokens.reload(); }

const std::string& Server::address() const { return parts_->address; }

std::string Server::viewer_url() const { return parts_->viewer ? parts_->viewer->url() : ""; }

std::string Server::http_address() const { return parts_->status ? parts_->status->address() : ""; }

}  // namespace droveway
