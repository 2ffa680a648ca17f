#pragma once

#include <cstdint>

// What one world accepts. Input past a limit is refused before memory is taken for it.
namespace droveway::limits {

inline constexpr float kCoordinate = 32768;  // a float still resolves 4 mm here
inline constexpr float kMinCellSize = 0.01F;
inline constexpr int kCellsPerSide = 16384;
inline constexpr std::int64_t kCells = std::int64_t{1} << 26;
inline constexpr float kMinTickRate = 1;
inline constexpr float kMaxTickRate = 1000;
inline constexpr std::uint32_t kAgents = 1U << 23;
inline constexpr float kMinRadius = 0.01F;
inline constexpr float kRadiusCells = 32;
inline constexpr float kCellsPerTick = 32;  // bounds every speed
inline constexpr int kPolygonPoints = 4096;
inline constexpr float kAcceleration = 1e6;
inline constexpr float kMovingObstacleCells = 128;  // across
inline constexpr float kSettleSeconds = 1e6;
inline constexpr int kGoals = 256;  // of one move
inline constexpr int kGroupNameBytes = 256;

}  // namespace droveway::limits
