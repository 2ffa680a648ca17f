#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "host/disjoint_sets.h"
#include "host/levels/surfaces.h"

namespace droveway::meshes {
namespace {

using Numbering = DisjointSets::Numbering;

// Connected surfaces within one band of heights, which is too thin for any to be over another.
Numbering find_terraces(const Surfaces& surfaces) {
  const int band = std::max(1, surfaces.space.head_room / 2);
  DisjointSets sets(surfaces.all.size());
  surfaces.for_each_join([&](std::uint32_t a, std::uint32_t b) {
    if (surfaces.all[a].level / band == surfaces.all[b].level / band) sets.join(a, b);
  });
  return std::move(sets).number();
}

// Terraces that will be on one floor.
struct Piece {
  double cells = 0;
  double level_sum = 0;
  std::set<std::uint32_t> overlaps;  // the pieces that it shares a cell with
  int floor = -1;

  [[nodiscard]] double mean_level() const { return level_sum / cells; }
};

std::vector<Piece> measure(const Surfaces& surfaces, const Numbering& terraces) {
  std::vector<Piece> pieces(terraces.count);
  std::vector<std::uint32_t> stack;
  std::vector<std::uint32_t> last_stack;
  surfaces.for_each_cell([&](auto places) {
    stack.clear();
    for (const std::uint32_t surface : places) {
      if (!surfaces.is_kept(surface)) continue;
      Piece& piece = pieces[stack.emplace_back(terraces.of[surface])];
      ++piece.cells;
      piece.level_sum += surfaces.all[surface].level;
    }
    if (stack == last_stack) return;
    for (const std::uint32_t one : stack) {
      for (const std::uint32_t other : stack) {
        if (one != other) pieces[one].overlaps.insert(other);
      }
    }
    std::swap(stack, last_stack);
  });
  return pieces;
}

// Closes the longest seams first, so that those which must stay are short.
DisjointSets merge(const Surfaces& surfaces, const Numbering& terraces, std::vector<Piece>& pieces) {
  using Pair = std::pair<std::uint32_t, std::uint32_t>;
  std::map<Pair, int> lengths;
  surfaces.for_each_join([&](std::uint32_t a, std::uint32_t b) {
    if (terraces.of[a] != terraces.of[b]) ++lengths[std::minmax(terraces.of[a], terraces.of[b])];
  });
  std::vector<std::pair<Pair, int>> seams(lengths.begin(), lengths.end());
  std::ranges::stable_sort(seams, std::greater(), &std::pair<Pair, int>::second);

  DisjointSets sets(pieces.size());
  for (const auto& [ends, length] : seams) {
    const std::uint32_t a = sets.find(ends.first);
    const std::uint32_t b = sets.find(ends.second);
    if (a == b || pieces[a].overlaps.contains(b)) continue;
    const std::uint32_t kept = sets.join(a, b);
    const std::uint32_t lost = kept == a ? b : a;
    Piece gone = std::exchange(pieces[lost], {});
    for (const std::uint32_t other : gone.overlaps) {
      pieces[other].overlaps.erase(lost);
      pieces[other].overlaps.insert(kept);
    }
    pieces[kept].overlaps.merge(gone.overlaps);
    pieces[kept].cells += gone.cells;
    pieces[kept].level_sum += gone.level_sum;
  }
  return sets;
}

// From the largest, each piece takes the free floor nearest its height. Returns each floor's rank from the lowest.
std::vector<int> place(std::vector<Piece>& pieces, const AdmitFloors& admit) {
  std::vector<Piece*> order;
  for (Piece& piece : pieces) {
    if (piece.cells > 0) order.push_back(&piece);
  }
  std::ranges::stable_sort(order, std::greater(), &Piece::cells);
  std::vector<Piece> floors;
  for (Piece* const piece : order) {
    std::vector<bool> is_taken(floors.size());
    for (const std::uint32_t other : piece->overlaps) {
      if (pieces[other].floor >= 0) is_taken[pieces[other].floor] = true;
    }
    const auto gap = [&](int floor) { return std::abs(floors[floor].mean_level() - piece->mean_level()); };
    for (int floor = 0; floor < std::ssize(floors); ++floor) {
      if (!is_taken[floor] && (piece->floor < 0 || gap(floor) < gap(piece->floor))) piece->floor = floor;
    }
    if (piece->floor < 0) {
      piece->floor = static_cast<int>(floors.size());
      floors.emplace_back();
      admit(piece->floor + 1);
    }
    floors[piece->floor].cells += piece->cells;
    floors[piece->floor].level_sum += piece->level_sum;
  }

  std::vector<int> rising(floors.size());
  std::iota(rising.begin(), rising.end(), 0);
  std::ranges::stable_sort(rising, {}, [&](int floor) { return floors[floor].mean_level(); });
  std::vector<int> ranks(floors.size());
  for (int rank = 0; rank < std::ssize(rising); ++rank) ranks[rising[rank]] = rank;
  return ranks;
}

}  // namespace

Floors assign_floors(const Surfaces& surfaces, const AdmitFloors& admit) {
  const Numbering terraces = find_terraces(surfaces);
  std::vector<Piece> pieces = measure(surfaces, terraces);
  DisjointSets merged = merge(surfaces, terraces, pieces);
  const std::vector<int> ranks = place(pieces, admit);

  const Space& space = surfaces.space;
  Floors floors{.columns = space.columns, .rows = space.rows, .count = static_cast<int>(ranks.size())};
  const int cells = space.columns * space.rows;
  floors.levels.resize(ranks.size() * cells, Floors::kNoSurface);
  int cell = 0;
  surfaces.for_each_cell([&](auto places) {
    for (const std::uint32_t surface : places) {
      if (!surfaces.is_kept(surface)) continue;
      const int floor = ranks[pieces[merged.find(terraces.of[surface])].floor];
      floors.levels[floor * cells + cell] = surfaces.all[surface].level;
    }
    ++cell;
  });
  return floors;
}

}  // namespace droveway::meshes
