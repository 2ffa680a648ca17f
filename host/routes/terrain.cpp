#include "host/routes/terrain.h"

#include <algorithm>

namespace droveway {
namespace {

// Routers that nothing holds are kept up to this number, since each has to follow every edit.
constexpr std::size_t kIdleRouters = 8;

}  // namespace

Terrain::Terrain(const Map& map, Tables& tables, int threads)
    : workers_(threads), ground_(map, tables), rebuilt_(grid()), just_rebuilt_(grid()) {}

void Terrain::update() {
  ground_.update(workers_, just_rebuilt_);
  if (!just_rebuilt_.empty()) {
    std::size_t done = 0;
    for (auto& [traveller, entry] : routers_) entry.router->update(just_rebuilt_, graphs().first(done++), workers_);
    for (const int tile : just_rebuilt_.tiles()) rebuilt_.add(tile);
    just_rebuilt_.clear();
  }
  for (const Traveller traveller : expected_) entry_of(traveller);
  expected_.clear();
}

void Terrain::reprice() {
  constexpr int kTilesPerTick = 8;
  for (auto& [traveller, entry] : routers_) {
    if (entry.router.use_count() > 1) entry.router->reprice(kTilesPerTick, workers_);
  }
}

Terrain::Entry& Terrain::entry_of(Traveller traveller) {
  Entry& entry = routers_[traveller];
  if (!entry.router) {
    entry.router = std::make_shared<Router>(ground_, traveller, &ground_.congestion(), graphs(), workers_);
    list_graphs();
  }
  entry.last_used = ++uses_;
  return entry;
}

const std::shared_ptr<Router>& Terrain::router(Traveller traveller) {
  update();
  return entry_of(traveller).router;
}

void Terrain::expect(Traveller traveller) {
  if (routers_.size() + expected_.size() < kIdleRouters && !routers_.contains(traveller) &&
      std::ranges::count(expected_, traveller) == 0) {
    expected_.push_back(traveller);
  }
}

void Terrain::list_graphs() {
  graphs_.clear();
  for (const auto& [traveller, entry] : routers_) graphs_.push_back(&entry.router->graph());
}

bool Terrain::has_major_edits() const {
  return std::ranges::any_of(routers_, [](const auto& entry) { return !entry.second.router->edits().major.empty(); });
}

void Terrain::end_tick() {
  const auto is_idle = [](const auto& entry) { return entry.second.router.use_count() == 1; };
  for (std::size_t idle = std::ranges::count_if(routers_, is_idle); idle > kIdleRouters; --idle) {
    routers_.erase(std::ranges::min_element(
        routers_, {}, [&](const auto& entry) { return std::pair(!is_idle(entry), entry.second.last_used); }));
    list_graphs();
  }
  forget_edits();
}

void Terrain::forget_edits() {
  for (auto& [traveller, entry] : routers_) entry.router->forget_edits();
  rebuilt_.clear();
}

}  // namespace droveway
