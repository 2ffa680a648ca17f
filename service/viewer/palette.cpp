#include "service/viewer/palette.h"

#include <algorithm>

namespace droveway {

StatusLook look_of(Status status) {
  const auto* const look = std::ranges::find(kStatusLooks, status, &StatusLook::status);
  return look == kStatusLooks.end() ? StatusLook{Status::kAbsent, "absent", 0} : *look;
}

void Groups::add_spawns(std::span<const Command> commands) {
  for (const Command& command : commands) {
    if (const auto* spawn = std::get_if<Spawn>(&command)) number_of(spawn->group);
  }
}

std::uint32_t Groups::number_of(const std::string& group) {
  return numbers_.try_emplace(group, static_cast<std::uint32_t>(numbers_.size())).first->second;
}

Colour Groups::colour_of(std::uint32_t number) {
  constexpr std::array<Colour, 10> kColours = {0x4DA3FF, 0xFFA94D, 0x4CD08A, 0xE879D9, 0xF2E276,
                                               0x9B87F5, 0xFF7A7E, 0x5EDCE6, 0xB5D95A, 0xD9B99B};
  return kColours.at(number % kColours.size());
}

}  // namespace droveway
