#pragma once

#include <span>
#include <vector>

#include "kernels/backend.h"
#include "kernels/cpu/stage_set.h"

// The work of engaging that goes one agent at a time, and so is built for no instruction set of its own.
namespace droveway {

// These two are for a chunk of slots, and the first must have been done for every walker's before the second.
void note_all_factions(const TickView& view, int first, int end);
void choose_targets(const TickView& view, int first, int end, Shortlist& noticed);

// See Backend::find_sides.
void find_all_sides(const Grid& grid, const Quarry& quarry, Tables& tables, std::vector<Sides>& sides);
// For a batch that has a quarry.
void mark_all_quarry(const FieldBatch& batch, Tables& tables);

}  // namespace droveway
