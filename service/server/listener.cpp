#include "service/server/listener.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <set>

#include "service/log.h"
#include "service/store/open_files.h"

namespace droveway {
namespace {

void set_socket_flag(int socket, int level, int name, int value) {
  setsockopt(socket, level, name, &value, sizeof value);
}

// The port lies at the same place in an IPv6 address.
in_port_t& port_of(sockaddr* address) { return reinterpret_cast<sockaddr_in*>(address)->sin_port; }

// Returns -1, with errno set, if it cannot. A port of 0 becomes the one that was taken.
int listen_at(addrinfo& place, std::uint16_t& port) {
  const int made = socket(place.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (made < 0) return -1;
  set_socket_flag(made, SOL_SOCKET, SO_REUSEADDR, 1);
  if (place.ai_family == AF_INET6) set_socket_flag(made, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  port_of(place.ai_addr) = htons(port);
  if (bind(made, place.ai_addr, place.ai_addrlen) == 0 && listen(made, SOMAXCONN) == 0 &&
      getsockname(made, place.ai_addr, &place.ai_addrlen) == 0) {
    port = ntohs(port_of(place.ai_addr));
    return made;
  }
  const int cause = errno;
  close(made);
  errno = cause;
  return -1;
}

// At each address that the host has on this machine. None if the port is taken at any of them.
std::vector<int> listen_at_all(const std::string& host, std::uint16_t& port) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &hints, &found) != 0) return {};
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  std::vector<int> sockets;
  std::set<std::string> seen;
  for (; found != nullptr; found = found->ai_next) {
    if (!seen.emplace(reinterpret_cast<const char*>(found->ai_addr), found->ai_addrlen).second) continue;
    if (const int made = listen_at(*found, port); made >= 0) {
      sockets.push_back(made);
    } else if (errno == EADDRINUSE) {
      for (const int other : sockets) close(other);
      return {};
    }
  }
  return sockets;
}

}  // namespace

Listener::Listener(Address address) : address_(std::move(address)) {
  // As in gRPC, either wildcard stands for both IPv6 and IPv4, where the machine has both.
  const bool is_wildcard = address_.host == "0.0.0.0" || address_.host == "[::]";
  sockets_ = listen_at_all(is_wildcard ? "::" : address_.bare_host(), address_.port);
  if (sockets_.empty() && is_wildcard) sockets_ = listen_at_all("0.0.0.0", address_.port);
  if (sockets_.empty()) throw address_.cannot_listen();
}

Listener::~Listener() { stop(); }

void Listener::start(std::function<void(int, int)> take, std::function<void()> on_room) {
  take_ = std::move(take);
  on_room_ = std::move(on_room);
  answered_ = Clock::now();
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Listener::stop() {
  thread_.request_stop();
  for (const int socket : sockets_) shutdown(socket, SHUT_RDWR);  // which ends the poll
  thread_ = {};
  for (const int socket : sockets_) close(socket);
  sockets_.clear();
}

bool Listener::is_answering() const { return Clock::now() - answered_.load() < std::chrono::seconds(5); }

void Listener::run(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kPause{100};
  std::vector<pollfd> watched(sockets_.size());
  for (std::size_t index = 0; index < sockets_.size(); ++index) watched[index] = {sockets_[index], POLLIN, 0};
  while (!stop.stop_requested()) {
    poll(watched.data(), watched.size(), static_cast<int>(kPause.count()));
    note_room();
    bool has_answered = true;
    for (const pollfd& socket : watched) has_answered &= socket.revents == 0 || accept_from(socket.fd);
    if (has_answered) {
      answered_ = Clock::now();
    } else if (!stop.stop_requested()) {
      std::this_thread::sleep_for(kPause);
    }
  }
}

bool Listener::accept_from(int socket) {
  const int connection = accept4(socket, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
  if (connection < 0) return errno == EAGAIN || errno == ECONNABORTED || errno == EINTR;
  if (has_room_) {
    set_socket_flag(connection, IPPROTO_TCP, TCP_NODELAY, 1);
    take_(socket, connection);
  } else {
    close(connection);
  }
  return true;
}

void Listener::note_room() {
  const bool has_room = has_a_file_for(FileUse::kConnection);
  if (has_room_.exchange(has_room) == has_room) return;
  if (has_room) {
    log_info("taking connections again");
  } else {
    log_error("turning connections away: too many open files. Raise the hard limit, as with ulimit -Hn",
              {{"limit", open_file_limit()}});
  }
  on_room_();
}

}  // namespace droveway
