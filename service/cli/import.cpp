#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/ground/outline.h"
#include "host/levels/text_file.h"
#include "service/cli/commands.h"
#include "service/cli/output_file.h"
#include "service/viewer/map_picture.h"
#include "service/viewer/relief.h"
#include "service/wire/map_file.h"

namespace droveway {
namespace {

constexpr std::size_t kMostListed = 5;

void print_row(std::string_view label, std::string_view text) { fmt::print("{:<11}{}\n", label, text); }

std::string text_of(Spot spot, const Map& map) {
  return map.floors.count > 0 ? fmt::format("({:.2f}, {:.2f}, {:.2f})", spot.x, spot.y, spot.z)
                              : fmt::format("({:.2f}, {:.2f})", spot.x, spot.y);
}

void print_floors(const Map& map) {
  const Floors& floors = map.floors;
  if (floors.count == 0) {
    print_row("floors", "1, flat");
    return;
  }
  print_row("floors", fmt::format("{}, with steps of up to {:.2f} m", floors.count, floors.step_height));
  const std::size_t cells = floors.levels.size() / floors.count;
  for (int floor = 0; floor < floors.count; ++floor) {
    const std::span<const std::uint16_t> levels = std::span(floors.levels).subspan(floor * cells, cells);
    const auto count = std::ranges::count_if(levels, [](int level) { return level != Floors::kNoSurface; });
    if (count == 0) continue;
    const auto [lowest, highest] = range_of(levels);
    const auto height = [&](int level) { return floors.base + static_cast<float>(level) * floors.unit; };
    print_row("",
              fmt::format("floor {}: {:.1f} m², with z from {:.2f} to {:.2f}", floor,
                          static_cast<float>(count) * map.cell_size * map.cell_size, height(lowest), height(highest)));
  }
}

void print_map(const Map& map) {
  const Grid grid = grid_of(map);
  const auto& [low, high] = map.bounds;
  print_row("size", fmt::format("{:g} by {:g} m, from ({:g}, {:g}); {} by {} cells of {:.3g} m", high.x - low.x,
                                high.y - low.y, low.x, low.y, grid.columns, grid.rows, map.cell_size));
  print_floors(map);
  const auto blocked = std::ranges::count_if(map.cells.blocked, [](int cell) { return cell != 0; });
  if (blocked > 0 || !map.obstacles.empty()) {
    print_row("walls", fmt::format("{} blocked cells, {} exact shapes", blocked, map.obstacles.size()));
  }
  if (!map.costs.sixteenths.empty()) {
    const auto [least, most] = std::ranges::minmax(map.costs.sixteenths);
    print_row("costs", fmt::format("from {:g} to {:g}", least / 16.0, most / 16.0));
  }
}

void write_file(const std::filesystem::path& file, std::string_view bytes) { OutputFile(file).finish(bytes); }

template <class Item>
std::span<const Item> first_few(const std::vector<Item>& items) {
  return std::span(items).first(std::min(items.size(), kMostListed));
}

void print_survey(const Survey& found, const Map& map) {
  print_row("islands",
            fmt::format("{}{}", found.islands.size(), found.islands.size() > kMostListed ? "; the largest:" : ""));
  for (const Survey::Island& island : first_few(found.islands)) {
    print_row("", fmt::format("{:.1f} m² at {}", island.area, text_of(island.middle, map)));
  }
  // Rounded down, so that the radius as printed fits.
  const auto radius = [](const Survey::Narrows& place) { return std::floor(place.radius * 1000.0 + 1e-4) / 1000; };
  print_row("passages",
            found.narrows.empty()
                ? fmt::format("none under a radius of {:g} m lies between roomier places", found.widest_radius)
                : fmt::format("a radius of {:g} m fits all {}; the narrowest:", radius(found.narrows[0]),
                              found.narrows.size()));
  for (const Survey::Narrows& place : first_few(found.narrows)) {
    print_row("", fmt::format("radius {:g} m at {}", radius(place), text_of(place.position, map)));
  }
}

}  // namespace

void import_level(const ImportOptions& options) {
  LevelOptions explained = options.level;
  explained.explains_islands = true;
  const Level level = load_level(options.file, explained);
  std::filesystem::path out = options.out;
  if (out.empty() && level.format != LevelFormat::kStored) out = options.file.stem().concat(".map.json");
  check_outputs_are_separate(level.files, {out, options.png});
  for (const std::string& warning : level.notes.warnings)
    fmt::print(stderr, "{}: {}\n", options.file.string(), warning);
  const Survey found = survey(level.map);
  if (found.islands.empty()) refuse_file(options.file, 0, "there is no ground to walk on");

  const bool y_down =
      !is_mesh(level.format) && level.format != LevelFormat::kVoxels && level.format != LevelFormat::kStored;
  if (!out.empty()) write_file(out, stored_map(level.map));
  if (!options.png.empty()) write_file(options.png, draw_map(level.map, first_few(found.narrows), y_down).png());

  print_map(level.map);
  print_survey(found, level.map);
  for (const std::string& remark : level.notes.remarks) print_row("note", remark);
  if (!out.empty()) print_row("map", out.string());
  if (!options.png.empty()) print_row("picture", options.png.string() + (y_down ? ", with y down" : ", with y up"));
}

}  // namespace droveway
