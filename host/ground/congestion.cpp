#include "host/ground/congestion.h"

#include <algorithm>
#include <cmath>

#include "host/ground/ground.h"
#include "host/shape_math.h"

namespace droveway {
namespace {

constexpr float kFreePace = 0.85F;  // an agent that achieves this part of its wish is not held up
constexpr float kSpreadRadii = 4.5F;
// Slowed agents start to count as a queue at the first cover, and count in full from the second.
constexpr float kLeastCover = 0.12F;
constexpr float kFullCover = 0.32F;
constexpr float kPricePerSlowness = 2.5F;
constexpr float kHighestPrice = 9;
constexpr float kJamPrice = 1;
constexpr float kUnavoidablePrice = 0.3F;
// The part of a change that a weight takes up in one refresh.
constexpr float kRise = 0.5F;
constexpr float kFall = 0.25F;

}  // namespace

void Congestion::observe(const Ground& ground, const Tables& tables, const TickSettings& settings, std::uint64_t tick) {
  const auto period = static_cast<std::uint64_t>(std::ceil(settings.tick_rate / 2));
  const std::uint64_t phase = tick % period;
  const std::uint64_t count = tables.states.size();
  // With stacked floors the slices go by id, so that the agents on one floor change nothing on another.
  const bool by_id = heights_.is_stacked();
  const std::uint64_t end = by_id ? count : count * (phase + 1) / period;
  for (std::uint64_t agent = by_id ? 0 : count * phase / period; agent < end; ++agent) {
    const AgentState& state = tables.states[agent];
    // Pricing a slow stream would send its agents into the oncoming one.
    if (state.pace < kFreePace && is_under_way(state.status) && (state.notes & kMeetsTraffic) == 0 &&
        (!by_id || tables.traits[agent].id % period == phase)) {
      add_agent(heights_.spot_of(state), tables.traits[agent].radius, state.pace);
    }
  }
  if (phase + 1 < period) return;
  set_prices();
  discount_jams_with_no_bypass(ground, size_of(settings.mean_radius, grid_.cell_size));
  publish();
}

Congestion::Tile& Congestion::live_tile(int index) {
  std::unique_ptr<Tile>& tile = tiles_[index];
  if (!tile) {
    if (spare_.empty()) spare_.push_back(std::make_unique<Tile>());
    tile = std::move(spare_.back());
    spare_.pop_back();
    tile->weights.fill(kPlainWeight);
    live_.push_back(index);
  }
  return *tile;
}

// Spreads the agent over a wider disc, and its pace over a wider one still, so that a queue costs evenly.
void Congestion::add_agent(Spot position, float radius, float pace) {
  const float near = std::max(kSpreadRadii * radius, 1.5F * grid_.cell_size);
  const float far = 2 * near;
  const float per_near_span = 1 / (near * near);
  const float per_far_span = 1 / (far * far);
  const Box around = widened(Box{position, position}, far);
  for_tiles_in(grid_, around, [&](int index) {
    Tile* tile = nullptr;
    for_cells_in(grid_, index, around, [&](Cell cell) {
      if (heights_.is_stacked() &&
          heights_.view().nearest(cell, position.z, kHeadRoomPart * grid_.head_room).floor != cell.floor)
        return;
      if (tile == nullptr) tile = &live_tile(index);
      const float span = length_squared(grid_.centre(cell) - position);
      const float vote = std::max(1 - span * per_far_span, 0.0F);
      Sample& sample = tile->samples[local_index(cell)];
      sample.cover += 2 * radius * radius * per_near_span * std::max(1 - span * per_near_span, 0.0F);
      sample.votes += vote;
      sample.pace += vote * pace;
    });
  });
}

void Congestion::set_prices() {
  for (const int index : live_) {
    for (Sample& sample : tiles_[index]->samples) {
      const float density = std::min((sample.cover - kLeastCover) / (kFullCover - kLeastCover), 1.0F);
      if (density <= 0) continue;
      const float slowness = kFreePace * sample.votes / std::max(sample.pace, kTiny) - 1;
      sample.price = density * std::clamp(kPricePerSlowness * slowness, 0.0F, kHighestPrice);
    }
  }
}

Congestion::Sample* Congestion::sample_at(Cell cell) const {
  Tile* tile = tiles_[grid_.tile_of(cell)].get();
  return tile != nullptr ? &tile->samples[local_index(cell)] : nullptr;
}

// Fills jam_ with the priced cells that are joined to `first`.
void Congestion::gather_jam(const Ground& ground, Size size, Cell first) {
  jam_.assign({first});
  sample_at(first)->in_jam = true;
  for (std::size_t index = 0; index < jam_.size(); ++index) {
    for (int step = 0; step < kSteps; ++step) {
      const Cell next = jam_[index] + step_offset(step);
      Sample* sample = grid_.contains(next) ? sample_at(next) : nullptr;
      if (sample == nullptr || sample->price == 0 || sample->in_jam || ground.step_clearance(jam_[index], step) < size)
        continue;
      sample->in_jam = true;
      jam_.push_back(next);
    }
  }
}

// Where everyone has to pass, a price would only set agents running round the queue to its thinnest side.
void Congestion::discount_jams_with_no_bypass(const Ground& ground, Size size) {
  std::int64_t budget = 100'000;  // cells; jams beyond it keep their price
  for (const int index : live_) {
    for (int cell = 0; cell < kTileCells && budget > 0; ++cell) {
      const Sample& sample = tiles_[index]->samples[cell];
      const Cell first = grid_.first_cell(index) + local_cell(cell);
      if (sample.price < kJamPrice || sample.in_jam || ground.centre_clearance(first) < size) continue;
      gather_jam(ground, size, first);
      core_.clear();
      float dearest = 0;
      for (const Cell member : jam_) {
        if (sample_at(member)->price >= kJamPrice) core_.push_back(member);
        dearest = std::max(dearest, sample_at(member)->price);
      }
      const float worth = dearest * std::sqrt(static_cast<float>(core_.size()));  // about the cost of crossing it
      if (bypass_.has_bypass(ground, size, core_, static_cast<int>(worth / 2), budget)) continue;
      for (const Cell member : jam_) sample_at(member)->price *= kUnavoidablePrice / dearest;
    }
  }
}

void Congestion::publish() {
  const std::uint64_t next_revision = revision_ + 1;
  std::erase_if(live_, [&](int index) {
    Tile& tile = *tiles_[index];
    tile.costly = false;
    for (int cell = 0; cell < kTileCells; ++cell) {
      // Easing keeps a crowd from swinging between two ways.
      const auto before = static_cast<float>(tile.weights[cell]);
      const float change = kPlainWeight * (1 + tile.samples[cell].price) - before;
      const auto weight = static_cast<std::uint8_t>(before + change * (change > 0 ? kRise : kFall));
      if (weight != tile.weights[cell]) revision_ = changed_in_[index] = next_revision;
      tile.weights[cell] = weight;
      tile.costly = tile.costly || weight != kPlainWeight;
    }
    tile.samples.fill({});
    if (!tile.costly) spare_.push_back(std::move(tiles_[index]));
    return !tile.costly;
  });
}

float Congestion::delay_along(Spot from, Vec2 to) const {
  if (live_.empty()) return 0;
  const float distance = length(to - from);
  const int samples = static_cast<int>(distance / grid_.cell_size) + 1;
  int excess = 0;
  heights_.sample(from, to, samples, [&](Cell cell) { excess += weight(cell) - kPlainWeight; });
  return distance * static_cast<float>(excess) / static_cast<float>(samples * kPlainWeight);
}

}  // namespace droveway
