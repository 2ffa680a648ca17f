#include "service/viewer/explanation_log.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "host/input_error.h"
#include "service/viewer/layers.h"

namespace droveway {
namespace {

constexpr double kMostRecords = 60000;
constexpr double kWorkPerCell = 4;
constexpr float kSlowPace = 0.5F;  // of max_speed

bool is_in_trouble(Status status) {
  return status == Status::kStuck || status == Status::kPartial || status == Status::kUnreachable;
}

bool is_held_up(Cause cause) {
  return cause == Cause::kWaitingForBudget || cause == Cause::kBlocked || cause == Cause::kObstacle;
}

}  // namespace

ExplanationLog::ExplanationLog(double quantum, std::uint64_t ticks, std::uint64_t ticks_per_second, double cells,
                               double budget)
    : ticks_per_second_(ticks_per_second),
      search_cost_(cells * kWorkPerCell),
      least_cost_(budget / kMostRecords),
      income_(0.75 * budget / static_cast<double>(ticks)),
      reserve_(0.08 * budget),
      credit_(0.25 * budget),
      records_(quantum) {}

void ExplanationLog::add_tick(const StepResult& step, const World& world, const AgentFrames& frames, bool is_last) {
  credit_ += income_;
  for (const Event& event : step.events) {
    if (frames.is_shown(event.agent))
      ask(world, event.agent, is_in_trouble(event.status) ? Need::kInTrouble : Need::kWell);
  }
  if (is_last || step.tick % ticks_per_second_ == 0) ask_the_held_up(world, frames);
}

// Also those whose last answer is out of date. Whoever has waited longest goes first.
void ExplanationLog::ask_the_held_up(const World& world, const AgentFrames& frames) {
  world.read_agents(columns_);
  std::vector<std::tuple<Need, std::uint64_t, AgentId>> queue;
  for (std::size_t i = 0; i < columns_.id.size(); ++i) {
    const AgentId agent = columns_.id[i];
    if (!frames.is_shown(agent)) continue;
    const Status status = columns_.status[i];
    const auto known = last_answers_.find(agent);
    const Answer last = known == last_answers_.end() ? Answer{} : known->second;
    const bool is_new = last.status != status;
    const float climb = columns_.vz.empty() ? 0 : columns_.vz[i];
    const bool is_slow =
        std::hypot(std::hypot(columns_.vx[i], columns_.vy[i]), climb) < kSlowPace * frames.max_speed_of(agent);
    if (is_in_trouble(status)) {
      // Why there is no route seldom changes, and takes a search to say.
      const std::uint64_t pause = status == Status::kStuck ? 0 : 5 * ticks_per_second_;
      if (is_new || world.tick() - last.tick >= pause) queue.emplace_back(Need::kInTrouble, last.tick, agent);
    } else if (status == Status::kMoving && is_slow) {
      queue.emplace_back(Need::kHeldUp, last.tick, agent);
    } else if (is_new || last.held_up) {
      queue.emplace_back(Need::kWell, last.tick, agent);
    }
  }
  std::ranges::sort(queue);
  for (const auto& [need, tick, agent] : queue) ask(world, agent, need);
}

void ExplanationLog::ask(const World& world, AgentId agent, Need need) {
  const auto known = last_answers_.find(agent);
  if (known != last_answers_.end() && known->second.tick == world.tick()) return;
  if (credit_ <= reserve_ * static_cast<int>(need)) {
    ran_short_ = true;
    return;
  }
  Explanation why;
  try {
    why = world.inspector().explain(agent);
  } catch (const InputError&) {
    return;  // it left the world on this tick
  }
  const bool searched = why.gap || why.cause == Cause::kNoRoute;
  credit_ -= std::max(least_cost_, static_cast<double>(world.agent_count()) + (searched ? search_cost_ : 0));
  last_answers_[agent] = {.tick = world.tick(), .status = why.status, .held_up = is_held_up(why.cause)};

  ++count_;
  records_.number(agent);
  droveway::write(records_, why, world.tick());
}

void ExplanationLog::write(Writer& out) const {
  out.number(count_);
  out.text(records_.bytes());
}

}  // namespace droveway
