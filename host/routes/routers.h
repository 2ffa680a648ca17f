#pragma once

#include <map>
#include <memory>

#include "host/routes/router.h"

namespace droveway {

// A router for each size and faction of agent that has asked for one, kept in step with the ground.
class Routers {
 public:
  Routers(Ground& ground, int threads);

  Ground& ground() { return ground_; }
  [[nodiscard]] const Ground& ground() const { return ground_; }
  [[nodiscard]] const Grid& grid() const { return ground_.grid(); }
  [[nodiscard]] const FloorHeights& heights() const { return ground_.heights(); }
  Workers& workers() { return workers_; }
  [[nodiscard]] Size size_for(float radius) const { return size_of(radius, grid().cell_size); }
  [[nodiscard]] Traveller traveller_of(const AgentTraits& traits) const {
    return {size_for(traits.radius), traits.faction};
  }

  // Rebuilds what edits have touched. What it changed adds up until end_tick.
  void update();
  // Once per tick. Has the routers in use take up some of the changes in congestion.
  void reprice();
  // Up to date for as long as it is held. The ground must serve the size.
  const std::shared_ptr<Router>& router(Traveller traveller);
  // Has the next update build a router ahead of its first use, if there are few so far.
  void expect(Traveller traveller);

  // Those of the routers that exist now, smallest first.
  [[nodiscard]] PortalGraph::Others graphs() const { return graphs_; }
  // The tiles rebuilt in this tick.
  [[nodiscard]] const TileSet& rebuilt() const { return rebuilt_; }
  [[nodiscard]] bool has_major_edits() const;

  void end_tick();
  // Part of end_tick.
  void forget_edits();

 private:
  friend class Resume;

  struct Entry {
    std::shared_ptr<Router> router;
    std::uint64_t last_used = 0;
  };

  Entry& entry_of(Traveller traveller);
  void list_graphs();

  Workers workers_;
  Ground& ground_;
  std::map<Traveller, Entry> entries_;
  std::vector<const PortalGraph*> graphs_;
  std::vector<Traveller> expected_;
  TileSet rebuilt_;
  TileSet just_rebuilt_;
  std::uint64_t uses_ = 0;
};

}  // namespace droveway
