#include "host/levels/mesh.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "host/input_error.h"
#include "host/levels/extent.h"
#include "host/levels/surfaces.h"
#include "host/limits.h"
#include "host/shape_math.h"

namespace droveway {
namespace {

using meshes::Face;
using meshes::Facing;
using Triple = std::array<double, 3>;

constexpr double kFarthestVertex = 1e7;  // a sky box may be far past the ground's limit
constexpr double kMostLevels = 65000;
constexpr double kPlentyOfCells = 1 << 22;
constexpr float kSteepestBakedDegrees = 60;  // the most that Unity allows
constexpr double kNudge = 1.0 / 64;          // of a cell

[[noreturn]] void refuse(const std::string& why, Refusal refusal = Refusal::kInvalidValue) {
  throw InputError(refusal, why);
}

void check_options(const MeshOptions& options) {
  if (options.scale != 0) check_option("scale", options.scale, 1e-6, 1e6);
  if (options.cell_size != 0) check_option("cell_size", options.cell_size, limits::kMinCellSize, 1000);
  check_option("max_slope_degrees", options.max_slope_degrees, 1, 85);
  check_option("step_height", options.step_height, 0.01F, 100);
  check_option("head_room", options.head_room, 0.02F, 1000);
  check_option("min_island_area", options.min_island_area, 0, 1e9);
  if (options.baked_radius) check_option("baked_radius", *options.baked_radius, 0, 10);
  if (options.step_height >= options.head_room / 2) {
    refuse(fmt::format("step_height, {}, must be under half of head_room, {}", options.step_height, options.head_room));
  }
}

void check_mesh(const Mesh& mesh) {
  if (mesh.vertices.size() % 3 != 0) refuse(fmt::format("vertices has {} numbers, not 3 each", mesh.vertices.size()));
  if (mesh.indices.size() % 3 != 0) refuse(fmt::format("indices has {} numbers, not 3 each", mesh.indices.size()));
  if (mesh.indices.empty()) refuse("there are no triangles");
  if (mesh.indices.size() / 3 > limits::kMeshTriangles) {
    refuse(fmt::format("there are {} triangles, and the limit is {}", mesh.indices.size() / 3, limits::kMeshTriangles),
           Refusal::kOverLimit);
  }
  const std::size_t count = mesh.vertices.size() / 3;
  for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
    if (mesh.indices[i] < count) continue;
    refuse(fmt::format("indices[{}] is {}, but there are {} vertices", i, mesh.indices[i], count));
  }
}

// In our axes and metres.
struct Triangle {
  std::array<Triple, 3> corners;
  Triple normal;  // as long as its area
};

class Triangles {
 public:
  Triangles(const Mesh& mesh, const MeshOptions& options)
      : mesh_(mesh),
        options_(options),
        // A slope of exactly the limit counts, however its corners were rounded.
        least_rise_(std::cos((options.max_slope_degrees + 0.01) * std::numbers::pi / 180)),
        is_clockwise_(options.winding == Winding::kUsual ? options.axes == Axes::kGodot || options.axes == Axes::kUnity
                                                         : options.winding == Winding::kClockwise) {}

  [[nodiscard]] std::size_t size() const { return mesh_.indices.size() / 3; }

  Triangle operator[](std::size_t index) const {
    const Triple a = corner(3 * index);
    const Triple b = corner(3 * index + (is_clockwise_ ? 2 : 1));
    const Triple c = corner(3 * index + (is_clockwise_ ? 1 : 2));
    const auto across = [&](int i, int j) {
      return ((b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i])) / 2;
    };
    // All of a navigation mesh is ground, whichever way it is wound.
    if (options_.baked_radius && across(0, 1) < 0) return {{a, c, b}, {across(2, 1), across(0, 2), across(1, 0)}};
    return {{a, b, c}, {across(1, 2), across(2, 0), across(0, 1)}};
  }

  [[nodiscard]] Facing facing_of(const Triangle& triangle) const {
    const auto& [x, y, z] = triangle.normal;
    const double area = std::sqrt(x * x + y * y + z * z);
    return z > least_rise_ * area ? Facing::kGround : z < -0.01 * area ? Facing::kDown : Facing::kSteep;
  }

  // Returns whether it did. Closed solids count the same either way, so only open ground can tip it.
  bool turn_over_if_most_face_down() {
    double up = 0;
    double down = 0;
    for (std::size_t index = 0; index < size(); ++index) {
      const double area = (*this)[index].normal[2];
      (area > 0 ? up : down) += std::abs(area);
    }
    is_clockwise_ = is_clockwise_ != (down > 2 * up);
    return down > 2 * up;
  }

  [[nodiscard]] bool is_clockwise() const { return is_clockwise_; }

 private:
  [[nodiscard]] Triple corner(std::size_t place) const {
    const float* const given = &mesh_.vertices[std::size_t{3} * mesh_.indices[place]];
    const Triple point = from_source({given[0], given[1], given[2]}, options_);
    if (!std::ranges::all_of(point, [](double part) { return std::abs(part) <= kFarthestVertex; })) {
      refuse(fmt::format("the vertex ({}, {}, {}) is not within {:g} m of the origin", given[0], given[1], given[2],
                         kFarthestVertex));
    }
    return point;
  }

  const Mesh& mesh_;
  const MeshOptions& options_;
  double least_rise_;
  bool is_clockwise_;
};

[[noreturn]] void refuse_as_empty() {
  refuse("there is no ground to walk on; check the axes, winding and scale, then max_slope_degrees and head_room");
}

// The least and the greatest corner of what is level enough to walk on.
std::pair<Triple, Triple> bounds_of_ground(const Triangles& triangles, double margin) {
  Triple low;
  Triple high;
  low.fill(std::numeric_limits<double>::max());
  high.fill(std::numeric_limits<double>::lowest());
  for (std::size_t index = 0; index < triangles.size(); ++index) {
    const Triangle triangle = triangles[index];
    if (triangles.facing_of(triangle) != Facing::kGround) continue;
    for (const Triple& corner : triangle.corners) {
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], corner[axis]);
        high[axis] = std::max(high[axis], corner[axis]);
      }
    }
  }
  if (low[0] > high[0]) refuse_as_empty();
  return {{low[0] - margin, low[1] - margin, low[2]}, {high[0] + margin, high[1] + margin, high[2]}};
}

// Takes metres to cells and levels.
struct Lattice {
  Triple origin;
  Triple spacing;
};

// A face that ends on a cell's edge is drawn in from it, and a wall along one goes to the side that it backs onto.
Face face_of(const Triangle& triangle, Facing facing, const Lattice& lattice) {
  Face face{.outward = {static_cast<float>(triangle.normal[0]), static_cast<float>(triangle.normal[1])},
            .facing = facing};
  for (int axis = 0; axis < 3; ++axis) {
    std::array<double, 3> at{};
    for (int i = 0; i < 3; ++i) at[i] = (triangle.corners[i][axis] - lattice.origin[axis]) / lattice.spacing[axis];
    const auto [low, high] = std::ranges::minmax(at);
    for (int i = 0; i < 3; ++i) {
      if (axis < 2 && high - low > 2 * kNudge) {
        at[i] = std::clamp(at[i], low + kNudge, high - kNudge);
      } else if (axis < 2 && facing == Facing::kSteep) {
        at[i] -= std::copysign(kNudge, triangle.normal[axis]);
      }
      face.corners[i][axis] = static_cast<float>(at[i]);
    }
  }
  return face;
}

std::vector<Face> faces_of(const Triangles& triangles, const Lattice& lattice) {
  std::vector<Face> faces;
  faces.reserve(triangles.size());
  for (std::size_t index = 0; index < triangles.size(); ++index) {
    const Triangle triangle = triangles[index];
    if (triangle.normal != Triple{}) faces.push_back(face_of(triangle, triangles.facing_of(triangle), lattice));
  }
  return faces;
}

// Centimetres, unless the step is tiny or the level tall.
double height_unit(double low, double high, const MeshOptions& options) {
  if (low < -limits::kCoordinate || high > limits::kCoordinate) {
    refuse(fmt::format("the ground runs from {:g} to {:g} m up, and the limit is {} m from the origin; is its scale "
                       "right?",
                       low, high, limits::kCoordinate),
           Refusal::kOverLimit);
  }
  const double range = high - low + options.head_room;
  const double unit = std::max(options.step_height >= 0.1F ? 0.01 : 0.001, range / kMostLevels);
  if (unit > options.step_height / 4) {
    refuse(fmt::format("the level is {:g} m tall, too much to resolve a step_height of {}; is its scale right?", range,
                       options.step_height),
           Refusal::kOverLimit);
  }
  return unit;
}

double cell_size_for(const MeshOptions& options, double unit, double gradient, Notes& notes) {
  const double rise = options.step_height - 2 * unit;  // either height may be rounded
  const double largest = std::floor(rise / gradient * 100 + 1e-3) / 100;
  const double cell = options.cell_size != 0 ? options.cell_size : std::clamp(largest, 0.01, 0.25);
  if (cell * gradient > options.step_height * 1.001) {
    notes.warnings.push_back(
        fmt::format("slopes of over {:.0f} degrees rise by more than a step in a cell of {:g} m, and are "
                    "not walked; a cell_size of {:g} keeps them",
                    std::atan(options.step_height / cell) * 180 / std::numbers::pi, cell, largest));
  }
  return cell;
}

// The default cell is doubled, up to 1 m, while the level has over 2048 by 2048 of them and nothing so small or so
// steep that it would need them.
double coarsened(double cell, double area, const Triangles& triangles, double rise) {
  constexpr double kCellsAcrossATriangle = 64;
  double largest = 1;
  for (std::size_t index = 0; index < triangles.size() && largest >= 2 * cell; ++index) {
    const Triangle triangle = triangles[index];
    const auto& [x, y, z] = triangle.normal;
    double longest = 0;
    for (int corner = 0; corner < 3; ++corner) {
      const Triple& from = triangle.corners[corner];
      const Triple& to = triangle.corners[(corner + 1) % 3];
      longest = std::max(longest, std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]));
    }
    if (triangle.normal == Triple{}) continue;
    largest = std::min(largest, 2 * std::hypot(x, y, z) / longest / kCellsAcrossATriangle);
    if (triangles.facing_of(triangle) == Facing::kGround && std::hypot(x, y) > 0)
      largest = std::min(largest, rise * z / std::hypot(x, y));
  }
  while (2 * cell <= largest && area > kPlentyOfCells * cell * cell) cell *= 2;
  return cell;
}

// The default cell is halved for a navigation mesh of a modest size, whose edges are good only to a cell.
double default_cell(double cell, double area, const Triangles& triangles, const MeshOptions& options, double unit) {
  if (!options.baked_radius) return coarsened(cell, area, triangles, options.step_height - 2 * unit);
  return area < kPlentyOfCells * cell * cell && cell >= 2 * limits::kMinCellSize ? cell / 2 : cell;
}

// For flyers. One that reaches out of the world, as a sky box may, is left out.
std::vector<Vec3> triangles_over(const Box& bounds, const Mesh& mesh, const MeshOptions& options) {
  std::vector<Vec3> kept;
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    Box under = kHullOfNothing;
    bool is_in_world = true;
    for (std::size_t corner = first; corner < first + 3; ++corner) {
      const float* vertex = &mesh.vertices[3 * std::size_t{mesh.indices[corner]}];
      const auto [x, y, z] = from_source({vertex[0], vertex[1], vertex[2]}, options);
      is_in_world = is_in_world && std::max({std::abs(x), std::abs(y), std::abs(z)}) <= limits::kCoordinate;
      const Vec3 at = kept.emplace_back(
          is_in_world ? Vec3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)} : Vec3{});
      under = hull(under, {at.ground(), at.ground()});
    }
    if (!is_in_world || distance_between(under, bounds) > 0) kept.resize(kept.size() - 3);
  }
  return kept;
}

}  // namespace

Triple from_source(const Triple& point, const MeshOptions& options) {
  const double scale = options.scale != 0 ? options.scale : options.axes == Axes::kUnreal ? 0.01 : 1;
  const auto [x, y, z] = Triple{point[0] * scale, point[1] * scale, point[2] * scale};
  switch (options.axes) {
    case Axes::kYUp:
    case Axes::kGodot:
      return {x, -z, y};
    case Axes::kUnity:
      return {x, z, y};
    case Axes::kUnityExport:
      return {-x, z, y};
    case Axes::kUnreal:
      return {x, -y, z};
    case Axes::kZUp:
      break;
  }
  return {x, y, z};
}

Map map_of_mesh(const Mesh& mesh, MeshOptions options, Notes* notes, const AdmitCells& admit) {
  check_options(options);
  if (options.baked_radius) options.max_slope_degrees = std::max(options.max_slope_degrees, kSteepestBakedDegrees);
  check_mesh(mesh);
  Notes unheard;
  Notes& said = notes != nullptr ? *notes : unheard;
  Triangles triangles(mesh, options);
  if (options.winding == Winding::kUsual && triangles.turn_over_if_most_face_down()) {
    said.warnings.push_back(
        fmt::format("the winding was taken to be {}, as most of the level would otherwise face down",
                    triangles.is_clockwise() ? "clockwise" : "counterclockwise"));
  }

  const auto [low, high] = bounds_of_ground(triangles, options.baked_radius.value_or(0));
  const double unit = height_unit(low[2], high[2], options);
  const double gradient = std::tan(options.max_slope_degrees * std::numbers::pi / 180);
  double cell = cell_size_for(options, unit, gradient, said);
  if (const double fine = cell; options.cell_size == 0) {
    cell = default_cell(fine, (high[0] - low[0]) * (high[1] - low[1]), triangles, options, unit);
    if (cell > fine)
      said.remarks.push_back(fmt::format("cells are {:g} m, as the level is large and has no fine detail", cell));
  }
  // Cells have their edges, and levels their middles, on round numbers, where levels are usually built.
  const double base = (std::floor(low[2] / unit) - 2) * unit;
  const Lattice lattice{
      {std::floor(low[0] / cell + kNudge) * cell, std::floor(low[1] / cell + kNudge) * cell, base - unit / 2},
      {cell, cell, unit}};
  const double columns = std::max(1.0, std::ceil((high[0] - lattice.origin[0]) / cell - kNudge));
  const double rows = std::max(1.0, std::ceil((high[1] - lattice.origin[1]) / cell - kNudge));
  int floors_admitted = 0;
  const meshes::AdmitFloors admit_floors = [&](int floors) {
    if (floors <= floors_admitted) return;
    check_extent(columns, rows, floors, "; check the scale, or use a larger cell_size");
    if (admit) admit(static_cast<std::int64_t>(columns * rows * floors));
    floors_admitted = floors;
  };
  admit_floors(1);

  const int step = static_cast<int>(options.step_height / unit + 1e-3);
  const int head_room = std::max(2 * step + 1, static_cast<int>(std::ceil(options.head_room / unit - 1e-3)));
  const meshes::Space space{.columns = static_cast<int>(columns),
                            .rows = static_cast<int>(rows),
                            .top = static_cast<int>((high[2] - base) / unit) + 1 + head_room,
                            .step = step,
                            .head_room = head_room,
                            .half_rise = static_cast<int>(cell * gradient / unit / std::numbers::sqrt2) + 1,
                            .keeps_every_touched_cell = options.baked_radius.has_value()};
  Map map = open_map({static_cast<float>(lattice.origin[0]), static_cast<float>(lattice.origin[1])}, space.columns,
                     space.rows, static_cast<float>(cell));

  const std::vector<Face> faces = faces_of(triangles, lattice);
  meshes::Surfaces surfaces = meshes::rasterise(faces, space, admit_floors);
  if (options.baked_radius) surfaces = meshes::grow_back(surfaces, *options.baked_radius / cell, admit_floors);
  const meshes::Clutter clutter = meshes::drop_clutter(surfaces, faces, options.min_island_area / (cell * cell));
  if (clutter.specks + clutter.insides > 0) {
    said.remarks.push_back(fmt::format("islands left out: {} of under {} square metres, and {} inside solids",
                                       clutter.specks, options.min_island_area, clutter.insides));
  }
  map.floors = meshes::assign_floors(surfaces, admit_floors);
  if (map.floors.count == 0) refuse_as_empty();
  // Between two levels, so that no rounding decides whether a stair of exactly a step is climbed.
  map.floors.step_height =
      std::min(static_cast<float>((step + 0.25) * unit), std::nextafter(options.head_room / 2, 0.0F));
  map.floors.head_room = options.head_room;
  map.floors.base = static_cast<float>(base);
  map.floors.unit = static_cast<float>(unit);
  map.air.triangles = triangles_over(map.bounds, mesh, options);
  if (options.explains_islands && !options.baked_radius && clutter.islands > 1)
    std::ranges::move(meshes::explain_islands(surfaces, faces, map, options), std::back_inserter(said.remarks));
  return map;
}

}  // namespace droveway
