#pragma once

#include <span>

#include "host/parts/world_parts.h"
#include "host/saves/fact_values.h"

// A world's facts, to and from the message that every release reads. Each kind has a file that both writes and loads
// it. Loading is into a new world, in the order below, and throws InputError.
namespace droveway {

void write_settings(const WorldParts& world, saved::Settings& message);
// The caller checks their values.
WorldSettings read_settings(const saved::Settings& message);

// The obstacles, areas, profiles, links and relations.
void write_ground(const WorldParts& world, saved::Facts& facts);
void load_ground(const saved::Facts& facts, WorldParts& world);

// With their groups and crossings. Until the function that it returns has been called, which needs only the bulk, the
// facts lack the agents' columns, and name agents by handle where they should by row. That goes for orders too.
std::function<void(const Bulk&, saved::Facts&)> write_agents(const WorldParts& world, saved::Facts& facts);
// The roster must have its rows. The agents are left idle.
void load_agents(const saved::Facts& facts, const SavedRows& rows, WorldParts& world);

void write_orders(const WorldParts& world, saved::Facts& facts);
// It gives each agent its status too. Every order is left to be planned.
void load_orders(const saved::Facts& facts, const SavedRows& rows, WorldParts& world);

// Writing needs only the bulk, and the row of each handle.
void write_conducts(const Bulk& bulk, std::span<const std::uint32_t> rows, saved::Facts& facts);
void load_conducts(const saved::Facts& facts, const SavedRows& rows, WorldParts& world);

}  // namespace droveway
