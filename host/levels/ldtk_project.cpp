#include "host/levels/ldtk_project.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/levels/lines.h"
#include "host/levels/name_filter.h"
#include "host/levels/text_file.h"

namespace droveway::ldtk {
namespace {

constexpr std::size_t kMostLevels = 1024;
constexpr int kFarthestPixel = 1 << 30;

struct Entry {
  const Node* world;
  const Node* level;

  // In a linear layout, levels have an order and no places.
  [[nodiscard]] bool has_place() const { return !world->text("worldlayout").starts_with("Linear"); }
  [[nodiscard]] bool shares_ground_with(const Entry& other) const {
    return level == other.level ||
           (world == other.world && has_place() && level->number("worlddepth") == other.level->number("worlddepth"));
  }
};

std::vector<Entry> entries_of(const Node& root) {
  if (root.child("layerinstances") != nullptr) return {{&root, &root}};
  std::vector<Entry> entries;
  for (const Node& part : root.children) {
    if (part.name == "levels") entries.push_back({&root, &part});
    if (part.name != "worlds") continue;
    for (const Node& level : part.children) {
      if (level.name == "levels") entries.push_back({&part, &level});
    }
  }
  return entries;
}

// Those that the options take, and that lie on the same ground as the first of them.
std::vector<Entry> chosen_entries(const Node& root, const LevelOptions& options, Notes& notes) {
  std::vector<Entry> entries = entries_of(root);
  NameFilter only(options.only, {});
  NameFilter ignore({}, options.ignore);  // its names may be those of layers
  std::erase_if(entries, [&](const Entry& entry) {
    const auto takes = [&](NameFilter& filter) {
      return filter.takes(
          filter.within(filter.within({}, entry.world->text("identifier")), entry.level->text("identifier")));
    };
    return !takes(only) || !takes(ignore);
  });
  only.check_each_matched(*root.file);
  if (entries.empty()) root.refuse("the project has no levels");
  const Entry first = entries.front();
  const auto others =
      std::ranges::stable_partition(entries, [&](const Entry& entry) { return entry.shares_ground_with(first); });
  if (!others.empty()) {
    notes.warnings.push_back(
        fmt::format("levels left out, as they are not on the same ground as {}: {}, such as {}. Choose with {}",
                    excerpt(first.level->text("identifier")), others.size(),
                    excerpt(others.front().level->text("identifier")), option_name("only")));
  }
  entries.erase(others.begin(), others.end());
  if (entries.size() > kMostLevels)
    root.refuse(fmt::format("there are over {} levels", kMostLevels), Refusal::kOverLimit);
  return entries;
}

Project::Names names_of_values(const Node& layer) {
  std::map<std::string_view, std::string_view> groups;
  for (const Node& group : layer.children) {
    if (group.name == "intgridvaluesgroups") groups[group.text("uid")] = group.text("identifier");
  }
  Project::Names names;
  for (const Node& value : layer.children) {
    if (value.name != "intgridvalues") continue;
    const auto number =
        static_cast<int>(value.has("value") ? value.whole("value", 0, INT32_MAX) : std::ssize(names) + 1);
    names[number] = {std::string(value.text("identifier")), std::string(groups[value.text("groupuid")].substr(0, 256))};
  }
  return names;
}

}  // namespace

std::vector<int> whole_numbers(const Node& node, std::string_view key, std::optional<std::size_t> count) {
  std::vector<int> numbers;
  for (const std::string_view word : words_of(node.text(key), ",")) {
    const std::optional<int> number = number_in<int>(word);
    if (!number) node.refuse(fmt::format("{} holds {}, which is not a whole number", key, excerpt(word)));
    numbers.push_back(*number);
  }
  if (count && numbers.size() != count)
    node.refuse(fmt::format("{} has {} numbers, and needs {}", key, numbers.size(), *count));
  return numbers;
}

Project::Project(Node root, const LevelOptions& options, Level& level) : root_(std::move(root)) {
  if (const Node* const definitions = root_.child("defs")) read_definitions(*definitions);
  for (const Entry& entry : chosen_entries(root_, options, level.notes)) {
    const auto pixels = [&](std::string_view key, int least) {
      return static_cast<double>(entry.level->whole(key, least, kFarthestPixel));
    };
    Pixels corner;
    if (entry.has_place() && entry.level->has("worldx"))
      corner = {pixels("worldx", -kFarthestPixel), pixels("worldy", -kFarthestPixel)};
    if (corner.x == -1 && corner.y == -1) corner = {};  // the mark of a linear layout, in a level's own file
    const bool is_separate = entry.level->child("layerinstances") == nullptr && entry.level->has("externalrelpath");
    levels_.push_back({is_separate ? &read_level_file(*entry.level, level) : entry.level,
                       corner,
                       {pixels("pxwid", 1), pixels("pxhei", 1)}});
  }
}

void Project::read_definitions(const Node& definitions) {
  for (const Node& part : definitions.children) {
    if (part.name == "layers") names_[std::string(part.text("uid"))] = names_of_values(part);
    if (part.name != "tilesets") continue;
    Names& names = names_[std::string(part.text("uid"))];
    for (const Node& tag : part.children) {
      if (tag.name != "enumtags") continue;
      for (const int tile : whole_numbers(tag, "tileids"))
        names[tile].emplace_back(tag.text("enumvalueid").substr(0, 256));
    }
  }
}

const Node& Project::read_level_file(const Node& entry, Level& level) {
  const std::filesystem::path file = entry.file_named_by("externalrelpath");
  if (!is_there(file)) entry.refuse(fmt::format("the level's file {} is missing", file.string()));
  if (std::ranges::count(level.files, file) > 0)
    entry.refuse(fmt::format("two levels share the file {}", file.string()));
  level.files.push_back(file);
  return separate_files_.emplace_back(parse_document(file, read_text_file(file)));
}

double Project::tile_size() const {
  if (root_.has("defaultgridsize")) return static_cast<double>(root_.whole("defaultgridsize", 1, kFarthestPixel));
  const Node* const layer = levels_.front().node->child("layerinstances");
  return layer != nullptr ? static_cast<double>(layer->whole("gridsize", 1, kFarthestPixel)) : 1;
}

const Project::Names& Project::names_in(const Node& layer) const {
  static const Names none;
  const auto found = names_.find(layer.text(layer.text("type") == "Tiles" ? "tilesetdefuid" : "layerdefuid"));
  return found == names_.end() ? none : found->second;
}

}  // namespace droveway::ldtk
