#pragma once

#include <memory>
#include <string>

#include "service/server/api.h"

namespace droveway {

// Serves the viewer's page and the running worlds that it shows, for as long as it lives. Its paths are only for that
// page, and may change with it.
class LiveView {
 public:
  // It takes the server's tokens and TLS files. Throws InputError if it cannot listen there.
  LiveView(const std::string& listen, Api& api);
  ~LiveView();
  LiveView(const LiveView&) = delete;
  LiveView& operator=(const LiveView&) = delete;

  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  class Routes;
  std::unique_ptr<Routes> routes_;
  std::string url_;
};

}  // namespace droveway
