#pragma once

#include <httplib.h>

#include <future>
#include <memory>
#include <string>

#include "service/server/options.h"

namespace droveway {

// An HTTP server on its own threads. Give it its handlers, and then listen.
class HttpServer {
 public:
  // Throws InputError if the files cannot be used.
  explicit HttpServer(const TlsFiles& tls = {});
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  httplib::Server& routes() { return *http_; }
  // Returns HOST:PORT, with the port that was taken. Throws InputError if it cannot listen there.
  std::string listen(const std::string& where);

 private:
  std::unique_ptr<httplib::Server> http_;
  std::future<bool> listening_;
};

}  // namespace droveway
