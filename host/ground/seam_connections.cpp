// The connections that join one floor to another.

#include <algorithm>

#include "host/ground/passable_cells.h"
#include "kernels/stages/wavefront.h"

namespace droveway {
namespace {

// A portal stands for the connections up to this many cells to each side.
constexpr int kPortalReach = 5;

bool is_open(const PassableCells& passable, const Seam& seam) {
  if (!passable.is_open(seam.from) || !passable.is_open(seam.to)) return false;
  // Both ways over it must come to the same verdict, to the last bit.
  const Spot from = passable.heights().centre(seam.from);
  const Spot to = passable.heights().centre(seam.to);
  return seam.step < kSteps / 2 ? Mover(passable).can_walk(from, to) : Mover(passable).can_walk(to, from);
}

bool are_joined(const PassableCells& passable, Cell a, Cell b) {
  const Cell offset{b.x - a.x, b.y - a.y};
  if (a.floor != b.floor || std::max(std::abs(offset.x), std::abs(offset.y)) > 1) return false;
  return a == b || has_step(passable.steps(a), step_along(offset));
}

// Marks the connections that can be had by way of this one, with a few steps at each end.
void cover_from(const PassableCells& passable, std::span<const Connection> connections, const Connection& portal,
                std::vector<bool>& is_covered) {
  const Grid& grid = passable.grid();
  std::vector<std::pair<const Connection*, int>> found{{&portal, 0}};
  is_covered[&portal - connections.data()] = true;
  for (std::size_t index = 0; index < found.size() && found[index].second < kPortalReach; ++index) {
    const auto [connection, cells] = found[index];
    for (int step = 0; step <= kSteps; ++step) {
      const Cell from = step < kSteps ? connection->from + step_offset(step) : connection->from;
      if (!are_joined(passable, connection->from, from)) continue;
      for (const Connection& other : connections_from(connections, grid, from)) {
        if (is_covered[&other - connections.data()] || !are_joined(passable, connection->to, other.to)) continue;
        is_covered[&other - connections.data()] = true;
        found.emplace_back(&other, cells + 1);
      }
    }
  }
}

}  // namespace

std::vector<Connection> find_seam_connections(const PassableCells& passable, int tile) {
  std::vector<Connection> connections;
  for (const Seam& seam : passable.heights().seams_from(tile)) {
    if (!is_open(passable, seam)) continue;
    const std::uint32_t cost = crossing_cost(passable.weight(seam.from));
    connections.push_back({seam.from, seam.to, seam.step % 2 == 0 ? cost : diagonal_cost(cost)});
  }
  std::vector<bool> is_covered(connections.size());
  for (const bool straight_only : {true, false}) {
    for (Connection& connection : connections) {
      const bool is_straight = connection.from.x == connection.to.x || connection.from.y == connection.to.y;
      if (is_covered[&connection - connections.data()] || (straight_only && !is_straight)) continue;
      connection.is_portal = true;
      cover_from(passable, connections, connection, is_covered);
    }
  }
  return connections;
}

}  // namespace droveway
