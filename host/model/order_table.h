#pragma once

#include <array>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "host/model/conducts.h"
#include "host/model/gatherings.h"
#include "host/model/itinerary.h"
#include "host/model/status_log.h"
#include "host/model/travellers.h"
#include "host/row_pool.h"

namespace droveway {

// Where each of some agents stands, from their middle. They all walk, or all fly.
std::unordered_map<Handle, Vec3> offsets_from_middle(const Tables& tables, std::span<const Handle> agents);

// Which order each agent has. Every order, a walker's or a flyer's, has the same life: it begins, waits in line to be
// planned whenever it is outdated, and ends with its last agent. The agents of one order all walk, or all fly.
class OrderTable {
 public:
  OrderTable(Tables& tables, StatusLog& log, Conducts& conducts, float cell_size, float tick_rate)
      : tables_(tables), log_(log), conducts_(conducts), gatherings_(tables, tick_rate), cell_size_(cell_size) {}
  // Call it before any other.
  void connect(Travellers& walkers, Travellers& flyers) { travellers_ = {&walkers, &flyers}; }

  // `goals` are the move's, after snapping, and its facing is a unit vector. The same move to much the same place only
  // moves the order's goal.
  void move(std::span<const Handle> agents, const Move& move, Goals goals);
  // Puts them on its first leg. If it is `queued`, those with an order that can end finish that first.
  void travel(std::span<const Handle> agents, const std::shared_ptr<Itinerary>& itinerary, bool queued);
  void follow(std::span<const Handle> agents, Handle target, float range);
  // Each agent of these two then needs a set_velocity.
  void steer(std::span<const Handle> agents);
  void drive(std::span<const Handle> agents);
  void hold(std::span<const Handle> agents);
  void stop(std::span<const Handle> agents);
  // Puts back a saved order, to be planned afresh. Its agents must have no other, and keep their statuses.
  Order& restore(Order saved);

  // Of an agent that is driven or steered.
  void set_velocity(Handle agent, Vec3 velocity) const { travellers_of(agent).set_velocity(agent, velocity); }

  // The agent has come into the world, and has been put in its place.
  void welcome(Handle agent);
  // It is leaving the world.
  void forget(Handle agent);
  // Its place, its size or its layers have been changed.
  void displaced(Handle agent);
  // It chases a hostile. If it had come to rest, it has to make for its goal again afterwards.
  void call_away(Handle agent);
  // Its traits have been changed from these.
  void changed(Handle agent, const AgentTraits& before);

  // After a step: it has passed its waypoint, or it has come to rest.
  void note_passed(Handle agent) { passed_.push_back(agent); }
  void note_ended(Handle agent);
  // Before the next tick's commands. Those that have ended go on to their queued moves. Returns those that have passed.
  std::vector<Handle> move_on();
  void enter_leg(std::span<const Handle> agents, const std::shared_ptr<Itinerary>& itinerary, std::uint64_t leg);
  // For one that has marched to its formation's goal.
  void send_to_place(Handle agent, const Zone& place);
  // The legs whose walkers hold their shape, by number.
  [[nodiscard]] const std::map<std::uint64_t, Order*>& marches() const { return marches_; }
  // Leaves only its members in its list of agents.
  void prune(Order& order) const;
  // The moves that wait for each agent, next first.
  using Queue = std::vector<std::shared_ptr<Itinerary>>;
  [[nodiscard]] const std::unordered_map<Handle, Queue>& queues() const { return queues_; }
  void restore_queue(Handle agent, Queue queue);
  // Of one that has offsets: the agents that have yet to finish it, in ascending order.
  [[nodiscard]] std::vector<Handle> formation_of(const Itinerary& itinerary) const;

  // Puts it in line to be planned.
  void outdate(Order& order);
  // Once per tick. Plans those in line, as far as the budgets go.
  void plan();

  // Null if it has none.
  [[nodiscard]] Order* order_of(Handle agent) const {
    return agent < slot_of_.size() && slot_of_[agent] != kNoSlot ? by_slot_[slot_of_[agent]] : nullptr;
  }
  [[nodiscard]] bool is_leaving(Handle agent) const;
  // By number.
  std::map<std::uint64_t, Order>& all() { return orders_; }
  [[nodiscard]] const std::map<std::uint64_t, Order>& all() const { return orders_; }
  // By target.
  [[nodiscard]] const std::multimap<Handle, Order*>& follows() const { return follows_; }
  // In the order's own sequence.
  [[nodiscard]] std::vector<Handle> members_of(const Order& order) const;
  Gatherings& gatherings() { return gatherings_; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

 private:
  friend class Resume;

  [[nodiscard]] Travellers& travellers_of(bool flies) const { return *travellers_[flies ? 1 : 0]; }
  [[nodiscard]] Travellers& travellers_of(Handle agent) const { return travellers_of(tables_.traits[agent].flies); }
  // The order that exactly these agents have, if there is one.
  [[nodiscard]] Order* common_order(std::span<const Handle> agents) const;
  [[nodiscard]] bool is_nudge(const Order& order, const Goals& goals) const;
  // They have been given the order that they have, which undoes whatever else a new one would.
  void renew(const Order& order, std::span<const Handle> agents);
  // Those that are about to change to this status, which reads their rows.
  void fetch_unless(Status status, std::span<const Handle> agents) const;
  // A new order is the youngest, unless it carries on from `elder`.
  Order& begin(Order terms, std::span<const Handle> agents, const Order* elder = nullptr);
  Order& insert(Order terms, const Order* elder = nullptr);
  void end(Order& order);
  void assign(Handle agent, Order* order, Status status, EventKind reason = EventKind::kOrdered);
  void renumber_seniority();
  // An agent of this speed has come to the order or left it.
  void note_speed(const Order& order, float max_speed);
  void set_pace(Order& order);

  // In order_table_legs.cpp.
  [[nodiscard]] bool has_order_to_finish(Handle agent) const;
  void drop_queues(std::span<const Handle> agents);
  void add_leg(Order& order);

  static constexpr std::uint32_t kNoSlot = ~0U;

  Tables& tables_;
  StatusLog& log_;
  Conducts& conducts_;
  Gatherings gatherings_;
  std::array<Travellers*, 2> travellers_{};
  float cell_size_;
  std::map<std::uint64_t, Order> orders_;
  std::vector<Order*> by_slot_;
  std::vector<std::uint32_t> slot_of_;  // by handle: half the size of a pointer
  std::multimap<Handle, Order*> follows_;
  std::vector<std::uint64_t> outdated_;  // by number, in line; some may have ended
  std::set<std::uint64_t> unpaced_;      // formations and patrols whose slowest may have changed, by number
  std::map<std::uint64_t, Order*> marches_;
  std::unordered_map<Handle, Queue> queues_;
  std::vector<Handle> passed_;
  std::vector<Handle> ended_;  // of those that have queues
  RowPool slots_;
  std::uint64_t next_number_ = 0;
  std::int32_t next_seniority_ = kMostSeniority;
  std::uint64_t hash_ = 0;
};

}  // namespace droveway
