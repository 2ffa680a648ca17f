#include "host/fields/hunts.h"

#include <algorithm>
#include <cmath>

#include "host/tally.h"

namespace droveway {
namespace {

// How old a field may get, if the budget allows.
constexpr float kRefreshSeconds = 0.5F;

int refresh_ticks(const TickSettings& settings) { return static_cast<int>(kRefreshSeconds * settings.tick_rate) + 1; }

// The tiles of the lowest floor within so many tiles of some that are given, nearest first.
class Vicinity {
 public:
  Vicinity(const Ground& ground, std::span<const Sides> sides, std::uint8_t Sides::* side, int most)
      : grid_(ground.grid()), tiles_(grid_) {
    for (int tile = 0; tile < std::ssize(sides); ++tile) {
      if (sides[tile].*side != 0) add(tile, 0);
    }
    spread(0, most);
    // A link may join places that are far apart.
    const int by_land = tiles_.size();
    for (const auto& [id, link] : ground.links()) {
      const int from = grid_.tile_of(grid_.cell_at(link.from));
      const int to = grid_.tile_of(grid_.cell_at(link.to));
      const int nearer = std::min(ring_of(from), ring_of(to));
      if (nearer > most) continue;
      add(from, nearer);
      add(to, nearer);
    }
    spread(by_land, most);
  }

  [[nodiscard]] const std::vector<int>& tiles() const { return tiles_.tiles(); }
  // How many tiles away it is, or else very many.
  [[nodiscard]] int ring_of(int tile) const { return tiles_.contains(tile) ? rings_[tiles_.place_of(tile)] : 1 << 24; }

 private:
  void add(int tile, int ring) {
    if (!tiles_.contains(tile)) rings_.push_back(ring);
    tiles_.add(tile);
    rings_[tiles_.place_of(tile)] = std::min(ring_of(tile), ring);
  }

  void spread(int first, int most) {
    for (int place = first; place < tiles_.size(); ++place) {
      for (int step = 0; step < kSteps && rings_[place] < most; ++step) {
        if (const int tile = grid_.tile_beside(tiles()[place], step); tile >= 0) add(tile, rings_[place] + 1);
      }
    }
  }

  const Grid& grid_;
  TileSet tiles_;
  std::vector<int> rings_;  // by place
};

}  // namespace

Hunts::Hunts(Routers& routers, Backend& backend, FieldCache& fields, const Budgets& budgets)
    : routers_(routers),
      backend_(backend),
      tables_(backend.tables()),
      rows_(fields.rows()),
      budgets_(budgets),
      next_(backend, kForHunts, routers.grid(), rows_, fields.ground_tiles()) {}

void Hunts::count(Handle agent, int change) {
  const AgentTraits& traits = tables_.traits[agent];
  if (!tables_.has_conducts() || tables_.conducts[agent].sight == 0 || traits.flies) return;
  const auto [entry, is_new] = packs_.try_emplace(key_of(traits));
  Pack& pack = entry->second;
  if (is_new) {
    pack.row = hunt_rows_.take_one();
    pack.field.directory = rows_.take_directory(kUncoveredTile);
    tables_.hunts.edit(pack.row) = {pack.field.directory.first};
  }
  tally(pack.sights, tables_.conducts[agent].sight, change);
  tally(pack.radii, traits.radius, change);
  if (change > 0) tables_.conducts.edit(agent).hunt = pack.row;
}

void Hunts::drop_empty() {
  for (auto& [key, pack] : packs_) {
    if (!pack.radii.empty()) continue;
    if (current_ == &pack) {
      next_.drop();
      current_ = nullptr;
      router_.reset();
    }
    rows_.remove(pack.field);
    shortcut_rows_.give_back(tables_.hunts[pack.row].shortcuts);
    hunt_rows_.give_back(pack.row);
  }
  std::erase_if(packs_, [](const auto& entry) { return entry.second.radii.empty(); });
}

std::vector<int> Hunts::tiles_for(const Quarry& quarry, float reach) {
  if (quarry.enemies == 0) return {};
  const Grid& grid = routers_.grid();
  const int most = static_cast<int>(std::min(reach / (kTileSide * grid.cell_size), 1e6F)) + 1;
  const std::span<const Sides> sides = backend_.find_sides(grid, quarry);
  const Vicinity of_hunters(routers_.ground(), sides, &Sides::hunters, most);
  const Vicinity of_quarry(routers_.ground(), sides, &Sides::quarry, most);
  const std::size_t room = std::max<std::size_t>(budgets_.field_cache_tiles / packs_.size(), 1);
  std::vector<int> tiles;
  for (const int lowest : of_quarry.tiles()) {
    // Either may stand at the near edge of its tile.
    if (of_hunters.ring_of(lowest) + of_quarry.ring_of(lowest) > most + 1) continue;
    for (int tile = lowest; tile < grid.tile_count() && tiles.size() < room; tile += grid.tiles_per_floor()) {
      if (router_->passable().tile(tile).region_count > 0) tiles.push_back(tile);
    }
  }
  return tiles;
}

void Hunts::begin(const Key& key, Pack& pack, const TickSettings& settings) {
  constexpr float kSightMargin = 1.2F;            // for those who go on beyond it
  constexpr std::uint32_t kAgentsPerTile = 2000;  // so that a large battle's fields keep up with it
  const float radius = pack.radii.rbegin()->first;
  const Quarry quarry{settings.hostility.enemies[key.first], radius, pack.row};
  current_ = &pack;
  router_ = routers_.router(routers_.traveller_of({.radius = radius, .faction = key.first}));
  const std::vector<int> tiles =
      tiles_for(quarry, kSightMargin * pack.sights.rbegin()->first + radius + settings.largest_radius);

  // Their work is spread evenly over the ticks, but a field that has none before it is hurried.
  std::size_t total = tiles.size();
  for (const auto& [other_key, other] : packs_) total += &other != &pack ? other.field.tiles.size() : 0;
  const std::size_t most = std::min(budgets_.field_tiles / 2 + settings.agent_count / kAgentsPerTile + 1, 1U << 24U);
  const std::size_t even = total / refresh_ticks(settings) + 1;
  pace_ = static_cast<int>(pack.field.tiles.empty() ? most : std::min(even, most));
  rows_.expect(tiles.size());
  next_.begin(tiles, quarry);
}

void Hunts::publish(const Pack& pack) {
  const std::vector<Connection>& connections = pack.field.connections;
  Range& range = tables_.hunts.edit(pack.row).shortcuts;
  shortcut_rows_.give_back(range);
  range = shortcut_rows_.take(static_cast<std::uint32_t>(connections.size()));
  const std::span<Shortcut> shortcuts = tables_.shortcuts.edit(range);
  std::ranges::transform(connections, shortcuts.begin(), [&](const Connection& connection) {
    return Shortcut{routers_.grid().index_of(connection.from), connection.to};
  });
  std::ranges::stable_sort(shortcuts, {}, &Shortcut::from);
}

void Hunts::solve(std::uint64_t tick, const TickSettings& settings) {
  constexpr int kMostBegun = 4;  // each is a pass over the agents
  drop_empty();
  int done = 0;
  for (int begun = 0; !packs_.empty();) {
    if (current_ == nullptr) {
      auto& [key, pack] =
          *std::ranges::min_element(packs_, {}, [](const auto& entry) { return entry.second.due_tick; });
      if (pack.due_tick > tick || begun++ == kMostBegun) return;
      pack.due_tick = tick + refresh_ticks(settings);
      begin(key, pack, settings);
    }
    int to_fill = 2 * SlicedField::kFilledPerSolved * pace_;
    if (!next_.fill(router_, to_fill)) return;
    const int allowed = std::max(pace_ - done, 0);
    int left = allowed;
    if (!next_.solve(left)) return;
    done += allowed - left;
    next_.hand_to(current_->field);
    current_->field.router = std::exchange(router_, nullptr);
    publish(*std::exchange(current_, nullptr));
  }
}

const Connection* Hunts::connection_under(Handle agent) const {
  const auto entry = packs_.find(key_of(tables_.traits[agent]));
  return entry != packs_.end() && entry->second.field.router
             ? entry->second.field.connection_under(tables_.states[agent])
             : nullptr;
}

}  // namespace droveway
