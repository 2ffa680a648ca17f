#pragma once

#include <span>

#include "droveway/save/v2/save.pb.h"
#include "host/parts/world_parts.h"

// A world's facts, to and from the message that every release reads.
namespace droveway {

namespace saved = save::v2;

// The back end's facings must have been fetched.
void write_facts(const WorldParts& world, saved::Facts& facts);

// These two throw InputError. The caller checks the settings' values.
WorldSettings read_settings(const saved::Settings& message);
// Into a new world whose roster has its rows. `handles` has one for each agent. Every order is left to be planned.
void load_facts(const saved::Facts& facts, std::span<const Handle> handles, WorldParts& world);

}  // namespace droveway
