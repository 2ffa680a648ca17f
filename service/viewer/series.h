#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace droveway {

// A value sampled when first asked, and every `stride` ticks from tick 1. Whenever the samples have cost more than
// the budget the stride doubles and those in between are dropped, so a run of any length is covered evenly in bounded
// space.
template <class Value>
class Series {
 public:
  struct Sample {
    std::uint64_t tick = 0;
    Value value;  // holds until the next sample
  };

  Series(std::uint64_t stride, std::uint64_t budget) : first_stride_(stride), stride_(stride), budget_(budget) {}

  [[nodiscard]] bool is_due(std::uint64_t tick) const { return samples_.empty() || (tick - 1) % stride_ == 0; }

  // The first sample and the newest are always kept. One equal to the last takes no space, but still costs.
  void add(std::uint64_t tick, Value value, std::uint64_t cost) {
    if (samples_.empty() || samples_.back().value != value) samples_.push_back({tick, std::move(value)});
    spent_ += std::max(cost, budget_ / kMostSamples);
    if (spent_ <= budget_) return;
    for (; spent_ > budget_; spent_ /= 2) stride_ = std::min(2 * stride_, kLongestStride);
    drop_unseen();
  }

  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }
  [[nodiscard]] std::uint64_t stride() const { return stride_; }
  [[nodiscard]] bool is_thinned() const { return stride_ > first_stride_; }

 private:
  static constexpr std::uint64_t kMostSamples = 8192;
  static constexpr std::uint64_t kLongestStride = std::uint64_t{1} << 32U;

  // Keeps the samples that hold on some due tick.
  void drop_unseen() {
    std::vector<Sample> kept;
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      const std::uint64_t next_due = ((samples_[i].tick + stride_ - 2) / stride_ * stride_) + 1;
      if (i == 0 || i + 1 == samples_.size() || next_due < samples_[i + 1].tick) kept.push_back(std::move(samples_[i]));
    }
    samples_ = std::move(kept);
  }

  std::uint64_t first_stride_;
  std::uint64_t stride_;
  std::uint64_t budget_;
  std::uint64_t spent_ = 0;
  std::vector<Sample> samples_;
};

}  // namespace droveway
