#include "host/routes/destinations.h"

#include "host/shape_math.h"

namespace droveway {

std::shared_ptr<const Destination> Destinations::find(const std::shared_ptr<Router>& router, const Goals& goals) {
  constexpr std::size_t kFewCells = 64;
  const std::uint64_t hash = hash_of(goals);
  for (auto [entry, end] = known_.equal_range(hash); entry != end; ++entry) {
    std::shared_ptr<const Destination> known = entry->second.lock();
    if (known && known->router == router && known->cells.goals() == goals) return known;
  }
  auto found = std::make_shared<const Destination>(Destination{router, {router->passable(), goals}});
  if (found->cells.all().size() > kFewCells) known_.emplace(hash, found);
  return found;
}

void Destinations::note_edits(const TileSet& rebuilt) {
  if (rebuilt.empty() && known_.size() <= 2 * count_when_swept_) return;
  std::erase_if(known_, [&](const auto& entry) {
    const std::shared_ptr<const Destination> known = entry.second.lock();
    return !known || known->cells.may_change(known->router->passable(), rebuilt);
  });
  count_when_swept_ = known_.size();
}

}  // namespace droveway
