#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "host/saves/format1/reader.h"

namespace droveway::format1 {

// Passes over the plans that lie between an archive's facts. How long a plan is can depend on those before it, which
// is all that this remembers. The calls are in the archive's order.
class PlanSkipper {
 public:
  explicit PlanSkipper(Reader& in) : in_(in) {}

  void skip_holders_and_congestion();
  void skip_routers();
  void skip_fields();
  // `flies` is by handle.
  void skip_routes(const std::vector<bool>& flies);
  void skip_flyers_searches(const std::vector<bool>& flies);
  // Of one order.
  void skip_branches();

 private:
  using RouterName = std::pair<std::uint16_t, std::uint8_t>;  // a size and a faction

  RouterName read_router_name();
  void skip_goals(bool are_in_air);
  void skip_hops();
  void skip_field_tiles();
  // Returns its number, which is 0 for none.
  std::uint32_t skip_destination();
  void skip_scheduler();

  Reader& in_;
  std::map<RouterName, std::uint64_t> revisions_;
  std::vector<RouterName> destinations_{1};
  std::array<std::uint32_t, 8> searching_{};  // the handle of each searcher's agent; too high for none
};

}  // namespace droveway::format1
