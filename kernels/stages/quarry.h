#pragma once

#include "kernels/backend.h"
#include "kernels/core/atomic.h"
#include "kernels/core/search.h"
#include "kernels/stages/sweep.h"

// Starts a hunt's field from every hostile walker. The back end does it, since only it knows where they all are.
namespace droveway {

struct QuarryView {
  Quarry quarry;
  WallsView ground;
  const Tread* treads;
  const Plan* plans;
  int handle_count;
  const AgentState* states;
  const AgentTraits* traits;
  const Conduct* conducts;
  FieldTile* field_tiles;
  QuarryTile* quarry_tiles;
};

inline QuarryView quarry_view(const Grid& grid, const Quarry& quarry, Tables& tables) {
  return {quarry,
          {grid, tables.walls.in_backend(), tables.wall_refs.in_backend(), tables.wall_buckets.in_backend()},
          tables.treads.in_backend(),
          tables.plans.in_backend(),
          static_cast<int>(tables.traits.size()),
          tables.states.in_backend(),
          tables.traits.in_backend(),
          tables.conducts.in_backend(),
          tables.field_tiles.in_backend(),
          tables.quarry_tiles.in_backend()};
}

DW_SHARED bool is_quarry(const QuarryView& view, Handle agent) {
  const AgentTraits& traits = view.traits[agent];
  return view.states[agent].status != Status::kAbsent && (view.quarry.enemies >> traits.faction & 1U) != 0 &&
         !traits.flies && view.plans[traits.plan].mode != Mode::kObstacle;
}

DW_SHARED void note_side(const QuarryView& view, Handle agent, Sides* sides) {
  if (view.states[agent].status == Status::kAbsent || view.traits[agent].flies) return;
  const Grid& grid = view.ground.grid;
  Sides& tile = sides[grid.tile_of(grid.cell_at(view.states[agent].position))];
  if (is_quarry(view, agent)) {
    raise_flag(&tile.quarry);
  } else if (view.conducts[agent].sight > 0 && view.conducts[agent].hunt == view.quarry.hunt) {
    raise_flag(&tile.hunters);
  }
}

// Returns false if hunters cannot stand in the cell, or cannot see the agent from it.
DW_SHARED bool start_from(const QuarryView& view, const BatchTile* tiles, int count, Handle agent, Cell cell,
                          float height) {
  const Grid& grid = view.ground.grid;
  if (!grid.contains(cell)) return false;
  const int tile = grid.tile_of(cell);
  const int place = first_where(0, count, [&](int other) { return tiles[other].tile >= tile; });
  if (place == count || tiles[place].tile != tile) return true;  // it is too far off to matter
  FieldCell& start = view.field_tiles[tiles[place].row].cells[local_index(cell)];
  const Vec2 position = view.states[agent].position;
  const Vec2 centre = grid.centre(cell);
  if (start.steps == 0 || !is_line_clear(view.ground, position, centre, kWallSlop, {0, height})) return false;
  raise_flag(&start.weight, kGoalWeight);
  lower_to(&start.cost, static_cast<std::uint32_t>(length(centre - position) / grid.cell_size * kCellCost));
  lower_to(view.quarry_tiles[tiles[place].row].agents + local_index(cell), agent);
  return true;
}

// `tiles` are the field's, in ascending order, and their QuarryTiles must have been cleared.
DW_SHARED void mark_quarry(const QuarryView& view, const BatchTile* tiles, int count, Handle agent) {
  if (!is_quarry(view, agent)) return;
  const Grid& grid = view.ground.grid;
  const AgentState& state = view.states[agent];
  const Cell own = on_floor(grid.cell_at(state.position), state.floor);
  const float height = grid.is_stacked() ? view.treads[grid.index_of(own)].height : 0;
  if (start_from(view, tiles, count, agent, own, height)) return;
  // It is close to a wall, or holds and so is one.
  const float beside = (view.traits[agent].radius + view.quarry.radius) / grid.cell_size + 1.5F;
  const auto most = static_cast<int>(beside);
  for (int y = -most; y <= most; ++y) {
    for (int x = -most; x <= most; ++x) {
      if (static_cast<float>(x * x + y * y) <= beside * beside)
        start_from(view, tiles, count, agent, own + Cell{x, y}, height);
    }
  }
}

}  // namespace droveway
