#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "host/air/octree.h"
#include "host/model/map.h"

namespace droveway {

// What is solid in the air, and an octree for each size of flyer and set of ignored kinds, kept in step with it.
class Airspace {
 public:
  // What some solids belong to: an obstacle, or a flyer that holds.
  struct Owner {
    bool is_flyer = false;
    std::uint64_t id = 0;
    auto operator<=>(const Owner&) const = default;
  };

  // The map must have passed check_map.
  explicit Airspace(const Map& map);

  [[nodiscard]] const Box3& bounds() const { return bounds_; }

  // Replaces the owner's solids, and does nothing if they are the same. None removes it.
  void set(Owner owner, const std::vector<Solid>& solids);
  // Those set since forget_edits.
  [[nodiscard]] const std::vector<Solid>& added() const { return added_; }
  [[nodiscard]] bool has_removed() const { return has_removed_; }
  [[nodiscard]] bool has_moved() const { return has_moved_; }
  [[nodiscard]] bool has_holders() const { return !owned_.empty() && owned_.rbegin()->first.is_flyer; }
  void forget_edits();

  // Nothing in it is split until it is used. It is up to date for as long as it is held. Radii are rounded up, by at
  // most a sixteenth, so that like sizes share one.
  std::shared_ptr<Octree> tree(float radius, const std::set<std::uint32_t>& ignored);
  // Spends spare nodes of the budget on the trees in use. It changes no route, only how soon one is found.
  void build_ahead(std::int64_t nodes);

 private:
  using Key = std::pair<float, std::set<std::uint32_t>>;

  Box3 bounds_;
  float cell_size_;
  std::vector<Solid> solids_;  // the map's first
  std::size_t map_solids_;
  std::vector<SolidId> spare_;
  std::map<Owner, std::vector<SolidId>> owned_;
  std::map<Key, std::shared_ptr<Octree>> trees_;
  std::vector<Solid> added_;
  bool has_removed_ = false;
  bool has_moved_ = false;
};

}  // namespace droveway
