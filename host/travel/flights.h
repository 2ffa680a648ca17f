#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "host/air/air_search.h"
#include "host/air/airspace.h"
#include "host/ground/moving_obstacles.h"
#include "host/model/status_log.h"
#include "host/routes/routers.h"
#include "host/routes/search_scheduler.h"
#include "host/travel/flyer.h"

namespace droveway {

// The flyers of a world: their orders here, their searches in flights_searching.cpp, and their routes in
// flights_following.cpp. Until the first is spawned it does nothing, and holds only what commands have told it.
class Flights final : public SearchScheduler::Searches {
 public:
  Flights(Routers& routers, Tables& tables, StatusLog& log, SearchScheduler& scheduler, const MovingObstacles& moving,
          float tick_rate)
      : routers_(routers), tables_(tables), log_(log), scheduler_(scheduler), moving_(moving), tick_rate_(tick_rate) {}

  [[nodiscard]] std::span<const Flyer> all() const { return flyers_; }
  [[nodiscard]] const Flyer& flyer_of(Handle agent) const { return flyers_[tables_.flight_rows[agent]]; }
  [[nodiscard]] const Flight& flight_of(Handle agent) const { return tables_.flights[tables_.flight_rows[agent]]; }
  [[nodiscard]] AirSettings settings() const { return {static_cast<int>(flyers_.size()), top_speed_, largest_radius_}; }
  // Where flyers of this size and faction can be, with every command so far.
  std::shared_ptr<Octree> tree_for(float radius, Faction faction);
  // The same without the flyers that hold, for finding places: each of those would be in its own way.
  std::shared_ptr<Octree> bare_tree_for(float radius, Faction faction);
  // Of an agent's middle, whether it flies or walks.
  [[nodiscard]] Vec3 middle_of(Handle agent) const;

  // The obstacle has been added, moved or removed.
  void note_obstacle(ObstacleId id);
  void set_ignored(Faction faction, std::uint32_t kind, bool is_ignored);

  // The agent's traits must be filled in.
  void add(Handle agent, Vec3 position);
  // The agent, flyer or walker, is leaving the world.
  void forget(Handle agent);
  void teleport(Handle agent, Vec3 position);
  // Its traits have been changed.
  void changed(Handle agent);

  // A move or a follow. Those that have just this order already keep it, and its age.
  void send(std::span<const Handle> agents, const FlightOrder& order);
  // Any other order. Only a drive and a steer have a velocity.
  void order(std::span<const Handle> agents, Mode mode, Vec3 velocity = {});

  // In this order in each tick. Before the scheduler runs:
  void note_edits(std::uint64_t tick);
  // After it has, with the nodes that it left:
  void set_courses(std::uint64_t tick, std::int64_t spare_nodes);
  // After the back end has stepped. Adds those that are to leave the world, and returns a hash of all.
  std::uint64_t look_back(std::vector<Handle>& leaving);

  void transfer(Archive& io);

 private:
  using Need = SearchScheduler::Need;

  struct alignas(64) Searcher {
    AirSearch search;
    std::shared_ptr<const Octree> tree;
    std::uint64_t revision = 0;  // of the tree
    AirGoals goals;
    Vec3 from;
    float turn_reach = 0;
    std::vector<Vec3> route;
  };

  // What following a route found, for the tick's own thread to act on.
  struct Trouble {
    bool is_lost = false;
    float depth = 0;  // in a solid
  };

  Readiness prepare(int index, Handle agent, bool is_new) override;
  bool advance(int index, int& nodes) override;
  void finish(int index, Handle agent) override;

  Flyer& edit(Handle agent) { return flyers_[tables_.flight_rows[agent]]; }
  Airspace& airspace();
  void update_obstacle(ObstacleId id);
  void update_holder(const Flyer& flyer);
  void put(Flyer& flyer, Vec3 position);
  void assign(Flyer& flyer, Mode mode, Status status, EventKind reason = EventKind::kOrdered);
  std::int32_t next_seniority();

  [[nodiscard]] bool is_under_way(const Flyer& flyer) const;
  [[nodiscard]] AirGoal chase_goal(const Flyer& flyer) const;
  // The nearest point of its goals.
  [[nodiscard]] Vec3 goal_of(const Flyer& flyer, Vec3 from) const;
  void set_off(Flyer& flyer, EventKind reason);
  void replan(Flyer& flyer, Need need);
  [[nodiscard]] bool is_cut(const Flyer& flyer) const;
  void retry_within(Flyer& flyer, std::uint32_t ticks) const;
  void chase(Flyer& flyer);
  bool mend_end(Flyer& flyer, Vec3 end);

  // On any thread.
  Trouble set_course(Flyer& flyer, std::uint64_t tick, Course& course) const;
  bool follow(Flyer& flyer, std::uint64_t tick, Course& course) const;
  [[nodiscard]] Vec3 way_home(Flyer& flyer) const;
  void push_out(Flyer& flyer);
  [[nodiscard]] bool has_arrived(const Flyer& flyer) const;
  void track(Flyer& flyer);

  void transfer_flyer(Archive& io, Flyer& flyer, std::vector<std::shared_ptr<const FlightOrder>>& orders);
  void transfer_searcher(Archive& io, int index);

  Routers& routers_;
  Tables& tables_;
  StatusLog& log_;
  SearchScheduler& scheduler_;
  const MovingObstacles& moving_;
  float tick_rate_;
  std::optional<Airspace> airspace_;
  std::array<std::set<std::uint32_t>, kFactions> ignored_;  // the kinds of obstacle
  std::vector<Flyer> flyers_;                               // by row
  std::vector<Trouble> troubles_;                           // by row
  std::array<Searcher, SearchScheduler::kSearchers> searchers_;
  std::vector<ObstacleId> moved_;  // those that were moving in the last tick
  std::uint64_t tick_ = 0;
  std::uint32_t orders_ = 0;
  bool has_followers_ = true;  // or may have
  float top_speed_ = 0;
  float largest_radius_ = 0;
};

}  // namespace droveway
