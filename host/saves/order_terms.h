#pragma once

#include <map>
#include <span>

#include "host/parts/world_parts.h"
#include "host/saves/fact_values.h"

// What orders and itineraries are both saved as. Whatever reads throws InputError.
namespace droveway {

void write_goal(const Zone& zone, saved::Goal& goal);
Zone read_goal(const saved::Goal& goal, bool flies);

// All but its place in an itinerary.
void write_order(const Order& order, std::span<const Handle> members, saved::Order& message);
Order read_order(const saved::Order& message, bool flies, const SavedRows& rows);

// These are in itinerary_facts.cpp. The first also writes the queues, and returns the place of each itinerary.
std::map<const Itinerary*, std::uint32_t> write_itineraries(const WorldParts& world, saved::Facts& facts);
OrderTable::Queue read_itineraries(const saved::Facts& facts, const SavedRows& rows);
// Throws unless the agent can be on it.
void check_traveller(const Itinerary& itinerary, const Tables& tables, Handle agent);
// After the orders.
void load_queues(const saved::Facts& facts, const SavedRows& rows, const OrderTable::Queue& itineraries,
                 WorldParts& world);

}  // namespace droveway
