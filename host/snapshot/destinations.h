#pragma once

#include <map>
#include <memory>
#include <vector>

#include "host/routes/routers.h"
#include "host/snapshot/archive.h"

namespace droveway {

// Writes each destination once, however many orders, journeys and searches hold it, so that they share it again.
class SharedDestinations {
 public:
  explicit SharedDestinations(Routers& routers) : routers_(routers) {}

  // It may be null.
  void transfer(Archive& io, std::shared_ptr<const Destination>& destination);

 private:
  Routers& routers_;
  std::map<const Destination*, std::uint32_t> numbers_{{nullptr, 0}};
  std::vector<std::shared_ptr<const Destination>> loaded_{nullptr};
};

// Not empty.
void transfer_goals(Archive& io, Goals& goals);

}  // namespace droveway
