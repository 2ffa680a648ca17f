#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "droveway/v1/service.pb.h"

// The demo's level: a yard split by a wall that has a door in the middle and a gate further north.
namespace droveway::demo {

inline constexpr int kTickRate = 30;
inline constexpr std::uint32_t kCrowdSize = 150;
// A named agent's id is its place here.
inline constexpr std::array<std::string_view, 3> kNames = {"Ada", "Bran", "Cleo"};

v1::World level();
// Builds the wall, spawns everyone, and sends them to the far side.
std::vector<v1::Command> opening_commands();
v1::Command shut_door();

// The level from above, as lines of text.
std::string picture(const v1::AgentColumns& agents, bool door_is_shut);

}  // namespace droveway::demo
