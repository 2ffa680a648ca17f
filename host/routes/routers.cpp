#include "host/routes/routers.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace droveway {
namespace {

// Of routers that nothing holds: in all, and of those for sizes that no walker has.
constexpr std::size_t kIdleRouters = 24;
constexpr std::size_t kAbsentRouters = 4;

int band_width(Size size) { return static_cast<int>(std::max(std::bit_floor(size - 1U) / 8, 1U)); }

}  // namespace

Size top_of_band(Size size) { return static_cast<Size>(below_band(size) + band_width(size)); }
Size below_band(Size size) { return static_cast<Size>((size - 1) / band_width(size) * band_width(size)); }

Routers::Routers(Ground& ground, const Census& census, int threads)
    : workers_(threads), ground_(ground), census_(census), rebuilt_(grid()), just_rebuilt_(grid()) {}

Traveller Routers::shared_by(Traveller own) const {
  const auto& present = census_.travellers();
  const auto least = present.upper_bound({below_band(own.size), kFactions});
  const auto next = present.upper_bound({own.size, kFactions});
  const Size top = top_of_band(own.size);
  const bool is_alone =
      (least == present.end() || least->first.size >= own.size) && (next == present.end() || next->first.size > top);
  return {is_alone ? own.size : top, ground_.kin_of(own.faction)};
}

bool Routers::stands_for(Traveller traveller, const AgentTraits& traits) const {
  const Size size = size_for(traits.radius);
  return size <= traveller.size && traveller.size <= top_of_band(size) &&
         ground_.kin_of(traveller.faction) == ground_.kin_of(traits.faction);
}

bool Routers::is_present(Size size) const {
  const auto least = census_.travellers().upper_bound({below_band(size), kFactions});
  return least != census_.travellers().end() && least->first.size <= size;
}

void Routers::update() {
  if (!entries_.empty()) ground_.serve(radius_of(entries_.rbegin()->first.size, grid().cell_size), 0);
  ground_.update(workers_, just_rebuilt_);
  const Uninterrupted whole;
  for (auto& [traveller, entry] : entries_) {
    entry.router->fall_behind(just_rebuilt_);
    if (entry.is_in_use) entry.router->catch_up(all_, workers_);
  }
  for (const int tile : just_rebuilt_.tiles()) rebuilt_.add(tile);
  just_rebuilt_.clear();
  expect_newcomers();
}

void Routers::expect_newcomers() {
  if (census_revision_ == census_.revision() || census_.largest() > ground_.cap()) return;
  census_revision_ = census_.revision();
  for (const auto& [own, count] : census_.travellers()) {
    if (entries_.size() < kIdleRouters) entry_of(shared_by(own));
  }
}

Routers::Entry& Routers::entry_of(Traveller traveller) {
  Entry& entry = entries_[traveller];
  if (!entry.router) {
    entry.router = std::make_shared<Router>(ground_, traveller, &ground_.congestion(), all_, workers_);
    ++built_count_;
    list_all();
  }
  entry.last_used = ++uses_;
  return entry;
}

Routers::Entry& Routers::caught_up(Traveller traveller) {
  Entry& entry = entry_of(traveller);
  if (!entry.is_in_use) {
    entry.router->catch_up(all_, workers_);
    entry.router->forget_edits();  // no plan is older than they are
  }
  return entry;
}

const std::shared_ptr<Router>& Routers::router(Traveller traveller) {
  Entry& entry = caught_up(traveller);
  entry.is_in_use = true;
  return entry.router;
}

const Router& Routers::peek(Traveller traveller) {
  update();
  const Uninterrupted whole;
  return *caught_up(traveller).router;
}

void Routers::list_all() {
  all_ = {};
  for (const auto& [traveller, entry] : entries_) {
    all_.cells.push_back(&entry.router->passable());
    all_.graphs.push_back(&entry.router->graph());
  }
}

bool Routers::has_major_edits() const {
  return std::ranges::any_of(entries_, [](const auto& entry) { return !entry.second.router->edits().major.empty(); });
}

// An idle router holds nothing that a later tick depends on, so which are kept changes only the time that it takes.
void Routers::end_tick() {
  forget_edits();
  for (auto& [traveller, entry] : entries_) {
    if (!entry.is_in_use || entry.router.use_count() > 1) continue;
    entry.is_in_use = false;
    entry.router->cache().clear();
  }
  const auto keep_latest = [&](std::size_t most, const auto& counts) {
    for (std::size_t count = std::ranges::count_if(entries_, counts); count > most; --count) {
      entries_.erase(std::ranges::min_element(
          entries_, {}, [&](const auto& entry) { return std::pair(!counts(entry), entry.second.last_used); }));
      list_all();
    }
  };
  const auto is_idle = [](const auto& entry) { return !entry.second.is_in_use; };
  const auto is_absent = [&](const auto& entry) { return is_idle(entry) && !is_present(entry.first.size); };
  // One for a giant would keep the ground measured as far as that needs.
  keep_latest(0, [&](const auto& entry) { return is_absent(entry) && entry.first.size > 2 * kSizesPerCell; });
  keep_latest(kAbsentRouters, is_absent);
  keep_latest(kIdleRouters, is_idle);
}

void Routers::forget_edits() {
  for (auto& [traveller, entry] : entries_) entry.router->forget_edits();
  rebuilt_.clear();
  ground_.forget_edits();
}

}  // namespace droveway
