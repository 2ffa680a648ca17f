#pragma once

#include "kernels/core/atomic.h"
#include "kernels/stages/right_of_way.h"

// Lanes: an agent veers to the right while agents under another order are coming the other way. Its ORCA
// neighbours would show them too late, so every agent first notes its heading in a coarse grid.
namespace droveway {

DW_SHARED TrafficGrid traffic_grid_for(const TickSettings& settings) {
  constexpr float kRadiiPerSquare = 8;
  constexpr int kLeastSquares = 4096;
  const Grid& grid = settings.grid;
  TrafficGrid traffic;
  traffic.square_size = greater(kRadiiPerSquare * settings.mean_radius, grid.cell_size);
  traffic.columns = static_cast<int>(static_cast<float>(grid.columns) * grid.cell_size / traffic.square_size) + 1;
  traffic.rows = static_cast<int>(static_cast<float>(grid.rows) * grid.cell_size / traffic.square_size) + 1;
  traffic.squares = 1;
  while (traffic.squares < lesser(traffic.columns * traffic.rows, greater(kLeastSquares, settings.agent_count))) {
    traffic.squares *= 2;
  }
  return traffic;
}

// On a map with far more squares than agents, distant squares share words, which costs a needless veer at worst.
DW_SHARED Traffic& traffic_at(const TickView& view, Vec2 point) {
  const TrafficGrid& grid = view.traffic_grid;
  const Vec2 at = (point - view.settings.grid.origin) * (1 / grid.square_size);
  const int square = index_in(at.y, grid.rows) * grid.columns + index_in(at.x, grid.columns);
  return view.traffic[square & (grid.squares - 1)];
}

// Half of these bits are set, so any other order has one that this order lacks.
DW_SHARED std::uint32_t order_signature(const Body& body) {
  const std::uint32_t low = (static_cast<std::uint32_t>(body.rank) >> kSeniorityShift) & 0xffffU;
  return low | (~low << 16U);
}

DW_SHARED void note_traffic(const TickView& view, const Body& body, Vec2 wish) {
  const float least = 0.4F * length(wish);
  Traffic& traffic = traffic_at(view, body.position);
  DW_UNROLL
  for (int axis = 0; axis < 2; ++axis) {
    const float speed = axis == 0 ? wish.x : wish.y;
    if (magnitude(speed) <= least) continue;
    set_bits(&traffic.orders[speed > 0 ? axis : axis + 2], order_signature(body));
    set_bits(&traffic.layers[speed > 0 ? axis : axis + 2], body.layers & kAllLayers);
  }
}

DW_SHARED void keep_right(const TickView& view, int slot) {
  constexpr int kSquaresAhead = 5;
  constexpr float kVeerSine = 0.35F;
  const Body& body = view.bodies[slot];
  Intent& intent = view.intents[slot];
  if ((intent.flags & kWatchesTraffic) == 0) return;
  const Vec2 wish = intent.preferred_velocity;
  const int against = magnitude(wish.x) > magnitude(wish.y) ? (wish.x > 0 ? 2 : 0) : (wish.y > 0 ? 3 : 1);
  const float square_size = view.traffic_grid.square_size;
  const Vec2 stride = unit(wish) * square_size;
  std::uint32_t oncoming = 0;
  for (int ahead = 0; ahead <= kSquaresAhead && static_cast<float>(ahead + 1) * square_size < body.to_go; ++ahead) {
    const Traffic& traffic = traffic_at(view, body.position + stride * static_cast<float>(ahead));
    if ((traffic.layers[against] & heeded_layers(body)) != 0) oncoming |= traffic.orders[against];
  }
  if ((oncoming & ~order_signature(body)) == 0) return;
  intent.flags |= kMeetsTraffic;
  intent.preferred_velocity = wish * root(1 - kVeerSine * kVeerSine) + right_of(wish) * kVeerSine;
}

}  // namespace droveway
