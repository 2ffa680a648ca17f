#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace droveway {

class HttpServer;

// Says what is wrong, or nothing.
using Probe = std::function<std::string_view()>;

// Serves /metrics, /livez and /readyz over HTTP on its own threads, for as long as it lives.
class StatusServer {
 public:
  // Throws InputError if it cannot listen there.
  StatusServer(const std::string& listen, const std::function<std::string()>& metrics, const Probe& liveness,
               const Probe& readiness);
  ~StatusServer();
  StatusServer(const StatusServer&) = delete;
  StatusServer& operator=(const StatusServer&) = delete;

  // HOST:PORT, with the port that was taken.
  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  std::unique_ptr<HttpServer> http_;
  std::string address_;
};

}  // namespace droveway
