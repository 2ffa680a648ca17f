#pragma once

#include <deque>
#include <set>

#include "host/levels/document.h"
#include "host/levels/level.h"

namespace droveway::ldtk {

using Pixels = Vec<double>;

struct PlacedLevel {
  const Node* node;  // with its layers
  Pixels corner;
  Pixels size;
};

// The levels of an LDtk project that make one map, and what it calls the things in them.
// All throw InputError, naming the file and line.
class Project {
 public:
  // It adds to the level's files and warnings.
  Project(Node root, const LevelOptions& options, Level& level);
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;

  [[nodiscard]] const std::vector<PlacedLevel>& levels() const { return levels_; }
  // In pixels.
  [[nodiscard]] double tile_size() const;
  // For each value of an IntGrid layer, its name and its group's; or for each tile of a tile layer, its enum tags.
  using Names = std::map<int, std::vector<std::string>>;
  [[nodiscard]] const Names& names_in(const Node& layer) const;

 private:
  void read_definitions(const Node& definitions);
  const Node& read_level_file(const Node& entry, Level& level);

  Node root_;
  std::deque<Node> separate_files_;
  std::vector<PlacedLevel> levels_;
  std::map<std::string, Names, std::less<>> names_;  // by the uid of a layer or a tileset
};

// A JSON array of so many whole numbers, or with no count, of any number.
std::vector<int> whole_numbers(const Node& node, std::string_view key, std::optional<std::size_t> count = {});

}  // namespace droveway::ldtk
