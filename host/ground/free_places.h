#pragma once

#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "host/ground/cell_flood.h"

namespace droveway {

// Deals out places on the ground to bodies, so that none is put on another. It must not outlast an edit.
class FreePlaces {
 public:
  // Is called before parts of the map are first looked at, and is to add at least the bodies whose centres are there.
  using Load = std::function<void(std::span<const Box>)>;

  FreePlaces(const FloorHeights& heights, float largest_radius, Load load = {});

  // Loads at once what is round these, which saves a GPU many small calls.
  void expect(std::span<const Vec2> places);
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

  const FloorHeights& heights_;
  float side_;  // of a square, which no body is wider than
  Load load_;
  std::unordered_set<std::int64_t> loaded_;  // blocks of squares
  std::unordered_map<std::int64_t, std::vector<Body>> squares_;
  std::optional<CellFlood> flood_;
  std::pair<const PassableCells*, Cell> flood_from_{};
  std::int64_t cells_left_ = 0;
};

}  // namespace droveway
