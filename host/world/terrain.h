#pragma once

#include <map>
#include <memory>

#include "host/routes/router.h"

namespace droveway {

// The ground, and a router for each size of agent that has asked for one, kept in step with it.
class Terrain {
 public:
  Terrain(const Map& map, Tables& tables, int threads);

  Ground& ground() { return ground_; }
  [[nodiscard]] const Ground& ground() const { return ground_; }
  [[nodiscard]] const Grid& grid() const { return ground_.grid(); }
  [[nodiscard]] Size size_for(float radius) const { return size_of(radius, grid().cell_size); }

  // Rebuilds what edits have touched. What it changed adds up until end_tick.
  void update();
  // Up to date, and valid until end_tick. The ground must serve the size.
  Router& router(Size size);

  // Those that exist now, smallest first.
  [[nodiscard]] std::vector<const Passage*> passages() const;

  // The tiles rebuilt in this tick.
  [[nodiscard]] const TileSet& rebuilt() const { return rebuilt_; }
  // Whether this tick's edits could matter to a plan that uses these tiles.
  [[nodiscard]] bool has_changed(Size size, std::span<const int> tiles) const;
  [[nodiscard]] bool has_opened(Size size) const;

  void end_tick();

 private:
  struct Layer {
    Layer(const Ground& ground, Size size, Workers& workers) : router(ground, size, workers), changed(ground.grid()) {}
    Router router;
    TileSet changed;
    bool opened = false;
    std::uint64_t last_used = 0;
  };

  Workers workers_;
  Ground ground_;
  std::map<Size, Layer> layers_;
  TileSet rebuilt_;
  TileSet just_rebuilt_;
  std::uint64_t uses_ = 0;
};

}  // namespace droveway
