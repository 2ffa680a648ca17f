#include "service/store/stored_tick.h"

#include <fmt/core.h>

#include <map>
#include <numeric>

#include "host/limits.h"
#include "host/saves/format1/journal.h"
#include "service/wire/encode.h"
#include "service/wire/tick_commands.h"

namespace droveway {
namespace {

Refusal refusal_of(int stored) {
  for (const Refusal refusal : {Refusal::kUnknownId, Refusal::kDuplicateId, Refusal::kNoRoom, Refusal::kOverLimit}) {
    if (encode_refusal(refusal) == stored) return refusal;
  }
  return Refusal::kInvalidValue;
}

// Its ids were free when it was applied, so whoever has one now is only late in leaving.
Despawn making_room_for(const Spawn& spawn) {
  const std::size_t count = spawn.scatter ? spawn.scatter->count : spawn.positions.size();
  std::vector<AgentId> ids(std::min<std::size_t>(count, limits::kAgents));
  std::iota(ids.begin(), ids.end(), spawn.first_id);
  return {std::move(ids)};
}

}  // namespace

void record_refusals(std::span<const CommandResult> results, v1::JournalEntry::Tick& tick) {
  for (std::uint32_t place = 0; place < results.size(); ++place) {
    if (results[place].refusal == Refusal::kNone) continue;
    tick.add_refused(place);
    tick.add_refusals(encode_refusal(results[place].refusal));
  }
}

StoredTick::StoredTick(const v1::JournalEntry::Tick& tick, const JournalVersions& versions)
    : versions_(versions), batch_(TickCommands(tick.commands()).batch) {
  if (!versions.has_our_rules() && versions.format > 1) hold_to_outcomes(std::exchange(batch_, {}), tick);
  is_added_.resize(batch_.size());
}

void StoredTick::hold_to_outcomes(const CommandBatch& sent, const v1::JournalEntry::Tick& tick) {
  std::map<std::size_t, Refusal> refused;
  for (int index = 0; index < tick.refused_size(); ++index)
    refused[tick.refused(index)] = refusal_of(index < tick.refusals_size() ? tick.refusals(index) : 0);
  auto next = sent.commands().begin();
  for (std::size_t place = 0; place < sent.size(); ++place) {
    if (const CommandResult* malformed = sent.refusal_at(place)) {
      batch_.add_refused(*malformed);
      continue;
    }
    const Command& command = *next++;
    if (refused.contains(place)) {
      batch_.add_refused({refused.at(place), "the command was refused when it was first sent"});
      continue;
    }
    if (const auto* spawn = std::get_if<Spawn>(&command)) {
      is_added_.resize(batch_.size());
      is_added_.push_back(true);
      batch_.add(making_room_for(*spawn));
    }
    batch_.add(command);
  }
}

const StepResult& StoredTick::play(World& world) const {
  if (versions_.has_our_rules()) return world.step(batch_.commands());
  const auto has_agent = [&](AgentId id) { return world.has_agent(id); };
  return world.step(batch_.commands(), [&](Command command) {
    if (versions_.format == 1) {
      format1::judge(command, has_agent);
    } else {
      keep_ids(command, has_agent);
    }
    return command;
  });
}

std::vector<CommandResult> StoredTick::results_of(const StepResult& step) const {
  std::vector<CommandResult> sent;
  std::size_t place = 0;
  for (CommandResult& result : batch_.all_results(step.results)) {
    if (!is_added_[place++]) sent.push_back(std::move(result));
  }
  return sent;
}

void check_replayed(const World& world, const v1::JournalEntry& entry) {
  const bool has_hash = entry.has_tick() && !entry.tick().is_ahead();
  if (world.tick() == entry.at_tick() && (!has_hash || world.state_hash() == entry.tick().state_hash())) return;
  throw InputError(Refusal::kInvalidValue, fmt::format("tick {} does not come out as it was stored", entry.at_tick()));
}

}  // namespace droveway
