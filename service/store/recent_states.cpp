#include "service/store/recent_states.h"

#include <algorithm>
#include <utility>

#include "service/wire/call_limits.h"

namespace droveway {
namespace {

// The last two multiples of 4, of 8, of 16 and of 32: five states at most.
bool is_worth_keeping(std::uint64_t tick, std::uint64_t now) {
  constexpr std::uint64_t kClosest = 4;
  for (std::uint64_t spacing = kClosest; spacing <= limits::kRewindTicks; spacing *= 2) {
    if (tick % spacing == 0 && now < tick + 2 * spacing) return true;
  }
  return false;
}

}  // namespace

void RecentStates::expect_rewinds(std::uint64_t tick) {
  constexpr std::uint64_t kPatienceTicks = 9000;
  keeps_until_ = tick + kPatienceTicks;
}

void RecentStates::offer(const World& world, std::uint64_t now) {
  const auto is_wanted = [&](std::uint64_t tick) { return now < keeps_until_ && is_worth_keeping(tick, now); };
  std::erase_if(states_, [&](const auto& entry) { return !is_wanted(entry.first); });
  if (is_wanted(world.tick()) && !states_.contains(world.tick()))
    states_.emplace(world.tick(), State{world.begin_save()});
}

void RecentStates::forget_after(std::uint64_t tick) { states_.erase(states_.upper_bound(tick), states_.end()); }

std::unique_ptr<World> RecentStates::restore(std::uint64_t first, std::uint64_t last, const BackendOptions& backend) {
  const auto end = states_.upper_bound(last);
  if (end == states_.begin() || std::prev(end)->first < first) return nullptr;
  State& state = std::prev(end)->second;
  try {
    if (state.finish) state.bytes = std::exchange(state.finish, {})();
  } catch (const std::exception&) {  // a checkpoint leads to the same world
    states_.clear();
    return nullptr;
  }
  return std::make_unique<World>(World::OwnSave{state.bytes}, backend);
}

}  // namespace droveway
