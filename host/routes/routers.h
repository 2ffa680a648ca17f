#pragma once

#include <map>
#include <memory>

#include "host/routes/router.h"

namespace droveway {

// Sizes come in eight bands to each doubling. This is the largest of a size's band, and the largest of the band below.
Size top_of_band(Size size);
Size below_band(Size size);

// A router for each kind of traveller, kept in step with the ground. Walkers share one if their sizes are in one band
// and the map treats their factions alike, and routers share the tiles that look the same to them.
// One that is in use follows every edit. Any other catches up when it is next asked for.
class Routers {
 public:
  Routers(Ground& ground, const Census& census, int threads);

  Ground& ground() { return ground_; }
  [[nodiscard]] const Ground& ground() const { return ground_; }
  [[nodiscard]] const Grid& grid() const { return ground_.grid(); }
  [[nodiscard]] const FloorHeights& heights() const { return ground_.heights(); }
  Workers& workers() { return workers_; }
  [[nodiscard]] Size size_for(float radius) const { return size_of(radius, grid().cell_size); }
  // Whose router a walker shares. Its size is rounded up only if some other walker's is in the same band.
  [[nodiscard]] Traveller traveller_of(const AgentTraits& traits) const {
    return shared_by({size_for(traits.radius), traits.faction});
  }
  // True if plans for this traveller will do for the walker.
  [[nodiscard]] bool stands_for(Traveller traveller, const AgentTraits& traits) const;
  [[nodiscard]] Size largest_size() const { return census_.largest(); }
  // True if some walker has about this size.
  [[nodiscard]] bool is_present(Size size) const;

  // Rebuilds what edits have touched, and takes up congestion. What it changed adds up until end_tick.
  void update();
  // Up to date for as long as it is held. Call update first.
  const std::shared_ptr<Router>& router(Traveller traveller);
  // For looking at between ticks, until the next call. It does not put the router in use.
  const Router& peek(Traveller traveller);

  // Those that exist now, smallest first. Some may be behind.
  [[nodiscard]] const OtherRouters& all() const { return all_; }
  [[nodiscard]] std::uint64_t built_count() const { return built_count_; }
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
    bool is_in_use = false;
    std::uint64_t last_used = 0;
  };

  [[nodiscard]] Traveller shared_by(Traveller own) const;
  Entry& entry_of(Traveller traveller);
  Entry& caught_up(Traveller traveller);
  // Builds the routers of walkers that have just come, ahead of their first orders, if there are few so far.
  void expect_newcomers();
  void list_all();

  Workers workers_;
  Ground& ground_;
  const Census& census_;
  std::uint64_t census_revision_ = 0;  // at the last expect_newcomers
  std::map<Traveller, Entry> entries_;
  OtherRouters all_;
  TileSet rebuilt_;
  TileSet just_rebuilt_;
  std::uint64_t uses_ = 0;
  std::uint64_t built_count_ = 0;
};

}  // namespace droveway
