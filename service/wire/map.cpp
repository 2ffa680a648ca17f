#include "service/wire/map.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/input_error.h"
#include "host/limits.h"
#include "service/wire/geometry.h"

namespace droveway {
namespace {

[[noreturn]] void refuse(std::string_view rest, Refusal refusal = Refusal::kInvalidValue) {
  throw InputError(refusal, fmt::format("world.map{}", rest));
}

// The number of cells. Checked here as well as by World, because unpacking takes memory.
template <class Message>
std::size_t count_of(const Message& grid, std::string_view field, std::uint32_t floors = 1) {
  const std::size_t per_floor = std::size_t{grid.columns()} * grid.rows();
  if (grid.columns() > limits::kCellsPerSide || grid.rows() > limits::kCellsPerSide || floors > limits::kFloors ||
      per_floor * floors > limits::kCells) {
    refuse(fmt::format("{} is {} by {}{}; the limits are {} a side, {} floors and {} in all", field, grid.columns(),
                       grid.rows(), floors > 1 ? fmt::format(" by {}", floors) : "", limits::kCellsPerSide,
                       limits::kFloors, limits::kCells),
           Refusal::kOverLimit);
  }
  return per_floor * floors;
}

void check_bytes(std::string_view field, const std::string& bytes, std::size_t cells, std::size_t needed) {
  if (bytes.size() == needed) return;
  refuse(fmt::format("{} has {} bytes, but {} cells need {}", field, bytes.size(), cells, needed));
}

unsigned byte_at(const std::string& bytes, std::size_t index) { return static_cast<unsigned char>(bytes[index]); }

template <class Decoded, class Message>
Decoded sized_like(const Message& grid) {
  return {.columns = static_cast<int>(grid.columns()), .rows = static_cast<int>(grid.rows())};
}

std::vector<std::uint8_t> unpacked_bits(std::string_view field, const std::string& bits, std::size_t count) {
  check_bytes(field, bits, count, (count + 7) / 8);
  std::vector<std::uint8_t> cells(count);
  for (std::size_t cell = 0; cell < count; ++cell) cells[cell] = (byte_at(bits, cell / 8) >> (cell % 8)) & 1U;
  return cells;
}

std::string packed_bits(const std::vector<std::uint8_t>& cells) {
  std::vector<unsigned char> bits((cells.size() + 7) / 8);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (cells[cell] != 0) bits[cell / 8] |= 1U << (cell % 8);
  }
  return {bits.begin(), bits.end()};
}

BlockedCells decode(const v1::BlockedCells& message) {
  const std::size_t count = count_of(message, ".blocked_cells");
  auto cells = sized_like<BlockedCells>(message);
  cells.blocked = unpacked_bits(".blocked_cells.bits", message.bits(), count);
  return cells;
}

Voxels decode(const v1::Voxels& message, const AdmitCells& admit) {
  const auto count = static_cast<std::int64_t>(count_of(message, ".air.voxels") * message.slices());
  if (message.slices() > limits::kCellsPerSide || count > limits::kVoxels)
    refuse(fmt::format(".air.voxels may have {} slices, and {} in all", limits::kCellsPerSide, limits::kVoxels),
           Refusal::kOverLimit);
  if (admit && count > 0) admit(count / limits::kVoxelsPerCell);
  auto voxels = sized_like<Voxels>(message);
  voxels.layers = static_cast<int>(message.slices());
  voxels.solid = unpacked_bits(".air.voxels.bits", message.bits(), count);
  return voxels;
}

// It keeps the triangles that it has.
void decode(const v1::Air& message, const AdmitCells& admit, Air& air) {
  if (message.has_bottom()) air.bottom = message.bottom();
  if (message.has_top()) air.top = message.top();
  if (message.has_wall_height()) air.wall_height = message.wall_height();
  air.voxels = decode(message.voxels(), admit);
  const std::string& bytes = message.triangles();
  if (bytes.size() % (3 * sizeof(Vec3)) != 0)
    refuse(fmt::format(".air.triangles has {} bytes, which is no multiple of 36", bytes.size()));
  const std::size_t known = air.triangles.size();
  air.triangles.resize(known + bytes.size() / sizeof(Vec3));
  std::ranges::copy(bytes, reinterpret_cast<char*>(air.triangles.data() + known));
}

CellCosts decode(const v1::CellCosts& message) {
  const std::size_t count = count_of(message, ".costs");
  check_bytes(".costs.sixteenths", message.sixteenths(), count, count);
  auto costs = sized_like<CellCosts>(message);
  costs.sixteenths.assign(message.sixteenths().begin(), message.sixteenths().end());
  return costs;
}

Floors decode(const v1::Floors& message) {
  const std::size_t count = count_of(message, ".floors", message.count());
  check_bytes(".floors.levels", message.levels(), count, 2 * count);
  auto floors = sized_like<Floors>(message);
  floors.count = static_cast<int>(message.count());
  floors.step_height = message.step_height();
  floors.head_room = message.head_room();
  floors.base = message.base();
  floors.unit = message.unit();
  floors.levels.resize(count);
  for (std::size_t cell = 0; cell < count; ++cell) {
    floors.levels[cell] = byte_at(message.levels(), 2 * cell) | byte_at(message.levels(), 2 * cell + 1) << 8U;
  }
  return floors;
}

Map rasterised(const v1::Map& message, const AdmitCells& admit) {
  if (message.has_bounds() || message.has_floors() || message.has_blocked_cells() || message.has_costs()) {
    refuse(".mesh lays out the cells itself, so it cannot be given with bounds, floors, blocked_cells or costs");
  }
  const v1::Mesh& mesh = message.mesh();
  try {
    MeshOptions options{.axes = decode_axes(mesh.axes()),
                        .winding = decode_winding(mesh.winding()),
                        .scale = mesh.scale(),
                        .cell_size = message.cell_size()};
    if (mesh.has_max_slope_degrees()) options.max_slope_degrees = mesh.max_slope_degrees();
    if (mesh.has_step_height()) options.step_height = mesh.step_height();
    if (mesh.has_head_room()) options.head_room = mesh.head_room();
    if (mesh.has_min_island_area()) options.min_island_area = mesh.min_island_area();
    if (mesh.has_baked_radius()) options.baked_radius = mesh.baked_radius();
    return map_of_mesh(
        {{mesh.vertices().begin(), mesh.vertices().end()}, {mesh.indices().begin(), mesh.indices().end()}}, options,
        nullptr, admit);
  } catch (const InputError& error) {
    refuse(fmt::format(".mesh: {}", error.what()), error.refusal());
  }
}

Map unpacked(const v1::Map& message, const AdmitCells& admit) {
  const v1::Box& bounds = message.bounds();
  if (!message.has_bounds()) refuse(".bounds is missing");
  if (!bounds.has_min()) refuse(".bounds.min is missing");
  if (!bounds.has_max()) refuse(".bounds.max is missing");
  if (admit) {
    admit(static_cast<std::int64_t>(
        std::max({count_of(message.blocked_cells(), ".blocked_cells"), count_of(message.costs(), ".costs"),
                  count_of(message.floors(), ".floors", message.floors().count())})));
  }
  Map map{.bounds = {decode_place(bounds.min(), "world.map.bounds.min"),
                     decode_place(bounds.max(), "world.map.bounds.max")},
          .cells = decode(message.blocked_cells()),
          .costs = decode(message.costs()),
          .floors = decode(message.floors())};
  if (message.cell_size() != 0) map.cell_size = message.cell_size();
  return map;
}

bool has_height(const v1::Shape& shape) {
  return shape.has_sphere() || shape.has_height() || shape.box().max().has_z() || shape.box().min().has_z() ||
         shape.circle().center().has_z() || (!shape.polygon().points().empty() && shape.polygon().points(0).has_z());
}

template <class Decoded, class Message>
void encode_size(const Decoded& grid, Message& message) {
  message.set_columns(static_cast<std::uint32_t>(grid.columns));
  message.set_rows(static_cast<std::uint32_t>(grid.rows));
}

void encode(const BlockedCells& cells, v1::BlockedCells& message) {
  encode_size(cells, message);
  message.set_bits(packed_bits(cells.blocked));
}

void encode(const Air& air, v1::Air& message) {
  if (air.bottom) message.set_bottom(*air.bottom);
  if (air.top) message.set_top(*air.top);
  if (air.wall_height) message.set_wall_height(*air.wall_height);
  if (!air.triangles.empty())
    message.set_triangles(reinterpret_cast<const char*>(air.triangles.data()), air.triangles.size() * sizeof(Vec3));
  if (air.voxels.solid.empty()) return;
  encode_size(air.voxels, *message.mutable_voxels());
  message.mutable_voxels()->set_slices(static_cast<std::uint32_t>(air.voxels.layers));
  message.mutable_voxels()->set_bits(packed_bits(air.voxels.solid));
}

void encode(const CellCosts& costs, v1::CellCosts& message) {
  encode_size(costs, message);
  message.mutable_sixteenths()->assign(costs.sixteenths.begin(), costs.sixteenths.end());
}

void encode(const Floors& floors, v1::Floors& message) {
  encode_size(floors, message);
  message.set_count(static_cast<std::uint32_t>(floors.count));
  message.set_step_height(floors.step_height);
  message.set_head_room(floors.head_room);
  message.set_base(floors.base);
  message.set_unit(floors.unit);
  std::string& bytes = *message.mutable_levels();
  bytes.reserve(2 * floors.levels.size());
  for (const std::uint16_t level : floors.levels) {
    bytes += static_cast<char>(level % 256);
    bytes += static_cast<char>(level / 256);
  }
}

}  // namespace

Map decode_map(const v1::Map& message, const AdmitCells& admit) {
  if (message.obstacles_size() > limits::kMapObstacles) {
    refuse(fmt::format(".obstacles has {} shapes; the limit is {}", message.obstacles_size(), limits::kMapObstacles),
           Refusal::kOverLimit);
  }
  Map map = message.has_mesh() ? rasterised(message, admit) : unpacked(message, admit);
  decode(message.air(), admit, map.air);
  for (const v1::Shape& shape : message.obstacles()) {
    if (has_height(shape))
      refuse(".obstacles hold for every floor, and take no z or height; use add_obstacle for one floor");
    map.obstacles.push_back(decode_shape(shape, "world.map.obstacles"));
  }
  return map;
}

v1::Map encode_map(const Map& map) {
  v1::Map message;
  encode_box(map.bounds, *message.mutable_bounds());
  message.set_cell_size(map.cell_size);
  if (!map.cells.blocked.empty()) encode(map.cells, *message.mutable_blocked_cells());
  for (const Shape& shape : map.obstacles) encode_shape(shape, *message.add_obstacles());
  if (!map.costs.sixteenths.empty()) encode(map.costs, *message.mutable_costs());
  if (map.floors.count > 0) encode(map.floors, *message.mutable_floors());
  encode(map.air, *message.mutable_air());
  if (message.air().ByteSizeLong() == 0) message.clear_air();
  return message;
}

Axes decode_axes(v1::Axes axes) {
  switch (axes) {
    case v1::AXES_UNSPECIFIED:
    case v1::AXES_Y_UP:
      return Axes::kYUp;
    case v1::AXES_Z_UP:
      return Axes::kZUp;
    case v1::AXES_GODOT:
      return Axes::kGodot;
    case v1::AXES_UNITY:
      return Axes::kUnity;
    case v1::AXES_UNITY_EXPORT:
      return Axes::kUnityExport;
    case v1::AXES_UNREAL:
      return Axes::kUnreal;
    default:
      throw InputError(Refusal::kInvalidValue, fmt::format("axes has the unknown value {}", static_cast<int>(axes)));
  }
}

Winding decode_winding(v1::Winding winding) {
  switch (winding) {
    case v1::WINDING_UNSPECIFIED:
      return Winding::kUsual;
    case v1::WINDING_COUNTERCLOCKWISE:
      return Winding::kCounterclockwise;
    case v1::WINDING_CLOCKWISE:
      return Winding::kClockwise;
    default:
      throw InputError(Refusal::kInvalidValue,
                       fmt::format("winding has the unknown value {}", static_cast<int>(winding)));
  }
}

}  // namespace droveway
