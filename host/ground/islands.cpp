#include "host/ground/islands.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "host/disjoint_sets.h"
#include "host/sort_unique.h"

namespace droveway {

Island Islands::fresh_label() {
  parents_.push_back(static_cast<Island>(parents_.size()));
  depths_.push_back(0);
  return parents_.back();
}

Island Islands::merge(Island a, Island b) {
  a = root_of(a);
  b = root_of(b);
  if (depths_[a] < depths_[b]) std::swap(a, b);
  if (a != b && depths_[a] == depths_[b]) ++depths_[a];
  return parents_[b] = a;
}

void Islands::read(int tile, const JoinsOf& joins_of) {
  Tile& own = tiles_[tile];
  joins_.clear();
  const Region count = joins_of(tile, joins_);
  sort_unique(joins_);
  own.joins = joins_;
  if (count == own.rows.count) return;
  rows_.give_back(own.rows);
  own.rows = rows_.take(count);
  if (labels_.size() < own.rows.first + count) labels_.resize(own.rows.first + count);
}

Islands::Pieces Islands::pieces_of_window() const {
  Pieces pieces;
  std::uint32_t count = 0;
  for (const int tile : window_.tiles()) pieces.firsts.push_back(std::exchange(count, count + tiles_[tile].rows.count));
  DisjointSets sets(count);
  for (int place = 0; place < window_.size(); ++place) {
    for (const Join& join : tiles_[window_.tiles()[place]].joins) {
      const int other = window_.place_of(join.tile);
      if (other > place) sets.join(pieces.firsts[place] + join.own - 1, pieces.firsts[other] + join.other - 1);
    }
  }
  DisjointSets::Numbering numbering = std::move(sets).number();
  pieces.sets = std::move(numbering.of);
  pieces.count = numbering.count;
  return pieces;
}

void Islands::update(std::span<const int> changed, const JoinsOf& joins_of) {
  window_.clear();
  std::vector<int> beside;
  for (const int tile : changed) {
    joins_.clear();
    const Region count = joins_of(tile, joins_);
    sort_unique(joins_);
    if (count == tiles_[tile].rows.count && joins_ == tiles_[tile].joins) continue;
    window_.add(tile);
    for (const std::vector<Join>* joins : {&joins_, &tiles_[tile].joins}) {
      for (const Join& join : *joins) beside.push_back(join.tile);
    }
  }
  const int count = window_.size();
  if (count == 0) return;
  for (const int tile : beside) window_.add(tile);
  // With the corners of a tile's surroundings, a way round it can be seen.
  window_.add_margin(grid_, count);

  const Pieces before = pieces_of_window();
  for (const int tile : window_.tiles()) read(tile, joins_of);
  split(label_window(count, before));
  if (parents_.size() > 2 * labels_.size() + 64) renumber();
}

std::vector<Islands::Place> Islands::label_window(int changed, const Pieces& before) {
  const Pieces after = pieces_of_window();
  std::vector<Island> labels(after.count, kNoIsland);
  std::vector<std::pair<Place, std::uint32_t>> firsts(before.count);  // of each old piece: a place, and its new piece
  std::vector<Place> parted;
  for (int place = changed; place < window_.size(); ++place) {
    const int tile = window_.tiles()[place];
    for (Region region = 1; region <= static_cast<Region>(tiles_[tile].rows.count); ++region) {
      const std::uint32_t piece = after.at(place, region);
      const Island own = labels_[row_of(tile, region)];
      labels[piece] = labels[piece] == kNoIsland ? own : merge(labels[piece], own);
      auto& [first, first_piece] = firsts[before.at(place, region)];
      if (first.region == 0) {
        first = {tile, region};
        first_piece = piece;
      } else if (piece != first_piece) {
        parted.insert(parted.end(), {first, {tile, region}});
      }
    }
  }
  for (int place = 0; place < changed; ++place) {
    const int tile = window_.tiles()[place];
    for (Region region = 1; region <= static_cast<Region>(tiles_[tile].rows.count); ++region) {
      Island& label = labels[after.at(place, region)];
      if (label == kNoIsland) label = fresh_label();
      labels_[row_of(tile, region)] = label;
    }
  }
  return parted;
}

// Floods from all the places at one pace. Floods merge where they meet, and one that runs dry has a whole island.
void Islands::split(std::span<const Place> places) {
  if (places.empty()) return;
  struct Flood {
    Island island = 0;
    int waiting = 0;
  };
  flooded_.resize(labels_.size());
  std::vector<Flood> floods;
  std::vector<Place> queue;
  std::map<Island, int> running;  // how many floods each island has
  for (const Place place : places) {
    std::uint32_t& flood = flooded_[row_of(place.tile, place.region)];
    if (flood != 0) continue;
    floods.push_back({of(place.tile, place.region), 1});
    flood = static_cast<std::uint32_t>(floods.size());
    ++running[floods.back().island];
    queue.push_back(place);
  }
  DisjointSets sets(floods.size());
  const auto flood_at = [&](Place place) { return sets.find(flooded_[row_of(place.tile, place.region)] - 1); };
  std::vector<Island> cut_off(floods.size(), kNoIsland);
  for (std::size_t index = 0; index < queue.size(); ++index) {
    const Place place = queue[index];
    std::uint32_t own = flood_at(place);
    int& rivals = running[floods[own].island];
    if (rivals == 1) continue;
    for (const Join& join : std::ranges::equal_range(tiles_[place.tile].joins, place.region, {}, &Join::own)) {
      const Place next{join.tile, join.other};
      if (std::uint32_t& flood = flooded_[row_of(next.tile, next.region)]; flood == 0) {
        flood = own + 1;
        ++floods[own].waiting;
        queue.push_back(next);
      } else if (const std::uint32_t other = flood_at(next); other != own) {
        const int waiting = floods[own].waiting + floods[other].waiting;
        own = sets.join(own, other);
        floods[own].waiting = waiting;
        --rivals;
      }
    }
    if (--floods[own].waiting > 0 || rivals == 1) continue;
    cut_off[own] = fresh_label();
    --rivals;
  }
  for (const Place place : queue) {
    const std::uint32_t row = row_of(place.tile, place.region);
    if (const Island label = cut_off[flood_at(place)]; label != kNoIsland) labels_[row] = label;
    flooded_[row] = 0;
  }
}

// Forgets the labels that no region has any more.
void Islands::renumber() {
  std::vector<Island> numbers(parents_.size(), kNoIsland);
  Island count = 0;
  for (const Tile& tile : tiles_) {
    for (Island& label : std::span(labels_).subspan(tile.rows.first, tile.rows.count)) {
      Island& number = numbers[root_of(label)];
      if (number == kNoIsland) number = count++;
      label = number;
    }
  }
  parents_.resize(count);
  std::iota(parents_.begin(), parents_.end(), 0);
  depths_.assign(count, 0);
}

}  // namespace droveway
