#pragma once

#include <memory>
#include <string>

namespace droveway::bench {

// Two clients, for as long as this lives. One keeps the costliest calls that the limits allow in progress, and the
// other fills the server's memory and keeps it full.
class BadNeighbours {
 public:
  explicit BadNeighbours(const std::string& address);
  ~BadNeighbours();
  BadNeighbours(const BadNeighbours&) = delete;
  BadNeighbours& operator=(const BadNeighbours&) = delete;

  // A line for each kind of call and way that it has ended.
  [[nodiscard]] std::string outcomes() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace droveway::bench
