#include "host/routes/smoothing.h"

namespace droveway {

void pull_taut(const WallIndex& walls, float radius, std::vector<Vec2>& path) {
  // A cut can bring a further corner into view, so go round until nothing is dropped.
  for (std::size_t before = 0; path.size() != before && path.size() > 2;) {
    before = path.size();
    std::size_t kept = 1;
    for (std::size_t index = 1; index + 1 < path.size(); ++index) {
      if (!walls.is_clear(path[kept - 1], path[index + 1], radius)) path[kept++] = path[index];
    }
    path[kept++] = path.back();
    path.resize(kept);
  }
}

}  // namespace droveway
