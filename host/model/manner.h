#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace droveway {

struct AgentTraits;

// The properties of an agent that have a default. What is left out takes its default in a spawn, and stays as it is in
// a change.
struct Manner {
  std::optional<std::uint32_t> priority;  // 0 (the default) to 255; the higher has right of way
  std::optional<float> max_acceleration;  // 0 (the default) is no limit
  std::optional<std::uint32_t> layers;    // 16 bits; the default is 1
  std::optional<std::uint32_t> avoids;    // the layers that it avoids; the default is all 16
  std::optional<std::uint32_t> faction;   // 0 (the default) to 15
  std::optional<float> turn_rate;         // in radians a second; the default is 8
  std::optional<bool> moves_forward;
  std::optional<bool> is_pedestrian;
};

// Throws an InputError whose message starts with `command`.
void check_manner(std::string_view command, const Manner& manner);
// Of the part that traits hold, whose id must be set. Conducts has the rest.
void set_manner(AgentTraits& traits, const Manner& manner);

}  // namespace droveway
