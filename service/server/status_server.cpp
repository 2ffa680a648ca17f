#include "service/server/status_server.h"

#include "service/server/http_server.h"

namespace droveway {

StatusServer::StatusServer(const std::string& listen, const std::function<std::string()>& metrics,
                           const Probe& liveness, const Probe& readiness)
    : http_(std::make_unique<HttpServer>()) {
  using httplib::Request;
  using httplib::Response;
  httplib::Server& http = http_->routes();
  http.Get("/metrics",
           [metrics](const Request&, Response& reply) { reply.set_content(metrics(), "text/plain; version=0.0.4"); });
  const auto add_probe = [&http](const char* path, const Probe& probe, std::string_view all_well) {
    http.Get(path, [probe, all_well](const Request&, Response& reply) {
      const std::string_view problem = probe();
      reply.status = problem.empty() ? 200 : 503;
      reply.set_content(std::string(problem.empty() ? all_well : problem) + '\n', "text/plain");
    });
  };
  add_probe("/livez", liveness, "live");
  add_probe("/readyz", readiness, "ready");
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
