#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "host/air/ray.h"
#include "host/air/solid.h"
#include "kernels/flight_records.h"

namespace droveway {

using SolidId = std::uint32_t;

// Memory that any thread may fill in, once. Whoever comes second throws its own copy away, so none waits, and none
// sees half of one.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  ~Lazy() { reset(); }
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;

  [[nodiscard]] T* peek() const { return value_.load(std::memory_order_acquire); }
  T& publish(std::unique_ptr<T> made) const {
    T* first = nullptr;
    return value_.compare_exchange_strong(first, made.get(), std::memory_order_acq_rel) ? *made.release() : *first;
  }
  // Only while no other thread reads it.
  void reset() { delete value_.exchange(nullptr, std::memory_order_relaxed); }

 private:
  mutable std::atomic<T*> value_{nullptr};
};

struct Octant;

// An open octant, with enough of it that a search need not wait for the rest to come from memory.
struct Way {
  const Octant* octant = nullptr;
  std::array<std::uint16_t, 3> corner;
  std::uint8_t level = 0;  // its side is 2 to this power
  bool is_free = false;    // or else it is an edge

  static Way to(const Octant& octant);
  [[nodiscard]] int side() const { return 1 << level; }
};

// A list that, for most octants, needs no memory beside its own.
class Ways {
 public:
  explicit Ways(std::span<const Way> ways);
  [[nodiscard]] std::span<const Way> all() const { return {many_.empty() ? few_.data() : many_.data(), count_}; }

 private:
  std::size_t count_;
  std::vector<Way> many_;
  std::array<Way, 6> few_{};
};

struct Octant {
  enum class Fill : std::uint8_t {
    kFree,   // the flyer's centre may be anywhere in it
    kSplit,  // its children say more
    kEdge,   // of the least size, and near a solid, but its middle is free
    kClosed,
  };

  Box3 box;  // cut to where the flyer is within the air's bounds
  Lazy<Ways> ways;
  int side = 1;  // these two are in the sides of the least octant
  std::array<int, 3> corner;
  Fill fill = Fill::kClosed;
  Lazy<std::array<Octant, 8>> children;
  std::vector<SolidId> solids;  // those that may be within the radius of it

  [[nodiscard]] bool is_open() const { return fill == Fill::kFree || fill == Fill::kEdge; }
  // Where a way that comes from or goes to this point passes.
  [[nodiscard]] Vec3 place_toward(Vec3 point) const {
    return fill == Fill::kFree ? nearest_in(box, point) : middle_of(box);
  }
};

// Where the centre of a flyer of one size can be. An octant is split, and its ways are found, when something first
// asks for them. What it then holds depends only on the solids, never on what was asked before or on which thread.
// The const functions may run on several threads at once.
class Octree {
 public:
  // `solids` must outlast it, and may grow. It heeds those that `heeded` lists.
  Octree(const std::vector<Solid>& solids, std::vector<SolidId> heeded, const Box3& bounds, float cell_size,
         float radius);

  [[nodiscard]] float radius() const { return radius_; }
  // The side of the least octant.
  [[nodiscard]] float grain() const { return grain_; }
  [[nodiscard]] const Box3& bounds() const { return root_.box; }
  // Counts the edits.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  // How many splits have been made, and undone by edits.
  [[nodiscard]] std::uint64_t splits() const { return splits_; }

  // Each rebuilds only the octants that the solid changes.
  void add(SolidId solid);
  void remove(SolidId solid);

  // Splits octants and finds ways, in about the time of so many nodes of search. True once nothing is left to do.
  bool build_ahead(std::int64_t nodes);

  // The open octants that a flyer can go on to through a face: the largest first, in a fixed order.
  [[nodiscard]] std::span<const Way> ways_from(const Octant& octant) const;
  [[nodiscard]] Box3 box_of(const Way& way) const {
    return box_at({way.corner[0], way.corner[1], way.corner[2]}, way.side());
  }
  // Those that meet a box and are not split, in a fixed order.
  void find_leaves(const Box3& box, std::vector<const Octant*>& leaves) const;

  // True if the flyer can slide from one point to the other, with this much room to spare.
  [[nodiscard]] bool is_clear(Vec3 from, Vec3 to, float margin = 0) const;
  // Whether a place will do that lies beyond some other solid than those that the flyer is in.
  enum class Beyond : std::uint8_t { kAllowed, kLastResort };
  // The point itself if the flyer fits there, or else about the nearest place within `most` where it does.
  // Deep in a solid of many pieces it may give up.
  [[nodiscard]] std::optional<Vec3> nearest_fit(Vec3 point, float most, Beyond beyond = Beyond::kAllowed) const;
  // Fences off the solids within `reach` of a flyer's skin, and the bounds. Returns how deep it is in any but a holder.
  float fence(Vec3 position, float reach, Course& course) const;

 private:
  struct Sweep;

  // Than those that a flyer at `from` is in.
  [[nodiscard]] bool meets_other_solid(Vec3 from, Vec3 to) const;

  // So many grains beyond a corner along each axis.
  [[nodiscard]] Vec3 point_at(const std::array<int, 3>& corner, int beyond) const {
    const auto [x, y, z] = corner;
    return origin_ +
           Vec3{static_cast<float>(x + beyond), static_cast<float>(y + beyond), static_cast<float>(z + beyond)} *
               grain_;
  }
  [[nodiscard]] Box3 box_at(const std::array<int, 3>& corner, int side) const {
    return intersection({point_at(corner, 0), point_at(corner, side)}, allowed_);
  }
  [[nodiscard]] Octant::Fill fill_of(const Octant& octant) const;
  const std::array<Octant, 8>& children_of(const Octant& octant) const;
  // Calls visit(leaf) for those under `octant` that `meets` accepts, until it returns false. Returns false if it did.
  template <class Meets, class Visit>
  bool for_leaves(const Octant& octant, const Meets& meets, const Visit& visit) const;
  [[nodiscard]] bool hits_any(const Octant& octant, Vec3 from, Vec3 to, float radius) const;
  [[nodiscard]] bool sweep_hits_under(const Octant& octant, const Sweep& sweep, Stretch stretch) const;
  void edit(Octant& octant, SolidId solid, bool adds, std::vector<Box3>& changed);
  void edit(SolidId solid, bool adds);
  void forget_ways(Octant& octant, const Box3& round);

  const std::vector<Solid>& solids_;
  float radius_;
  float grain_;
  Vec3 origin_;
  Box3 allowed_;
  Octant root_;
  std::uint64_t revision_ = 0;
  mutable std::atomic<std::uint64_t> splits_{0};
  std::vector<const Octant*> unbuilt_{&root_};  // build_ahead goes on from these
};

}  // namespace droveway
