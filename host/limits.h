#pragma once

#include <cstddef>
#include <cstdint>

// What one world accepts. Input past a limit is refused before memory is taken for it.
namespace droveway::limits {

inline constexpr float kCoordinate = 32768;  // a float still resolves 4 mm here
inline constexpr float kMinCellSize = 0.01F;
inline constexpr int kCellsPerSide = 16384;
inline constexpr std::int64_t kCells = std::int64_t{1} << 26;
inline constexpr int kFloors = 64;                  // each counts toward kCells
inline constexpr std::size_t kSeamsPerTile = 2048;  // steps to other floors; planning is quadratic in these
inline constexpr int kMapObstacles = 1 << 20;
inline constexpr std::size_t kMeshTriangles = std::size_t{1} << 23;
inline constexpr std::int64_t kMeshCoverage = std::int64_t{1} << 29;  // cells, summed over the triangles
inline constexpr std::int64_t kVoxels = std::int64_t{1} << 28;
inline constexpr int kVoxelsPerCell = 8;                                // toward a quota on cells
inline constexpr std::size_t kAirSearchOctants = std::size_t{1} << 20;  // a goal that takes more counts as unreachable
inline constexpr std::size_t kRushedSearchOctants = std::size_t{1} << 16;  // the same, once an edit has interrupted it
inline constexpr int kFitOctants = 1 << 16;  // looked at for the nearest place that fits a flyer
inline constexpr std::uint64_t kSplitsAhead = std::uint64_t{1} << 16;  // of octants, before any search needs them
inline constexpr float kMinTickRate = 1;
inline constexpr float kMaxTickRate = 1000;
inline constexpr std::uint32_t kAgents = 1U << 23;
inline constexpr float kMinRadius = 0.01F;
inline constexpr float kRadiusCells = 32;
inline constexpr float kAskerRadiusCells = 4;  // or the largest agent's, since the ground is then measured that far
inline constexpr std::size_t kAskers = 8;
inline constexpr std::uint32_t kNearestAgents = 4096;
inline constexpr float kCellsPerTick = 32;  // bounds every speed
inline constexpr int kPolygonPoints = 4096;
inline constexpr float kAcceleration = 1e6;
inline constexpr float kLeastTurnRate = 0.01F;
inline constexpr float kTurnRate = 1000;
inline constexpr float kSight = 1e6;
inline constexpr float kMovingObstacleCells = 128;  // across
inline constexpr float kSettleSeconds = 1e6;
inline constexpr std::size_t kObstacles = 1U << 20;  // fixed and moving
inline constexpr std::size_t kBreakables = 16384;
inline constexpr float kBreakCostCells = 16384;
inline constexpr int kBreachCells = 64;  // how deep a way may go through breakable obstacles
inline constexpr std::size_t kAreas = 1U << 16;
inline constexpr float kLeastAreaCost = 0.25F;
inline constexpr float kAreaCost = 15;
inline constexpr float kLeastAreaSpeed = 0.0625F;
inline constexpr float kAreaSpeed = 4;
inline constexpr int kLinks = 16384;
inline constexpr int kLinkEndsNearby = 64;  // within a tile's side of a new one; planning is quadratic in these
inline constexpr float kLinkWidthCells = 256;
inline constexpr float kLinkCostCells = 32768;
inline constexpr float kLinkSeconds = 3600;
inline constexpr float kBudget = 1e9;
inline constexpr int kGoals = 256;                  // of one move
inline constexpr int kWaypoints = 256;              // the same
inline constexpr std::size_t kQueuedMoves = 64;     // for one agent
inline constexpr std::size_t kProfiles = 1U << 16;  // pairs of a faction and a kind
inline constexpr std::size_t kGroups = 1U << 18;
inline constexpr int kGroupNameBytes = 256;
inline constexpr std::uint64_t kSnapshotBytes = std::uint64_t{1} << 31;  // unpacked
inline constexpr std::size_t kSnapshotParts = std::size_t{1} << 25;      // nested messages
inline constexpr float kSavedCoordinate = 4 * kCoordinate;  // moving and rounding can take a thing past kCoordinate

}  // namespace droveway::limits
