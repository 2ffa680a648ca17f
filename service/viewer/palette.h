#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "host/model/commands.h"
#include "kernels/status.h"

// The names and colours that replays and pictures share.
namespace droveway {

using Colour = std::uint32_t;  // 0xRRGGBB

struct StatusLook {
  Status status;
  std::string_view name;
  Colour colour;
};

// In the order that a legend lists them.
inline constexpr std::array<StatusLook, 10> kStatusLooks = {{{Status::kMoving, "moving", 0x4DA3FF},
                                                             {Status::kArrived, "arrived", 0x4CD08A},
                                                             {Status::kIdle, "idle", 0x93A0B4},
                                                             {Status::kPending, "pending", 0xF2E276},
                                                             {Status::kPartial, "partial", 0xFFA94D},
                                                             {Status::kUnreachable, "unreachable", 0xE879D9},
                                                             {Status::kStuck, "stuck", 0xFF5A5F},
                                                             {Status::kHolding, "holding", 0x9B87F5},
                                                             {Status::kDriven, "driven", 0xF1F5F9},
                                                             {Status::kEngaged, "engaged", 0x00E5E5}}};

StatusLook look_of(Status status);

// Numbers groups in the order that they are first spawned, so that each keeps its colour when others leave.
class Groups {
 public:
  void add_spawns(std::span<const Command> commands);
  std::uint32_t number_of(const std::string& group);

  [[nodiscard]] const std::map<std::string, std::uint32_t>& numbers() const { return numbers_; }
  static Colour colour_of(std::uint32_t number);

 private:
  std::map<std::string, std::uint32_t> numbers_;
};

}  // namespace droveway
