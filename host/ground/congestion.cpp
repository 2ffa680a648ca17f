#include "host/ground/congestion.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/ground/ground.h"
#include "kernels/stages/sweep.h"

namespace droveway {
namespace {

constexpr int kJamPrice = kPlainWeight;
constexpr int kUnavoidablePrice = 5;
constexpr std::int64_t kCreditPerTick = 4096;
constexpr int kTilesPublishedPerTick = 24;

// It takes up half of a rise and a quarter of a fall, which keeps a crowd from swinging between two ways.
std::uint8_t eased(int weight, int price) {
  const int change = kPlainWeight + price - weight;
  return static_cast<std::uint8_t>(weight + (change > 0 ? change >> 1 : change >> 2));
}

}  // namespace

std::optional<int> Congestion::begin_tick(std::uint64_t tick, float tick_rate) {
  const auto period = static_cast<std::uint64_t>(std::ceil(tick_rate / 2));
  if (phase_ == Phase::kIdle && tick % period == period - 1) phase_ = Phase::kPricing;
  return phase_ == Phase::kPricing ? std::optional(next_tile_) : std::nullopt;
}

void Congestion::end_tick(std::span<const PricedTile> priced, const Ground& ground, Size size) {
  credit_ = std::min(credit_ + kCreditPerTick, kMostCredit);
  const auto begin = [&](Phase phase) {
    phase_ = phase;
    next_tile_ = 0;
  };
  if (phase_ == Phase::kPricing) {
    for (const PricedTile& tile : priced) add_prices(tile);
    next_tile_ = priced.size() < kMostPricedTiles ? grid_.tile_count() : priced.back().tile + 1;
    if (next_tile_ == grid_.tile_count()) begin(Phase::kJudging);
  }
  if (phase_ == Phase::kJudging && discount_jams_with_no_bypass(ground, size)) begin(Phase::kPublishing);
  if (phase_ == Phase::kPublishing && publish()) begin(Phase::kIdle);
}

void Congestion::add_prices(const PricedTile& priced) {
  if (std::ranges::count(priced.prices, 0) == kTileCells) return;
  if (spare_.empty()) spare_.push_back(std::make_unique<Prices>());
  Prices& tile = *(prices_[priced.tile] = std::move(spare_.back()));
  spare_.pop_back();
  std::ranges::copy(priced.prices, tile.prices.begin());
  tile.judged.fill(0);
}

void Congestion::gather_jam(const Ground& ground, Size size, Cell first) {
  jam_.assign({first});
  prices_[grid_.tile_of(first)]->judged[local_index(first)] = 1;
  for (std::size_t index = 0; index < jam_.size(); ++index) {
    for (int step = 0; step < kSteps; ++step) {
      const std::optional<Cell> next = ground.step_from(jam_[index], step, size);
      Prices* tile = next ? prices_[grid_.tile_of(*next)].get() : nullptr;
      if (tile == nullptr || tile->prices[local_index(*next)] == 0 || tile->judged[local_index(*next)] != 0) continue;
      tile->judged[local_index(*next)] = 1;
      jam_.push_back(*next);
    }
  }
}

// Where everyone has to pass, a price would only set agents running round the queue to its thinnest side.
void Congestion::judge_jam(const Ground& ground, Size size) {
  core_.clear();
  int dearest = kJamPrice;
  for (const Cell member : jam_) {
    if (price_at(member) >= kJamPrice) core_.push_back(member);
    dearest = std::max<int>(dearest, price_at(member));
  }
  credit_ -= std::ssize(jam_);
  // About the cost of crossing it.
  const float worth = static_cast<float>(dearest) / kPlainWeight * std::sqrt(static_cast<float>(core_.size()));
  if (bypass_.has_bypass(ground, size, core_, static_cast<int>(worth / 2), credit_)) return;
  for (const Cell member : jam_)
    price_at(member) = static_cast<std::uint8_t>(price_at(member) * kUnavoidablePrice / dearest);
}

bool Congestion::discount_jams_with_no_bypass(const Ground& ground, Size size) {
  constexpr int kCreditPerTile = kTileCells / 32;  // to look through it
  for (; next_tile_ < grid_.tile_count(); ++next_tile_) {
    const Prices* tile = prices_[next_tile_].get();
    if (tile == nullptr) continue;
    for (int cell = 0; cell < kTileCells; ++cell) {
      if (credit_ <= 0) return false;
      if (tile->prices[cell] < kJamPrice || tile->judged[cell] != 0) continue;
      const Cell first = grid_.first_cell(next_tile_) + local_cell(cell);
      if (ground.centre_clearance(first) < size) continue;
      gather_jam(ground, size, first);
      judge_jam(ground, size);
    }
    credit_ -= kCreditPerTile;
  }
  return true;
}

bool Congestion::set_weights(int tile, const CongestionTile& fresh) {
  const bool is_costly = std::ranges::count(fresh.weights, kPlainWeight) < kTileCells;
  const std::uint8_t* before = weights(tile);
  if (before != nullptr ? std::equal(before, before + kTileCells, fresh.weights) : !is_costly) return false;
  Table<std::int32_t>& directory = tables_.congestion_directory;
  if (directory.size() == 0) std::ranges::fill(directory.edit({0, static_cast<std::uint32_t>(grid_.tile_count())}), -1);
  if (before == nullptr) {
    directory.edit(tile) = static_cast<std::int32_t>(rows_.take_one());
    ++costly_count_;
  }
  if (is_costly) {
    tables_.congestion_tiles.edit(directory[tile]) = fresh;
  } else {
    rows_.give_back(std::exchange(directory.edit(tile), -1));
    --costly_count_;
  }
  return true;
}

bool Congestion::publish() {
  const std::uint64_t next_revision = revision_ + 1;
  for (int published = 0; next_tile_ < grid_.tile_count(); ++next_tile_) {
    const std::uint8_t* before = weights(next_tile_);
    std::unique_ptr<Prices>& tile = prices_[next_tile_];
    if (before == nullptr && !tile) continue;
    if (++published > kTilesPublishedPerTick) return false;
    CongestionTile fresh;
    for (int cell = 0; cell < kTileCells; ++cell)
      fresh.weights[cell] = eased(before != nullptr ? before[cell] : kPlainWeight, tile ? tile->prices[cell] : 0);
    if (set_weights(next_tile_, fresh)) revision_ = changed_in_[next_tile_] = next_revision;
    if (tile) spare_.push_back(std::move(tile));
  }
  return true;
}

float Congestion::delay_along(Spot from, Vec2 to) const {
  if (costly_count_ == 0) return 0;
  return droveway::delay_along(heights_.view(), {tables_.congestion_directory.data(), tables_.congestion_tiles.data()},
                               {heights_.cell_at(from).floor, from.z}, from, to);
}

}  // namespace droveway
