// Keeps an order's plan up with edits and a moving goal, at a cost that does not grow with its agents.

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

#include "host/ground/places.h"
#include "host/sort_unique.h"
#include "host/travel/planning.h"

namespace droveway {
namespace {

bool is_reached_from_all(const GoalCells& goal, const PassableCells& passable, const TileSet& tiles) {
  for (const int tile : tiles.tiles()) {
    for (Region region = 1; region <= passable.tile(tile).region_count; ++region) {
      if (!goal.can_be_reached(passable, passable.island(tile, region))) return false;
    }
  }
  return true;
}

// True if the map has come to treat some of its agents' factions otherwise than the one that it was planned for.
bool has_strangers(const Branch& branch) {
  const PassableCells& passable = branch.destination->router->passable();
  const Ground& ground = passable.ground();
  for (unsigned factions = branch.factions; factions != 0; factions &= factions - 1) {
    const auto faction = static_cast<Faction>(std::countr_zero(factions));
    if (ground.kin_of(faction) != ground.kin_of(passable.traveller().faction)) return true;
  }
  return false;
}

}  // namespace

// Fields and routes look after themselves. An order matters only where its goal, or who can reach it, may have changed.
bool Planning::note_edits(OrderPlan& plan) {
  // If minor edits should ever cover a goal with more, its field's next refresh leaves the agents astray.
  constexpr std::size_t kFewGoalCells = 64;
  for (const Branch& branch : plan.branches) {
    const Router& router = *branch.destination->router;
    const Router::Edits& edits = router.edits();
    if (has_strangers(branch)) plan.ground_changed = plan.may_be_split = true;
    // A way may have opened for those alone, which this router does not see.
    plan.ground_changed |= branch.is_partial && branch.has_smaller && router.passable().ground().has_uncovered();
    if (edits.changed.empty()) continue;
    const GoalCells& goal = branch.destination->cells;
    const bool has_field = branch.field != nullptr;
    plan.ground_opened |= edits.opened;
    plan.may_be_split |=
        has_field && !edits.major.empty() && !is_reached_from_all(goal, router.passable(), edits.changed);
    plan.ground_changed |=
        (branch.is_partial && edits.opened) || (has_field && !edits.major.empty()) ||
        ((!has_field || goal.all().size() <= kFewGoalCells) && goal.may_change(router.passable(), edits.changed));
  }
  return plan.has_trapped || plan.ground_changed;
}

bool Planning::plan_changes(OrderPlan& plan) {
  const Order& order = *plan.order;
  if (plan.is_new || plan.has_trapped || plan.may_be_split || !order.offsets.empty()) return false;
  if ((order.goal_has_moved || plan.ground_changed) && !redirect_branches(plan)) return false;

  const auto is_member = [&](Handle agent) {
    const std::uint32_t row = tables_.traits[agent].plan;
    return row == plan.own_plan || row == plan.coarse_plan ||
           std::ranges::find(plan.branches, row, &Branch::plan) != plan.branches.end();
  };
  const auto has_arrived = [&](Handle agent) {
    return tables_.status_of(agent) == Status::kArrived && is_member(agent);
  };
  to_send_.clear();
  std::ranges::copy_if(plan.astray, std::back_inserter(to_send_),
                       [&](Handle agent) { return is_member(agent) && !has_arrived(agent); });
  if (order.goal_has_moved) std::ranges::copy_if(plan.arrived, std::back_inserter(to_send_), has_arrived);
  sort_unique(to_send_);
  tables_.mirror.need(to_send_);
  for (const Handle agent : to_send_) {
    if (tables_.traits[agent].plan == plan.coarse_plan && !has_starts_left()) {
      unsent_.push_back(agent);
    } else if (!send_by_known_branch(agent, plan)) {
      return false;
    }
  }
  if (order.goal_has_moved) {
    plan.arrived.clear();
    std::ranges::copy_if(to_send_, std::back_inserter(plan.arrived), has_arrived);
  }
  return true;
}

bool Planning::redirect_branches(OrderPlan& plan) {
  // A field that follows its goal keeps the tiles that its agents have left, until they are all looked at again.
  if (plan.field_tiles == 0) plan.field_tiles = plan.count_field_tiles();
  const bool has_sprawled = plan.count_field_tiles() > plan.field_tiles + plan.field_tiles / 2;
  if (!plan.by_field || has_sprawled || std::ranges::any_of(plan.branches, &Branch::is_partial)) return false;
  for (Branch& branch : plan.branches) {
    const std::shared_ptr<Router>& router = branch.destination->router;
    if (!router->passable().is_open(branch.anchor)) return false;
    const Goals goals = goals_for(plan, 0, router->passable(), branch.anchor);
    Branch other = make_branch(plan, destinations_.find(router, goals), branch.anchor);
    other.factions = branch.factions;
    const bool has_way = !other.is_partial;
    if (has_way) {
      FieldCache::cover(*other.field, *branch.field);
      FieldCache::take_over(*other.field, *branch.field);
      std::swap(branch, other);
      // Its agents have the row's number.
      std::swap(branch.plan, other.plan);
      const Plan row = tables_.plans[other.plan];
      tables_.plans.edit(other.plan) = std::exchange(tables_.plans.edit(branch.plan), row);
    }
    release(other);
    if (!has_way) return false;
  }
  return true;
}

bool Planning::send_by_known_branch(Handle agent, OrderPlan& plan) {
  const AgentTraits& traits = tables_.traits[agent];
  for (Branch& branch : plan.branches) {
    const PassableCells& passable = branch.destination->router->passable();
    if (branch.is_partial || !routers_.stands_for(passable.traveller(), traits)) continue;
    const std::optional<Cell> anchor = anchor_of({passable, traits.radius}, crossings_.footing(agent));
    if (!anchor || !branch.destination->cells.can_be_reached(passable, *anchor)) continue;
    branch.factions |= 1U << traits.faction;
    send(agent, plan, branch, *anchor);
    return true;
  }
  return false;
}

}  // namespace droveway
