#pragma once

#include <memory>
#include <vector>

#include "host/fields/field_rows.h"
#include "host/fields/ground_tiles.h"

namespace droveway {

// A field's next version, made in rows of its own over several ticks: its tiles are filled, solved and swapped in. The
// tick on which each of those happens depends on counts alone, never on the back end.
class SlicedField {
 public:
  // Filling so many tiles takes about as long as solving one.
  static constexpr int kFilledPerSolved = 4;

  SlicedField(Backend& backend, Slicer slicer, const Grid& grid, FieldRows& rows, GroundTiles& ground_tiles)
      : backend_(backend), slicer_(slicer), grid_(grid), rows_(rows), ground_tiles_(ground_tiles) {}

  // The tiles are sorted. A field for a quarry starts from where that is once they have been filled.
  void begin(std::span<const int> tiles, const GoalCells& goal);
  void begin(std::span<const int> tiles, const Quarry& quarry);
  [[nodiscard]] const std::vector<int>& tiles() const { return tiles_; }
  [[nodiscard]] bool is_solving() const { return is_solving_; }

  // Each of these takes its work off a budget, and returns true once it has finished. Until the first has, it needs
  // calling on every tick.
  bool fill(const std::shared_ptr<Router>& router, int& tiles);
  bool solve(int& tiles);
  // Gives the field the new tiles and connections.
  void hand_to(Field& field);
  void drop();

 private:
  friend class Resume;

  void begin_solving(std::optional<Quarry> quarry);

  Backend& backend_;
  Slicer slicer_;
  const Grid& grid_;
  FieldRows& rows_;
  GroundTiles& ground_tiles_;
  Range goal_rows_;
  std::optional<Quarry> quarry_;
  std::vector<int> tiles_;
  std::vector<std::int32_t> filled_;  // the rows of the first tiles
  std::vector<Connection> connections_;
  FieldBatch batch_;
  bool is_solving_ = false;
  int work_left_ = 0;  // in tiles
};

}  // namespace droveway
