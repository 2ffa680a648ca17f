#pragma once

#include <array>
#include <span>
#include <vector>

#include "host/air/air_search.h"
#include "host/air/shared_routes.h"
#include "host/air/sky.h"
#include "host/model/order_table.h"
#include "host/routes/routers.h"
#include "host/routes/search_scheduler.h"
#include "host/travel/flyer.h"

namespace droveway {

// Carries out the orders of flyers. Their rows are here, when each needs a route in flights_planning.cpp, how it gets
// one in flights_searching.cpp, how it keeps to it in flights_following.cpp, where it stops in flights_arrival.cpp,
// and what it does besides in flights_conduct.cpp.
class Flights final : public Travellers, public SearchScheduler::Searches {
 public:
  Flights(Routers& routers, Sky& sky, Tables& tables, OrderTable& orders, StatusLog& log, SearchScheduler& scheduler,
          float tick_rate)
      : routers_(routers),
        sky_(sky),
        tables_(tables),
        orders_(orders),
        log_(log),
        scheduler_(scheduler),
        tick_rate_(tick_rate) {}

  [[nodiscard]] std::span<const Flyer> all() const { return flyers_; }
  [[nodiscard]] const Flyer& flyer_of(Handle agent) const { return flyers_[tables_.flight_rows[agent]]; }
  [[nodiscard]] const Flight& flight_of(Handle agent) const { return tables_.flights[tables_.flight_rows[agent]]; }
  [[nodiscard]] AirSettings settings() const { return {static_cast<int>(flyers_.size()), top_speed_, largest_radius_}; }
  // Of an agent's middle, whether it flies or walks.
  [[nodiscard]] Vec3 middle_of(Handle agent) const;

  // The agent's traits must be filled in. It is left where it is put, even in a solid.
  void add(Handle agent, const Flight& flight);
  // It must have no order.
  void remove(Handle agent);
  void teleport(Handle agent, Vec3 position);
  void set_shove_up(Handle agent, float shove) { edit(agent).shove_up = shove; }
  // Of any solid that it is in.
  void push_out(Handle agent);
  // Its traits have been changed.
  void refit(Handle agent);
  // See Sky::ignored_by.
  void set_ignored(Faction faction, std::uint32_t kind, bool is_ignored);

  // In this order in each tick. Before the orders are planned:
  void track_targets();
  // After that, and before the scheduler runs:
  void note_edits(std::uint64_t tick);
  // After it has, with the nodes that it left:
  void set_courses(std::uint64_t tick, std::int64_t spare_nodes);
  // After the back end has stepped. Adds those that are to leave the world, and returns a hash of all.
  std::uint64_t look_back(std::vector<Handle>& leaving);
  // The agents whose mirrored rows the courses need, in a world that has conducts.
  void add_regarded(std::vector<Handle>& agents) const;

 private:
  friend class Resume;
  using Need = SearchScheduler::Need;

  // A failed search is dear, so it waits this many seconds before it is tried again.
  static constexpr float kSoonestRetry = 0.5F;
  static constexpr float kLatestRetry = 16;

  struct alignas(64) Searcher {
    AirSearch search;
    std::shared_ptr<const Octree> tree;
    std::uint64_t revision = 0;  // of the tree
    Goals goals;
    Vec3 from;
    float turn_reach = 0;
    std::vector<Handle> waiting;  // out of the queue until this search ends, to borrow its route
    bool is_borrowed = false;     // `route` has its corners with no search
    bool is_rushed = false;       // an edit made it begin again, with a lower limit
    bool is_partial = false;
    bool is_doubtful = false;
    std::vector<Vec3> route;
  };

  // What following a route found, for the tick's own thread to act on.
  struct Trouble {
    bool is_lost = false;
    float depth = 0;  // in a solid
  };

  // How a flyer stands to its target.
  struct Approach {
    Vec3 way;
    float gap = 0;  // between their edges
    float range = 0;
    float left = 0;    // until it is well inside that
    float beside = 0;  // until it almost touches
  };

  Flyer& edit(Handle agent) { return flyers_[tables_.flight_rows[agent]]; }
  // It must have one.
  [[nodiscard]] const Order& order_of(const Flyer& flyer) const { return *orders_.order_of(flyer.agent); }
  [[nodiscard]] bool has_goal(const Flyer& flyer) const;
  [[nodiscard]] std::uint32_t ticks_in(float seconds) const {
    return static_cast<std::uint32_t>(seconds * tick_rate_) + 1;
  }
  void assign(Handle agent, const Order* order, Status status, bool carries_on) override;
  void set_velocity(Handle agent, Vec3 velocity) override;
  void displaced(Handle agent) override;
  void hurry(const Order& order) override;
  void set_holder(Handle agent, bool holds) override;
  void put(Flyer& flyer, Vec3 position);

  bool plan(const Order& order) override;
  [[nodiscard]] Vec3 place_in_formation(const Order& order, Handle agent);
  [[nodiscard]] bool is_under_way(const Flyer& flyer) const;
  // The goal of a follower, or of one in a formation. Any other has those of its order.
  [[nodiscard]] std::optional<Zone> own_goal(const Flyer& flyer) const;
  [[nodiscard]] Goals goals_of(const Flyer& flyer) const;
  // The nearest point of its goals.
  [[nodiscard]] Vec3 goal_of(const Flyer& flyer, Vec3 from) const;
  void set_off(Flyer& flyer, EventKind reason);
  void replan(Flyer& flyer, Need need);
  [[nodiscard]] bool is_cut(const Flyer& flyer) const;
  void retry_within(Flyer& flyer, std::uint32_t ticks) const;
  void pursue(Flyer& flyer);
  bool mend_end(Flyer& flyer);

  Readiness prepare(int index, Handle agent, bool is_new) override;
  bool advance(int index, int& nodes) override;
  void finish(int index, Handle agent) override;
  // The flyer whose search this is, if it is a flyer's.
  [[nodiscard]] const Flyer* flyer_searching(int index) const;
  bool wait_for_another(int index, Flyer& flyer);
  void wake_waiting(Searcher& searcher);

  // On any thread.
  Trouble set_course(Flyer& flyer, std::uint64_t tick, Course& course) const;
  bool follow(Flyer& flyer, std::uint64_t tick, Course& course) const;
  [[nodiscard]] Vec3 way_home(Flyer& flyer) const;
  void track(Flyer& flyer);

  // In flights_conduct.cpp, for a world that has conducts. The const ones may run on any thread, and the last follows
  // the step.
  [[nodiscard]] Approach approach_to(const Flyer& flyer, Handle target) const;
  void fight(const Flyer& flyer, const Reaction& reaction, Course& course) const;
  [[nodiscard]] Phase phase_of(const Flyer& flyer, const Reaction& reaction) const;
  void apply_conduct(const Flyer& flyer, Course& course) const;
  void fetch_regarded();
  void react(const Flyer& flyer);

  // In flights_arrival.cpp. The const ones may run on any thread.
  // Which of its order's goals it is nearest to.
  [[nodiscard]] std::uint32_t goal_index(const Flyer& flyer) const;
  // How far from the goal's edge the rest of its crowd reaches.
  [[nodiscard]] float crowd_reach(const Flyer& flyer) const;
  // What is left of its route.
  [[nodiscard]] float way_left(const Flyer& flyer) const;
  [[nodiscard]] bool is_in_range(const Flyer& flyer, float range) const;
  // Where one that is on its ground heads next, to leave room for those behind. Nothing if it is far enough in.
  [[nodiscard]] std::optional<Vec3> way_on(const Flyer& flyer) const;
  [[nodiscard]] bool flies_on(const Flyer& flyer) const;
  [[nodiscard]] bool has_passed(const Flyer& flyer) const;
  bool has_arrived(Flyer& flyer);
  // For one in a crowd, which it tells what it has done. It is at `goal` within `own` of it.
  bool joins_crowd(Flyer& flyer, Vec3 goal, float own, bool is_kept_off);

  Routers& routers_;
  Sky& sky_;
  Tables& tables_;
  OrderTable& orders_;
  StatusLog& log_;
  SearchScheduler& scheduler_;
  float tick_rate_;
  std::vector<Flyer> flyers_;      // by row
  std::vector<Trouble> troubles_;  // by row
  std::vector<Handle> regarded_;
  std::array<Searcher, SearchScheduler::kSearchers> searchers_;
  SharedRoutes shared_;
  std::uint64_t tick_ = 0;
  float top_speed_ = 0;
  float largest_radius_ = 0;
};

}  // namespace droveway
