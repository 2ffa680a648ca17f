#pragma once

#include <set>
#include <utility>

#include "droveway/v1/queries.pb.h"
#include "host/world/world.h"

namespace droveway {

// The queries of one call. It refuses those that would make the call hold its world for long, or its reply huge.
class QueryBatch {
 public:
  explicit QueryBatch(World& world) : world_(world) {}

  Answer ask(const v1::Query& message);

 private:
  void admit(const Query& query);

  World& world_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> askers_;  // the radius's bits, and the faction
  std::size_t ids_ = 0;
};

}  // namespace droveway
