#include "service/wire/command_batch.h"

#include <algorithm>
#include <utility>

namespace droveway {

void CommandBatch::add(Command command) { commands_.push_back(std::move(command)); }

void CommandBatch::add_refused(CommandResult result) { refused_.emplace(size(), std::move(result)); }

void CommandBatch::append(CommandBatch later) {
  const std::size_t first = size();
  for (auto& [place, result] : later.refused_) refused_.emplace(first + place, std::move(result));
  std::ranges::move(later.commands_, std::back_inserter(commands_));
}

const CommandResult* CommandBatch::refusal_at(std::size_t place) const {
  const auto found = refused_.find(place);
  return found != refused_.end() ? &found->second : nullptr;
}

std::vector<CommandResult> CommandBatch::all_results(std::span<const CommandResult> from_world) const {
  std::vector<CommandResult> results(from_world.size() + refused_.size());
  std::size_t next = 0;
  for (std::size_t place = 0; place < results.size(); ++place) {
    const CommandResult* refused = refusal_at(place);
    results[place] = refused != nullptr ? *refused : from_world[next++];
  }
  return results;
}

}  // namespace droveway
