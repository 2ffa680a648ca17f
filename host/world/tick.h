#pragma once

#include "host/parts/world_parts.h"
#include "host/queries/query_desk.h"
#include "host/world/world.h"

namespace droveway {

// See World::step. The outcome is in `world.result`.
void run_tick(WorldParts& world, QueryDesk& queries, std::span<const Command> commands, const Screen& screen,
              const Glance& glance = {});

}  // namespace droveway
