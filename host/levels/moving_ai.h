#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "host/model/map.h"
#include "kernels/core/grid.h"

// The grid benchmark formats of the Moving AI Lab. Both readers throw InputError, naming the file and line.
namespace droveway {

// Reads a .map of type octile or octile-corner. Row 0 is the file's first.
BlockedCells read_moving_ai_map(const std::filesystem::path& file);
BlockedCells parse_moving_ai_map(const std::filesystem::path& file, std::string_view text);

struct PathQuery {
  int line = 0;  // in the file
  int map_columns = 0;
  int map_rows = 0;
  Cell start;
  Cell goal;
  double optimal_length = 0;  // 8-connected; 0 if the ends are the same cell, or there is no way
};

// Reads a .scen. Its map names are ignored, because real files give wrong ones.
std::vector<PathQuery> read_moving_ai_queries(const std::filesystem::path& file);

}  // namespace droveway
