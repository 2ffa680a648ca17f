// What is kept of routers, searches and journeys.

#include <algorithm>

#include "host/limits.h"
#include "host/saves/resume/resume.h"
#include "host/shape_math.h"
#include "kernels/core/hash.h"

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
  const auto count = static_cast<std::uint32_t>(destinations_.size());
  std::uint32_t number = 0;
  if (destination && !io_.is_loading()) {
    // Whether two that are alike are also one object depends on what has been cached.
    const std::uint64_t hash =
        mix(hash_of(destination->cells.goals()), std::uint64_t{destination->router->passable().size()});
    const auto [first, last] = destination_numbers_.equal_range(hash);
    const auto known = std::find_if(first, last, [&](const auto& entry) {
      return destinations_[entry.second] == destination || *destinations_[entry.second] == *destination;
    });
    number = (known != last ? known : destination_numbers_.emplace(hash, count))->second;
    if (number == count) destinations_.push_back(destination);
  }
  io_.within(number, 0, count, "a destination");
  if (number == count) {
    Destination whole = io_.is_loading() ? Destination{} : *destination;
    transfer_router(whole.router);
    transfer(whole.cells);
    if (io_.is_loading()) destinations_.push_back(std::make_shared<Destination>(std::move(whole)));
  }
  if (io_.is_loading()) destination = destinations_[number];
}

void Resume::transfer(RouteCache& self) {
  std::vector<std::pair<std::uint64_t, RouteCache::Entry>> entries(self.entries_.begin(), self.entries_.end());
  io_.list(entries, [&](auto& entry) {
    io_(entry.first, entry.second.tick, entry.second.congestion_revision);
    transfer_hops(io_, entry.second.hops);
    require_saved(!entry.second.hops.empty(), "a route");
    if (io_.is_loading()) self.entries_.insert(entry);
  });
}

// A router follows from the ground, so only the caches of those in use are kept.
void Resume::transfer(Routers& self) {
  std::vector<Traveller> travellers;
  for (const auto& [traveller, entry] : self.entries_) {
    if (entry.is_in_use) travellers.push_back(traveller);
  }
  io_.list(travellers, [&](Traveller& traveller) {
    io_.within(traveller.size, 1, static_cast<Size>(limits::kRadiusCells * kSizesPerCell), "a router");
    io_.within(traveller.faction, 0, kFactions - 1, "a router");
    if (io_.is_loading()) self.ground_.serve(radius_of(traveller.size, world_.cell_size()), 0);
  });
  if (io_.is_loading()) self.update();
  for (const Traveller traveller : travellers) transfer(self.router(traveller)->cache());
}

void Resume::transfer_router(std::shared_ptr<Router>& router) {
  const Routers& self = world_.routers;
  Traveller traveller = router ? router->passable().traveller() : Traveller{};
  io_(traveller.size, traveller.faction);
  require_saved(self.entries_.contains(traveller) && self.entries_.at(traveller).is_in_use, "a router");
  router = self.entries_.at(traveller).router;
}

// A node's number depends on the order of past edits, so it is kept as its tile and its place there.
void Resume::transfer(PortalSearch& self, const PortalGraph& graph) {
  using Node = PortalGraph::Node;
  constexpr Node kNoNode = PortalGraph::kNoNode;
  if (io_.is_loading()) {
    self.graph_ = &graph;
    self.labels_.assign(graph.node_count(), {});
    self.stamp_ = PortalSearch::kPhases;
  }
  const auto is_settled = [&](Node node) { return node != kNoNode && self.labels_[node].stamp > self.stamp_; };
  const auto way_out_or_none = [&](Node& node) {
    const bool is_known = !io_.is_loading() && node != kNoNode;
    int tile = is_known ? graph.place(node).tile : 0;
    int end = is_known ? static_cast<int>(node - graph.first_node(tile)) : -1;
    io_.tile(tile);
    io_.within(end, -1, graph.ways(tile).end_count() - 1, "a search");
    node = end < 0 ? kNoNode : graph.first_node(tile) + end;
    require_saved(node == kNoNode || graph.place(node).target != kNoNode, "a search");
  };
  const auto way_out = [&](Node& node) {
    way_out_or_none(node);
    require_saved(node != kNoNode, "a search");
  };
  std::vector<Node> labelled;
  for (int tile = 0; tile < graph.passable().grid().tile_count(); ++tile) {
    for (int end = 0; end < graph.ways(tile).end_count(); ++end) {
      const Node node = graph.first_node(tile) + end;
      if (self.labels_[node].stamp >= self.stamp_) labelled.push_back(node);
    }
  }
  io_.list(labelled, [&](Node& node) {
    way_out(node);
    PortalSearch::Label& label = self.labels_[node];
    std::uint32_t phase = label.stamp - self.stamp_;
    io_.within(phase, PortalSearch::kOpen, PortalSearch::kTraced, "a search");
    way_out_or_none(label.next);
    io_.within(label.cost, 0, kUnreached, "a search");
    label.stamp = self.stamp_ + phase;
  });
  for (const Node node : labelled) {
    const Node next = self.labels_[node].next;
    require_saved(next == kNoNode || (is_settled(next) && self.labels_[next].cost < self.labels_[node].cost),
                  "a search");
  }

  auto waiting = self.open_.entries();
  io_.list(waiting, [&](auto& entry) {
    io_(entry.first);
    way_out(entry.second);
    if (io_.is_loading()) self.open_.push(entry.first, entry.second);
  });
  io_(self.toward_, self.far_corner_, self.is_for_many_, self.estimate_scale_, self.estimate_cap_, self.best_);
  require_saved(self.toward_.x <= self.far_corner_.x && self.toward_.y <= self.far_corner_.y, "a search");
  if (!self.is_for_many_) io_(self.start_);
  way_out_or_none(self.way_out_);
  require_saved(self.way_out_ == kNoNode || is_settled(self.way_out_), "a search");
}

bool Resume::transfer_revision(const PortalGraph& graph, std::uint64_t& revision) {
  bool is_current = revision == graph.revision();
  io_(is_current);
  if (io_.is_loading()) revision = graph.revision() - (is_current ? 0 : 1);
  return is_current;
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
    journey.radius = tables_.traits[journey.agent].radius;
    self.count(journey, 1);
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
    if (!agent || tables_.traits[*agent].flies) continue;
    require_saved(searcher.destination != nullptr, "a search");
    const PortalGraph& graph = searcher.destination->router->graph();
    if (io_.is_loading()) searcher.finder.begin(graph, searcher.destination->cells);
    if (transfer_revision(graph, searcher.revision)) transfer(searcher.finder);
  }
}

}  // namespace droveway
