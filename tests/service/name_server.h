#pragma once

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>

namespace droveway {

// A DNS server on loopback that gives IPv4 addresses, by the first label of a name.
class NameServer {
 public:
  NameServer() {
    sockaddr_in own{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof own;
    auto* const place = reinterpret_cast<sockaddr*>(&own);
    if (bind(socket_, place, size) != 0 || getsockname(socket_, place, &size) != 0)
      throw std::runtime_error("the name server cannot listen");
    address = "127.0.0.1:" + std::to_string(ntohs(own.sin_port));
    thread_ = std::jthread([this](const std::stop_token& stop) {
      for (pollfd watched{socket_, POLLIN, 0}; !stop.stop_requested();) {
        if (poll(&watched, 1, 20) > 0) answer();
      }
    });
  }
  ~NameServer() {
    thread_ = {};
    close(socket_);
  }
  NameServer(const NameServer&) = delete;
  NameServer& operator=(const NameServer&) = delete;

  void set(const std::string& label, const std::string& host) {
    const std::scoped_lock lock(mutex_);
    hosts_[label] = inet_addr(host.c_str());
  }

  std::string address;

 private:
  // RFC 1035 gives the layout: a header, the question, and then records.
  void answer() {
    constexpr std::size_t kHeaderBytes = 12;
    std::string message(512, '\0');
    sockaddr asker{};
    socklen_t size = sizeof asker;
    if (recvfrom(socket_, message.data(), message.size(), 0, &asker, &size) <= 0) return;
    message.resize(message.find('\0', kHeaderBytes) + 5);
    const bool wants_ipv4 = message[message.size() - 3] == 1;
    const std::scoped_lock lock(mutex_);
    const auto host = hosts_.find(message.substr(kHeaderBytes + 1, static_cast<unsigned char>(message[kHeaderBytes])));
    const bool is_known = host != hosts_.end();
    message.replace(
        2, 10, {'\x81', is_known ? '\x80' : '\x83', 0, 1, 0, static_cast<char>(is_known && wants_ipv4), 0, 0, 0, 0});
    if (is_known && wants_ipv4) {
      message += {'\xc0', kHeaderBytes, 0, 1, 0, 1, 0, 0, 0, 1, 0, 4};
      message.append(reinterpret_cast<const char*>(&host->second), 4);
    }
    sendto(socket_, message.data(), message.size(), 0, &asker, size);
  }

  int socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  std::mutex mutex_;
  std::map<std::string, in_addr_t> hosts_;
  std::jthread thread_;
};

}  // namespace droveway
