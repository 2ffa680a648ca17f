#include "service/quality/quality_meter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/shape_math.h"

namespace droveway {
namespace {

constexpr double kRestingSpeed = 0.01;
constexpr double kWalkingSpeed = 0.1;          // a slower agent has no heading to reverse
constexpr double kHeadingMemorySeconds = 0.5;  // a short stop does not hide a reversal
constexpr double kGoalSlack = 0.1;
constexpr double kShovedSeconds = 0.5;

double norm(Vec3 vector) { return std::sqrt(dot(vector, vector)); }

void raise_to(double& worst, double value) { worst = std::max(worst, value); }

void take_layers(Overlaps::Disc& disc, const Manner& manner) {
  disc.layers = manner.layers.value_or(disc.layers);
  disc.avoids = manner.avoids.value_or(disc.avoids);
}

}  // namespace

void QualityMeter::excuse(double from_seconds, double to_seconds) {
  excused_from_seconds_ = from_seconds;
  excused_to_seconds_ = to_seconds;
}

void QualityMeter::observe(std::span<const Command> commands, const StepResult& result, const World& world) {
  const double now = static_cast<double>(result.tick) / tick_rate_;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (result.results[i].refusal != Refusal::kNone) continue;
    apply(commands[i], result.results[i], world.inspector());
    if (std::holds_alternative<Push>(commands[i]) || std::holds_alternative<Blast>(commands[i]))
      shoved_until_seconds_ = now + kShovedSeconds;
  }
  for (const Event& event : result.events) {
    if (event.kind != EventKind::kPushedOut && event.kind != EventKind::kEnteredLink &&
        event.kind != EventKind::kLeftLink)
      continue;
    for (Agent* agent : select(std::vector{event.agent})) {
      agent->placed = false;
      agent->on_link = event.kind == EventKind::kEnteredLink;
    }
  }
  world.read_agents(columns_);
  match_agents_to_columns();

  const bool excused = excused_from_seconds_ <= now && now <= excused_to_seconds_;
  std::vector<Overlaps::Disc> discs;
  discs.reserve(agents_.size());
  for (std::size_t row = 0; row < agents_.size(); ++row) {
    Agent& agent = agents_[row];
    const Vec2 at{columns_.x[row], columns_.y[row]};
    const float z = columns_.z.empty() ? 0 : columns_.z[row];
    const Vec3 move = raised(at - agent.disc.position, agent.disc.flies ? z - agent.disc.z : 0);
    if (agent.placed) measure_motion(agent, move * static_cast<float>(tick_rate_), now, excused);
    agent.disc.position = at;
    agent.disc.z = z;
    agent.placed = !agent.on_link;
    agent.status = columns_.status[row];
    if (agent.status == Status::kStuck)
      running_.stuck_agents += static_cast<int>(!std::exchange(agent.was_stuck, true));
    if (!agent.reached_seconds && at_goal(agent)) agent.reached_seconds = now;
    if (excused || agent.on_link) continue;
    if (!agent.disc.flies)
      raise_to(running_.wall_penetration, world.inspector().wall_penetration({at, agent.disc.z}, agent.disc.radius));
    discs.push_back(agent.disc);
  }
  overlaps_.add_tick(discs, world.inspector().head_room());
  agent_ticks_ += agents_.size();
}

Quality QualityMeter::quality() const {
  Quality quality = running_;
  std::vector<double> times = departed_reached_seconds_;
  for (const Agent& agent : agents_) {
    if (agent.status == Status::kStuck) ++quality.stuck_now;
    if (agent.reached_seconds) {
      times.push_back(*agent.reached_seconds);
    } else if (agent.move) {
      ++quality.still_out;
    }
  }
  std::ranges::sort(times);
  quality.reached = times.size();
  if (quality.still_out == 0 && !times.empty()) quality.clear_seconds = times.back();
  for (std::size_t i = 1; i < times.size(); ++i) raise_to(quality.longest_stall_seconds, times[i] - times[i - 1]);
  quality.overlap_worst = overlaps_.worst();
  quality.overlap_p99 = overlaps_.quantile(0.99);
  quality.reversals_per_agent_second =
      static_cast<double>(reversals_) * tick_rate_ / std::max(static_cast<double>(agent_ticks_), 1.0);
  return quality;
}

std::vector<QualityMeter::Agent*> QualityMeter::select(const Agents& agents) {
  std::vector<Agent*> selected;
  if (const auto* group = std::get_if<std::string>(&agents)) {
    for (Agent& agent : agents_) {
      if (agent.group == *group) selected.push_back(&agent);
    }
    return selected;
  }
  for (const AgentId id : std::get<std::vector<AgentId>>(agents)) {
    const auto found = std::ranges::lower_bound(agents_, id, {}, &Agent::id);
    if (found != agents_.end() && found->id == id) selected.push_back(&*found);
  }
  return selected;
}

void QualityMeter::apply(const Command& command, const CommandResult& result, const Inspector& world) {
  if (const auto* given = std::get_if<Spawn>(&command)) spawn(*given);
  if (const auto* given = std::get_if<Change>(&command)) change(*given);
  if (const auto* given = std::get_if<Teleport>(&command)) {
    for (Agent* agent : select(given->agents)) agent->placed = false;
  }
  if (const auto* given = std::get_if<Despawn>(&command)) {
    for (Agent* agent : select(given->agents)) agent->despawned = true;
  }
  if (const auto* given = std::get_if<Move>(&command)) {
    const auto move = std::make_shared<Aim>(Aim{*given});
    for (std::size_t index = 0; index <= given->other_goals.size(); ++index) {
      move->goals.push_back(world.zone_of(goal_at(*given, index), height_at(given->z, index).base));
    }
    if (result.snapped_goal && move->other_goals.empty())
      move->goals = {world.zone_of(*result.snapped_goal, result.snapped_goal->z)};
    order(given->agents, given->patrol ? nullptr : move, {});
  }
  if (const auto* given = std::get_if<Hold>(&command)) order(given->agents, {}, Vec3{});
  if (const auto* given = std::get_if<Drive>(&command)) order(given->agents, {}, raised(given->velocity, given->climb));
  if (const auto* given = std::get_if<Follow>(&command)) follow(*given);
  if (const auto* given = std::get_if<Stop>(&command)) order(given->agents, {}, {});
  if (const auto* given = std::get_if<Steer>(&command)) order(given->agents, {}, {});
  if (const auto* given = std::get_if<SteerEach>(&command)) {
    for (const AgentVelocity& entry : given->entries) order(std::vector{entry.id}, {}, {});
  }
  if (const auto* given = std::get_if<DriveEach>(&command)) {
    for (const AgentVelocity& entry : given->entries) order(std::vector{entry.id}, {}, entry.velocity);
  }
  if (const auto* given = std::get_if<MoveEach>(&command)) {
    for (const MoveEach::Entry& entry : given->entries) {
      const Move move{.goal = entry.point, .remove_on_arrival = given->remove_on_arrival, .z = {{entry.z}}};
      order(std::vector{entry.id}, std::make_shared<Aim>(Aim{move, {world.zone_of(entry.point, entry.z)}}), {});
    }
  }
}

void QualityMeter::spawn(const Spawn& spawn) {
  const std::size_t count = spawn.scatter ? spawn.scatter->count : spawn.positions.size();
  Agent model{.group = spawn.group,
              .disc = {.layers = 1, .avoids = 0xffff, .flies = spawn.flies},
              .placed = !spawn.scatter && !spawn.flies};
  take_layers(model.disc, spawn.manner);

  // The ids may be those of agents that have only just left.
  const auto first = std::ranges::lower_bound(agents_, spawn.first_id, {}, &Agent::id);
  auto last = first;
  for (; last != agents_.end() && last->id - spawn.first_id < count; ++last) retire(*last);
  auto agent = agents_.insert(agents_.erase(first, last), count, model);
  for (std::size_t i = 0; i < count; ++i, ++agent) {
    agent->id = spawn.first_id + i;
    agent->disc.radius = spawn.radius_at(i);
    agent->max_speed = spawn.max_speed_at(i);
    if (agent->placed) agent->disc.position = spawn.positions[i];
  }
}

void QualityMeter::change(const Change& change) {
  for (Agent* agent : select(change.agents)) {
    agent->disc.radius = change.radius.value_or(agent->disc.radius);
    agent->max_speed = change.max_speed.value_or(agent->max_speed);
    take_layers(agent->disc, change.manner);
  }
}

void QualityMeter::follow(const Follow& follow) {
  std::vector<AgentId> followers;
  for (const Agent* agent : select(follow.agents)) {
    if (agent->id != follow.target_id) followers.push_back(agent->id);  // a group's own leader keeps its order
  }
  order(followers, {}, {});
}

void QualityMeter::order(const Agents& agents, const std::shared_ptr<const Aim>& move,
                         std::optional<Vec3> fixed_velocity) {
  for (Agent* agent : select(agents)) {
    if (agent->status == Status::kArrived && agent->move && agent->move->remove_on_arrival) continue;  // it has left
    agent->move = move;
    agent->fixed_velocity = fixed_velocity;
    if (fixed_velocity && !agent->disc.flies) agent->fixed_velocity = raised(fixed_velocity->ground(), 0);
    if (!at_goal(*agent)) agent->reached_seconds.reset();
  }
}

void QualityMeter::retire(const Agent& agent) {
  if (agent.reached_seconds) departed_reached_seconds_.push_back(*agent.reached_seconds);
  if (agent.despawned || (at_goal(agent) && agent.move->remove_on_arrival)) return;
  ++running_.lost_agents;
  if (agent.move && !agent.reached_seconds) ++running_.still_out;
}

void QualityMeter::match_agents_to_columns() {
  std::size_t row = 0;
  for (Agent& agent : agents_) {
    if (row == columns_.id.size() || columns_.id[row] != agent.id) {
      retire(agent);
      continue;
    }
    if (&agent != &agents_[row]) agents_[row] = std::move(agent);
    ++row;
  }
  agents_.resize(row);
}

void QualityMeter::measure_motion(Agent& agent, Vec3 velocity, double now, bool excused) {
  const double speed = norm(velocity);
  if (speed > kRestingSpeed) running_.last_motion_seconds = now;
  if (speed > kWalkingSpeed) {
    if (dot(velocity, agent.heading) < 0 && now - agent.last_walked_seconds <= kHeadingMemorySeconds) ++reversals_;
    agent.heading = velocity;
    agent.last_walked_seconds = now;
  }
  if (now <= shoved_until_seconds_) return;
  if (agent.fixed_velocity) {
    raise_to(running_.drift, norm(velocity - *agent.fixed_velocity));
  } else if (!excused && agent.max_speed > 0) {
    raise_to(running_.top_speed_ratio, speed / agent.max_speed);
  }
}

bool QualityMeter::at_goal(const Agent& agent) {
  if (!agent.move) return false;
  // Only the world knows each agent's place in a formation, and what a goal is in the air.
  const Move& move = *agent.move;
  if (move.keep_formation || move.formation || agent.disc.flies) return agent.status == Status::kArrived;
  // It may cross its goal on the way to somewhere else.
  if ((!move.via.empty() || move.queued) && agent.status != Status::kArrived) return false;
  // Nor does it say where each of several goals was snapped to.
  if (!agent.move->other_goals.empty() && agent.status == Status::kArrived) return true;
  const auto touches = [&](const Zone& goal) {
    return goal.band.holds(agent.disc.z) &&
           length(nearest_in(goal.shape, agent.disc.position) - agent.disc.position) <= agent.disc.radius + kGoalSlack;
  };
  return std::ranges::any_of(agent.move->goals, touches);
}

}  // namespace droveway
