#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/stages/tick_view.h"
#include "kernels/workers.h"

namespace droveway {

// Runs the congestion stage.
class Pricing {
 public:
  // See TickRequest::price_from. The result lasts until the next call.
  std::span<const PricedTile> run(const TickView& view, int first_tile, Workers& workers);

 private:
  std::vector<std::uint8_t> marked_;  // by tile
  std::vector<PricedTile> priced_;
};

}  // namespace droveway
