#pragma once

#include <optional>

#include "host/levels/document.h"
#include "host/levels/level.h"

namespace droveway::tiled {

// The two properties that matter.
struct Traits {
  std::optional<bool> blocks;
  std::optional<float> cost;

  [[nodiscard]] Traits or_else(const Traits& other) const {
    return {blocks ? blocks : other.blocks, cost ? cost : other.cost};
  }
};

// Of an object or a tile. Releases of Tiled differ on the key.
std::string_view class_of(const Node& node);

// All throw InputError, naming the file and line.
class TraitReader {
 public:
  // The projects that it reads are added to `files`.
  TraitReader(std::filesystem::path map, const LevelOptions& options, std::vector<std::filesystem::path>& files);

  // From a node's own properties.
  [[nodiscard]] Traits traits_of(const Node& node) const;
  // From one list of them.
  void add_traits(const Node& list, Traits& traits) const;
  // Tiled shows a class's defaults on all that has the class, and saves them only in the project.
  Traits defaults_of(std::string_view class_name);

 private:
  void read_projects();

  std::filesystem::path map_;
  std::string wall_property_;
  std::string cost_property_;
  std::vector<std::filesystem::path>& files_;
  bool has_read_projects_ = false;
  std::map<std::string, Node, std::less<>> classes_;
};

}  // namespace droveway::tiled
