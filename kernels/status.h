#pragma once

#include <cstdint>

namespace droveway {

enum class Status : std::uint8_t {
  kAbsent,       // an unused handle; never reported
  kIdle,         // has no order, and gives way to those that do
  kMoving,       // on its way to its goal, or steered
  kArrived,      // reached its goal, or the group gathered round it
  kPartial,      // has no route to its goal, and is on its way to the nearest place
  kUnreachable,  // rests at that nearest place
  kHolding,
  kDriven,
  kPending,  // waits for its turn at the route search
  kStuck,    // has got nowhere for five seconds, and is still trying
  kEngaged,  // has its target in range. It is only ever shown, in place of the status of its order
};

}  // namespace droveway
