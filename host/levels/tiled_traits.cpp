#include "host/levels/tiled_traits.h"

#include <set>

#include "host/levels/extent.h"
#include "host/levels/text_file.h"
#include "host/limits.h"

namespace droveway::tiled {
namespace {

// A property as a node whose value is under its own name, so that an error names it.
std::optional<Node> find_property(const Node& list, const std::string& name) {
  const auto found = [&](const Node& at, std::string_view value) {
    return Node{.file = at.file, .line = at.line, .values = {{name, std::string(value)}}};
  };
  // JSON from before Tiled 1.2 has them as the keys of one object.
  if (!list.has("value")) {
    if (const std::string key = plain_key(name); list.has(key)) return found(list, list.text(key));
  } else if (plain_key(list.text("name")) == plain_key(name)) {
    return found(list, list.text("value"));
  }
  for (const Node& entry : list.children) {
    if (entry.name == "property" && plain_key(entry.text("name")) == plain_key(name)) {
      return found(entry, entry.text(entry.has("value") ? "value" : "text"));
    }
  }
  return std::nullopt;
}

// Those in the nearest folder that has any, from the map's own upward.
std::set<std::filesystem::path> projects_over(const std::filesystem::path& map) {
  std::set<std::filesystem::path> projects;
  for (auto folder = absolute(map).lexically_normal(); projects.empty() && folder.has_relative_path();) {
    folder = folder.parent_path();
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
      if (entry.path().extension() == ".tiled-project" && entry.is_regular_file(unreadable))
        projects.insert(entry.path());
    }
  }
  return projects;
}

}  // namespace

std::string_view class_of(const Node& node) { return node.text(node.has("class") ? "class" : "type"); }

TraitReader::TraitReader(std::filesystem::path map, const LevelOptions& options,
                         std::vector<std::filesystem::path>& files)
    : map_(std::move(map)),
      wall_property_(options.wall_property.value_or("collides")),
      cost_property_(options.cost_property.value_or("cost")),
      files_(files) {}

void TraitReader::add_traits(const Node& list, Traits& traits) const {
  if (const auto wall = find_property(list, wall_property_)) {
    traits.blocks = wall->text(wall_property_).empty() || wall->flag(wall_property_);
  }
  if (const auto cost = find_property(list, cost_property_)) {
    const double value = cost->number(cost_property_);
    blaming(*cost->file, cost->line,
            [&] { check_option(cost_property_, value, limits::kLeastAreaCost, limits::kAreaCost); });
    traits.cost = static_cast<float>(value);
  }
}

Traits TraitReader::traits_of(const Node& node) const {
  Traits traits;
  for (const Node& list : node.children) {
    if (list.name == "properties") add_traits(list, traits);
  }
  return traits;
}

void TraitReader::read_projects() {
  has_read_projects_ = true;
  for (const std::filesystem::path& file : projects_over(map_)) {
    files_.push_back(file);
    for (const Node& type : parse_document(file, read_text_file(file)).children) {
      if (type.name == "propertytypes" && type.text("type") == "class") classes_.emplace(type.text("name"), type);
    }
  }
}

Traits TraitReader::defaults_of(std::string_view class_name) {
  Traits traits;
  if (!class_name.empty() && !has_read_projects_) read_projects();
  const auto found = classes_.find(class_name);
  if (found == classes_.end()) return traits;
  for (const Node& member : found->second.children) {
    // A number that nobody has given a default is 0, which is no cost.
    if (plain_key(member.text("name")) != plain_key(cost_property_) || member.text("value") != "0")
      add_traits(member, traits);
  }
  return traits;
}

}  // namespace droveway::tiled
