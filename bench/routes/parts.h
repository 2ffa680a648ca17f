#pragma once

#include <filesystem>
#include <vector>

#include "host/levels/moving_ai.h"

// The parts of the routes benchmark. Each prints its own figures, all taken on one thread.
namespace droveway::bench {

inline constexpr float kRadius = 0.25F;

// A Moving AI map, at a metre to the cell, and an even sample of its queries that have a way.
struct Level {
  explicit Level(const std::filesystem::path& file);

  std::string name;
  Map map;
  std::vector<PathQuery> queries;
};

inline Vec2 centre_of(Cell cell) { return {static_cast<float>(cell.x) + 0.5F, static_cast<float>(cell.y) + 0.5F}; }

// The mean time of a query by plain A*.
double plain_query_seconds(const Level& level);
// The mean time of a tick that adds or removes one building of 12 by 8 cells.
double building_edit_seconds(const Level& level);

void time_queries(const Level& level);
void time_building(const Level& level);
void time_mass_order(const Level& level);
void time_sealed_island(const Level& level);
void time_forest();
// As JSON, for bench/run.
void time_untidy_input();

}  // namespace droveway::bench
