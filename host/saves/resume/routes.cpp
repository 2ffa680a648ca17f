// What is kept of routers, searches and journeys.

#include <algorithm>

#include "host/limits.h"
#include "host/saves/resume/resume.h"

namespace droveway {
namespace {

void transfer_hops(Archive& io, std::vector<Hop>& hops) {
  io.list(hops, [&](Hop& hop) {
    io(hop.exit, hop.entry, hop.cost_beyond, hop.link);
    const int cells = std::max(std::abs(hop.entry.x - hop.exit.x), std::abs(hop.entry.y - hop.exit.y));
    require_saved(hop.link || cells == 1, "a route");
  });
}

void transfer_route(Archive& io, Route& route) {
  io.list(route.corners, [&](Corner& corner) {
    io.bounded(corner.point, limits::kSavedCoordinate, "a route");
    io(corner.point.z, corner.link);
  });
  require_saved(!route.corners.empty() && !route.corners.back().link, "a route");
  transfer_hops(io, route.hops);
  auto next_hop = static_cast<std::uint32_t>(route.next_hop);
  io.within(next_hop, 0, static_cast<std::uint32_t>(route.hops.size()), "a route");
  route.next_hop = next_hop;
  io(route.reached, route.is_whole);
}

}  // namespace

// The cells are kept as they were found, which may have been before some edits.
void Resume::transfer(GoalCells& self) {
  io_.goals(self.goals_);
  io_(self.bounds_.min, self.bounds_.max);
  io_.list(self.cells_, [&](GoalCell& end) {
    io_.tile(end.tile);
    io_.within(end.cell, 0, kTileCells - 1, "a goal");
    io_.within(end.cost, 0, 4 * kTileSide * kCellCost, "a goal");
  });
  require_saved(std::ranges::is_sorted(self.cells_, {}, &GoalCell::tile), "a goal");
}

void Resume::transfer(std::shared_ptr<const Destination>& destination) {
  const auto count = static_cast<std::uint32_t>(io_.is_loading() ? destinations_.size() : destination_numbers_.size());
  std::uint32_t number =
      io_.is_loading() ? 0 : destination_numbers_.try_emplace(destination.get(), count).first->second;
  io_.within(number, 0, count, "a destination");
  if (number == count) {
    Destination whole = io_.is_loading() ? Destination{} : *destination;
    transfer_router(whole.router);
    transfer(whole.cells);
    if (io_.is_loading()) destinations_.push_back(std::make_shared<Destination>(std::move(whole)));
  }
  if (io_.is_loading()) destination = destinations_[number];
}

// Only the tiles that have yet to take up the latest congestion need their weights stored.
void Resume::transfer(PortalGraph& self) {
  io_(self.revision_, self.priced_revision_);
  io_.tile(self.next_to_reprice_);
  std::vector<int> behind;
  for (int tile = 0; tile < std::ssize(self.tiles_); ++tile) {
    if (self.tiles_[tile].congestion_revision != self.congestion_->revision_of(tile)) behind.push_back(tile);
  }
  io_.tiles(behind);
  for (const int tile : behind) {
    std::vector<std::uint8_t> weights = self.ways(tile).layout().weights;
    io_(weights);
    require_saved(weights.empty() || (weights.size() == kTileCells && std::ranges::min(weights) > 0), "a tile's costs");
    if (!io_.is_loading()) continue;
    self.tiles_[tile].congestion_revision = ~std::uint64_t{0};
    self.own_ways(tile).set_weights(weights);
    self.point_at_ways(tile);
  }
}

void Resume::transfer(RouteCache& self) {
  using Entry = RouteCache::Entry;
  std::vector<Entry> used;
  std::ranges::copy_if(self.entries_, std::back_inserter(used), [](const Entry& entry) { return !entry.hops.empty(); });
  io_.list(used, [&](Entry& entry) {
    io_(entry.key);
    transfer_hops(io_, entry.hops);
    if (!io_.is_loading()) return;
    self.entries_.resize(RouteCache::kEntries);
    self.entries_[entry.key % RouteCache::kEntries] = entry;
  });
}

void Resume::transfer(Router& self) {
  io_.within(self.passable_.revision_, 0, std::uint64_t{1} << 62U, "a router");
  transfer(self.graph_);
  transfer(self.cache_);
}

void Resume::transfer(Routers& self) {
  const Size largest = self.size_for(world_.stages.largest_agent());
  if (io_.is_loading()) self.update();
  std::vector<Traveller> travellers;
  travellers.reserve(self.entries_.size());
  for (const auto& [traveller, entry] : self.entries_) travellers.push_back(traveller);
  io_.list(travellers, [&](Traveller& traveller) {
    io_.within(traveller.size, 1, largest, "a router");
    io_.within(traveller.faction, 0, kFactions - 1, "a router");
    Routers::Entry& entry = io_.is_loading() ? self.entry_of(traveller) : self.entries_.at(traveller);
    io_(entry.last_used);
    transfer(*entry.router);
  });
  io_(self.uses_);
}

void Resume::transfer_router(std::shared_ptr<Router>& router) {
  const Routers& self = world_.routers;
  Traveller traveller = router ? router->passable().traveller() : Traveller{};
  io_(traveller.size, traveller.faction);
  require_saved(self.entries_.contains(traveller), "a router");
  router = self.entries_.at(traveller).router;
}

void Resume::transfer(PortalSearch& self, const PortalGraph& graph) {
  using Node = PortalGraph::Node;
  const auto node_count = static_cast<Node>(graph.node_count());
  if (io_.is_loading()) {
    self.graph_ = &graph;
    self.labels_.assign(node_count, {});
    self.stamp_ = PortalSearch::kPhases;
  }
  const auto is_settled = [&](Node node) { return node < node_count && self.labels_[node].stamp > self.stamp_; };
  const auto way_out = [&](Node& node) {
    io_(node);
    require_saved(node < node_count && graph.place(node).target != PortalGraph::kNoNode, "a search");
  };
  std::vector<Node> labelled;
  for (Node node = 0; node < node_count; ++node) {
    if (self.labels_[node].stamp >= self.stamp_) labelled.push_back(node);
  }
  io_.list(labelled, [&](Node& node) {
    way_out(node);
    PortalSearch::Label& label = self.labels_[node];
    bool settled = is_settled(node);
    io_(settled, label.next);
    io_.within(label.cost, 0, kUnreached, "a search");
    label.stamp = self.stamp_ + (settled ? PortalSearch::kSettled : PortalSearch::kOpen);
  });
  for (const Node node : labelled) {
    const Node next = self.labels_[node].next;
    require_saved(
        next == PortalGraph::kNoNode || (is_settled(next) && self.labels_[next].cost < self.labels_[node].cost),
        "a search");
  }

  auto waiting = self.open_.entries();
  io_.list(waiting, [&](auto& entry) {
    io_(entry.first);
    way_out(entry.second);
    if (io_.is_loading()) self.open_.push(entry.first, entry.second);
  });
  io_(self.toward_, self.estimate_scale_, self.estimate_cap_, self.start_, self.best_, self.way_out_);
  require_saved(self.way_out_ == PortalGraph::kNoNode || is_settled(self.way_out_), "a search");
}

void Resume::transfer(RouteFinder& self) {
  io_(self.has_begun_);
  if (self.has_begun_) transfer(self.portal_search_, *self.graph_);
}

void Resume::transfer(SearchScheduler& self, const std::function<bool(Handle)>& may_search) {
  using Need = SearchScheduler::Need;
  using Searcher = SearchScheduler::Searcher;
  const std::uint32_t handle_count = tables_.states.size();
  if (io_.is_loading()) {
    self.needs_.resize(handle_count);
    self.queued_in_.resize(handle_count);
  }
  std::vector<Handle> waiting;
  for (Handle agent = 0; agent < self.needs_.size(); ++agent) {
    if (self.is_waiting(agent)) waiting.push_back(agent);
  }
  io_.handles(waiting);
  for (const Handle agent : waiting) {
    io_.within(self.needs_[agent], Need::kReview, Need::kUrgent, "a search");
    require_saved(may_search(agent), "a search");
  }
  for (std::size_t need = 0; need < self.queues_.size(); ++need) {
    io_.list(self.queues_[need], [&](Handle& agent) {
      io_.handle(agent);
      if (io_.is_loading()) self.queued_in_[agent] |= 1U << need;
    });
  }
  for (Searcher& searcher : self.searchers_) {
    io_(searcher.agent, searcher.must_finish);
    io_.within(searcher.rounds, 0, 1 << 30, "a search");
    const bool is_alone = std::ranges::count(self.searchers_, searcher.agent, &Searcher::agent) == 1;
    require_saved(searcher.agent == SearchScheduler::kNobody || (self.is_waiting(searcher.agent) && is_alone),
                  "a search");
  }
  io_.budget(self.nodes_);
}

void Resume::transfer_waypoints() {
  std::uint32_t count = tables_.waypoints.size();
  io_.within(count, 0, tables_.states.size(), "a journey");
  tables_.waypoints.grow_to(count);
  with_bulk([](Archive& io, const Bulk& bulk) {
    for (Waypoint& at : bulk.waypoints) {
      io.bounded(at.aim, limits::kSavedCoordinate, "a route");
      io(at.left, at.checked_in, at.passed, at.asks);
    }
  });
}

void Resume::transfer(Routes& self) {
  transfer_waypoints();
  if (io_.is_loading()) self.places_.resize(tables_.states.size(), Routes::kNoJourney);
  io_.list(self.journeys_, [&](Journey& journey) {
    io_.handle(journey.agent);
    if (io_.is_loading()) {
      require_saved(self.journey_of(journey.agent) == nullptr, "a journey");
      self.places_[journey.agent] = static_cast<std::uint32_t>(self.journeys_.size() - 1);
    }
    transfer(journey.destination);
    require_saved(journey.destination != nullptr, "a journey");
    transfer_route(io_, journey.route);
    io_(journey.unrefined, journey.is_quick, journey.must_change, journey.is_urgent, journey.costly,
        journey.searched_in);
    if (!io_.is_loading()) return;
    const WayAhead& way = tables_.ways.edit(self.places_[journey.agent]) = way_of(journey);
    require_saved(journey.agent < tables_.waypoints.size() && tables_.waypoints[journey.agent].passed < way.count,
                  "a journey");
  });
  io_.handles(self.lost_);
  io_.handles(self.asking_);
  io_.within(self.ground_edition_, 1, 0xffff, "a journey");
  transfer(self.scheduler_,
           [&](Handle agent) { return self.journey_of(agent) != nullptr || tables_.traits[agent].flies; });

  for (int index = 0; index < SearchScheduler::kSearchers; ++index) {
    Routes::Searcher& searcher = self.searchers_[index];
    transfer(searcher.destination);  // even an idle one's, as it keeps a router in use
    const std::optional<Handle> agent = self.scheduler_.agent_of(index);
    if (!searcher.destination || !agent || tables_.traits[*agent].flies) continue;
    io_(searcher.revision);
    const Router& router = *searcher.destination->router;
    if (io_.is_loading()) searcher.finder.begin(router.graph(), searcher.destination->cells);
    if (searcher.revision == router.passable().revision()) transfer(searcher.finder);  // or else it begins again
  }
}

}  // namespace droveway
