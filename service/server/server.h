#pragma once

#include <memory>
#include <string>

#include "kernels/backend_choice.h"

namespace droveway {

// Serves CrowdService, health and reflection on its own threads, for as long as it lives.
class Server {
 public:
  // `listen` is HOST:PORT, where port 0 takes any free one. `backend.kind` must be settled; see choose_backend.
  // Throws InputError if it cannot listen there.
  Server(const std::string& listen, const BackendOptions& backend);
  // Gives calls in progress a few seconds to finish.
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  // HOST:PORT, with the port that was taken.
  [[nodiscard]] const std::string& address() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace droveway
