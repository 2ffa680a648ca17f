#pragma once

#include <list>
#include <optional>
#include <unordered_map>
#include <vector>

#include "host/fields/coverage.h"
#include "host/fields/sliced_field.h"
#include "host/model/budgets.h"
#include "host/routes/destinations.h"
#include "host/routes/routers.h"

namespace droveway {

// The flow fields: one per goal and router, however many orders share it, on only the tiles that they need.
// A field that is new, has grown or has had a major edit is solved within the tick, if it fits the budget. Any other is
// solved in slices, one field at a time (field_slices.cpp), while its agents go on with what they had. So is one that
// minor edits or congestion have only made rough, at a slower pace.
class FieldCache {
 public:
  FieldCache(Routers& routers, Destinations& destinations, Backend& backend, const Budgets& budgets);

  // Takes in this tick's edits, and mends fields as far as the budget goes.
  void begin_tick(std::uint64_t tick);
  // For a new field. There is none while others are in line for their first slices.
  [[nodiscard]] bool has_budget() const { return can_solve_at_once() && unready_count_ < kMostUnready; }
  [[nodiscard]] bool has_room() const { return tiles_in_use_ < budgets_.field_cache_tiles; }
  // For any router.
  [[nodiscard]] bool has_field(const Goals& goals) const;
  // Where a directory starts in which every tile is awaited.
  std::uint32_t coarse_directory();

  // Once it has been released as often as acquired, it is kept until an edit spoils it or its room is needed.
  Field* acquire(const std::shared_ptr<Router>& router, const Goals& goals);
  static void release(Field* field) { --field->users; }

  // Asks that the field reach this cell, from which its goal must be reachable. Call extend afterwards.
  static void cover(Field& field, Cell cell);
  // The same for all that another field reaches. Its agents may be anywhere on that one's tiles.
  static void cover(Field& field, const Field& other);
  // The field's agents have come from another, whose goal has moved. They may use that one until this is ready.
  static void take_over(Field& field, Field& other);
  void extend(Field& field, bool is_urgent);
  // An agent in a region that it serves has found no cell of it.
  void note_stray(Field& field);
  [[nodiscard]] static bool is_served(const Field& field, Cell cell);

  // Once per tick.
  void solve();

  [[nodiscard]] const std::list<Field>& all() const { return fields_; }
  // Hunts keep their fields in the same tables.
  FieldRows& rows() { return rows_; }
  GroundTiles& ground_tiles() { return ground_tiles_; }

 private:
  friend class Resume;

  static constexpr int kMostUnready = 4;
  // Finding a field's tiles takes about as long as solving one for so many nodes of search.
  static constexpr int kNodesPerTile = 64;

  // The field whose next version is being made.
  struct Slices {
    explicit Slices(const Grid& grid) : coverage(grid) {}

    Field* field = nullptr;
    bool has_tiles = false;  // `coverage` has found them
    Coverage coverage;
    std::shared_ptr<const Destination> goal;
  };

  [[nodiscard]] bool can_solve_at_once() const { return budget_ > 0 || is_turn_kept_; }
  [[nodiscard]] int search_nodes() const;
  Field& insert(Field field);
  void note_edits(Field& field);
  const std::shared_ptr<const Destination>& goal_of(Field& field);
  void extend_now(Field& field, bool is_urgent);
  // Returns false if its tiles are too many for that, or take too long to find.
  bool grow_at_once(Field& field, bool rethinks);
  // Those that it keeps or has been asked for.
  static void add_own_tiles(Field& field, TileSet& tiles);
  void await(Field& field, bool is_urgent);
  void evict();
  void expect_tiles(std::size_t count);
  void solve_at_once();

  // In field_slices.cpp.
  void solve_in_slices();
  Field* next_for_slices(bool is_due);
  void begin_slices(Field& field);
  // Takes its work off the budget, and returns true once it has found the tiles.
  bool find_slice(int& nodes);
  void end_slices();
  void drop_slices();

  Routers& routers_;
  Destinations& destinations_;
  Backend& backend_;
  Budgets budgets_;
  GroundTiles ground_tiles_;
  FieldRows rows_;
  std::list<Field> fields_;
  std::unordered_multimap<std::uint64_t, Field*> by_goals_;  // by their hash
  std::optional<Range> coarse_directory_;
  std::uint64_t tick_ = 0;
  std::size_t tiles_in_use_ = 0;  // by fields that have users; one that is unready counts as a tick's worth
  int unready_count_ = 0;
  std::int64_t budget_ = 0;
  bool is_turn_kept_ = false;  // for one order, after mending has spent the budget
  std::uint64_t turns_ = 0;
  Coverage coverage_;
  FieldBatch batch_;
  Slices slices_;
  SlicedField next_;
};

}  // namespace droveway
