#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/shape.h"

namespace droveway {

// Where to measure a crowd. Fields mirror Measures in scene.proto, which documents them.
struct Measures {
  struct Line {
    std::string name;
    Vec2 from;
    Vec2 to;
    std::optional<float> z;
  };

  struct Region {
    std::string name;
    Shape shape;
    std::optional<float> z;
  };

  [[nodiscard]] bool empty() const { return lines.empty() && areas.empty(); }

  double sample_seconds = 1;
  std::vector<Line> lines;
  std::vector<Region> areas;
};

}  // namespace droveway
