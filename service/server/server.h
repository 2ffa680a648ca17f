#pragma once

#include <memory>
#include <string>

#include "service/server/options.h"

namespace droveway {

// Serves CrowdService, health and reflection on its own threads, for as long as it lives.
class Server {
 public:
  // Throws InputError if it cannot listen as asked, or StorageError if it cannot use its state folder.
  explicit Server(const ServerOptions& options);
  // Refuses further requests, lets ticks in progress finish, and gives their replies the grace period to get out.
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  // The server stops being ready and takes no new worlds, but goes on serving those that it has.
  void begin_drain();
  // See Tokens::reload.
  void reload_tokens();

  // HOST:PORT, with the port that was taken.
  [[nodiscard]] const std::string& address() const;
  // The same for metrics and probes, or empty.
  [[nodiscard]] std::string http_address() const;
  // Empty if it keeps worlds only in memory.
  [[nodiscard]] const std::filesystem::path& state_dir() const;
  // Of the live view, or empty.
  [[nodiscard]] std::string viewer_url() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace droveway
