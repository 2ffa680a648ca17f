#include "host/fields/sliced_field.h"

#include <algorithm>
#include <utility>

#include "host/fields/field_batch.h"

namespace droveway {

void SlicedField::begin(std::span<const int> tiles, const GoalCells& goal) {
  tiles_.assign(tiles.begin(), tiles.end());
  std::ranges::sort(tiles_);
  goal_rows_ = rows_.store(goal);
}

void SlicedField::begin(std::span<const int> tiles, const Quarry& quarry) {
  tiles_.assign(tiles.begin(), tiles.end());
  std::ranges::sort(tiles_);
  quarry_ = quarry;
}

// Tiles that this tick's edits have changed are filled again, since both ends of a step must agree on it.
bool SlicedField::fill(const std::shared_ptr<Router>& router, int& tiles) {
  if (is_solving_) return true;
  const std::span<const int> done = std::span(tiles_).first(filled_.size());
  clear(batch_, grid_);
  for (const int tile : router->edits().changed.tiles()) {
    const auto found = std::ranges::lower_bound(done, tile);
    if (found != done.end() && *found == tile) batch_.tiles.push_back({tile, filled_[found - done.begin()]});
  }
  std::ranges::sort(batch_.tiles, {}, &BatchTile::tile);
  for (; filled_.size() < tiles_.size() && tiles > 0; --tiles) {
    batch_.tiles.push_back({tiles_[filled_.size()], rows_.take()});
    filled_.push_back(batch_.tiles.back().row);
  }
  if (!batch_.tiles.empty()) {
    std::int32_t ground = 0;
    for (const BatchTile& tile : batch_.tiles) ground = ground_tiles_.update(router, {&tile.tile, 1});
    finish_batch_field(goal_rows_, ground, {}, batch_);
    batch_.fields[0].heeds_congestion = !quarry_;  // or a crowd would hide a hostile that is within sight
    backend_.fill_field(slicer_, batch_);
  }
  if (filled_.size() < tiles_.size()) return false;
  find_connections(router->passable(), tiles_, connections_);
  work_left_ = static_cast<int>(tiles_.size());
  begin_solving(quarry_);
  return true;
}

void SlicedField::begin_solving(std::optional<Quarry> quarry) {
  is_solving_ = true;
  clear(batch_, grid_);
  for (std::size_t place = 0; place < tiles_.size(); ++place) batch_.tiles.push_back({tiles_[place], filled_[place]});
  finish_batch_field(goal_rows_, kFilledIn, connections_, batch_);
  batch_.quarry = quarry;
  if (!tiles_.empty()) backend_.begin_field(slicer_, batch_);
}

bool SlicedField::solve(int& tiles) {
  const int work = std::min(tiles, work_left_);
  tiles -= std::max(work, 1);
  work_left_ -= work;
  if (work_left_ == 0) return true;
  if (work > 0) backend_.continue_field(slicer_, work);
  return false;
}

void SlicedField::hand_to(Field& field) {
  backend_.finish_field(slicer_);
  for (const int tile : field.tiles) rows_.set(field, tile, kUncoveredTile);
  for (const BatchTile& tile : batch_.tiles) rows_.set(field, tile.tile, tile.row);
  filled_.clear();
  field.tiles.swap(tiles_);
  field.connections.swap(connections_);
  drop();
}

void SlicedField::drop() {
  backend_.abandon_field(slicer_);
  for (const std::int32_t row : filled_) rows_.give_back(row);
  filled_.clear();
  rows_.give_back(std::exchange(goal_rows_, {}));
  is_solving_ = false;
}

}  // namespace droveway
