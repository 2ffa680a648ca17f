#pragma once

#include <array>

// The eight steps out of a cell, anticlockwise from east.
namespace droveway::reference {

inline constexpr std::array<int, 8> kStepX{1, 1, 0, -1, -1, -1, 0, 1};
inline constexpr std::array<int, 8> kStepY{0, 1, 1, 1, 0, -1, -1, -1};

}  // namespace droveway::reference
