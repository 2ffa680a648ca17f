// What a snapshot holds of the ground. Walls, clearance and passable cells follow from it, whatever the order of the
// edits.

#include <algorithm>

#include "host/ground/ground.h"
#include "host/limits.h"
#include "host/model/checks.h"
#include "host/snapshot/archive.h"

namespace droveway {
namespace {

// Lists a map in ascending key. A loaded entry is given to `add`, and the map must start empty.
template <class Value, class Map, class Part, class Each, class Add>
void transfer_map(Archive& io, const Map& map, const Part& part, const Each& each, const Add& add) {
  std::vector<std::pair<typename Map::key_type, Value>> entries;
  entries.reserve(map.size());
  for (const auto& [key, value] : map) entries.emplace_back(key, part(value));
  std::ranges::sort(entries, {}, [](const auto& entry) { return entry.first; });
  io.list(entries, [&](auto& entry) {
    each(entry.first, entry.second);
    if (!io.is_loading()) return;
    Archive::require(!map.contains(entry.first), "an id on the map");
    add(entry.first, entry.second);
  });
}

void transfer_area_shape(Archive& io, Shape& shape) {
  io(shape);
  Archive::require(!std::holds_alternative<Vec2>(shape), "the shape of an area");
}

}  // namespace

void Ground::transfer(Archive& io) {
  transfer_areas(io);
  transfer_map<Obstacle>(
      io, obstacles_, std::identity(),
      [&](std::uint64_t& id, Obstacle& obstacle) {
        io(id, obstacle.kind);
        io.solid(obstacle.zone.shape, obstacle.z);
      },
      [&](std::uint64_t id, const Obstacle& obstacle) {
        add_obstacle(id, obstacle.zone.shape, obstacle.z, obstacle.kind);
      });
  transfer_map<Link>(
      io, links_, std::identity(),
      [&](LinkId& id, Link& link) {
        io(id, link.from, link.to, link.width, link.cost, link.duration, link.capacity, link.one_way, link.off,
           link.open_to, link.from_z, link.to_z);
        check_link("the snapshot's link", link, bounds(), grid_.cell_size);
      },
      [&](LinkId id, const Link& link) { set_link(id, link); });
  Archive::require(links_.size() <= limits::kLinks, "the number of links");
  transfer_map<Holder>(
      io, holders_, std::identity(),
      [&](Handle& agent, Holder& body) {
        io.handle(agent);
        io(body.position);
        io.within(body.radius, limits::kMinRadius, limits::kRadiusCells * grid_.cell_size, "a holding agent");
        io.within(body.layers, 1, kAllLayers, "a holding agent");
      },
      [&](Handle agent, const Holder& body) { set_holder(agent, body.position, body.radius, body.layers); });
  congestion_.transfer(io);
}

void Ground::transfer_areas(Archive& io) {
  std::vector<std::pair<std::pair<std::uint32_t, Faction>, Profile>> profiles;
  std::ranges::copy_if(areas_.profiles(), std::back_inserter(profiles),
                       [](const auto& entry) { return entry.second != Profile{}; });
  io.list(profiles, [&](auto& entry) {
    auto& [key, profile] = entry;
    io(key.first, key.second, profile.cost, profile.barred);
    check_faction("the snapshot's faction", key.second);
    if (profile.cost) check_cost("the snapshot's profile", *profile.cost);
    if (io.is_loading()) set_profile(key.second, key.first, profile);
  });
  transfer_map<Area>(
      io, areas_.all(), [](const Areas::Placed& placed) { return placed.area; },
      [&](AreaId& id, Area& area) {
        io(id, area.cost, area.kind, area.z);
        check_cost("the snapshot's area", area.cost);
        io.within(area.open_to, 0, kEveryFaction, "an area");
        transfer_area_shape(io, area.shape);
      },
      [&](AreaId id, const Area& area) { set_area(id, area); });
}

void Congestion::transfer(Archive& io) {
  io(revision_);
  std::vector<int> changed;
  for (int tile = 0; tile < grid_.tile_count(); ++tile) {
    if (changed_in_[tile] != 0) changed.push_back(tile);
  }
  io.tiles(changed);
  for (const int tile : changed) io.within(changed_in_[tile], 1, revision_, "congestion");

  io.list(live_, [&](int& index) {
    io.tile(index);
    if (io.is_loading()) {
      Archive::require(!tiles_[index], "congestion");
      tiles_[index] = std::make_unique<Tile>();
    }
    Tile& tile = *tiles_[index];
    io.raw(tile.weights.data(), tile.weights.size());
    Archive::require(std::ranges::min(tile.weights) >= kPlainWeight, "congestion");
    tile.costly = std::ranges::max(tile.weights) != kPlainWeight;
    for (Sample& sample : tile.samples) io(sample.cover, sample.votes, sample.pace);
  });
}

}  // namespace droveway
