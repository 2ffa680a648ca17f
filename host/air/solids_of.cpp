#include "host/air/solids_of.h"

#include <algorithm>
#include <span>

#include "host/shape_math.h"
#include "host/triangulate.h"

namespace droveway {
namespace {

using Form = Solid::Form;

constexpr float kDefaultAirHeight = 100;  // over the highest ground

Solid with_corners(Form form, Vec3 a, Vec3 b, Vec3 c) {
  return {{least_of(least_of(a, b), c), most_of(most_of(a, b), c)}, {a, b, c}, form};
}

void add_prisms(const Polygon& polygon, float low, float high, std::vector<Solid>& solids) {
  std::vector<RingCorner> ring;
  ring.reserve(polygon.points.size());
  for (const Vec2 point : polygon.points) ring.push_back({static_cast<std::uint32_t>(ring.size()), {point.x, point.y}});
  if (signed_area(polygon) < 0) std::ranges::reverse(ring);
  std::vector<std::uint32_t> indices;
  triangulate(std::move(ring), indices);
  const auto corner = [&](std::size_t index) { return raised(polygon.points[indices[index]], 0); };
  for (std::size_t first = 0; first < indices.size(); first += 3) {
    Solid& prism = solids.emplace_back(with_corners(Form::kPrism, corner(first), corner(first + 1), corner(first + 2)));
    prism.bounds.min.z = low;
    prism.bounds.max.z = high;
  }
}

// Covers the cells of a grid with boxes, each over cells of one value other than 0. `band_of` takes that value.
template <class Value, class BandOf>
void add_runs(const Map& map, std::span<const Value> cells, int columns, const BandOf& band_of,
              std::vector<Solid>& solids) {
  std::vector<std::size_t> latest(columns, ~std::size_t{0});  // by the column that a box starts in
  for (int first = 0, end = 1; first < std::ssize(cells); first = end++) {
    if (cells[first] == 0) continue;
    while (end % columns != 0 && cells[end] == cells[first]) ++end;
    const auto corner = [&](int x, int y) { return map.bounds.min + as_vector({x, y}) * map.cell_size; };
    const Band band = band_of(cells[first]);
    const int row = first / columns;
    const Box3 box{raised(corner(first % columns, row), band.low),
                   raised(corner(end - row * columns, row + 1), band.high)};
    std::size_t& before = latest[first % columns];
    if (before < solids.size() && solids[before].bounds.min.x == box.min.x &&
        solids[before].bounds.max == Vec3{box.max.x, box.min.y, box.max.z}) {
      solids[before].bounds.max = box.max;
    } else {
      before = solids.size();
      solids.push_back({box});
    }
  }
}

// A lone floor is the top of solid ground. Stacked ones are slabs.
void add_floors(const Map& map, const Box3& bounds, std::vector<Solid>& solids) {
  const Floors& floors = map.floors;
  const std::size_t per_floor = static_cast<std::size_t>(floors.columns) * floors.rows;
  const auto band_of = [&](std::uint16_t level) {
    const float top = floors.base + static_cast<float>(level) * floors.unit;
    return Band{floors.count > 1 ? top - floors.step_height : std::min(top, bounds.min.z), top};
  };
  for (int floor = 0; floor < floors.count; ++floor)
    add_runs(map, std::span(floors.levels).subspan(floor * per_floor, per_floor), floors.columns, band_of, solids);
}

}  // namespace

Box3 air_bounds_of(const Map& map) {
  Band ground{kHuge, -kHuge};
  const auto take = [&](float z) { ground = {std::min(ground.low, z), std::max(ground.high, z)}; };
  for (const std::uint16_t level : map.floors.levels) {
    if (level != Floors::kNoSurface) take(map.floors.base + static_cast<float>(level) * map.floors.unit);
  }
  if (ground.low > ground.high) take(0);
  const float bottom = map.air.bottom.value_or(ground.low);
  const float top = map.air.top.value_or(std::max(ground.high, bottom) + kDefaultAirHeight);
  return {raised(map.bounds.min, bottom), raised(map.bounds.max, top)};
}

std::vector<Solid> solids_of(const Map& map) {
  const Box3 bounds = air_bounds_of(map);
  const Air& air = map.air;
  std::vector<Solid> solids;
  const Elevation walls(std::nullopt, air.wall_height);
  const auto wall_band = [&](std::uint8_t) {
    return Band{bounds.min.z, air.wall_height ? bounds.min.z + *air.wall_height : bounds.max.z};
  };
  add_runs(map, std::span(map.cells.blocked), map.cells.columns, wall_band, solids);
  for (const Shape& shape : map.obstacles)
    std::ranges::copy(solids_of(shape, walls, bounds), std::back_inserter(solids));

  const std::size_t per_layer = static_cast<std::size_t>(air.voxels.columns) * air.voxels.rows;
  for (int layer = 0; layer < air.voxels.layers; ++layer) {
    const auto band_of = [&](std::uint8_t) {
      return Band{bounds.min.z + static_cast<float>(layer) * map.cell_size,
                  bounds.min.z + static_cast<float>(layer + 1) * map.cell_size};
    };
    add_runs(map, std::span(air.voxels.solid).subspan(layer * per_layer, per_layer), air.voxels.columns, band_of,
             solids);
  }

  for (std::size_t first = 0; first < air.triangles.size(); first += 3)
    solids.push_back(
        with_corners(Form::kTriangle, air.triangles[first], air.triangles[first + 1], air.triangles[first + 2]));
  if (air.triangles.empty()) add_floors(map, bounds, solids);
  return solids;
}

std::vector<Solid> solids_of(const Shape& shape, const Elevation& elevation, const Box3& bounds) {
  const auto* circle = std::get_if<Circle>(&shape);
  const float low = elevation.base.value_or(bounds.min.z);
  if (circle != nullptr && elevation.is_sphere) return {ball(raised(circle->center, low), circle->radius)};
  const float high = elevation.height ? low + *elevation.height : std::max(low, bounds.max.z);
  std::vector<Solid> solids;
  if (const auto* polygon = std::get_if<Polygon>(&shape)) {
    add_prisms(*polygon, low, high, solids);
  } else {
    const Box box = bounds_of(shape);
    solids.push_back({.bounds = {raised(box.min, low), raised(box.max, high)},
                      .form = circle != nullptr ? Form::kCylinder : Form::kBox});
  }
  return solids;
}

Solid ball(Vec3 centre, float radius) {
  return {.bounds = widened(Box3{centre, centre}, radius), .form = Form::kSphere};
}

}  // namespace droveway
