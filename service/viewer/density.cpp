#include "service/viewer/density.h"

#include <algorithm>

namespace droveway {
namespace {

constexpr float kMostNodesPerSide = 512;

std::size_t nodes_along(float length, double spacing) { return static_cast<std::size_t>(length / spacing) + 2; }

}  // namespace

Density::Density(const Map& map)
    : bounds_(map.bounds),
      spacing_(std::max({map.cell_size, (bounds_.max.x - bounds_.min.x) / kMostNodesPerSide,
                         (bounds_.max.y - bounds_.min.y) / kMostNodesPerSide})),
      columns_(nodes_along(bounds_.max.x - bounds_.min.x, spacing_)),
      sums_(columns_ * nodes_along(bounds_.max.y - bounds_.min.y, spacing_)) {}

void Density::add(const AgentColumns& agents) {
  ++samples_;
  for (std::size_t i = 0; i < agents.id.size(); ++i) {
    for (const Share& share : shares_of({agents.x[i], agents.y[i]})) sums_[share.node] += share.weight;
  }
}

double Density::at(Vec2 position) const {
  double sum = 0;
  for (const Share& share : shares_of(position)) sum += sums_[share.node] * share.weight;
  return per_square_metre(sum);
}

double Density::peak() const { return per_square_metre(std::ranges::max(sums_)); }

std::array<Density::Share, 4> Density::shares_of(Vec2 position) const {
  const double x = (std::clamp(position.x, bounds_.min.x, bounds_.max.x) - bounds_.min.x) / spacing_;
  const double y = (std::clamp(position.y, bounds_.min.y, bounds_.max.y) - bounds_.min.y) / spacing_;
  const auto column = static_cast<std::size_t>(x);
  const auto row = static_cast<std::size_t>(y);
  const double right = x - static_cast<double>(column);
  const double up = y - static_cast<double>(row);
  const std::size_t node = (row * columns_) + column;
  return {{{node, (1 - right) * (1 - up)},
           {node + 1, right * (1 - up)},
           {node + columns_, (1 - right) * up},
           {node + columns_ + 1, right * up}}};
}

double Density::per_square_metre(double sum) const {
  return samples_ == 0 ? 0 : sum / static_cast<double>(samples_) / (spacing_ * spacing_);
}

}  // namespace droveway
