#pragma once

#include <list>
#include <optional>
#include <vector>

#include "host/fields/ground_tiles.h"
#include "host/model/budgets.h"
#include "host/routes/portal_search.h"
#include "host/routes/routers.h"
#include "host/row_pool.h"

namespace droveway {

// The flow fields in use: one per goal and traveller, however many orders share it, on only the tiles that they need.
// A field that is new, has grown or has had a major edit is solved within the tick. One that minor edits or
// congestion have only made rough is solved again over several ticks, while agents go on using the old one.
class FieldCache {
 public:
  struct Field {
    std::shared_ptr<Router> router;
    Goals goals;
    Range directory;
    std::vector<int> tiles;               // sorted
    std::vector<Cell> served;             // by tile; the field is sure to reach the region of each
    std::vector<Cell> wanted;             // to be served once it is extended
    std::vector<int> wanted_tiles;        // likewise
    std::vector<Connection> connections;  // as they were when it was solved; see AgentState::connection
    std::optional<GoalCells> goal;        // none if an edit may have changed them
    Range goal_rows;                      // of the table of goal cells
    int users = 0;
    bool is_unsolved = false;
    bool is_broken = false;                 // by a major edit to its tiles
    bool may_go_further = false;            // an edit elsewhere may have opened a better way
    bool is_rough = false;                  // by a minor edit or congestion, or it lacks a margin
    std::uint64_t congestion_revision = 0;  // that it was last solved for, or found not to need
    std::uint64_t turn = 0;                 // the lowest is refreshed next
  };

  FieldCache(Routers& routers, Backend& backend, const Budgets& budgets)
      : routers_(routers),
        backend_(backend),
        tables_(backend.tables()),
        budgets_(budgets),
        ground_tiles_(tables_),
        crossed_(routers.grid()) {}

  // Takes in this tick's edits, and mends fields as far as the budget goes.
  void begin_tick();
  [[nodiscard]] bool has_budget() const { return budget_ > 0 || is_turn_kept_; }
  [[nodiscard]] bool has_room() const { return tile_count_ < budgets_.field_cache_tiles; }
  [[nodiscard]] bool has_field(Traveller traveller, const Goals& goals) const;

  // The field lives until it has been released as often as acquired, and solve is called.
  Field* acquire(const std::shared_ptr<Router>& router, const Goals& goals);
  static void release(Field* field) { --field->users; }

  // Asks that the field reach this cell, from which its goal must be reachable. Call extend afterwards.
  static void cover(Field& field, Cell cell);
  // The same for all that another field reaches. Its agents may be anywhere on that one's tiles.
  static void cover(Field& field, const Field& other);
  void extend(Field& field);
  [[nodiscard]] static bool is_served(const Field& field, Cell cell);

  // Once per tick.
  void solve();

  [[nodiscard]] const std::list<Field>& all() const { return fields_; }

 private:
  friend class Resume;

  // A field's next version, in rows of its own.
  struct Refresh {
    Field* field = nullptr;
    std::vector<int> tiles;
    std::vector<Connection> connections;
    FieldBatch batch;
    int work_left = 0;  // in tiles
  };

  // Fills crossed_ with the field's tiles, those that routes from `starts` cross, and a margin round the latter.
  void find_tiles(Field& field, std::span<const Cell> starts);
  // Fills rows_ with those of its tiles.
  void find_rows(const Field& field);
  // Brings its goal's cells up to date, in the back end too.
  void find_goal(Field& field);
  // Adds the field on these tiles, in the rows of rows_.
  void add_to_batch(Field& field, std::span<const int> tiles, FieldBatch& batch);
  void mark_unsolved(Field& field);
  void free_tiles(Field& field);
  void refresh();
  bool begin_refresh();
  void end_refresh();
  void drop_refresh();

  Routers& routers_;
  Backend& backend_;
  Tables& tables_;
  Budgets budgets_;
  GroundTiles ground_tiles_;
  RowPool goal_rows_;
  std::list<Field> fields_;
  RowPool directory_rows_;
  RowPool tile_rows_;
  std::size_t tile_count_ = 0;
  std::int64_t budget_ = 0;
  bool is_turn_kept_ = false;  // for one order, after mending has spent the budget
  std::uint64_t turns_ = 0;
  PortalSearch search_;
  TileSet crossed_;
  std::vector<std::int32_t> rows_;
  FieldBatch batch_;
  Refresh refresh_;
};

}  // namespace droveway
