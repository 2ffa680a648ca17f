#pragma once

#include <unordered_map>
#include <vector>

#include "host/model/order.h"
#include "host/model/site.h"
#include "host/row_pool.h"
#include "kernels/backend.h"

namespace droveway {

// All the agents that are to stay at one place, however many orders sent them.
struct Crowd {
  std::uint64_t key = 0;
  Range rows;  // in the table of gatherings: one for each goal
  std::int32_t seniority = 0;
  std::uint32_t orders = 0;
  std::uint32_t members = 0;
  std::int64_t bulk = 0;     // see Gatherings::bulk_of
  std::int64_t settled = 0;  // the part of that which has come to rest
  float range = 0;           // see Gathering
  bool flies = false;
  bool is_stale = false;
};

// Works out how much room each crowd needs, for walkers and flyers alike: see Gathering. It never measures the ground,
// which would take time by the size of the crowd. It starts from what open ground would hold, and adds to that whenever
// an agent has had to settle outside.
class Gatherings {
 public:
  Gatherings(Tables& tables, float tick_rate) : tables_(tables), tick_rate_(tick_rate) {}

  // Makes the order one with any others to its place, whose seniority it then takes. A new crowd carries on from
  // `earlier`, if there is one.
  void join(Order& order, const Crowd* earlier);
  void leave(Order& order);
  // The same, after its goals have been nudged.
  void rejoin(Order& order);
  // With a `sign` of 1 an agent of this standing_radius has come to the order, and with -1 it has left.
  void count(Order& order, float radius, int sign, bool is_settled);

  // On every tick of a follow.
  void note_target(const Order& order, Vec3 middle);
  // In these, `goal` is the one that the agent is nearest to, and `inward` leads from the agent to it.
  // Returns true if it is time to look for the walls round the goal again.
  bool note_entry(const Order& order, std::uint32_t goal, Vec3 inward);
  // See Site::ahead.
  void note_walls(const Order& order, std::uint32_t goal, float ahead, float behind);
  // A wall has stopped one that was going round the pile.
  void note_dead_end(const Order& order, std::uint32_t goal, Vec3 inward);
  void note_rest(const Order& order, std::uint32_t goal, float radius, bool is_on_its_ground);
  void note_setting_off(const Order& order, float radius);

  // Once per tick, before orders are planned.
  void update();

  [[nodiscard]] const Gathering& of(const Order& order, std::uint32_t goal) const {
    return tables_.gatherings[order.crowd->rows.first + goal];
  }
  [[nodiscard]] const Site& site_of(const Order& order, std::uint32_t goal) const {
    return sites_[order.crowd->rows.first + goal];
  }
  [[nodiscard]] static Spreads spreads_of(const Crowd& crowd);
  // Of some agents that all walk, or all fly.
  [[nodiscard]] static float spread_of(const Tables& tables, std::span<const Handle> agents);

 private:
  friend class Resume;

  // The square of a walker's radius, or the cube of a flyer's, as an integer so that sums of it are exact.
  [[nodiscard]] static std::int64_t bulk_of(float radius, bool flies);
  // The radius of a disc or a ball into which so much would pack.
  [[nodiscard]] static float spread_of(const Crowd& crowd, std::int64_t bulk);
  [[nodiscard]] std::uint16_t ticks_in(float seconds) const;
  void note_move(Crowd& crowd, Site& site);
  void outdate(Crowd& crowd);

  Tables& tables_;
  float tick_rate_;
  std::unordered_map<std::uint64_t, Crowd> crowds_;
  std::vector<Site> sites_;  // by row
  RowPool rows_;
  std::vector<std::uint64_t> stale_;  // keys; some may have ended
};

}  // namespace droveway
