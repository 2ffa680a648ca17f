#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "host/parts/world_parts.h"
#include "host/saves/resume/archive.h"

namespace droveway {

// The part of a save that lets a restored world give the same hashes: its plans, as they were. Only this simulation
// version reads it, so its layout is free to follow the engine's private members, and any change to it raises that
// version. Each `transfer` both writes and reads, and throws InputError.
class Resume {
 public:
  // The function that it returns needs only the bulk, and gives the bytes.
  static std::function<std::string(const Bulk&)> write(WorldParts& world);

  // To load one, call read_rows, then load the facts, then call read_plans. The bytes must outlast it.
  Resume(WorldParts& world, std::string_view bytes) : world_(world), io_(bytes) {}
  // Gives the roster its rows, and returns the handle of each agent of the facts, since handles break ties.
  std::vector<Handle> read_rows(std::uint32_t agent_count);
  void read_plans();

 private:
  explicit Resume(WorldParts& world) : world_(world) {}

  // In resume.cpp.
  // Transfers what is in the bulk, in place. Loading does it now, in the world's tables, all of whose agents' rows then
  // count as edited. Saving does it later, on a copy, so `part` must hold nothing of the world's.
  using BulkPart = std::function<void(Archive&, const Bulk&)>;
  void with_bulk(BulkPart part);
  void transfer_plans();
  void transfer(StageSettings& self);
  void transfer(MovingObstacles& self);
  void transfer(Placement& self);
  void transfer(Crossings& self);

  // In ground.cpp.
  void transfer(Ground& self);
  void transfer(Congestion& self);

  // In routes.cpp.
  void transfer(Routers& self);
  void transfer(RouteCache& self);
  // Names one of those that have been stored.
  void transfer_router(std::shared_ptr<Router>& router);
  void transfer(GoalCells& self);
  // Each is written once, however many orders, journeys and searches share it. It may be null.
  void transfer(std::shared_ptr<const Destination>& destination);
  void transfer_waypoints();
  void transfer(Routes& self);
  void transfer(SearchScheduler& self, const std::function<bool(Handle)>& may_search);
  // Of the graph, when a search began. Returns false if the search has to begin again.
  bool transfer_revision(const PortalGraph& graph, std::uint64_t& revision);
  void transfer(RouteFinder& self);
  void transfer(PortalSearch& self, const PortalGraph& graph);

  // In fields.cpp.
  void transfer(FieldCache& self);
  void transfer(FieldCache& self, Field& field);
  void transfer_rows(FieldRows& pool, std::vector<std::int32_t>& rows, std::size_t count);
  void transfer(SlicedField& self);
  void transfer_slices(FieldCache& self);
  void transfer_solved(FieldRows& pool, Field& field, FieldBatch& batch, bool has_quarry);
  void transfer_quarry(const std::vector<std::int32_t>& rows);
  void transfer(Hunts& self);
  void transfer(Coverage& self);
  // Names one of those that have been stored, or none. It counts no user.
  void transfer_field(FieldCache& self, Field*& field);

  // In orders.cpp.
  void transfer(Gatherings& self);
  void transfer(OrderTable& self);
  void transfer(Walkers& self);
  void transfer(Planning& self);
  void transfer_branches_taken(const Walkers& self);
  void transfer(OrderPlan& plan);
  void transfer(const OrderPlan& plan, Branch& branch);

  // In flights.cpp.
  void transfer(Flights& self);
  void transfer(Flyer& flyer);
  void transfer_searcher(Flights& self, int index);
  void transfer(SharedRoutes& self);

  WorldParts& world_;
  Tables& tables_ = world_.tables;
  Archive io_;
  std::vector<std::pair<std::string, BulkPart>> parts_;  // while saving: each with the bytes that go before it
  std::vector<bool> is_row_taken_;                       // by handle, while loading
  std::vector<std::shared_ptr<const Destination>> destinations_{nullptr};      // by number
  std::unordered_multimap<std::uint64_t, std::uint32_t> destination_numbers_;  // while saving: by a hash of each
};

}  // namespace droveway
