#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "host/model/map.h"
#include "host/model/step_result.h"

namespace droveway {

// Agents per square metre over the map, averaged over the samples added.
class Density {
 public:
  explicit Density(const Map& map);

  void add(const AgentColumns& agents);

  [[nodiscard]] double at(Vec2 position) const;
  [[nodiscard]] double peak() const;

 private:
  struct Share {
    std::size_t node;
    double weight;
  };

  // The four nodes round a position.
  [[nodiscard]] std::array<Share, 4> shares_of(Vec2 position) const;
  [[nodiscard]] double per_square_metre(double sum) const;

  Box bounds_;
  double spacing_;
  std::size_t columns_;
  std::vector<double> sums_;  // at each node, row by row from bounds.min
  std::uint64_t samples_ = 0;
};

}  // namespace droveway
