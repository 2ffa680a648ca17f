#include "clients/cpp/src/connection.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <thread>

#include "clients/cpp/src/failure.h"
#include "droveway/v1/service.pb.h"

namespace droveway::client {
namespace {

constexpr Seconds kUsualPatience{30};
// At the start, no server is more likely a mistake than a restart.
constexpr Seconds kFirstContact{3};
// A call that is safe to repeat is given up after this long, in case the connection has died without a word.
constexpr Seconds kAttempt{10};

void throw_if_lasting(const CallEnd& end) {
  const std::string& message = end.message;
  v1::Reason reason = v1::REASON_UNSPECIFIED;
  v1::Reason_Parse(end.reason, &reason);
  switch (reason) {
    case v1::REASON_CANCELLED:
    case v1::REASON_DRAINING:
    case v1::REASON_WORLD_MOVING:
    case v1::REASON_STORAGE:
    case v1::REASON_OUT_OF_MEMORY:
      return;
    case v1::REASON_UNSPECIFIED:
      if (end.may_pass) return;
      throw Failure(end.is_exhausted ? DW_OVER_LIMIT : DW_FAILED, message);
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

// With no file to start with, gRPC would abort the process.
void require_a_file(const std::string& address) {
  const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (probe < 0 && (errno == EMFILE || errno == ENFILE)) {
    throw Failure(
        DW_UNREACHABLE,
        fmt::format("This process has too many open files to connect to {}. Each world needs one: close those "
                    "that are finished with, or raise the limit with `ulimit -n`.",
                    address));
  }
  if (probe >= 0) close(probe);
}

Failure unreachable(const std::string& address, Seconds patience, const CallEnd& end) {
  if (!end.reason.empty()) {
    return {DW_UNREACHABLE,
            fmt::format("The server at {} refused the call for {:g} s: {}", address, patience.count(), end.message)};
  }
  std::string advice =
      fmt::format("Start a server with `droveway serve --listen {}`, or check the address and TLS.", address);
  for (const char* const name : {"http_proxy", "https_proxy", "grpc_proxy"}) {  // gRPC heeds the last that is set
    if (!text_of(std::getenv(name)).empty() && !is_loopback(address))
      advice = fmt::format("{} is set, so gRPC goes through that proxy unless the host is in no_grpc_proxy.", name);
  }
  return {DW_UNREACHABLE,
          fmt::format("No answer from {} in {:g} s. {} ({})", address, patience.count(), advice, end.message)};
}

// libdroveway's run path is its own folder.
std::shared_ptr<Channel> dial(const Dialling& dialling) {
  require_a_file(dialling.address);
  static const auto entry = [] {
    void* const library = dlopen("libdroveway-grpc.so.1", RTLD_NOW);
    void* const found = library != nullptr ? dlsym(library, "droveway_dial") : nullptr;
    if (found == nullptr)
      throw Failure(DW_FAILED,
                    "a world on a server needs libdroveway-grpc.so.1, beside libdroveway: " + text_of(dlerror()));
    return reinterpret_cast<decltype(&droveway_dial)>(found);
  }();
  return std::shared_ptr<Channel>(entry(dialling));
}

}  // namespace

Connection::Connection(const DwHost& host, const std::string& world_id)
    : dialling_{text_of(host.address), text_of(host.tls_ca), text_of(host.tls_cert), text_of(host.tls_key),
                !is_loopback(text_of(host.address))},
      metadata_{{"droveway-world", world_id}},
      patience_(host.patience_seconds > 0 ? Seconds(host.patience_seconds) : kUsualPatience) {
  if (dialling_.address.empty()) throw Failure(DW_INVALID, "this call is for a server: give the host an address");
  if (dialling_.tls_key.empty() != dialling_.tls_cert.empty())
    throw Failure(DW_INVALID, "give both tls_cert and tls_key, or neither");
  if (dialling_.tls_ca.empty() && !dialling_.tls_cert.empty()) throw Failure(DW_INVALID, "tls_cert needs tls_ca");
  // gRPC aborts on metadata that is not printable. A proxy needs only the same text for the same world.
  std::ranges::replace_if(metadata_[0].second, std::not_fn(is_printable), '_');
  const std::string token = trimmed(text_of(host.token));
  if (!std::ranges::all_of(token, is_printable))
    throw Failure(DW_INVALID, "the token holds a space, a line break or a character that is not ASCII");
  if (!token.empty()) metadata_.emplace_back("authorization", "Bearer " + token);

  const Seconds usual = std::exchange(patience_, std::min(patience_, kFirstContact));
  exchange("GetInfo", {""}, Slow::kWaitForIt);
  patience_ = usual;
}

Connection Connection::another() const {
  Connection copy = *this;
  copy.channel_.reset();
  return copy;
}

std::unique_ptr<Exchange> Connection::start(CallStart call) {
  if (!channel_) channel_ = dial(dialling_);
  call.metadata = metadata_;
  return channel_->start(std::move(call));
}

std::unique_ptr<Exchange> Connection::start(const std::string& method, const std::string& request) {
  return start({method, {request}});
}

void Connection::note_failure(const CallEnd& end, Seconds failing_for) {
  throw_if_lasting(end);
  channel_.reset();
  if (failing_for >= patience_) throw unreachable(dialling_.address, patience_, end);
}

std::vector<std::string> Connection::exchange(const std::string& method, const std::vector<std::string>& requests,
                                              Slow slow) {
  const auto began = std::chrono::steady_clock::now();
  const auto spent = [&] { return Seconds(std::chrono::steady_clock::now() - began); };
  for (Seconds pause{0.02};; pause = std::min(2 * pause, Seconds{0.5})) {
    const Seconds allowed = std::min(patience_ - spent(), slow == Slow::kWaitForIt ? patience_ : kAttempt);
    const std::unique_ptr<Exchange> attempt =
        start({.method = method, .requests = requests, .deadline = deadline_in(allowed)});
    std::vector<std::string> replies;
    for (std::string reply; attempt->read(reply, Deadline::max()) == Exchange::Read::kReply;)
      replies.push_back(std::exchange(reply, {}));
    const CallEnd end = attempt->end();
    if (end.is_ok && replies.empty()) throw Failure(DW_FAILED, "the server sent no reply");
    if (end.is_ok) return replies;
    note_failure(end, spent() + pause);
    std::this_thread::sleep_for(pause);
  }
}

void Connection::call(const std::string& method, const google::protobuf::Message& request,
                      google::protobuf::Message& reply, Slow slow) {
  parse_reply(exchange(method, {request.SerializeAsString()}, slow).front(), reply);
}

void parse_reply(const std::string& bytes, google::protobuf::Message& reply) {
  if (!reply.ParseFromString(bytes))
    throw Failure(DW_FAILED, "the server sent a " + reply.GetTypeName() + " that does not parse");
}

}  // namespace droveway::client
