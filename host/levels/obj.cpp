#include "host/levels/obj.h"

#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <sstream>

#include "host/levels/lines.h"
#include "host/levels/text_file.h"
#include "host/limits.h"
#include "host/triangulate.h"

namespace droveway {
namespace {

using Words = std::span<const std::string_view>;

constexpr std::size_t kMostCorners = 1024;

// Statements that add no surface.
constexpr std::string_view kIgnored[] = {"vt",     "vn",  "vp",    "vc",       "vw",       "g",          "o",
                                         "s",      "mg",  "l",     "p",        "usemtl",   "mtllib",     "usemap",
                                         "maplib", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj",
                                         "cstype", "deg", "curv",  "curv2",    "parm",     "end",        "ctech"};

// tinyobjloader reads what it cannot parse as 0, and gives no lines. So it is shown only what has been checked.
struct Checked {
  std::stringstream text;
  std::vector<int> face_lines;
};

// The next statement, less its comment, and joined to the lines that a backslash carries it on to.
bool next_statement(Lines& lines, std::string& statement) {
  statement.clear();
  while (const auto line = lines.next()) {
    statement += line->substr(0, line->find('#'));
    const bool is_geometry = statement.starts_with('v') || statement.starts_with('f') || statement.starts_with("cu") ||
                             statement.starts_with("l ") || statement.starts_with("parm");
    if (!is_geometry || !statement.ends_with('\\')) return true;
    statement.back() = ' ';
  }
  return !statement.empty();
}

void check_vertex(const Lines& lines, Words numbers) {
  if (numbers.size() < 3) lines.refuse(fmt::format("a vertex needs 3 numbers, and has {}", numbers.size()));
  for (const std::string_view word : numbers.first(3)) {
    if (std::abs(number_in<double>(word).value_or(NAN)) < 1e30) continue;
    const bool has_comma = word.find(',') != std::string_view::npos;
    lines.refuse(excerpt(word) + " is not a finite number" + (has_comma ? "; write decimals with a point" : ""));
  }
}

void check_face(const Lines& lines, Words corners) {
  if (corners.size() < 3 || corners.size() > kMostCorners) {
    lines.refuse(fmt::format("a face needs from 3 to {} corners, and has {}", kMostCorners, corners.size()));
  }
  for (const std::string_view word : corners) {
    if (number_in<int>(word.substr(0, word.find('/'))).value_or(0) == 0 || std::ranges::count(word, '/') > 2 ||
        word.find_first_not_of("0123456789+-/") != std::string_view::npos) {
      lines.refuse(excerpt(word) + " is not a corner such as 7, -1, 7/2 or 7/2/5; vertices count from 1");
    }
  }
}

Checked check(Lines lines) {
  Checked checked;
  std::size_t triangles = 0;
  for (std::string statement; next_statement(lines, statement);) {
    const std::vector<std::string_view> words = words_of(statement);
    if (words.empty() || std::ranges::find(kIgnored, words[0]) != std::end(kIgnored)) continue;
    const Words rest = Words(words).subspan(1);
    if (words[0] == "v") {
      check_vertex(lines, rest);
      checked.text << "v " << rest[0] << ' ' << rest[1] << ' ' << rest[2] << '\n';
    } else if (words[0] == "f") {
      check_face(lines, rest);
      triangles += rest.size() - 2;
      if (triangles > limits::kMeshTriangles) {
        lines.refuse(fmt::format("there are over {} triangles", limits::kMeshTriangles), Refusal::kOverLimit);
      }
      checked.text << 'f';
      for (const std::string_view corner : rest) checked.text << ' ' << corner.substr(0, corner.find('/'));
      checked.text << '\n';
      checked.face_lines.push_back(lines.number());
    } else if (words[0] == "surf") {
      lines.refuse("free-form surfaces are not supported; export the level as polygons");
    } else {
      lines.refuse(excerpt(words[0]) + " is not an OBJ statement");
    }
  }
  return checked;
}

struct Polygons {
  std::vector<float> vertices;
  std::vector<int> corners;       // from 1, or as written if they reach back past the first vertex
  std::vector<std::size_t> ends;  // of each face's corners
};

Polygons load(std::istream& text) {
  tinyobj::callback_t calls;
  calls.vertex_cb = [](void* user, float x, float y, float z, float /*w*/) {
    std::vector<float>& vertices = static_cast<Polygons*>(user)->vertices;
    vertices.insert(vertices.end(), {x, y, z});
  };
  calls.index_cb = [](void* user, tinyobj::index_t* indices, int count) {
    Polygons& polygons = *static_cast<Polygons*>(user);
    const auto so_far = static_cast<int>(polygons.vertices.size() / 3);
    for (const tinyobj::index_t& index : std::span(indices, count)) {
      const int given = index.vertex_index;
      polygons.corners.push_back(given < 0 && given >= -so_far ? so_far + given + 1 : given);
    }
    polygons.ends.push_back(polygons.corners.size());
  };
  Polygons polygons;
  tinyobj::LoadObjWithCallback(text, calls, &polygons);
  return polygons;
}

// The face as seen along the axis nearest its normal, from the side that makes it counterclockwise.
std::vector<RingCorner> flatten(std::span<const int> face, std::span<const float> vertices) {
  const auto seen_along = [&](int axis, int corner) {
    const auto part = [&](int which) {
      return static_cast<double>(vertices[3 * (corner - 1) + which % 3]) - vertices[3 * (face[0] - 1) + which % 3];
    };
    return Vec<double>{part(axis + 1), part(axis + 2)};
  };
  std::array<double, 3> areas{};
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 2; i < face.size(); ++i) {
      areas[axis] += cross(seen_along(axis, face[i - 1]), seen_along(axis, face[i]));
    }
  }
  const auto axis =
      static_cast<int>(std::ranges::max_element(areas, {}, [](double area) { return std::abs(area); }) - areas.begin());
  std::vector<RingCorner> corners;
  corners.reserve(face.size());
  for (const int corner : face) {
    const Vec<double> at = seen_along(axis, corner);
    corners.push_back({static_cast<std::uint32_t>(corner - 1), {at.x, areas[axis] < 0 ? -at.y : at.y}});
  }
  return corners;
}

}  // namespace

Mesh parse_obj(const std::filesystem::path& file, std::string_view text) {
  Checked checked = check(Lines(file, text));
  if (checked.face_lines.empty()) refuse_file(file, 0, R"(there are no faces, which are lines that start with "f")");
  Polygons polygons = load(checked.text);
  Mesh mesh{.vertices = std::move(polygons.vertices)};
  const auto count = static_cast<int>(mesh.vertices.size() / 3);
  for (std::size_t index = 0; index < polygons.ends.size(); ++index) {
    const std::size_t start = index == 0 ? 0 : polygons.ends[index - 1];
    const auto face = std::span(polygons.corners).subspan(start, polygons.ends[index] - start);
    for (const int corner : face) {
      if (corner > 0 && corner <= count) continue;
      refuse_file(file, checked.face_lines[index],
                  corner < 0 ? fmt::format("vertex {} is before the first", corner)
                             : fmt::format("there is no vertex {}; the file has {}", corner, count));
    }
    // tinyobjloader's own triangulation can fill a concave face's notches.
    triangulate(flatten(face, mesh.vertices), mesh.indices);
  }
  return mesh;
}

}  // namespace droveway
