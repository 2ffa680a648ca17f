#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "host/routes/router.h"

namespace droveway {

// Finds the cells of a large goal once, however many orders and fields are bound for it.
class Destinations {
 public:
  // As if they had been found just now.
  std::shared_ptr<const Destination> find(const std::shared_ptr<Router>& router, const Goals& goals);
  // Once per tick, before the first find.
  void note_edits(const TileSet& rebuilt);

 private:
  std::unordered_multimap<std::uint64_t, std::weak_ptr<const Destination>> known_;  // by the hash of their goals
  std::size_t count_when_swept_ = 0;
};

}  // namespace droveway
