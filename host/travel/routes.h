#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "host/routes/route_finder.h"
#include "host/routes/routers.h"
#include "host/routes/search_scheduler.h"
#include "host/travel/crossings.h"
#include "host/travel/journey.h"

namespace droveway {

// The routes of named agents. Each carries its next few corners in the back end, and asks for help when it needs
// it; routes_following.cpp answers.
// Searches wait their turn. Meanwhile an agent keeps its old route, or sets off on a quick one.
class Routes final : private SearchScheduler::Searches {
 public:
  Routes(Routers& routers, Tables& tables, StatusLog& log, Crossings& crossings, Sharing sharing)
      : routers_(routers), tables_(tables), log_(log), crossings_(crossings), scheduler_(sharing) {}

  // Keeps the agent's route if it leads to this goal. `anchor` is where it joins the grid.
  void send(Handle agent, const std::shared_ptr<const Destination>& destination, Cell anchor, bool is_urgent);
  void drop(Handle agent);
  [[nodiscard]] bool has_journey(Handle agent) const { return journey_of(agent) != nullptr; }

  [[nodiscard]] std::uint32_t count_bound_for(const Goals& goals) const;

  // Asks for a search for each route that this tick's major edits may have closed, or beaten.
  void begin_tick(std::uint64_t tick);
  // Once per tick. The flyers' searches wait in the same line, and share the nodes.
  void run(std::int64_t nodes, SearchScheduler::Searches& flyers);
  SearchScheduler& scheduler() { return scheduler_; }
  // After the back end has stepped, for each agent that it noticed.
  void notice(Handle agent);
  [[nodiscard]] WaySettings settings(std::uint64_t tick) const {
    return {static_cast<int>(journeys_.size()), tick, ground_edition_};
  }

  // The agents that can no longer get to their goal. The caller clears it.
  std::vector<Handle>& lost() { return lost_; }

  // Call it before reading the rows of all that have journeys.
  void fetch_agents() const;
  // In no set order.
  [[nodiscard]] std::span<const Journey> journeys() const { return journeys_; }

 private:
  friend class Resume;

  using Need = SearchScheduler::Need;
  static constexpr std::uint32_t kNoJourney = ~std::uint32_t{0};

  struct alignas(64) Searcher {
    RouteFinder finder;
    std::shared_ptr<const Destination> destination;
    std::uint64_t revision = 0;  // of the graph
    float radius = 0;
    Spot from;
    Cell anchor;
    bool is_cached = false;  // `route` already has its hops
    Route route;
  };

  Readiness prepare(int index, Handle agent, bool is_new) override;
  bool advance(int index, int& nodes) override;
  void finish(int index, Handle agent) override;

  [[nodiscard]] const Journey* journey_of(Handle agent) const {
    return agent < places_.size() && places_[agent] != kNoJourney ? &journeys_[places_[agent]] : nullptr;
  }
  [[nodiscard]] Spot spot_of(const Journey& journey) const {
    return routers_.heights().spot_of(tables_.states[journey.agent]);
  }
  void count(const Journey& journey, int change);
  void replan(Journey& journey, Need need);
  // Where the agent joins the grid, if its goal can be reached from there. If not, it is lost.
  std::optional<Cell> find_start(const Journey& journey);
  [[nodiscard]] bool may_be_beaten(const Journey& journey) const;
  void resume_walking(Handle agent);
  // For a route that starts where the agent stands.
  void set_off(Journey& journey);
  // Call the first before a route's corners are read, and the second after they are changed.
  void catch_up(Journey& journey);
  void hand_over(Journey& journey);
  void answer(Journey& journey, unsigned asks);
  // Returns true if the agent is at a link's start.
  bool take_link(Journey& journey);
  bool rejoin(Journey& journey);
  void refine(Journey& journey);

  Routers& routers_;
  Tables& tables_;
  StatusLog& log_;
  Crossings& crossings_;
  SearchScheduler scheduler_;
  std::array<Searcher, SearchScheduler::kSearchers> searchers_;
  std::vector<Journey> journeys_;
  std::vector<std::uint32_t> places_;                        // by handle: in journeys_
  std::vector<std::pair<Handle, Cell>> starting_;            // sent in this tick, with no route yet
  std::unordered_map<std::uint64_t, std::uint32_t> counts_;  // of journeys, by the hash of their goals
  std::vector<Handle> lost_;
  std::vector<Handle> asking_;
  std::uint64_t tick_ = 0;
  std::uint16_t ground_edition_ = 1;  // see WaySettings
  RouteFinder finder_;                // for work that does not wait
  GoalCells corner_cells_;
  Route spare_route_;
  int following_nodes_ = 0;  // what following may still spend in this tick
};

}  // namespace droveway
