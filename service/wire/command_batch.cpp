#include "service/wire/command_batch.h"

#include <utility>

namespace droveway {

void CommandBatch::add(Command command) { commands_.push_back(std::move(command)); }

void CommandBatch::add_refused(CommandResult result) {
  refused_.emplace(commands_.size() + refused_.size(), std::move(result));
}

std::vector<CommandResult> CommandBatch::all_results(std::span<const CommandResult> from_world) const {
  std::vector<CommandResult> results(from_world.size() + refused_.size());
  std::size_t next = 0;
  for (std::size_t place = 0; place < results.size(); ++place) {
    const auto refused = refused_.find(place);
    results[place] = refused == refused_.end() ? from_world[next++] : refused->second;
  }
  return results;
}

}  // namespace droveway
