#include "host/levels/level.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "host/levels/extent.h"
#include "host/levels/gltf.h"
#include "host/levels/image.h"
#include "host/levels/ldtk.h"
#include "host/levels/lines.h"
#include "host/levels/moving_ai.h"
#include "host/levels/obj.h"
#include "host/levels/text_file.h"
#include "host/levels/tiled.h"
#include "host/levels/voxels.h"

namespace droveway {
namespace {

bool mentions(std::string_view text, std::string_view lower_case) {
  return !std::ranges::search(text, lower_case, {}, [](unsigned char letter) { return std::tolower(letter); }).empty();
}

Map map_of_letters(const std::filesystem::path& file, std::string_view text, const LevelOptions& options) {
  BlockedCells cells = parse_moving_ai_map(file, text);
  Map map = blaming(file, 0, [&] { return open_map({}, cells.columns, cells.rows, options.grid_scale()); });
  map.cells = std::move(cells);
  return map;
}

Map map_of_voxels(const std::filesystem::path& file, std::string_view text, const LevelOptions& options) {
  Voxels voxels = parse_voxel_map(file, text);
  Map map = blaming(file, 0, [&] { return open_map({}, voxels.columns, voxels.rows, options.grid_scale()); });
  map.air = {.bottom = 0, .top = static_cast<float>(voxels.layers) * map.cell_size, .voxels = std::move(voxels)};
  return map;
}

// An engine's name stands for what its exporters write, where the format leaves no doubt.
Axes axes_in_file(LevelFormat format, Axes given) {
  if (given == Axes::kGodot) return Axes::kYUp;  // only its arrays are wound the other way
  if (format != LevelFormat::kGltf) return given;
  return given == Axes::kUnity ? Axes::kUnityExport : given == Axes::kUnreal ? Axes::kYUp : given;
}

MeshOptions mesh_options_of(LevelFormat format, const LevelOptions& given) {
  const MeshOptions usual;
  return {.axes = axes_in_file(format, given.axes.value_or(usual.axes)),
          .winding = given.winding.value_or(usual.winding),
          .scale = given.scale.value_or(usual.scale),
          .cell_size = given.cell_size.value_or(usual.cell_size),
          .max_slope_degrees = given.max_slope_degrees.value_or(usual.max_slope_degrees),
          .step_height = given.step_height.value_or(usual.step_height),
          .head_room = given.head_room.value_or(usual.head_room),
          .min_island_area = given.min_island_area.value_or(usual.min_island_area),
          .baked_radius = given.baked_radius,
          .explains_islands = given.explains_islands};
}

void import_mesh(const std::filesystem::path& file, std::string_view bytes, const LevelOptions& options, Level& level) {
  const auto read_beside = [&](const std::filesystem::path& other) {
    if (!is_there(other)) refuse_file(other, 0, "is missing");
    level.files.push_back(other);
    return read_file(other);
  };
  const NameFilter filter(options.only, options.ignore);
  const Mesh mesh = level.format == LevelFormat::kGltf ? parse_gltf(file, bytes, read_beside, filter, level.notes)
                                                       : parse_obj(file, bytes, filter);
  const MeshOptions mesh_options = mesh_options_of(level.format, options);
  if (mesh_options.axes != Axes::kUnityExport && bytes.starts_with('#') &&
      mentions(bytes.substr(0, 100), "probuilder")) {
    level.notes.warnings.emplace_back(
        "ProBuilder negates x unless told not to. To agree with positions in Unity, give --axes unity-export");
  }
  level.map = blaming(file, 0, [&] { return map_of_mesh(mesh, mesh_options, &level.notes); });
}

}  // namespace

LevelFormat format_of(const std::filesystem::path& file, std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return LevelFormat::kPng;
  const std::string extension = file.extension().string();
  if (bytes.starts_with("glTF") || is_one_of(extension, {".gltf", ".glb"})) return LevelFormat::kGltf;
  if (is_one_of(extension, {".fbx", ".blend", ".dae", ".stl", ".ply", ".usd", ".usdz"})) {
    refuse_file(file, 0, "this kind of mesh is not supported; export it as glTF or OBJ");
  }
  if (is_one_of(extension, {".png", ".jpg", ".jpeg", ".bmp", ".tga", ".gif", ".tif", ".tiff", ".raw", ".r16"})) {
    refuse_file(file, 0, "this is not a PNG; save the image as one");
  }
  if (is_word(extension, ".obj")) return LevelFormat::kObj;
  if (is_one_of(extension, {".ldtk", ".ldtkl"})) return LevelFormat::kLdtk;
  if (is_one_of(extension, {".tmx", ".tmj"})) return LevelFormat::kTiled;

  const std::string_view start = bytes.substr(std::min(bytes.find_first_not_of(" \t\r\n\xEF\xBB\xBF"), bytes.size()));
  if (start.starts_with('<')) return LevelFormat::kTiled;
  if (start.starts_with('{') || is_word(extension, ".json")) {
    if (mentions(bytes, "\"accessors\"")) return LevelFormat::kGltf;
    if (mentions(bytes, "\"layerinstances\"")) return LevelFormat::kLdtk;
    // A stored map has no text of the user's own, and no quote within its bytes.
    return mentions(bytes, "\"layers\"") || mentions(bytes, "\"tilewidth\"") ? LevelFormat::kTiled
                                                                             : LevelFormat::kStored;
  }
  const std::string_view word = start.substr(0, start.find_first_of(" \t\r\n"));
  if (is_word(extension, ".3dmap") || is_one_of(word, {"voxel", "rev_voxel"})) return LevelFormat::kVoxels;
  if (is_word(extension, ".map") || is_one_of(word, {"type", "height", "width"})) return LevelFormat::kMovingAi;
  if (word.starts_with('#') || is_one_of(word, {"v", "o", "g", "mtllib"})) return LevelFormat::kObj;
  refuse_file(file, 0,
              "this is not a glTF or OBJ mesh, a Tiled map, an LDtk project, a PNG, a Moving AI map or a map from "
              "droveway import");
}

void check_options_apply(const std::filesystem::path& file, LevelFormat format, const LevelOptions& options) {
  const auto only = [&](bool applies, std::string_view to,
                        std::initializer_list<std::pair<std::string_view, bool>> given) {
    for (const auto& [key, is_given] : given) {
      if (is_given && !applies) refuse_file(file, 0, fmt::format("{} is only for {}", option_name(key), to));
    }
  };
  only(format != LevelFormat::kStored, "a level that has yet to be imported",
       {{"scale", options.scale.has_value()}, {"cell_size", options.cell_size.has_value()}});
  only(is_mesh(format), "meshes",
       {{"axes", options.axes.has_value()},
        {"winding", options.winding.has_value()},
        {"step_height", options.step_height.has_value()},
        {"head_room", options.head_room.has_value()},
        {"min_island_area", options.min_island_area.has_value()},
        {"baked_radius", options.baked_radius.has_value()}});
  const bool is_heightmap =
      format == LevelFormat::kPng && options.image.value_or(ImageKind::kHeights) == ImageKind::kHeights;
  only(is_mesh(format) || is_heightmap, "meshes and heightmaps",
       {{"max_slope_degrees", options.max_slope_degrees.has_value()}});
  only(is_heightmap, "heightmaps", {{"height", options.height.has_value()}});
  const bool has_layers = format == LevelFormat::kTiled || format == LevelFormat::kLdtk;
  only(has_layers, "Tiled maps and LDtk projects",
       {{"walls", !options.walls.empty()},
        {"wall_property", options.wall_property.has_value()},
        {"cost_property", options.cost_property.has_value()},
        {"no_walls", options.no_walls}});
  only(is_mesh(format) || format == LevelFormat::kLdtk, "meshes and LDtk projects", {{"only", !options.only.empty()}});
  only(is_mesh(format) || has_layers, "meshes, Tiled maps and LDtk projects", {{"ignore", !options.ignore.empty()}});
  only(format == LevelFormat::kPng, "images",
       {{"image", options.image.has_value()},
        {"mask_file", !options.mask_file.empty()},
        {"cost_file", !options.cost_file.empty()}});
  if ((format == LevelFormat::kPng || format == LevelFormat::kMovingAi || format == LevelFormat::kVoxels) &&
      options.cell_size.value_or(options.grid_scale()) != options.grid_scale()) {
    refuse_file(file, 0, "scale and cell_size differ, but in this format they are the same thing");
  }
  blaming(file, 0, [&] { check_option(options.scale ? "scale" : "cell_size", options.grid_scale(), 1e-6, 1e6); });
}

Level parse_level(const std::filesystem::path& file, std::string bytes, const LevelOptions& options) {
  Level level{.format = format_of(file, bytes), .files = {file}};
  check_options_apply(file, level.format, options);
  if (level.format != LevelFormat::kPng && !bytes.starts_with("glTF")) bytes = text_of(file, std::move(bytes));
  switch (level.format) {
    case LevelFormat::kMovingAi:
      level.map = map_of_letters(file, bytes, options);
      break;
    case LevelFormat::kVoxels:
      level.map = map_of_voxels(file, bytes, options);
      break;
    case LevelFormat::kObj:
    case LevelFormat::kGltf:
      import_mesh(file, bytes, options, level);
      break;
    case LevelFormat::kTiled:
      import_tiled(file, bytes, options, level);
      break;
    case LevelFormat::kLdtk:
      import_ldtk(file, bytes, options, level);
      break;
    case LevelFormat::kPng:
      import_image(file, bytes, options, level);
      break;
    case LevelFormat::kStored:
      refuse_file(file, 0, "this JSON is not a Tiled map");
  }
  return level;
}

Level read_level(const std::filesystem::path& file, const LevelOptions& options) {
  return parse_level(file, read_file(file), options);
}

std::string option_name(std::string_view key) {
  std::string flag(key);
  std::ranges::replace(flag, '_', '-');
  return fmt::format("--{} (map_options.{} in a scene)", flag, key);
}

}  // namespace droveway
