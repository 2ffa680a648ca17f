#include "service/server/status_server.h"

#include "service/server/http_server.h"

namespace droveway {

StatusServer::StatusServer(const std::string& listen, const std::function<std::string()>& metrics,
                           const std::function<bool()>& is_ready)
    : http_(std::make_unique<HttpServer>()) {
  using httplib::Request;
  using httplib::Response;
  httplib::Server& http = http_->routes();
  http.Get("/metrics",
           [metrics](const Request&, Response& reply) { reply.set_content(metrics(), "text/plain; version=0.0.4"); });
  http.Get("/livez", [](const Request&, Response& reply) { reply.set_content("live\n", "text/plain"); });
  http.Get("/readyz", [is_ready](const Request&, Response& reply) {
    const bool ready = is_ready();
    reply.status = ready ? 200 : 503;
    reply.set_content(ready ? "ready\n" : "draining\n", "text/plain");
  });
  // Before any body is read.
  http.set_pre_routing_handler([](const Request& request, Response& reply) {
    if (request.method == "GET" || request.method == "HEAD") return httplib::Server::HandlerResponse::Unhandled;
    reply.status = 405;
    return httplib::Server::HandlerResponse::Handled;
  });
  http.set_keep_alive_max_count(1);
  address_ = http_->listen(listen);
}

StatusServer::~StatusServer() = default;

}  // namespace droveway
