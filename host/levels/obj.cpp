#include "host/levels/obj.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "host/levels/extent.h"
#include "host/levels/lines.h"
#include "host/levels/text_file.h"
#include "host/triangulate.h"

namespace droveway {
namespace {

using Words = std::span<const std::string_view>;

constexpr std::size_t kMostCorners = 1024;

// Statements that add no surface.
constexpr std::string_view kIgnored[] = {"vt",    "vn",       "vp",       "vc",         "vw",        "s",      "mg",
                                         "l",     "p",        "usemtl",   "mtllib",     "usemap",    "maplib", "lod",
                                         "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "cstype", "deg",
                                         "curv",  "curv2",    "parm",     "end",        "ctech"};

bool is_ignored(std::string_view keyword) { return std::ranges::find(kIgnored, keyword) != std::end(kIgnored); }

bool starts_a_statement(std::string_view line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  return word == "v" || word == "f" || word == "g" || word == "o" || is_ignored(word);
}

// Hands out statements without their comments. A backslash carries one on to the next line, unless that starts another,
// as it does after a Windows folder's name.
class Statements {
 public:
  Statements(const std::filesystem::path& file, std::string_view text) : lines_(file, text), ahead_(lines_.next()) {}

  // The words last until the next call.
  std::optional<std::vector<std::string_view>> next() {
    if (!ahead_) return std::nullopt;
    line_ = lines_.number();
    text_.clear();
    for (bool goes_on = true; goes_on;) {
      text_ += ahead_->substr(0, ahead_->find('#'));
      ahead_ = lines_.next();
      goes_on = text_.ends_with('\\');
      if (goes_on) text_.back() = ' ';
      goes_on = goes_on && ahead_ && !starts_a_statement(*ahead_);
    }
    return words_of(text_);
  }
  [[nodiscard]] int line() const { return line_; }

 private:
  Lines lines_;
  std::optional<std::string_view> ahead_;
  std::string text_;
  int line_ = 0;
};

[[noreturn]] void refuse_statement(const std::string& why) { throw InputError(Refusal::kInvalidValue, why); }

// A face may come before its vertices, so they are joined at the end.
struct Polygons {
  struct Face {
    std::size_t end;  // of its corners
    int line;
  };

  void add_vertex(Words numbers) {
    if (numbers.size() < 3) refuse_statement(fmt::format("a vertex needs 3 numbers, and has {}", numbers.size()));
    for (const std::string_view word : numbers.first(3)) {
      const double number = number_in<double>(word).value_or(NAN);
      if (!(std::abs(number) < 1e30)) {
        const bool has_comma = word.find(',') != std::string_view::npos;
        refuse_statement(excerpt(word) + " is not a finite number" +
                         (has_comma ? "; write decimals with a point" : ""));
      }
      vertices.push_back(static_cast<float>(number));
    }
  }

  void add_face(Words words, int line) {
    if (words.size() < 3 || words.size() > kMostCorners)
      refuse_statement(fmt::format("a face needs from 3 to {} corners, and has {}", kMostCorners, words.size()));
    for (const std::string_view word : words) {
      const int given = number_in<int>(word.substr(0, word.find('/'))).value_or(0);
      if (given == 0 || std::ranges::count(word, '/') > 2 ||
          word.find_first_not_of("0123456789+-/") != std::string_view::npos) {
        refuse_statement(excerpt(word) + " is not a corner such as 7, -1, 7/2 or 7/2/5; vertices count from 1");
      }
      if (given < -vertex_count()) refuse_statement(fmt::format("vertex {} is before the first", given));
      corners.push_back(given < 0 ? vertex_count() + given + 1 : given);
    }
    faces.push_back({corners.size(), line});
    check_triangle_count(corners.size() - 2 * faces.size());
  }

  [[nodiscard]] int vertex_count() const { return static_cast<int>(vertices.size() / 3); }

  std::vector<float> vertices;
  std::vector<int> corners;  // from 1
  std::vector<Face> faces;
};

Polygons read_polygons(const std::filesystem::path& file, std::string_view text, NameFilter& filter) {
  Polygons polygons;
  NameFilter::Choice object;
  NameFilter::Choice group;
  Statements statements(file, text);
  while (const auto words = statements.next()) {
    if (words->empty() || is_ignored(words->front())) continue;
    const std::string_view keyword = words->front();
    const Words rest = Words(*words).subspan(1);
    blaming(file, statements.line(), [&] {
      if (keyword == "v") {
        polygons.add_vertex(rest);
      } else if (keyword == "f") {
        if (filter.takes(group)) polygons.add_face(rest, statements.line());
      } else if (keyword == "o") {
        group = object = filter.within({}, fmt::to_string(fmt::join(rest, " ")));
      } else if (keyword == "g") {  // one name with spaces, or several names
        group = filter.within(object, fmt::to_string(fmt::join(rest, " ")));
        for (const std::string_view name : rest) group = filter.within(group, name);
      } else {
        refuse_statement(keyword == "surf" ? "free-form surfaces are not supported; export the level as polygons"
                                           : excerpt(keyword) + " is not an OBJ statement");
      }
    });
  }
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

Mesh parse_obj(const std::filesystem::path& file, std::string_view text, NameFilter filter) {
  Polygons polygons = read_polygons(file, text, filter);
  filter.check_each_matched(file);
  if (polygons.faces.empty()) refuse_file(file, 0, R"(there are no faces, which are lines that start with "f")");
  const int count = polygons.vertex_count();
  Mesh mesh{.vertices = std::move(polygons.vertices)};
  std::size_t start = 0;
  for (const auto [end, line] : polygons.faces) {
    const auto face = std::span(polygons.corners).subspan(start, end - start);
    start = end;
    if (const int last = std::ranges::max(face); last > count)
      refuse_file(file, line, fmt::format("there is no vertex {}; the file has {}", last, count));
    triangulate(flatten(face, mesh.vertices), mesh.indices);
  }
  return mesh;
}

}  // namespace droveway
