#pragma once

#include "host/saves/facts.h"

// The half of load_facts that is not about agents. Each throws InputError.
namespace droveway {

Shape read_shape(const saved::Shape& message);
// The obstacles, areas, profiles and links.
void load_map_facts(const saved::Facts& facts, WorldParts& world);

}  // namespace droveway
