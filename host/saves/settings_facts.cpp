#include <cstring>

#include "host/saves/facts.h"

namespace droveway {
namespace {

static_assert(static_cast<int>(Sharing::kProgressive) == 2, "it is saved by its number");

template <class Value>
void write_cells(int columns, int rows, int layers, const std::vector<Value>& values, saved::Cells& message) {
  message.set_columns(columns);
  message.set_rows(rows);
  message.set_layers(layers);
  if (!values.empty()) message.set_values(values.data(), values.size() * sizeof(Value));
}

void write_map(const Map& map, saved::Map& message) {
  for (const Vec2 corner : {map.bounds.min, map.bounds.max}) append(corner, *message.mutable_bounds());
  message.set_cell_size(map.cell_size);
  write_cells(map.cells.columns, map.cells.rows, 0, map.cells.blocked, *message.mutable_blocked());
  for (const Shape& shape : map.obstacles) write_shape(shape, *message.add_obstacles());
  write_cells(map.costs.columns, map.costs.rows, 0, map.costs.sixteenths, *message.mutable_costs());
  const Floors& floors = map.floors;
  write_cells(floors.columns, floors.rows, floors.count, floors.levels, *message.mutable_levels());
  message.set_step_height(floors.step_height);
  message.set_head_room(floors.head_room);
  message.set_level_base(floors.base);
  message.set_level_unit(floors.unit);
  const Air& air = map.air;
  if (air.bottom) message.set_air_bottom(*air.bottom);
  if (air.top) message.set_air_top(*air.top);
  if (air.wall_height) message.set_wall_height(*air.wall_height);
  write_cells(air.voxels.columns, air.voxels.rows, air.voxels.layers, air.voxels.solid, *message.mutable_voxels());
  for (const Vec3 corner : air.triangles) append(corner, *message.mutable_triangles());
}

template <class Value>
std::vector<Value> values_of(const saved::Cells& message) {
  require_saved(message.values().size() % sizeof(Value) == 0, "the map");
  std::vector<Value> values(message.values().size() / sizeof(Value));
  if (!values.empty()) std::memcpy(values.data(), message.values().data(), message.values().size());
  return values;
}

Map read_map(const saved::Map& message) {
  const auto& bounds = message.bounds();
  const auto& corners = message.triangles();
  require_saved(bounds.size() == 4 && corners.size() % 3 == 0, "the map");
  const saved::Cells& levels = message.levels();
  const saved::Cells& voxels = message.voxels();
  Map map{.bounds = {{bounds[0], bounds[1]}, {bounds[2], bounds[3]}},
          .cell_size = message.cell_size(),
          .cells = {message.blocked().columns(), message.blocked().rows(), values_of<std::uint8_t>(message.blocked())},
          .costs = {message.costs().columns(), message.costs().rows(), values_of<std::uint8_t>(message.costs())},
          .floors = {levels.columns(), levels.rows(), levels.layers(), message.step_height(), message.head_room(),
                     message.level_base(), message.level_unit(), values_of<std::uint16_t>(levels)},
          .air = {maybe(message.has_air_bottom(), message.air_bottom()),
                  maybe(message.has_air_top(), message.air_top()),
                  maybe(message.has_wall_height(), message.wall_height()),
                  {voxels.columns(), voxels.rows(), voxels.layers(), values_of<std::uint8_t>(voxels)}}};
  for (const saved::Shape& shape : message.obstacles()) map.obstacles.push_back(read_shape(shape));
  for (int place = 0; place < corners.size(); place += 3)
    map.air.triangles.push_back({corners[place], corners[place + 1], corners[place + 2]});
  return map;
}

}  // namespace

void write_settings(const WorldParts& world, saved::Settings& message) {
  const WorldSettings& settings = world.settings;
  message.set_tick_rate(settings.tick_rate);
  message.set_plain_orca(settings.avoidance == Avoidance::kPlainOrca);
  message.set_settle_seconds(settings.settle_seconds);
  message.set_search_nodes(settings.budgets.search_nodes);
  message.set_sharing(static_cast<std::uint32_t>(settings.budgets.sharing));
  message.set_field_tiles(settings.budgets.field_tiles);
  message.set_field_cache_tiles(settings.budgets.field_cache_tiles);
  write_map(world.ground.map(), *message.mutable_map());
}

WorldSettings read_settings(const saved::Settings& message) {
  require_saved(message.sharing() <= static_cast<std::uint32_t>(Sharing::kProgressive), "the sharing of searches");
  return {.tick_rate = message.tick_rate(),
          .map = read_map(message.map()),
          .avoidance = message.plain_orca() ? Avoidance::kPlainOrca : Avoidance::kCrowd,
          .settle_seconds = message.settle_seconds(),
          .budgets = {message.search_nodes(), static_cast<Sharing>(message.sharing()), message.field_tiles(),
                      message.field_cache_tiles()}};
}

}  // namespace droveway
