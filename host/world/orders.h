#pragma once

#include <map>
#include <span>
#include <vector>

#include "host/world/field_cache.h"
#include "host/world/routes.h"
#include "host/world/step_result.h"

namespace droveway {

// Which order each agent has, and the plans that carry it out.
class Orders {
 public:
  Orders(Terrain& terrain, Backend& backend, std::vector<Event>& events);

  void move(std::span<const Handle> agents, const Move& move);
  void steer(std::span<const Handle> agents, Vec2 preferred_velocity);
  void drive(std::span<const Handle> agents, Vec2 velocity);
  void hold(std::span<const Handle> agents);
  void stop(std::span<const Handle> agents);
  // The agent is leaving the world.
  void forget(Handle agent);
  // The agent has been put somewhere else.
  void displaced(Handle agent);

  // Before the back end steps: plans new orders and those that edits have outdated, and moves routes along.
  void plan(std::uint64_t tick, float tick_rate);
  void solve_fields() { fields_.solve(); }

  // After it has stepped, for each agent that it noticed. Returns true if the agent is to leave the world.
  bool notice(Handle agent);

  [[nodiscard]] std::uint64_t hash() const { return hash_; }

 private:
  // The part of an order for agents of one size that are bound for one place.
  struct Branch {
    Size size = 0;
    std::uint32_t plan = 0;
    FieldCache::Field* field = nullptr;
  };

  struct Order {
    std::uint64_t number = 0;  // counts up, so a lower one is older
    std::int32_t seniority = 0;
    Shape goal;
    bool remove_on_arrival = false;
    bool is_move = false;
    bool by_field = false;
    std::vector<Handle> agents;  // may list some that have since had another order
    std::uint32_t members = 0;
    std::uint32_t own_plan = 0;  // for those that are steered, or have finished
    std::vector<Branch> branches;
    bool has_trapped = false;  // some agent of it can reach no cell
    bool outdated = false;
  };

  // Where the agents of one size on one island are bound: the goal, or the nearest place to it.
  struct Destination {
    GoalCells cells;
    bool partial;
    std::size_t branch;
  };

  Order& begin_order(std::span<const Handle> agents, Mode mode);
  void assign(Handle agent, Order* order, std::uint32_t plan, Status status);
  void renumber_seniority();
  void release(std::vector<Branch>& branches);

  [[nodiscard]] static bool is_outdated_by_edits(const Order& order);
  void plan_order(Order& order);
  Destination find_destination(Order& order, const Passage& passage, Island island, float crowd_area);
  void send(Handle agent, const Order& order, const Destination& destination, Cell anchor);
  void give_up(Handle agent, Order& order);
  void recover_stray(Handle agent);

  Terrain& terrain_;
  Tables& tables_;
  std::vector<Event>& events_;
  FieldCache fields_;
  Routes routes_;
  std::map<std::uint64_t, Order> orders_;  // by number
  std::vector<Order*> order_of_;           // by handle
  RowPool plan_rows_;
  RowPool corner_rows_;
  std::vector<Handle> strays_;
  std::vector<Handle> lost_;
  std::uint64_t next_number_ = 0;
  std::int32_t next_seniority_;
  std::uint64_t hash_ = 0;
};

}  // namespace droveway
