#pragma once

#include "kernels/backend.h"
#include "kernels/stages/tick_view.h"

namespace droveway {

// Backend::find_bodies, at a cost that follows the patch. The sorted order of the last tick, if there was one, says
// where each body was before its move. The host may have put the edited ones anywhere.
void add_bodies_in(const Patch& patch, const TickView* last_tick, Table<AgentState>& states,
                   std::vector<Handle>& found);

}  // namespace droveway
