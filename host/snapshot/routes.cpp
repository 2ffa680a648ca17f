// What a snapshot holds of routers, searches and journeys.

#include "host/travel/routes.h"

#include <algorithm>

#include "host/limits.h"
#include "host/snapshot/destinations.h"

namespace droveway {
namespace {

void transfer_hops(Archive& io, std::vector<Hop>& hops) {
  io.list(hops, [&](Hop& hop) {
    io(hop.exit, hop.entry, hop.cost_beyond, hop.link);
    const int cells = std::max(std::abs(hop.entry.x - hop.exit.x), std::abs(hop.entry.y - hop.exit.y));
    Archive::require(hop.link || cells == 1, "a route");
  });
}

void transfer_route(Archive& io, Route& route) {
  io.list(route.corners, [&](Corner& corner) {
    io.bounded(corner.point, 4 * limits::kCoordinate, "a route");
    io(corner.point.z, corner.link);
  });
  Archive::require(!route.corners.empty() && !route.corners.back().link, "a route");
  transfer_hops(io, route.hops);
  auto next_hop = static_cast<std::uint32_t>(route.next_hop);
  io.within(next_hop, 0, static_cast<std::uint32_t>(route.hops.size()), "a route");
  route.next_hop = next_hop;
  io(route.reached, route.is_whole);
}

}  // namespace

void transfer_goals(Archive& io, Goals& goals) {
  io(goals);
  Archive::require(!goals.empty() && goals.size() <= limits::kGoals, "the number of goals");
}

// The cells are kept as they were found, which may have been before some edits.
void GoalCells::transfer(Archive& io) {
  transfer_goals(io, goals_);
  io(bounds_.min, bounds_.max);
  io.list(cells_, [&](GoalCell& end) {
    io.tile(end.tile);
    io.within(end.cell, 0, kTileCells - 1, "a goal");
    io.within(end.cost, 0, 4 * kTileSide * kCellCost, "a goal");
  });
  Archive::require(std::ranges::is_sorted(cells_, {}, &GoalCell::tile), "a goal");
}

void SharedDestinations::transfer(Archive& io, std::shared_ptr<const Destination>& destination) {
  const auto count = static_cast<std::uint32_t>(io.is_loading() ? loaded_.size() : numbers_.size());
  std::uint32_t number = io.is_loading() ? 0 : numbers_.try_emplace(destination.get(), count).first->second;
  io.within(number, 0, count, "a destination");
  if (number == count) {
    Destination whole = io.is_loading() ? Destination{} : *destination;
    routers_.transfer_router(io, whole.router);
    whole.cells.transfer(io);
    if (io.is_loading()) loaded_.push_back(std::make_shared<Destination>(std::move(whole)));
  }
  if (io.is_loading()) destination = loaded_[number];
}

// Only the tiles that have yet to take up the latest congestion need their weights stored.
void PortalGraph::transfer(Archive& io) {
  io(revision_, priced_revision_);
  io.tile(next_to_reprice_);
  std::vector<int> behind;
  for (int tile = 0; tile < std::ssize(tiles_); ++tile) {
    if (tiles_[tile].congestion_revision != congestion_->revision_of(tile)) behind.push_back(tile);
  }
  io.tiles(behind);
  for (const int tile : behind) {
    std::vector<std::uint8_t> weights = ways(tile).layout().weights;
    io(weights);
    Archive::require(weights.empty() || (weights.size() == kTileCells && std::ranges::min(weights) > 0),
                     "a tile's costs");
    if (!io.is_loading()) continue;
    tiles_[tile].congestion_revision = ~std::uint64_t{0};
    own_ways(tile).set_weights(weights);
    point_at_ways(tile);
  }
}

void RouteCache::transfer(Archive& io) {
  std::vector<Entry> used;
  std::ranges::copy_if(entries_, std::back_inserter(used), [](const Entry& entry) { return !entry.hops.empty(); });
  io.list(used, [&](Entry& entry) {
    io(entry.key);
    transfer_hops(io, entry.hops);
    if (!io.is_loading()) return;
    entries_.resize(kEntries);
    entries_[entry.key % kEntries] = entry;
  });
}

void Router::transfer(Archive& io) {
  std::uint64_t revision = passable_.revision();
  io.within(revision, 0, std::uint64_t{1} << 62U, "a router");
  passable_.resume_from(revision);
  graph_.transfer(io);
  cache_.transfer(io);
}

void Routers::transfer(Archive& io, Size largest) {
  ground_.transfer(io);
  if (io.is_loading()) update();
  std::vector<Traveller> travellers;
  travellers.reserve(entries_.size());
  for (const auto& [traveller, entry] : entries_) travellers.push_back(traveller);
  io.list(travellers, [&](Traveller& traveller) {
    io.within(traveller.size, 1, largest, "a router");
    io.within(traveller.faction, 0, kFactions - 1, "a router");
    Entry& entry = io.is_loading() ? entry_of(traveller) : entries_.at(traveller);
    io(entry.last_used);
    entry.router->transfer(io);
  });
  io(uses_);
}

void Routers::transfer_router(Archive& io, std::shared_ptr<Router>& router) const {
  Traveller traveller = router ? router->passable().traveller() : Traveller{};
  io(traveller.size, traveller.faction);
  Archive::require(entries_.contains(traveller), "a router");
  router = entries_.at(traveller).router;
}

void PortalSearch::transfer(Archive& io, const PortalGraph& graph) {
  const auto node_count = static_cast<Node>(graph.node_count());
  if (io.is_loading()) {
    graph_ = &graph;
    labels_.assign(node_count, {});
    stamp_ = kPhases;
  }
  const auto is_settled = [&](Node node) { return node < node_count && labels_[node].stamp > stamp_; };
  const auto way_out = [&](Node& node) {
    io(node);
    Archive::require(node < node_count && graph.place(node).target != PortalGraph::kNoNode, "a search");
  };
  std::vector<Node> labelled;
  for (Node node = 0; node < node_count; ++node) {
    if (labels_[node].stamp >= stamp_) labelled.push_back(node);
  }
  io.list(labelled, [&](Node& node) {
    way_out(node);
    Label& label = labels_[node];
    bool settled = is_settled(node);
    io(settled, label.next);
    io.within(label.cost, 0, kUnreached, "a search");
    label.stamp = stamp_ + (settled ? kSettled : kOpen);
  });
  for (const Node node : labelled) {
    const Node next = labels_[node].next;
    Archive::require(next == PortalGraph::kNoNode || (is_settled(next) && labels_[next].cost < labels_[node].cost),
                     "a search");
  }

  auto waiting = open_.entries();
  io.list(waiting, [&](auto& entry) {
    io(entry.first);
    way_out(entry.second);
    if (io.is_loading()) open_.push(entry.first, entry.second);
  });
  io(toward_, estimate_scale_, estimate_cap_, start_, best_, way_out_);
  Archive::require(way_out_ == PortalGraph::kNoNode || is_settled(way_out_), "a search");
}

void RouteFinder::transfer(Archive& io) {
  io(has_begun_);
  if (has_begun_) portal_search_.transfer(io, *graph_);
}

void SearchScheduler::transfer(Archive& io, std::uint32_t handle_count,
                               const std::function<bool(Handle)>& has_journey) {
  needs_.resize(handle_count);
  queued_in_.resize(handle_count);
  std::vector<Handle> waiting;
  for (Handle agent = 0; agent < handle_count; ++agent) {
    if (is_waiting(agent)) waiting.push_back(agent);
  }
  io.handles(waiting);
  for (const Handle agent : waiting) {
    io.within(needs_[agent], Need::kReview, Need::kUrgent, "a search");
    Archive::require(has_journey(agent), "a search");
  }
  for (std::size_t need = 0; need < queues_.size(); ++need) {
    io.list(queues_[need], [&](Handle& agent) {
      io.handle(agent);
      queued_in_[agent] |= 1U << need;
    });
  }
  for (Searcher& searcher : searchers_) {
    io(searcher.agent, searcher.must_finish);
    io.within(searcher.rounds, 0, 1 << 30, "a search");
    const bool is_alone = std::ranges::count(searchers_, searcher.agent, &Searcher::agent) == 1;
    Archive::require(searcher.agent == kNobody || (is_waiting(searcher.agent) && is_alone), "a search");
  }
  io.budget(nodes_);
}

void Routes::transfer(Archive& io, SharedDestinations& destinations) {
  places_.resize(tables_.states.size(), kNoJourney);
  io.list(journeys_, [&](Journey& journey) {
    io.handle(journey.agent);
    if (io.is_loading()) {
      Archive::require(journey_of(journey.agent) == nullptr, "a journey");
      places_[journey.agent] = static_cast<std::uint32_t>(journeys_.size() - 1);
    }
    destinations.transfer(io, journey.destination);
    Archive::require(journey.destination != nullptr, "a journey");
    transfer_route(io, journey.route);
    io(journey.refined_left, journey.is_quick, journey.must_change, journey.is_urgent, journey.checked_revision,
       journey.searched_revision);
  });
  io.handles(lost_);
  scheduler_.transfer(io, tables_.states.size(),
                      [&](Handle agent) { return journey_of(agent) != nullptr || tables_.traits[agent].flies; });

  for (int index = 0; index < SearchScheduler::kSearchers; ++index) {
    Searcher& searcher = searchers_[index];
    destinations.transfer(io, searcher.destination);  // even an idle one's, as it keeps a router in use
    const std::optional<Handle> agent = scheduler_.agent_of(index);
    if (!searcher.destination || !agent || tables_.traits[*agent].flies) continue;
    io(searcher.revision);
    const Router& router = *searcher.destination->router;
    if (io.is_loading()) searcher.finder.begin(router.graph(), searcher.destination->cells);
    if (searcher.revision == router.passable().revision()) searcher.finder.transfer(io);  // or else it begins again
  }
}

}  // namespace droveway
