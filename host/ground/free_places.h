#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "host/ground/cell_flood.h"

namespace droveway {

// Deals out places on the ground to bodies, so that none is put on another. It must not outlast an edit.
class FreePlaces {
 public:
  // `load(box)` is called before a part of the map is first looked at. It is to add the bodies whose centres are there.
  FreePlaces(const FloorHeights& heights, float largest_radius, std::function<void(const Box&)> load = {});

  void add(Spot place, float radius);
  // With a little overlap allowed.
  bool is_free(Spot place, float radius);
  // About the nearest free place that can be walked to from a cell, if there is one within `most`. It does not add it.
  // Calls from the same cell, one after another, go on with one search.
  std::optional<Spot> find(const PassableCells& passable, Cell from, float radius, float most);

 private:
  struct Body {
    Spot place;
    float radius;
  };

  [[nodiscard]] std::int64_t square_of(Vec2 point, int east = 0, int north = 0) const;

  const FloorHeights& heights_;
  float largest_radius_;
  float side_;  // of a square, which no body is wider than
  std::function<void(const Box&)> load_;
  TileSet loaded_;
  std::unordered_map<std::int64_t, std::vector<Body>> squares_;
  std::optional<CellFlood> flood_;
  std::pair<const PassableCells*, Cell> flood_from_{};
  std::int64_t cells_left_ = 0;
};

}  // namespace droveway
