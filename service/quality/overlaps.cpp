#include "service/quality/overlaps.h"

#include <algorithm>
#include <cmath>

namespace droveway {
namespace {

using Disc = Overlaps::Disc;

struct Entry {
  std::int64_t cell = 0;
  Disc disc;
  float deepest = 0;
};

constexpr std::int64_t kRow = std::int64_t{1} << 32;

// Discs that touch are in the same cell or in adjacent ones.
std::vector<Entry> sorted_by_cell(std::span<const Disc> discs) {
  const double cell_size = 2.0 * std::ranges::max(discs, {}, &Disc::radius).radius;
  const auto along = [&](float value) { return static_cast<std::int64_t>(std::floor(value / cell_size)); };
  std::vector<Entry> entries;
  entries.reserve(discs.size());
  for (const Disc& disc : discs) entries.push_back({along(disc.position.y) * kRow + along(disc.position.x), disc});
  std::ranges::sort(entries, {}, &Entry::cell);
  return entries;
}

void measure_pair(Entry& a, Entry& b, float apart) {
  const float reach = a.disc.radius + b.disc.radius;
  const float rise = std::abs(a.disc.z - b.disc.z);
  const float squared = length_squared(a.disc.position - b.disc.position) + (a.disc.flies ? rise * rise : 0);
  if (squared >= reach * reach || a.disc.flies != b.disc.flies || (!a.disc.flies && rise >= apart)) return;
  if (((a.disc.avoids & b.disc.layers) | (b.disc.avoids & a.disc.layers)) == 0) return;
  const float depth = 1 - std::sqrt(squared) / reach;
  a.deepest = std::max(a.deepest, depth);
  b.deepest = std::max(b.deepest, depth);
}

}  // namespace

void Overlaps::add_tick(std::span<const Disc> discs, float apart) {
  if (discs.empty()) return;
  std::vector<Entry> entries = sorted_by_cell(discs);
  const auto end = entries.end();
  auto next_row = entries.begin();
  for (auto a = entries.begin(); a != end; ++a) {
    // Each pair is met once: the rest of this cell, the cell after it, and three cells of the next row.
    for (auto b = a + 1; b != end && b->cell <= a->cell + 1; ++b) measure_pair(*a, *b, apart);
    while (next_row != end && next_row->cell < a->cell + kRow - 1) ++next_row;
    for (auto b = next_row; b != end && b->cell <= a->cell + kRow + 1; ++b) measure_pair(*a, *b, apart);

    worst_ = std::max<double>(worst_, a->deepest);
    ++histogram_[static_cast<std::size_t>(std::ceil(a->deepest * kBins))];
  }
  samples_ += discs.size();
}

double Overlaps::quantile(double fraction) const {
  double below = 0;
  for (int bin = 0; bin <= kBins; ++bin) {
    below += static_cast<double>(histogram_[bin]);
    if (below >= fraction * static_cast<double>(samples_)) return std::min(worst_, static_cast<double>(bin) / kBins);
  }
  return worst_;
}

}  // namespace droveway
