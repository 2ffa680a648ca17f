#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "host/world/world.h"

// What the live page is sent of a running world; page/live_world.js reads it.
namespace droveway {

// Encodes what was read from a world, which it no longer needs.
using LiveBytes = std::function<std::string()>;

// The ids are left out if `known_roster` is the one that the last frame gave for the same ids.
std::string live_frame(std::uint64_t tick, const AgentColumns& agents, std::span<const StageTime> stage_times,
                       std::uint64_t known_roster);

LiveBytes live_map(std::string_view title, const World& world);

// `parts` names layers, and "bodies", with commas between. It also explains an agent, if that is in the world.
LiveBytes live_look(const World& world, std::string_view parts, std::optional<AgentId> agent);

}  // namespace droveway
