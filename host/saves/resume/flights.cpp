// What is kept of flyers' plans. Octrees follow from the facts, and an unfinished search is run again to where it was.

#include "host/limits.h"
#include "host/saves/resume/resume.h"

namespace droveway {
namespace {

void transfer_points(Archive& io, std::vector<Vec3>& points) {
  io.list(points, [&](Vec3& point) { io.bounded(point, limits::kSavedCoordinate, "a flyer's route"); });
}

}  // namespace

void Resume::transfer(Flights& self) {
  io_.within(self.top_speed_, self.top_speed_, Roster::kFastestBody, "a speed");
  io_.within(self.largest_radius_, self.largest_radius_, limits::kRadiusCells * world_.cell_size(), "a radius");
  for (Flyer& flyer : self.flyers_) transfer(flyer);
  for (int index = 0; index < SearchScheduler::kSearchers; ++index) transfer_searcher(self, index);
  transfer(self.shared_);
}

void Resume::transfer(Flyer& flyer) {
  bool waits_its_turn = world_.flights.flight_of(flyer.agent).waits_its_turn;
  io_(waits_its_turn, flyer.is_on_its_ground, flyer.pressing_ticks, flyer.is_partial, flyer.must_search, flyer.waits,
      flyer.is_buried, flyer.retry_tick, flyer.still_ticks);
  io_.within(flyer.duty, Flyer::Duty::kNone, Flyer::Duty::kDisplaced, "a flyer");
  io_.within(flyer.retry_wait, 0, 1U << 20U, "a flyer");
  io_.bounded(flyer.place, 2 * limits::kSavedCoordinate, "a flyer");
  io_.bounded(flyer.mark, limits::kSavedCoordinate, "a flyer");
  transfer_points(io_, flyer.route);
  require_saved(world_.flights.has_goal(flyer) ||
                    (flyer.route.empty() && !flyer.must_search && !world_.flights.scheduler_.is_waiting(flyer.agent)),
                "a flyer");
  if (io_.is_loading()) tables_.flights.edit(tables_.flight_rows[flyer.agent]).waits_its_turn = waits_its_turn;
}

void Resume::transfer_searcher(Flights& self, int index) {
  Flights::Searcher& searcher = self.searchers_[index];
  io_.handles(searcher.waiting);
  const Flyer* flyer = self.flyer_searching(index);
  if (flyer == nullptr) return;
  bool goes_on = searcher.tree == flyer->tree && searcher.revision == flyer->tree->revision();
  io_(goes_on);
  if (!goes_on) return;
  int work = searcher.search.work();
  io_(work);
  io_.within(searcher.turn_reach, 0, kHuge, "a search");
  io_.bounded(searcher.from, limits::kSavedCoordinate, "a search");
  io_.goals(searcher.goals, true);
  if (!io_.is_loading()) return;
  searcher.tree = flyer->tree;
  searcher.revision = flyer->tree->revision();
  searcher.search.begin(*searcher.tree, searcher.from, searcher.goals);
  searcher.search.advance(work);
}

void Resume::transfer(SharedRoutes& self) {
  io_.list(self.entries_, [&](SharedRoutes::Entry& entry) {
    io_(entry.radius, entry.faction, entry.is_partial, entry.is_doubtful, entry.last_tick);
    io_.goals(entry.goals, true);
    transfer_points(io_, entry.corners);
    require_saved(!entry.corners.empty() && self.entries_.size() <= SharedRoutes::kMost, "a flyer's route");
  });
}

}  // namespace droveway
