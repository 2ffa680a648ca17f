#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/air/air_goal.h"
#include "host/limits.h"
#include "host/model/agent_rows.h"
#include "host/model/apply/apply.h"
#include "host/model/apply/goal_fitter.h"
#include "host/model/checks.h"
#include "host/shape_math.h"
#include "host/travel/formation.h"

namespace droveway {
namespace {

std::string goal_field(std::size_t index) {
  return index == 0 ? "move.goal" : fmt::format("move.other_goals[{}]", index - 1);
}

std::string via_field(std::size_t index) { return fmt::format("move.via[{}]", index); }

void check_move(const Move& command) {
  const auto refuse_if = [](bool is_wrong, const char* message) {
    if (is_wrong) throw InputError(Refusal::kInvalidValue, message);
  };
  if (command.other_goals.size() >= limits::kGoals) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("move.other_goals: a move takes at most {} goals", limits::kGoals));
  }
  if (command.via.size() > limits::kWaypoints) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("move.via: a move takes at most {} waypoints", limits::kWaypoints));
  }
  const bool has_others = !command.other_goals.empty();
  refuse_if(command.keep_formation && (has_others || command.planner == Planner::kFlowField),
            "move.keep_formation needs one goal, and a route for each agent, not a field");
  refuse_if(command.formation && (has_others || command.keep_formation),
            "move.formation takes neither other_goals nor keep_formation");
  if (command.formation) check_range("move.formation.spacing", command.formation->spacing, 0, limits::kCoordinate);
  refuse_if(command.patrol && (has_others || command.remove_on_arrival),
            "move.patrol never arrives, so it takes neither other_goals nor remove_on_arrival");
  for (std::size_t index = 0; index <= command.other_goals.size(); ++index)
    check_shape(goal_field(index), goal_at(command, index), height_at(command.z, index));
  for (std::size_t index = 0; index < command.via.size(); ++index)
    check_shape(via_field(index), command.via[index].shape, command.via[index].z);
}

void check_room_in_queues(const WorldParts& world, std::span<const Handle> agents) {
  for (const Handle agent : agents) {
    const auto queue = world.orders.queues().find(agent);
    if (queue == world.orders.queues().end() || queue->second.size() < limits::kQueuedMoves) continue;
    throw InputError(Refusal::kOverLimit,
                     fmt::format("move.queued: {} moves already wait for agent {}, which is the limit",
                                 limits::kQueuedMoves, world.tables.traits[agent].id));
  }
}

// Where the one that is nearest to their middle stands, since that itself may be in a wall.
Zone start_of(const WorldParts& world, std::span<const Handle> agents) {
  const Vec2 middle = middle_of(world.tables, agents);
  const Handle agent =
      std::ranges::min(agents, {}, [&](Handle each) { return length(world.tables.states[each].position - middle); });
  return world.tables.traits[agent].flies ? air_point(place_in_air(world.tables, agent))
                                          : world.heights().zone_at(world.spot_of(agent));
}

// Shrinks them to fit a disc.
std::unordered_map<Handle, Vec3> drawn_in(std::unordered_map<Handle, Vec3> offsets, float radius) {
  std::vector<float> distances;
  distances.reserve(offsets.size());
  for (const auto& [agent, offset] : offsets) distances.push_back(length(offset));
  const auto median = distances.begin() + std::ssize(distances) / 2;
  std::ranges::nth_element(distances, median);
  // Half of a disc is within 0.7 of its radius.
  const float scale = std::min(0.7F * radius / std::max(*median, kTiny), 1.0F);
  for (auto& [agent, offset] : offsets) offset = capped(offset * scale, radius);
  return offsets;
}

// With the defaults filled in.
Formation checked_ranks(Formation ranks, std::uint32_t count, float largest_radius) {
  if (ranks.columns == 0) ranks.columns = static_cast<std::uint32_t>(std::lround(root(2 * static_cast<float>(count))));
  ranks.columns = std::min(ranks.columns, count);
  if (ranks.spacing == 0) ranks.spacing = 3 * largest_radius;
  if (ranks.spacing < 2 * largest_radius) {
    throw InputError(Refusal::kInvalidValue,
                     fmt::format("move.formation.spacing is {}, and the largest agent is {} wide", ranks.spacing,
                                 2 * largest_radius));
  }
  const float across = static_cast<float>(std::max(ranks.columns - 1, (count - 1) / ranks.columns)) * ranks.spacing;
  if (across > limits::kCoordinate) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("move.formation would be {} across; the limit is {}", across, limits::kCoordinate));
  }
  return ranks;
}

// A move, as it is for those of its agents that walk, or for those that fly.
class Part {
 public:
  Part(WorldParts& world, const Move& command, std::span<const Handle> agents, float snap_distance)
      : world_(world), command_(command), agents_(agents) {
    if (command.facing) facing_ = checked_direction("move.facing", *command.facing);
    if (agents.empty()) return;
    const GoalFitter fitter(world, agents, snap_distance);
    for (std::size_t index = 0; index <= command.other_goals.size(); ++index) {
      const auto [zone, snapped] = fitter.fit(goal_field(index), goal_at(command, index), height_at(command.z, index));
      goals_.push_back(zone);
      if (index == 0 && snapped) world.result.results.back().snapped_goal = snapped;
    }
    if (command.via.empty() && !command.patrol && !command.queued && !command.formation) return;
    itinerary_ = std::make_shared<Itinerary>();
    for (std::size_t index = 0; index < command.via.size(); ++index)
      itinerary_->via.push_back(fitter.fit(via_field(index), command.via[index].shape, command.via[index].z).zone);
    fill_in(*itinerary_);
  }

  // It cannot be refused.
  void give() {
    if (itinerary_) {
      world_.orders.travel(agents_, itinerary_, command_.queued);
      return;
    }
    const Move terms{.remove_on_arrival = command_.remove_on_arrival,
                     .planner = command_.planner,
                     .keep_formation = command_.keep_formation,
                     .urgent = command_.urgent,
                     .facing = facing_};
    world_.orders.move(agents_, terms, std::move(goals_));
  }

 private:
  void fill_in(Itinerary& itinerary) const {
    const Tables& tables = world_.tables;
    Order& last = itinerary.last = {.flies = tables.traits[agents_[0]].flies,
                                    .goals = goals_,
                                    .facing = facing_,
                                    .planner = command_.planner,
                                    .remove_on_arrival = command_.remove_on_arrival,
                                    .is_urgent = command_.urgent};
    itinerary.size = static_cast<std::uint32_t>(agents_.size());
    for (const Handle agent : agents_)
      itinerary.largest_radius = std::max(itinerary.largest_radius, tables.traits[agent].radius);
    if (command_.formation) form_ranks(itinerary, *command_.formation);
    if (command_.keep_formation) last.offsets = offsets_from_middle(tables, agents_);
    last.homes = !last.offsets.empty() || (agents_.size() == 1 && std::holds_alternative<Vec2>(goals_[0].shape));
    itinerary.patrols = command_.patrol;
    if (command_.patrol && command_.via.empty())
      itinerary.via.push_back(std::exchange(last.goals[0], start_of(world_, agents_)));
    itinerary.spread = last.offsets.empty() ? Gatherings::spread_of(tables, agents_) : 0;
    for (const auto& [agent, offset] : last.offsets) itinerary.spread = std::max(itinerary.spread, length(offset));
    itinerary.is_loose = last.offsets.empty() && agents_.size() > 1 && !itinerary.via.empty();
    if (itinerary.is_loose) last.offsets = drawn_in(offsets_from_middle(tables, agents_), itinerary.spread);
  }

  void form_ranks(Itinerary& itinerary, Formation ranks) const {
    Order& last = itinerary.last;
    if (!command_.facing) {
      const Vec2 from =
          itinerary.via.empty() ? middle_of(world_.tables, agents_) : middle_of(itinerary.via.back().shape);
      last.facing = unit(middle_of(goals_[0].shape) - from) + Vec2{};
      if (length(last.facing) < 0.5F) last.facing = world_.tables.facings[agents_[0]].direction;
    }
    last.offsets = deal_places(world_.tables, agents_, checked_ranks(ranks, itinerary.size, itinerary.largest_radius),
                               last.facing);
  }

  WorldParts& world_;
  const Move& command_;
  std::span<const Handle> agents_;
  Vec2 facing_;
  Goals goals_;
  std::shared_ptr<Itinerary> itinerary_;
};

}  // namespace

void apply_command(WorldParts& world, const Move& command) {
  check_move(command);
  const float snap_distance = checked_snap_distance("move.snap_distance", command.snap_distance);
  const auto [all, walkers, flyers] = world.roster.select("move.agents", command.agents);
  if (command.queued) check_room_in_queues(world, all);
  Part in_the_air(world, command, flyers, snap_distance);
  Part(world, command, walkers, snap_distance).give();
  in_the_air.give();
}

}  // namespace droveway
