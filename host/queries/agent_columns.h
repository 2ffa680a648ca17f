#pragma once

#include "host/parts/world_parts.h"

namespace droveway {

// Reuses the memory of `columns`.
void read_columns(const WorldParts& world, AgentColumns& columns);

}  // namespace droveway
