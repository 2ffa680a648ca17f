#pragma once

#include <list>
#include <vector>

#include "host/row_pool.h"
#include "host/world/terrain.h"

namespace droveway {

// The flow fields in use: one per goal and size, however many orders share it, on only the tiles that they need.
class FieldCache {
 public:
  struct Field {
    Size size = 0;
    Goals goals;
    Range directory;
    std::vector<int> tiles;
    std::vector<TileRegion> served;  // sorted; the field is sure to reach these
    std::vector<TileRegion> wanted;  // to be served by the next solve
    int users = 0;
    std::uint64_t congestion_revision = 0;  // that it was last solved for, or found not to need
  };

  FieldCache(Terrain& terrain, Backend& backend) : terrain_(terrain), backend_(backend), tables_(backend.tables()) {}

  // The field lives until it has been released as often as acquired, and solve is called.
  Field* acquire(Size size, const Goals& goals);
  static void release(Field* field) { --field->users; }

  // Asks that the field reach this cell, which must be on an island of its goal.
  static void cover(Field& field, const Passage& passage, Cell cell);
  [[nodiscard]] static bool is_served(const Field& field, const Passage& passage, Cell cell);

  // Empties the fields that this tick's edits have outdated. Their users must ask for cover again.
  void drop_outdated();
  // Once per tick. Solves, in one batch, every field that has grown and some whose congestion has changed.
  void solve();

  [[nodiscard]] const std::list<Field>& all() const { return fields_; }

 private:
  void empty(Field& field);
  void refresh_congested();
  void grow(Field& field, bool repriced);
  void add_to_batch(const Field& field, const Passage& passage, const GoalCells& goal);

  Terrain& terrain_;
  Backend& backend_;
  Tables& tables_;
  std::list<Field> fields_;
  RowPool directory_rows_;
  RowPool tile_rows_;
  FieldBatch batch_;
  std::vector<Field*> congested_;
  int refresh_budget_ = 0;
};

}  // namespace droveway
