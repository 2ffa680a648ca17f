#pragma once

#include <array>
#include <filesystem>
#include <string_view>
#include <vector>

#include "host/model/map.h"

// The voxel benchmark formats of the Moving AI Lab. Both readers throw InputError, naming the file and line.
namespace droveway {

// Reads a .3dmap. Its x, y and z are ours.
Voxels parse_voxel_map(const std::filesystem::path& file, std::string_view text);

struct AirQuery {
  std::array<int, 3> start{};
  std::array<int, 3> goal{};
  double optimal_length = 0;  // 26-connected
};

// Reads a .3dscen for these voxels. Its map's name is ignored.
std::vector<AirQuery> read_air_queries(const std::filesystem::path& file, const Voxels& voxels);

// The middle of a voxel of a map whose air has a bottom.
Vec3 centre_of(const std::array<int, 3>& voxel, const Map& map);

}  // namespace droveway
