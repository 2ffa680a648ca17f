#include "service/server/http_server.h"

#include "service/server/address.h"

namespace droveway {

HttpServer::HttpServer(const TlsFiles& tls) {
  if (tls.certificate.empty()) {
    http_ = std::make_unique<httplib::Server>();
  } else {
    http_ = std::make_unique<httplib::SSLServer>(tls.certificate.c_str(), tls.key.c_str(),
                                                 tls.client_ca.empty() ? nullptr : tls.client_ca.c_str());
    if (!http_->is_valid())
      throw InputError(Refusal::kInvalidValue, "the TLS certificate and key cannot be used for HTTPS");
  }
  // The default also lets two servers silently share a port.
  http_->set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  http_->set_keep_alive_timeout(1);  // an idle connection holds one of its few threads
}

HttpServer::~HttpServer() { http_->stop(); }

std::string HttpServer::listen(const std::string& where) {
  Address address(where);
  int port = address.port;
  if (port == 0) {
    port = http_->bind_to_any_port(address.bare_host());
  } else if (!http_->bind_to_port(address.bare_host(), port)) {
    port = -1;
  }
  if (port < 0) throw address.cannot_listen();
  address.port = static_cast<std::uint16_t>(port);

  listening_ = std::async(std::launch::async, [this] { return http_->listen_after_bind(); });
  // Until it runs, stop() would do nothing.
  while (!http_->is_running() && listening_.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
  }
  return address.text();
}

}  // namespace droveway
