#include "kernels/cpu/bodies.h"

#include "kernels/stages/strips.h"

namespace droveway {

void add_bodies_in(const Patch& patch, const TickView* last_tick, Table<AgentState>& states,
                   std::vector<Handle>& found) {
  for (const Range edit : states.edits()) {
    for (Handle handle = edit.first; handle < edit.first + edit.count; ++handle) {
      if (patch.holds(states[handle])) found.push_back(handle);
    }
  }
  if (last_tick == nullptr) return;

  const TickSettings& settings = last_tick->settings;
  const Strips& strips = last_tick->strips;
  const auto look_at = [&](const Patch& part, Range slots) {
    for (const Handle handle : std::span(last_tick->handles + slots.first, slots.count)) {
      if (part.holds(states[handle])) found.push_back(handle);
    }
  };
  const float reach = 2 * settings.top_speed / settings.tick_rate + settings.grid.cell_size;
  const auto look_in = [&](const Patch& part, Vec2 low, Vec2 high) {
    for (const bool of_giants : {false, true}) {
      if (of_giants && !has_giants(strips)) continue;
      const int last = strip_at(strips, high.y + reach, of_giants);
      for (int strip = strip_at(strips, low.y - reach, of_giants); strip <= last; ++strip)
        look_at(part, slots_between(*last_tick, strip, low.x - reach, high.x + reach));
    }
  };

  const float side = kTileSide * patch.grid.cell_size;
  // Round a very fast body, each tile's reach would take in most of the others.
  if (patch.part_count == 0 || reach > side) {
    look_in(patch, patch.box.min, patch.box.max);
  } else {
    for (const Patch::Part& part : std::span(patch.parts, patch.part_count)) {
      const Vec2 low = patch.grid.origin + as_vector(patch.grid.first_cell(part.tile)) * patch.grid.cell_size;
      look_in({part.box, patch.grid, &part, 1}, {std::max(low.x, part.box.min.x), std::max(low.y, part.box.min.y)},
              {std::min(low.x + side, part.box.max.x), std::min(low.y + side, part.box.max.y)});
    }
  }
  look_at(patch,
          {static_cast<std::uint32_t>(settings.agent_count), static_cast<std::uint32_t>(settings.air.flyer_count)});
}

}  // namespace droveway
