// How a flyer gets a route: it borrows one, waits for a search like its own, or searches.

#include <algorithm>
#include <utility>

#include "host/air/curve.h"
#include "host/model/agent_rows.h"
#include "host/travel/flights.h"

namespace droveway {
namespace {

// Rounding a corner, and drawing in a borrowed one, each take about as long as this many nodes of search.
constexpr int kNodesPerCurve = 12;
constexpr int kNodesPerBorrowedCorner = 24;

// How long a route that reaches its goal may be borrowed.
constexpr float kLendingSeconds = 10;

}  // namespace

const Flyer* Flights::flyer_searching(int index) const {
  const std::optional<Handle> agent = scheduler_.agent_of(index);
  return agent && tables_.traits[*agent].flies ? &flyer_of(*agent) : nullptr;
}

// Returns true if a search under way is likely to find a route that this one can borrow.
bool Flights::wait_for_another(int index, Flyer& flyer) {
  constexpr int kMostWaits = 3;  // or flyers that are far apart would each wait for all the others
  if (flyer.waits >= kMostWaits) return false;
  const Searcher& own = searchers_[index];
  const Vec3 goal = nearest_in(own.goals, own.from);
  for (int other = 0; other < SearchScheduler::kSearchers; ++other) {
    const Flyer* leader = other != index ? flyer_searching(other) : nullptr;
    Searcher& theirs = searchers_[other];
    if (leader == nullptr || theirs.is_borrowed || theirs.tree != own.tree) continue;
    if (order_of(flyer).is_urgent && !order_of(*leader).is_urgent) continue;
    const float apart = length(theirs.from - own.from) + length(nearest_in(theirs.goals, goal) - goal);
    if (&order_of(*leader) != &order_of(flyer) && apart > length(goal - own.from) / 2) continue;
    ++flyer.waits;
    theirs.waiting.push_back(flyer.agent);
    return true;
  }
  return false;
}

void Flights::wake_waiting(Searcher& searcher) {
  for (const Handle agent : searcher.waiting) {
    if (is_agent(tables_, agent) && tables_.traits[agent].flies && flyer_of(agent).must_search)
      replan(edit(agent), Need::kPressing);  // it has had its turn in the queue once
  }
  searcher.waiting.clear();
}

Flights::Readiness Flights::prepare(int index, Handle agent, bool is_new) {
  Searcher& searcher = searchers_[index];
  Flyer& flyer = edit(agent);
  if (!is_new && searcher.tree == flyer.tree && searcher.revision == flyer.tree->revision()) return Readiness::kResumed;
  const AgentTraits& traits = tables_.traits[agent];
  searcher.tree = flyer.tree;
  searcher.revision = flyer.tree->revision();
  searcher.goals = goals_of(flyer);
  // It may be pressed into a flyer that holds.
  const Vec3 position = flight_of(agent).position;
  searcher.from = flyer.tree->nearest_fit(position, 2 * (traits.radius + flyer.tree->grain())).value_or(position);
  const float turning_circle =
      traits.max_acceleration > 0 ? traits.max_speed * traits.max_speed / traits.max_acceleration : 0;
  searcher.turn_reach = std::clamp(turning_circle, kTurnRadii * traits.radius, kHuge);

  const SharedRoutes::Entry* lent =
      shared_.borrow(*flyer.tree, traits.faction, searcher.from, searcher.goals, searcher.route);
  searcher.is_borrowed = lent != nullptr;
  if (searcher.is_borrowed) {
    searcher.is_partial = lent->is_partial;
    searcher.is_doubtful = lent->is_doubtful;
    return Readiness::kBegun;
  }
  if (is_new && wait_for_another(index, flyer)) {
    searcher.tree.reset();
    return Readiness::kDropped;
  }
  // One that has to begin again is run to its end in this tick.
  searcher.is_rushed = !is_new;
  searcher.search.begin(*searcher.tree, searcher.from, searcher.goals,
                        searcher.is_rushed ? limits::kRushedSearchOctants : limits::kAirSearchOctants);
  return Readiness::kBegun;
}

bool Flights::advance(int index, int& nodes) {
  Searcher& searcher = searchers_[index];
  if (searcher.is_borrowed) {
    nodes -= kNodesPerBorrowedCorner * static_cast<int>(searcher.route.size());
    pull_taut(*searcher.tree, searcher.route);
  } else {
    if (!searcher.search.advance(nodes)) return false;
    searcher.route = searcher.search.corners();
    searcher.is_partial = !searcher.search.is_found();
    searcher.is_doubtful = searcher.search.gave_up();
  }
  nodes -= kNodesPerCurve * static_cast<int>(searcher.route.size());
  round_corners(*searcher.tree, searcher.turn_reach, searcher.route);
  return true;
}

void Flights::finish(int index, Handle agent) {
  Searcher& searcher = searchers_[index];
  searcher.tree.reset();
  Flyer& flyer = edit(agent);
  // A rushed search that gave up says nothing of what a whole one would find.
  if (!searcher.is_borrowed && !(searcher.is_rushed && searcher.is_doubtful)) {
    // A retry must not get the same answer back.
    const std::uint64_t last_tick = tick_ + ticks_in(searcher.is_partial ? kSoonestRetry : kLendingSeconds) - 1;
    shared_.add({flyer.tree->radius(), tables_.traits[agent].faction, searcher.goals, searcher.search.corners(),
                 searcher.is_partial, searcher.is_doubtful, last_tick});
  }
  const Vec3 position = flight_of(agent).position;
  const Vec3 end = searcher.route.back();
  const bool was_partial = std::exchange(flyer.is_partial, searcher.is_partial);
  flyer.must_search = false;
  flyer.waits = 0;
  wake_waiting(searcher);
  flyer.retry_wait =
      flyer.is_partial ? std::clamp(2 * flyer.retry_wait, ticks_in(kSoonestRetry), ticks_in(kLatestRetry)) : 0;
  // One that gave up may do better from where its route leads.
  flyer.retry_tick = searcher.is_doubtful ? tick_ + flyer.retry_wait : 0;
  const Status status = tables_.status_of(agent);
  if (flyer.is_partial && !was_partial) log_.set_unreachable(agent, {end.ground(), end.z});
  // One that rests in a crowd at the nearest place sets off again only for somewhere nearer.
  const float crowd = crowd_reach(flyer) + flyer.tree->radius() + flyer.tree->grain();
  if (!flyer.is_partial || status != Status::kUnreachable || length(end - position) > crowd) {
    if (has_settled(status)) orders_.gatherings().note_setting_off(order_of(flyer), tables_.traits[agent].radius);
    flyer.route.swap(searcher.route);
    if (flyer.route.size() > 1 && flyer.tree->is_clear(position, flyer.route[1]))
      flyer.route.erase(flyer.route.begin());
    if (status != Status::kStuck)
      log_.set(agent, flyer.is_partial ? Status::kPartial : Status::kMoving, EventKind::kRouteFound);
  }
  if (!order_of(flyer).target && searcher.goals != goals_of(flyer)) pursue(flyer);  // it moved during the search
}

}  // namespace droveway
