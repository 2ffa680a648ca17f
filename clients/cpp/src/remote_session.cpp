#include <arpa/inet.h>
#include <fmt/core.h>
#include <grpcpp/create_channel.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <functional>
#include <limits>
#include <thread>

#include "clients/cpp/src/failure.h"
#include "clients/cpp/src/frames.h"
#include "clients/cpp/src/session.h"
#include "droveway/v1/service.grpc.pb.h"

namespace droveway::client {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Stub = v1::CrowdService::Stub;

constexpr Seconds kUsualPatience{30};
constexpr Seconds kMostPatience{1e8};
// At the start, no server is more likely a mistake than a restart.
constexpr Seconds kFirstContact{3};
// A call that is safe to repeat is given up after this long, in case the connection has died without a word.
constexpr Seconds kAttempt{10};
constexpr std::size_t kChunkBytes = std::size_t{1} << 20U;

v1::Reason reason_of(const grpc::ClientContext& context) {
  const auto& trailers = context.GetServerTrailingMetadata();
  const auto found = trailers.find("droveway-reason");
  v1::Reason reason = v1::REASON_UNSPECIFIED;
  if (found != trailers.end()) v1::Reason_Parse(std::string(found->second.data(), found->second.size()), &reason);
  return reason;
}

bool may_pass(grpc::StatusCode code) {
  return code == grpc::UNAVAILABLE || code == grpc::DEADLINE_EXCEEDED || code == grpc::CANCELLED ||
         code == grpc::INTERNAL || code == grpc::UNKNOWN;
}

void throw_if_lasting(const grpc::Status& status, v1::Reason reason) {
  const std::string message = status.error_message();
  switch (reason) {
    case v1::REASON_CANCELLED:
    case v1::REASON_DRAINING:
    case v1::REASON_WORLD_MOVING:
    case v1::REASON_STORAGE:
    case v1::REASON_OUT_OF_MEMORY:
      return;
    case v1::REASON_UNSPECIFIED:
      if (may_pass(status.error_code())) return;
      throw Failure(status.error_code() == grpc::RESOURCE_EXHAUSTED ? DW_OVER_LIMIT : DW_FAILED, message);
    case v1::REASON_INVALID_REQUEST:
      throw Failure(DW_INVALID, message);
    case v1::REASON_OVER_LIMIT:
    case v1::REASON_OVER_QUOTA:
      throw Failure(DW_OVER_LIMIT, message);
    case v1::REASON_UNKNOWN_WORLD:
      throw Failure(DW_UNKNOWN_WORLD,
                    message + ". Check the id. A server with --in-memory loses its worlds when it stops.");
    case v1::REASON_WORLD_EXISTS:
      throw Failure(DW_WORLD_EXISTS, message + ". Take another id, or attach to that world.");
    case v1::REASON_WRONG_EPOCH:
      throw Failure(DW_SUPERSEDED, message);
    case v1::REASON_BAD_TOKEN:
      throw Failure(DW_DENIED, message + ". Give the host a token from the server's --tokens file.");
    case v1::REASON_FORBIDDEN:
      throw Failure(DW_DENIED, message);
    default:
      throw Failure(DW_FAILED, message);
  }
}

std::shared_ptr<grpc::ChannelCredentials> credentials_for(const DwHost& host) {
  const grpc::SslCredentialsOptions tls{text_of(host.tls_ca), text_of(host.tls_key), text_of(host.tls_cert)};
  if (tls.pem_private_key.empty() != tls.pem_cert_chain.empty()) {
    throw Failure(DW_INVALID, "give both tls_cert and tls_key, or neither");
  }
  if (!tls.pem_root_certs.empty()) return grpc::SslCredentials(tls);
  if (!tls.pem_cert_chain.empty()) throw Failure(DW_INVALID, "tls_cert needs tls_ca");
  return grpc::InsecureChannelCredentials();
}

bool is_printable(char letter) { return letter > ' ' && letter <= '~'; }

// A token that was read from a file usually ends in a line break.
std::string trimmed(std::string text) {
  constexpr const char* kSpaces = " \t\r\n";
  text.erase(text.find_last_not_of(kSpaces) + 1);
  return text.erase(0, text.find_first_not_of(kSpaces));
}

bool is_loopback(const std::string& address) {
  std::string host = address.substr(0, address.rfind(':'));
  host.erase(0, host.rfind('/') + 1);
  in_addr number{};
  if (inet_pton(AF_INET, host.c_str(), &number) == 1) return ntohl(number.s_addr) >> 24U == IN_LOOPBACKNET;
  return host == "localhost" || host == "[::1]";
}

// Returns the address. With no file to start with, gRPC would abort the process.
std::string require_a_file(const std::string& address) {
  const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (probe < 0 && (errno == EMFILE || errno == ENFILE)) {
    throw Failure(
        DW_UNREACHABLE,
        fmt::format("This process has too many open files to connect to {}. Each world needs one: close those "
                    "that are finished with, or raise the limit with `ulimit -n`.",
                    address));
  }
  if (probe >= 0) close(probe);
  return address;
}

Failure unreachable(const std::string& address, Seconds patience, const grpc::Status& status, v1::Reason reason) {
  if (reason != v1::REASON_UNSPECIFIED) {
    return {DW_UNREACHABLE, fmt::format("The server at {} refused the call for {:g} s: {}", address, patience.count(),
                                        status.error_message())};
  }
  std::string advice =
      fmt::format("Start a server with `droveway serve --listen {}`, or check the address and TLS.", address);
  for (const char* const name : {"http_proxy", "https_proxy", "grpc_proxy"}) {  // gRPC heeds the last that is set
    if (!text_of(std::getenv(name)).empty() && !is_loopback(address))
      advice = fmt::format("{} is set, so gRPC goes through that proxy unless the host is in no_grpc_proxy.", name);
  }
  return {DW_UNREACHABLE, fmt::format("No answer from {} in {:g} s. {} ({})", address, patience.count(), advice,
                                      status.error_message())};
}

class RemoteSession final : public Session {
 public:
  RemoteSession(const DwHost& host, const std::string& world_id)
      : address_(require_a_file(host.address)),
        token_(trimmed(text_of(host.token))),
        credentials_(credentials_for(host)),
        patience_(host.patience_seconds > 0 ? std::min(Seconds(host.patience_seconds), kMostPatience) : kUsualPatience),
        world_id_(world_id),
        route_(world_id) {
    // gRPC aborts on metadata that is not printable. A proxy needs only the same text for the same world.
    std::ranges::replace_if(route_, std::not_fn(is_printable), '_');
    if (!std::ranges::all_of(token_, is_printable)) {
      throw Failure(DW_INVALID, "the token holds a space, a line break or a character that is not ASCII");
    }
    v1::GetInfoResponse info;
    const Seconds patience = std::min(patience_, kFirstContact);
    retry(patience, patience, [&](grpc::ClientContext& context) { return stub_->GetInfo(&context, {}, &info); });
  }

  void create(const v1::World& settings) override {
    v1::CreateWorldRequest request;
    request.set_world_id(world_id_);
    *request.mutable_world() = settings;
    v1::CreateWorldResponse reply;
    retry(patience_, patience_,
          [&](grpc::ClientContext& context) { return stub_->CreateWorld(&context, request, &reply); });
  }

  std::uint64_t attach() override {
    const v1::ClaimWorldResponse claim = call(&Stub::ClaimWorld, {});
    epoch_ = claim.epoch();
    if (!claim.free_running()) return claim.tick();
    v1::SetClockRequest request;
    request.set_epoch(epoch_);
    return call(&Stub::SetClock, request).tick();
  }

  std::uint64_t restore(std::string_view snapshot) override {
    v1::RestoreWorldResponse reply;
    retry(patience_, patience_, [&](grpc::ClientContext& context) {
      const auto stream = stub_->RestoreWorld(&context, &reply);
      v1::RestoreWorldRequest request;
      request.set_world_id(world_id_);
      request.mutable_chunk()->set_total_bytes(snapshot.size());
      for (std::size_t start = 0; start < snapshot.size(); start += kChunkBytes) {
        request.mutable_chunk()->set_data(std::string(snapshot.substr(start, kChunkBytes)));
        if (!stream->Write(request)) break;
      }
      stream->WritesDone();
      return stream->Finish();
    });
    return reply.tick();
  }

  const DwFrame& step(v1::StepRequest& request) override {
    request.set_world_id(world_id_);
    request.set_epoch(epoch_);
    request.set_max_reply_bytes(std::numeric_limits<std::int32_t>::max());
    reply_.Clear();
    retry(patience_, kAttempt, [&](grpc::ClientContext& context) { return stub_->Step(&context, request, &reply_); });
    return frames_.of(reply_);
  }
  v1::QueryResponse query(v1::QueryRequest request) override { return call(&Stub::Query, std::move(request)); }
  v1::ExplainResponse explain(v1::ExplainRequest request) override { return call(&Stub::Explain, std::move(request)); }

  std::string save() override {
    v1::SaveWorldRequest request;
    request.set_world_id(world_id_);
    request.set_max_reply_bytes(kChunkBytes);
    v1::SaveWorldResponse reply;
    std::string joined;
    retry(patience_, patience_, [&](grpc::ClientContext& context) {
      joined.clear();
      const auto stream = stub_->SaveWorld(&context, request);
      while (stream->Read(&reply)) joined += reply.chunk().data();
      return stream->Finish();
    });
    if (!joined.empty() && !reply.mutable_snapshot()->ParseFromString(joined)) {
      throw Failure(DW_FAILED, "the server sent a snapshot that does not parse");
    }
    return std::move(*reply.mutable_snapshot()->mutable_data());
  }

  void destroy() override {
    v1::DeleteWorldRequest request;
    request.set_epoch(epoch_);
    try {
      call(&Stub::DeleteWorld, request);
    } catch (const Failure& failure) {
      // An attempt whose reply was lost may have deleted it.
      if (failure.result() != DW_UNKNOWN_WORLD) throw;
    }
  }

 private:
  template <class Request, class Reply>
  Reply call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*), Request request) {
    request.set_world_id(world_id_);
    Reply reply;
    retry(patience_, kAttempt,
          [&](grpc::ClientContext& context) { return std::invoke(method, *stub_, &context, request, &reply); });
    return reply;
  }

  void dial() {
    grpc::ChannelArguments arguments;
    arguments.SetMaxReceiveMessageSize(-1);
    // With a pool of its own, a new channel dials at once and does not inherit the last one's back-off.
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    if (is_loopback(address_)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    stub_ = v1::CrowdService::NewStub(grpc::CreateCustomChannel(require_a_file(address_), credentials_, arguments));
  }

  void retry(Seconds patience, Seconds longest, const std::function<grpc::Status(grpc::ClientContext&)>& attempt) {
    const auto deadline = Clock::now() + patience;
    for (Seconds pause{0.02};; pause = std::min(2 * pause, Seconds{0.5})) {
      if (!stub_) dial();
      grpc::ClientContext context;
      const Seconds allowed = std::min<Seconds>(longest, deadline - Clock::now());
      context.set_deadline(std::chrono::system_clock::now() + duration_cast<std::chrono::microseconds>(allowed));
      context.AddMetadata("droveway-world", route_);
      if (!token_.empty()) context.AddMetadata("authorization", "Bearer " + token_);
      const grpc::Status status = attempt(context);
      if (status.ok()) return;
      throw_if_lasting(status, reason_of(context));
      stub_.reset();
      if (Clock::now() + pause >= deadline) throw unreachable(address_, patience, status, reason_of(context));
      std::this_thread::sleep_for(pause);
    }
  }

  std::string address_;
  std::string token_;
  std::shared_ptr<grpc::ChannelCredentials> credentials_;
  Seconds patience_;
  std::string world_id_;
  std::string route_;
  std::uint64_t epoch_ = 0;
  std::unique_ptr<Stub> stub_;
  v1::StepResponse reply_;
  Frames frames_;
};

}  // namespace

std::unique_ptr<Session> remote_session(const DwHost& host, const std::string& world_id) {
  return std::make_unique<RemoteSession>(host, world_id);
}

}  // namespace droveway::client
