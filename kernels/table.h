#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/growth.h"
#include "kernels/host_memory.h"
#include "kernels/mirror.h"

namespace droveway {

// Rows that the host owns and a back end reads. It remembers which were edited, so that a GPU is sent only those.
template <class Row>
class Table {
 public:
  Table() = default;
  // For rows by handle that a tick changes. To read or edit one fetches it, if it is stale.
  explicit Table(Mirror& mirror) : mirror_(&mirror) {}

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(rows_.size()); }
  [[nodiscard]] std::size_t capacity() const { return rows_.capacity(); }
  // It fetches nothing.
  [[nodiscard]] const Row* data() const { return rows_.data(); }
  const Row& operator[](std::size_t row) const {
    if (mirror_ != nullptr) mirror_->need(static_cast<Handle>(row));
    return rows_[row];
  }

  // New rows hold nothing that a back end may read until they are edited.
  void grow_to(std::uint32_t count) { grow_gently(rows_, count); }

  // Room that is never grown into costs no resident memory.
  void reserve(std::size_t count) { reserve_gently(rows_, count); }

  // For a table that may gain very many rows, one at a time, in one tick.
  void reserve_for_bursts(std::size_t count) {
    if (count > capacity()) reserve(4 * count);
  }

  // Gives back the memory of every row. A GPU keeps that of its copy.
  void clear() {
    rows_ = decltype(rows_)();
    edits_.clear();
  }

  Row& edit(std::uint32_t row) {
    if (mirror_ != nullptr) mirror_->need(row);
    return edit(Range{row, 1})[0];
  }

  // It fetches nothing.
  std::span<Row> edit(Range range) {
    if (range.count == 0) return {};
    grow_to(range.first + range.count);
    if (!edits_.empty() && range.first >= edits_.back().first &&
        range.first <= edits_.back().first + edits_.back().count) {
      edits_.back().count = std::max(edits_.back().count, range.first + range.count - edits_.back().first);
    } else {
      edits_.push_back(range);
    }
    return {rows_.data() + range.first, range.count};
  }

  // For back ends: rows that they write themselves.
  Row* results() { return rows_.data(); }

  // For back ends: where the stages find the rows. A GPU says where its copy is.
  Row* in_backend() { return copy_ != nullptr || rows_.empty() ? copy_ : rows_.data(); }
  void set_copy(Row* copy) { copy_ = copy; }
  // For a GPU: room in its copy alone, for rows that the host seldom wants.
  void grow_copy_to(std::uint32_t count) { copy_size_ = std::max(copy_size_, count); }
  [[nodiscard]] std::uint32_t copy_size() const { return std::max(copy_size_, size()); }

  // For back ends: the rows edited since forget_edits, as sorted ranges that do not overlap.
  std::span<const Range> edits() {
    std::ranges::sort(edits_, {}, &Range::first);
    std::size_t kept = 0;
    for (const Range range : edits_) {
      if (kept > 0 && range.first <= edits_[kept - 1].first + edits_[kept - 1].count) {
        Range& last = edits_[kept - 1];
        last.count = std::max(last.count, range.first + range.count - last.first);
      } else {
        edits_[kept++] = range;
      }
    }
    edits_.resize(kept);
    return edits_;
  }

  void forget_edits() { clear_and_trim(edits_); }

 private:
  Mirror* mirror_ = nullptr;
  std::vector<Row, HostAllocator<Row>> rows_;
  std::vector<Range> edits_;
  Row* copy_ = nullptr;
  std::uint32_t copy_size_ = 0;
};

}  // namespace droveway
