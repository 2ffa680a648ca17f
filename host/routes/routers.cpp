#include "host/routes/routers.h"

#include <algorithm>

namespace droveway {
namespace {

// Routers that nothing holds are kept up to this number, since each has to follow every edit.
constexpr std::size_t kIdleRouters = 8;

}  // namespace

Routers::Routers(Ground& ground, int threads)
    : workers_(threads), ground_(ground), rebuilt_(grid()), just_rebuilt_(grid()) {}

void Routers::update() {
  if (!entries_.empty()) ground_.serve(radius_of(entries_.rbegin()->first.size, grid().cell_size), 0);
  ground_.update(workers_, just_rebuilt_);
  if (!just_rebuilt_.empty()) {
    std::size_t done = 0;
    for (auto& [traveller, entry] : entries_) entry.router->update(just_rebuilt_, graphs().first(done++), workers_);
    for (const int tile : just_rebuilt_.tiles()) rebuilt_.add(tile);
    just_rebuilt_.clear();
  }
  for (const Traveller traveller : expected_) entry_of(traveller);
  expected_.clear();
}

void Routers::reprice() {
  constexpr int kTilesPerTick = 8;
  for (auto& [traveller, entry] : entries_) {
    if (entry.router.use_count() > 1) entry.router->reprice(kTilesPerTick, workers_);
  }
}

Routers::Entry& Routers::entry_of(Traveller traveller) {
  Entry& entry = entries_[traveller];
  if (!entry.router) {
    entry.router = std::make_shared<Router>(ground_, traveller, &ground_.congestion(), graphs(), workers_);
    list_graphs();
  }
  entry.last_used = ++uses_;
  return entry;
}

const std::shared_ptr<Router>& Routers::router(Traveller traveller) {
  update();
  return entry_of(traveller).router;
}

void Routers::expect(Traveller traveller) {
  if (entries_.size() + expected_.size() < kIdleRouters && !entries_.contains(traveller) &&
      std::ranges::count(expected_, traveller) == 0) {
    expected_.push_back(traveller);
  }
}

void Routers::list_graphs() {
  graphs_.clear();
  for (const auto& [traveller, entry] : entries_) graphs_.push_back(&entry.router->graph());
}

bool Routers::has_major_edits() const {
  return std::ranges::any_of(entries_, [](const auto& entry) { return !entry.second.router->edits().major.empty(); });
}

void Routers::end_tick() {
  const auto is_idle = [](const auto& entry) { return entry.second.router.use_count() == 1; };
  for (std::size_t idle = std::ranges::count_if(entries_, is_idle); idle > kIdleRouters; --idle) {
    entries_.erase(std::ranges::min_element(
        entries_, {}, [&](const auto& entry) { return std::pair(!is_idle(entry), entry.second.last_used); }));
    list_graphs();
  }
  forget_edits();
}

void Routers::forget_edits() {
  for (auto& [traveller, entry] : entries_) entry.router->forget_edits();
  rebuilt_.clear();
}

}  // namespace droveway
