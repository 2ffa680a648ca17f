#include "host/levels/ldtk.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "host/levels/extent.h"
#include "host/levels/ldtk_project.h"
#include "host/levels/lines.h"
#include "host/levels/name_filter.h"
#include "host/levels/text_file.h"
#include "host/levels/tile_walls.h"
#include "host/limits.h"

namespace droveway::ldtk {
namespace {

struct PlacedLayer {
  const Node* node;
  Pixels corner;
  double tile_size;

  [[nodiscard]] std::string_view name() const { return node->text("identifier"); }
  [[nodiscard]] bool is_empty() const {
    return node->text("intgridcsv").find_first_not_of("0,") == std::string_view::npos &&
           node->child("gridtiles") == nullptr && node->child("entityinstances") == nullptr;
  }
};

// From the bottom up, without those that are ignored.
std::vector<PlacedLayer> layers_of(const Project& project, const LevelOptions& options) {
  std::vector<PlacedLayer> layers;
  NameFilter filter({}, options.ignore);
  for (const PlacedLevel& level : project.levels()) {
    for (const Node& layer : level.node->children | std::views::reverse) {
      if (layer.name != "layerinstances" || !filter.takes(filter.within({}, layer.text("identifier")))) continue;
      layers.push_back({&layer, level.corner + Pixels{layer.number("pxtotaloffsetx"), layer.number("pxtotaloffsety")},
                        static_cast<double>(layer.whole("gridsize", 1, 1 << 16))});
    }
  }
  return layers;
}

// Its value is under its own name, so that an error names it.
std::optional<Node> field_of(const Node& entity, const std::string& name) {
  for (const Node& field : entity.children) {
    if (field.name == "fieldinstances" && plain_key(field.text("identifier")) == plain_key(name) && field.has("value"))
      return Node{.file = field.file, .line = field.line, .values = {{name, std::string(field.text("value"))}}};
  }
  return std::nullopt;
}

struct Found {
  std::map<std::string, int> walls;  // by layer
  std::set<std::string> names;       // all that could be given to --walls
  std::set<std::string> warnings;
};

class LevelPainter {
 public:
  LevelPainter(const std::filesystem::path& file, const Project& project, const LevelOptions& options,
               MapPainter& painter)
      : file_(file),
        project_(project),
        options_(options),
        names_(file, options),
        painter_(painter),
        pixel_(options.grid_scale() / project.tile_size()) {}

  Found paint(const std::vector<PlacedLayer>& layers, Pixels low, Pixels high) && {
    blaming(file_, 0, [&] { fill_between_levels(low, high); });
    for (const PlacedLayer& layer : layers) {
      if (!layer.is_empty()) names_.note_layer(layer.name());
    }
    for (const PlacedLayer& layer : layers) {
      const std::string_view type = layer.node->text("type");
      if (type == "IntGrid") paint_values(layer);
      if (type == "Tiles") paint_tiles(layer);
      for (const Node& entity : layer.node->children) {
        if (entity.name == "entityinstances") paint_entity(layer, entity);
      }
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] Box box_of(Pixels corner, Pixels size) const {
    const auto metres = [&](Pixels at) {
      return Vec2{static_cast<float>(at.x * pixel_), static_cast<float>(at.y * pixel_)};
    };
    return {metres(corner), metres(corner + size)};
  }

  // In strips between the levels' left and right edges.
  void fill_between_levels(Pixels low, Pixels high) {
    std::vector<PlacedLevel> levels = project_.levels();
    std::ranges::sort(levels, {}, [](const PlacedLevel& level) { return level.corner.y; });
    std::set<double> edges;
    for (const PlacedLevel& level : levels) edges.insert({level.corner.x, level.corner.x + level.size.x});
    for (auto left = edges.begin(); *left < high.x; ++left) {
      double top = low.y;
      const auto fill_to = [&](double bottom) {
        if (bottom > top) painter_.add_wall(box_of({*left, top}, {*std::next(left) - *left, bottom - top}));
      };
      for (const PlacedLevel& level : levels) {
        if (*left < level.corner.x || *left >= level.corner.x + level.size.x) continue;
        fill_to(level.corner.y);
        top = std::max(top, level.corner.y + level.size.y);
      }
      fill_to(high.y);
    }
  }

  bool means_wall(std::string_view name) {
    if (!name.empty()) found_.names.emplace(name);
    return !options_.no_walls && names_.means_wall(name);
  }

  std::set<int> named_as_walls(const PlacedLayer& layer) {
    std::set<int> numbers;
    for (const auto& [number, names] : project_.names_in(*layer.node)) {
      if (std::ranges::count_if(names, [&](const std::string& name) { return means_wall(name); }) > 0)
        numbers.insert(number);
    }
    return numbers;
  }

  void add_wall(const PlacedLayer& layer, Pixels corner, Pixels size) {
    ++found_.walls[excerpt(layer.name())];
    blaming(*layer.node->file, layer.node->line, [&] { painter_.add_wall(box_of(layer.corner + corner, size)); });
  }

  // Where some values are named for walls, the others are such things as doors and water.
  void paint_values(const PlacedLayer& layer) {
    const Node& node = *layer.node;
    const std::set<int> walls = named_as_walls(layer);
    const bool takes_all = means_wall(layer.name()) && (walls.empty() || !options_.walls.empty());
    if (!takes_all && walls.empty()) return;
    if (!node.has("intgridcsv") && node.child("intgrid") != nullptr)
      node.refuse("this is from before LDtk 0.8; save it again");
    const std::int64_t columns = node.whole("cwid", 1, limits::kCells);
    const std::vector<int> values = whole_numbers(node, "intgridcsv", columns * node.whole("chei", 1, limits::kCells));
    std::set<int> others;
    for (std::int64_t index = 0; index < std::ssize(values); ++index) {
      if (values[index] == 0) continue;
      const auto [row, column] = std::div(index, columns);
      if (takes_all || walls.contains(values[index])) {
        add_wall(layer, Pixels{static_cast<double>(column), static_cast<double>(row)} * layer.tile_size,
                 {layer.tile_size, layer.tile_size});
      } else if (names_.means_wall(layer.name())) {
        others.insert(values[index]);
      }
    }
    if (others.empty()) return;
    found_.warnings.insert(
        fmt::format("in {0}, only the values that are named for walls block. To count all, give --walls {0}",
                    excerpt(layer.name())));
  }

  void paint_tiles(const PlacedLayer& layer) {
    const std::set<int> walls = named_as_walls(layer);
    const bool is_art = names_.is_art(layer.name());
    if (is_art) found_.warnings.insert(names_.art_warning(layer.name()));
    const bool takes_all = means_wall(layer.name()) && !is_art;
    for (const Node& tile : layer.node->children) {
      if (tile.name != "gridtiles" || !(takes_all || walls.contains(static_cast<int>(tile.whole("t", 0, INT32_MAX)))))
        continue;
      add_wall(layer, pair_in(tile, "px"), {layer.tile_size, layer.tile_size});
    }
  }

  static Pixels pair_in(const Node& node, std::string_view key) {
    const std::vector<std::string_view> words = words_of(node.text(key), ",");
    const auto number = [&](int index) {
      return words.size() == 2 ? number_in<double>(words[index]).value_or(NAN) : NAN;
    };
    if (!(std::abs(number(0)) + std::abs(number(1)) <= 1e10)) node.refuse(fmt::format("{} must be two numbers", key));
    return {number(0), number(1)};
  }

  void paint_entity(const PlacedLayer& layer, const Node& entity) {
    std::vector<std::string_view> names = words_of(entity.text("tags"), ",");
    names.insert(names.end(), {entity.text("identifier"), layer.name()});
    bool is_wall = std::ranges::count_if(names, [&](std::string_view name) { return means_wall(name); }) > 0;
    const std::string wall_key = options_.wall_property.value_or("collides");
    const std::string cost_key = options_.cost_property.value_or("cost");
    if (const auto field = field_of(entity, wall_key)) is_wall = !options_.no_walls && field->flag(wall_key);
    const auto cost = field_of(entity, cost_key);
    if (!is_wall && !cost) return;
    const Pixels size{entity.number("width", layer.tile_size), entity.number("height", layer.tile_size)};
    if (size.x <= 0 || size.y <= 0) entity.refuse("an entity's width and height must be over 0");
    const Pixels pivot = entity.has("pivot") ? pair_in(entity, "pivot") : Pixels{};
    const Pixels corner = pair_in(entity, "px") - Pixels{pivot.x * size.x, pivot.y * size.y};
    if (is_wall) {
      add_wall(layer, corner, size);
      return;
    }
    const double value = cost->number(cost_key);
    blaming(*cost->file, cost->line, [&] {
      check_option(cost_key, value, limits::kLeastAreaCost, limits::kAreaCost);
      painter_.set_cost(box_of(layer.corner + corner, size), static_cast<float>(value));
    });
  }

  const std::filesystem::path& file_;
  const Project& project_;
  const LevelOptions& options_;
  WallNames names_;
  MapPainter& painter_;
  double pixel_;  // in metres
  Found found_;
};

void report(const std::filesystem::path& file, const Found& found, const LevelOptions& options, Notes& notes) {
  const auto choices = [&] {
    std::vector<std::string> some;
    for (const std::string& name : found.names | std::views::take(60)) some.push_back(excerpt(name));
    return some.empty() ? "It has no layers"
                        : fmt::format("Its layers, values, entities and tags include {}", fmt::join(some, ", "));
  };
  for (const std::string& name : options.walls) {
    if (!is_one_of(name, found.names))
      refuse_file(file, 0, fmt::format("the project has nothing called {}. {}", excerpt(name), choices()));
  }
  if (found.walls.empty() && !options.no_walls) {
    refuse_file(file, 0,
                fmt::format("nothing says what blocks. Name it with {}, or pass --no-walls. {}", option_name("walls"),
                            choices()));
  }
  std::vector<std::string> sources;
  sources.reserve(found.walls.size());
  for (const auto& [layer, count] : found.walls) sources.push_back(fmt::format("{} parts of {}", count, layer));
  if (!sources.empty()) notes.remarks.push_back(fmt::format("walls come from {}", fmt::join(sources, ", ")));
  notes.warnings.insert(notes.warnings.end(), found.warnings.begin(), found.warnings.end());
}

}  // namespace
}  // namespace droveway::ldtk

namespace droveway {

void import_ldtk(const std::filesystem::path& file, std::string_view text, const LevelOptions& options, Level& level) {
  const ldtk::Project project(parse_document(file, text), options, level);
  const std::vector<ldtk::PlacedLayer> layers = ldtk::layers_of(project, options);
  ldtk::Pixels low{HUGE_VAL, HUGE_VAL};
  ldtk::Pixels high = -low;
  for (const ldtk::PlacedLevel& part : project.levels()) {
    low = {std::min(low.x, part.corner.x), std::min(low.y, part.corner.y)};
    high = {std::max(high.x, part.corner.x + part.size.x), std::max(high.y, part.corner.y + part.size.y)};
  }
  double finest = project.tile_size();
  for (const ldtk::PlacedLayer& layer : layers) {
    if (layer.node->text("type") == "IntGrid") finest = std::min(finest, layer.tile_size);
  }
  const double pixel = options.grid_scale() / project.tile_size();
  ldtk::Found found;
  level.map = paint_tile_map(file, low * pixel, high * pixel, static_cast<float>(finest * pixel), options,
                             [&](MapPainter& painter) {
                               found = ldtk::LevelPainter(file, project, options, painter).paint(layers, low, high);
                             });
  ldtk::report(file, found, options, level.notes);
}

}  // namespace droveway
