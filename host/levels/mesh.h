#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/model/map.h"

// Triangle meshes, turned into floors with Recast's rasteriser.
namespace droveway {

struct Mesh {
  std::vector<float> vertices;         // x, y and z of each, in the source's axes and units
  std::vector<std::uint32_t> indices;  // three for each triangle, from 0
};

// Whose coordinates a mesh is in. Each comment gives our x, y and z in the source's, and the source's usual winding.
enum class Axes : std::uint8_t {
  kYUp,          // x, -z, y; counterclockwise. OBJ, glTF and Maya
  kZUp,          // x, y, z; counterclockwise. Blender, 3ds Max and Droveway
  kGodot,        // x, -z, y; clockwise
  kUnity,        // x, z, y; clockwise
  kUnreal,       // x, -y, z, in centimetres; counterclockwise
  kUnityExport,  // -x, z, y; counterclockwise. Unity's exporters negate x
};

// The way that a triangle's corners run, as its front is seen in the source's own editor.
enum class Winding : std::uint8_t {
  kUsual,  // that of the axes, unless over two thirds of the level ground would then face down
  kCounterclockwise,
  kClockwise,
};

// Lengths are in metres, whatever the source's unit.
struct MeshOptions {
  Axes axes = Axes::kYUp;
  Winding winding = Winding::kUsual;
  float scale = 0;      // metres in the source's unit; 0 means 1, or 0.01 for Unreal
  float cell_size = 0;  // 0 means 0.25, less if the steepest slope needs it, or more for a vast and plain level
  float max_slope_degrees = 45;
  float step_height = 0.5F;  // under half of head_room
  float head_room = 2;
  float min_island_area = 1;
  std::optional<float> baked_radius;  // it is a navigation mesh, which has had this much taken off its edges
  bool explains_islands = false;      // in the notes, at the cost of a second pass
};

// A point of the source as our x, y and z.
std::array<double, 3> from_source(const std::array<double, 3>& point, const MeshOptions& options);

// Told how many cells a map will have at least, counting each floor, before memory is taken for them. It may throw.
using AdmitCells = std::function<void(std::int64_t cells)>;

// What an importer has to tell the user.
struct Notes {
  std::vector<std::string> remarks;   // what it found, or left out
  std::vector<std::string> warnings;  // why the map may not be what was meant
};

// No radius is taken off the ground. Throws InputError.
Map map_of_mesh(const Mesh& mesh, MeshOptions options, Notes* notes = nullptr, const AdmitCells& admit = {});

}  // namespace droveway
