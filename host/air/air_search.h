#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/air/air_goal.h"
#include "host/air/octree.h"
#include "host/limits.h"
#include "host/routes/open_list.h"

namespace droveway {

// A* over the octants of a tree. It can stop and go on later, as long as the tree has not been edited, and its work
// is counted the same however much of the tree had been built. It keeps its memory between searches.
// The first pass is greedy. If its way is a long detour, a short and more careful pass looks for a better one.
class AirSearch {
 public:
  // The tree and the goals must last until the search ends. It gives up once it has seen `most` octants.
  void begin(const Octree& tree, Vec3 from, const Goals& goals, std::size_t most = limits::kAirSearchOctants);
  // Takes its work off `nodes`, and returns false if they ran out first.
  bool advance(int& nodes);
  // What it has taken off so far. Beginning again and advancing by this much makes the same search.
  [[nodiscard]] int work() const { return work_; }

  // Once advance has returned true. If there is no way, the corners lead as near to a goal as any place found.
  [[nodiscard]] bool is_found() const { return has_arrived_ || is_second_pass(); }
  [[nodiscard]] bool gave_up() const { return !is_found() && labels_.size() >= most_; }
  // Pulled taut, from the start on.
  [[nodiscard]] const std::vector<Vec3>& corners() const { return corners_; }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};
  static constexpr std::uint32_t kAgain = 1U << 31U;   // marks the open list's entry for a label's second visit
  static constexpr std::uint32_t kJoinAround = kNone;  // the entry for joining the start to the octants round it

  struct Label {
    const Octant* octant = nullptr;
    Vec3 place;  // where the way comes into it
    float cost = kHuge;
    float to_go = 0;
    std::uint32_t parent = kNone;
    bool is_settled = false;
  };

  [[nodiscard]] Vec3 goal_from(Vec3 place) const { return only_point_ ? *only_point_ : nearest_in(*goals_, place); }
  [[nodiscard]] bool is_second_pass() const { return length_to_beat_ < kHuge; }
  void begin_pass(float eagerness);
  // Returns false if the nodes ran out first.
  bool run_pass(int& nodes);
  // Keeps the pass's way if it is the shorter, and begins the second pass if that may be worth it.
  void end_pass(int& nodes);
  [[nodiscard]] std::vector<Vec3> trace_back() const;
  void join_start(float reach);
  std::uint32_t label_of(const Octant& octant);
  std::uint32_t& slot_of(const Octant& octant);
  void offer(std::uint32_t label, int side, Vec3 place, float cost, Vec3 goal, std::uint32_t parent);
  void push(std::uint32_t entry, float delay);
  // Returns true if the goal can be had from there.
  bool try_to_finish(std::uint32_t label);
  void expand(std::uint32_t label, bool is_again);

  const Octree* tree_ = nullptr;
  const Goals* goals_ = nullptr;
  std::optional<Vec3> only_point_;  // if that is all the goals are
  Vec3 from_;
  std::vector<Label> labels_;
  std::vector<std::uint32_t> slots_;  // a hash table of places in labels_
  std::vector<const Octant*> starts_;
  OpenList<6> open_;
  std::size_t most_ = 0;
  float eagerness_ = 1;
  int work_ = 0;
  bool is_over_ = false;
  std::vector<Vec3> corners_;
  float length_to_beat_ = kHuge;
  bool has_arrived_ = false;    // in this pass, as are the rest
  std::uint32_t last_ = kNone;  // the label that came nearest
  float last_gap_ = kHuge;
  Vec3 last_place_;
};

}  // namespace droveway
