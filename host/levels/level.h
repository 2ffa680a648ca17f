#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/levels/mesh.h"

// A level's file, in any format that has an importer. docs/levels.md describes the options.
namespace droveway {

enum class LevelFormat : std::uint8_t { kMovingAi, kVoxels, kObj, kGltf, kTiled, kLdtk, kPng, kStored };

inline bool is_mesh(LevelFormat format) { return format == LevelFormat::kObj || format == LevelFormat::kGltf; }

enum class ImageKind : std::uint8_t { kMask, kCosts, kHeights };

// One that the file's format has no use for is refused.
struct LevelOptions {
  std::optional<float> scale;  // metres in a mesh's unit, a tile's width, a pixel, a letter or a voxel
  std::optional<float> cell_size;

  std::optional<Axes> axes;
  std::optional<Winding> winding;
  std::optional<float> max_slope_degrees;  // of a heightmap too
  std::optional<float> step_height;
  std::optional<float> head_room;
  std::optional<float> min_island_area;
  std::optional<float> baked_radius;
  bool explains_islands = false;  // as in MeshOptions, and for a heightmap too

  std::vector<std::string> only;    // parts of a mesh, or levels of an LDtk project
  std::vector<std::string> ignore;  // those, or layers

  std::vector<std::string> walls;  // layers, classes and values
  std::optional<std::string> wall_property;
  std::optional<std::string> cost_property;
  bool no_walls = false;

  std::optional<ImageKind> image;
  std::optional<float> height;  // of white, above black
  std::filesystem::path mask_file;
  std::filesystem::path cost_file;

  // Of a tile, a pixel, a letter or a voxel.
  [[nodiscard]] float grid_scale() const { return scale.value_or(cell_size.value_or(1)); }
};

struct Level {
  Map map;
  LevelFormat format = LevelFormat::kStored;
  Notes notes;
  std::vector<std::filesystem::path> files;  // every one that was read
};

// All throw InputError, naming the file.

// By the bytes where they can tell, and else by the name.
LevelFormat format_of(const std::filesystem::path& file, std::string_view bytes);

void check_options_apply(const std::filesystem::path& file, LevelFormat format, const LevelOptions& options);

// Not for a stored map, which is a message: see service/wire/map_file.h.
Level parse_level(const std::filesystem::path& file, std::string bytes, const LevelOptions& options);

Level read_level(const std::filesystem::path& file, const LevelOptions& options = {});

// An option, as both the command line and a scene spell it.
std::string option_name(std::string_view key);

}  // namespace droveway
