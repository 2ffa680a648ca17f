#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/backend_choice.h"
#include "kernels/bulk.h"
#include "kernels/patch.h"
#include "kernels/picture.h"
#include "kernels/records.h"
#include "kernels/table.h"

namespace droveway {

// A world's data as the stages see it. The host holds the master copy, except of the solved field tiles and of the
// tables that have the mirror.
struct Tables {
  Tables() = default;
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;

  mutable Mirror mirror;

  // By handle.
  Table<AgentState> states{mirror};
  Table<Facing> facings{mirror};
  Table<Mark> marks{mirror};
  Table<AgentTraits> traits;
  Table<Waypoint> waypoints{mirror};  // as far as the last handle that has had a route

  Table<Handle> by_id;   // see Shot
  Table<WayAhead> ways;  // one for each agent that has a route

  // By handle, for every agent or else for none.
  Table<Conduct> conducts;
  Table<Reaction> reactions{mirror};
  Table<Hunt> hunts;
  Table<Shortcut> shortcuts;
  Table<QuarryTile> quarry_tiles;  // the back end fills it, and makes it grow

  // Empty in a world that has had no flyer.
  Table<std::uint32_t> flight_rows;  // by handle: a flyer's row in these two
  Table<Flight> flights;
  Table<Course> courses;

  Table<Plan> plans;
  Table<Goal> goals;
  Table<Vec2> goal_corners;
  Table<Gathering> gatherings;
  Table<Leg> legs;
  Table<Place> places;  // by handle, for those whose Leg keeps places
  Table<Tread> treads;  // by Grid::index_of; none for a map with no heights
  Table<Wall> walls;
  Table<WallRef> wall_refs;
  Table<Range> wall_buckets;
  Table<std::int32_t> gap_directory;  // see GapsView
  Table<GapTile> gap_tiles;
  Table<std::int32_t> field_directory;    // per field and map tile: a row, or see kAwaitedTile
  Table<FieldTile> field_tiles;           // the back end fills it, and makes it grow
  Table<std::uint32_t> ground_directory;  // per traveller and map tile: a row
  Table<GroundTile> ground_tiles;
  Table<GoalCell> goal_cells;
  Table<std::int32_t> congestion_directory;  // see CongestionView
  Table<CongestionTile> congestion_tiles;
  Table<Range> speed_directory;  // see SpeedsView
  Table<SpeedTile> speed_tiles;

  // It fetches nothing, since the host is told of every change of status.
  [[nodiscard]] Status status_of(Handle handle) const { return states.data()[handle].status; }

  // Nor do these two.
  [[nodiscard]] Phase phase_of(Handle handle) const {
    return has_conducts() ? reactions.data()[handle].phase : Phase::kNone;
  }
  [[nodiscard]] Status shown_status_of(Handle handle) const {
    return shown_status(status_of(handle), phase_of(handle));
  }

  [[nodiscard]] bool has_conducts() const { return conducts.size() > 0; }

  void stop_shove(Handle handle) {
    if (has_conducts() && reactions[handle].shove_ticks > 0) reactions.edit(handle).shove_ticks = 0;
  }

  // For a body that is put somewhere afresh. It writes all of its mirrored rows, and so fetches nothing.
  AgentState& reset(Handle handle, const AgentState& state) {
    mirror.freshen(handle);
    facings.edit(handle) = {};
    marks.edit(handle) = {};
    if (handle < waypoints.size()) waypoints.edit(handle) = {};
    if (handle < reactions.size()) reactions.edit(handle) = {};
    return states.edit(handle) = state;
  }

  void grow_agents_to(std::uint32_t count) {
    states.grow_to(count);
    facings.grow_to(count);
    marks.grow_to(count);
    traits.grow_to(count);
    if (has_conducts()) add_conducts();
  }

  // Gives every handle its rows of conduct.
  void add_conducts() {
    const std::uint32_t known = conducts.size();
    std::ranges::fill(conducts.edit({known, traits.size() - known}), Conduct{});
    std::ranges::fill(reactions.edit({known, traits.size() - known}), Reaction{});
  }

  template <class Visit>
  void for_each(const Visit& visit) {
    [&](auto&... table) {
      (visit(table), ...);
    }(states, facings, marks, traits, waypoints, by_id, ways, conducts, reactions, hunts, shortcuts, quarry_tiles,
      flight_rows, flights, courses, plans, goals, goal_corners, gatherings, legs, places, treads, walls, wall_refs,
      wall_buckets, gap_directory, gap_tiles, field_directory, field_tiles, ground_directory, ground_tiles, goal_cells,
      congestion_directory, congestion_tiles, speed_directory, speed_tiles);
  }
};

// Fields to solve together. Their ground and congestion are taken as they are when solving begins.
struct FieldBatch {
  // Of the table of field tiles.
  [[nodiscard]] std::uint32_t rows_needed() const {
    return tiles.empty() ? 0 : std::ranges::max(tiles, {}, &BatchTile::row).row + 1;
  }

  Grid grid;
  std::vector<BatchTile> tiles;
  std::vector<BatchField> fields;
  std::vector<FieldLink> links;  // in ascending order of `from`
  // For begin_field: the field, whose tiles are filled in, starts from where these agents now stand.
  std::optional<Quarry> quarry;
};

// Each can have one field on the way, which it solves over several ticks.
enum Slicer : std::uint8_t { kForOrders, kForHunts, kSlicers };

enum Stage : std::uint8_t {
  kSort,
  kSteering,
  kKeepRight,
  kNeighbours,
  kOrca,
  kContacts,
  kFlight,
  kAdvance,
  kTargeting,
  kCorners,
  kCongestion,
  kStageCount
};
inline constexpr std::array<std::string_view, kStageCount> kStageNames{"sort",    "steering", "lanes",     "neighbours",
                                                                       "orca",    "contacts", "flight",    "advance",
                                                                       "targets", "corners",  "congestion"};

// What the host wants of one tick, besides moving the agents.
struct TickRequest {
  // If set, it prices the first kMostPricedTiles tiles from this one on that have slowed agents.
  std::optional<int> price_from;
  // Their rows come back with it, as do those of the agents that it notices.
  std::span<const Handle> watched;
};

struct TickOutput {
  std::uint64_t agents_hash = 0;       // of all but flyers
  std::span<const Handle> noticed;     // see needs_host, choose_target and follow_way; in no set order, with repeats
  std::span<const PricedTile> priced;  // in ascending order
  std::array<double, kStageCount> seconds{};
};

// Runs the data-parallel work of one world. Every implementation gives the same bits. Any call may throw BackendError.
class Backend {
 public:
  Backend() = default;
  virtual ~Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;

  [[nodiscard]] virtual std::string name() const = 0;
  virtual Tables& tables() = 0;

  // Gives every cell of the batch its final cost and heading.
  virtual void solve_fields(const FieldBatch& batch) = 0;
  // Only gives the tiles of a batch of one field their steps, weights and goal costs; see kFilledIn.
  // The slicer may have no unfinished field.
  virtual void fill_field(Slicer slicer, const FieldBatch& batch) = 0;
  // Solves a batch of one field, spread over several ticks. The batch must last until finish_field or
  // abandon_field, and its tiles mean nothing before then.
  virtual void begin_field(Slicer slicer, const FieldBatch& batch) = 0;
  // Does about the work of this many tiles.
  virtual void continue_field(Slicer slicer, int tiles) = 0;
  // These two do nothing unless a field is unfinished.
  virtual void finish_field(Slicer slicer) = 0;
  virtual void abandon_field(Slicer slicer) = 0;
  // Makes solved tiles readable in tables().field_tiles. A tick has no need of this.
  virtual void fetch_fields() = 0;
  // For the tables' mirror.
  virtual void fetch_agents(std::span<const Handle> handles) = 0;
  // Adds the bodies whose centres are in the patch, flyers and discs too, in no set order and some perhaps twice. Their
  // rows are then fresh.
  virtual void find_bodies(const Patch& patch, std::vector<Handle>& found) = 0;

  // By tile of the lowest floor. It lasts until the next call.
  virtual std::span<const Sides> find_sides(const Grid& grid, const Quarry& quarry) = 0;

  // Moves every agent by one tick. The output's spans last until the next call.
  TickOutput step(const TickSettings& settings, const TickRequest& request) {
    start_tick(settings, request);
    return finish_tick();
  }
  // The same in two parts. Between them a picture may be taken and packed, and a GPU is then waited for only once.
  virtual void start_tick(const TickSettings& settings, const TickRequest& request) = 0;
  virtual TickOutput finish_tick() = 0;

  virtual std::shared_ptr<const Picture> take_picture(const Shot& shot) = 0;
  // Between ticks. The copy is made in the back end's own memory, and so is quick.
  virtual BulkCopy copy_bulk() = 0;
  // On some of the ticks before that, so that its memory can be made ready.
  virtual void expect_copy() {}

  // The time that has been spent inside its calls, by one that make_backend gave.
  [[nodiscard]] double busy_seconds() const { return busy_seconds_; }

 protected:
  double busy_seconds_ = 0;
};

}  // namespace droveway
