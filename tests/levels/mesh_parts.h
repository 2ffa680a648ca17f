#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <vector>

#include "host/levels/mesh.h"

// Small levels, with z up and faces counterclockwise.
namespace droveway::parts {

using Point = std::array<float, 3>;

inline void add_face(Mesh& mesh, std::initializer_list<Point> corners) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size() / 3);
  for (const Point& corner : corners) mesh.vertices.insert(mesh.vertices.end(), corner.begin(), corner.end());
  for (std::uint32_t i = 2; i < corners.size(); ++i) {
    mesh.indices.insert(mesh.indices.end(), {first, first + i - 1, first + i});
  }
}

// One-sided, and rising along x.
inline void add_ramp(Mesh& mesh, Box box, float west, float east) {
  const auto& [a, b] = box;
  add_face(mesh, {{a.x, a.y, west}, {b.x, a.y, east}, {b.x, b.y, east}, {a.x, b.y, west}});
}

inline void add_plane(Mesh& mesh, Box box, float z) { add_ramp(mesh, box, z, z); }

// They face out if `low` is below `high`, and else in.
inline void add_walls(Mesh& mesh, Box box, float low, float high) {
  const std::array<Vec2, 4> round{box.min, Vec2{box.max.x, box.min.y}, box.max, Vec2{box.min.x, box.max.y}};
  for (int i = 0; i < 4; ++i) {
    const Vec2 a = round[i];
    const Vec2 b = round[(i + 1) % 4];
    add_face(mesh, {{a.x, a.y, low}, {b.x, b.y, low}, {b.x, b.y, high}, {a.x, a.y, high}});
  }
}

inline void add_block(Mesh& mesh, Box box, float low, float high) {
  add_walls(mesh, box, low, high);
  add_plane(mesh, box, high);
  add_plane(mesh, {{box.max.x, box.min.y}, {box.min.x, box.max.y}}, low);
}

// The floor's height there, or NaN.
inline float height_on(const Map& map, int floor, Vec2 point) {
  const Floors& floors = map.floors;
  const auto x = static_cast<int>(std::floor((point.x - map.bounds.min.x) / map.cell_size));
  const auto y = static_cast<int>(std::floor((point.y - map.bounds.min.y) / map.cell_size));
  if (x < 0 || y < 0 || x >= floors.columns || y >= floors.rows) return NAN;
  const std::uint16_t level = floors.levels[(floor * floors.rows + y) * floors.columns + x];
  return level == Floors::kNoSurface ? NAN : floors.base + static_cast<float>(level) * floors.unit;
}

// From the lowest.
inline std::vector<float> heights_at(const Map& map, Vec2 point) {
  std::vector<float> heights;
  for (int floor = 0; floor < map.floors.count; ++floor) {
    if (const float height = height_on(map, floor, point); !std::isnan(height)) heights.push_back(height);
  }
  std::ranges::sort(heights);
  return heights;
}

}  // namespace droveway::parts
