#pragma once

#include <bit>
#include <cmath>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "host/model/features.h"
#include "host/saves/values.h"
#include "kernels/records.h"

namespace droveway {

static_assert(std::endian::native == std::endian::little, "an archive holds numbers as they are in memory");

// Writes values to bytes, or reads them back, so that one function describes both ways. Every check holds both ways
// too: what is saved can be loaded, and what is loaded is safe to step. A failed one throws InputError.
class Archive {
 public:
  Archive() = default;
  // The bytes must outlast it.
  explicit Archive(std::string_view bytes) : unread_(bytes), is_loading_(true) {}

  [[nodiscard]] bool is_loading() const { return is_loading_; }
  void reserve(std::size_t bytes) { written_.reserve(bytes); }
  // Since it was last called.
  [[nodiscard]] std::string take_written() { return std::exchange(written_, {}); }
  [[nodiscard]] std::size_t unread_bytes() const { return unread_.size(); }

  template <class... Values>
  void operator()(Values&... values) {
    (value(values), ...);
  }

  // Also for enums.
  template <class T>
  void within(T& number, std::type_identity_t<T> low, std::type_identity_t<T> high, std::string_view what) {
    raw(&number, sizeof number);
    require_saved(number >= low && number <= high, what);
  }

  // Neither part is farther from zero than `most`.
  void bounded(Vec2& vector, float most, std::string_view what) {
    within(vector.x, -most, most, what);
    within(vector.y, -most, most, what);
  }

  void bounded(Vec3& vector, float most, std::string_view what) {
    for (float* part : {&vector.x, &vector.y, &vector.z}) within(*part, -most, most, what);
  }

  // What is left of a budget, or owed on it.
  void budget(std::int64_t& left) {
    constexpr std::int64_t kMostOwed = std::int64_t{1} << 40U;
    within(left, -kMostOwed, kMostOwed, "the budget");
  }

  // A count, and then each entry. A loaded list grows as its entries are read, so a false count takes no memory.
  template <class List, class Each>
  void list(List& entries, const Each& each) {
    auto count = static_cast<std::uint32_t>(entries.size());
    value(count);
    if (is_loading_) {
      for (entries.clear(); count > 0; --count) each(entries.emplace_back());
    } else {
      for (auto& entry : entries) each(entry);
    }
  }

  // What another archive has written.
  void append(std::string_view bytes) { written_ += bytes; }

  void raw(void* bytes, std::size_t count) {
    if (!is_loading_) {
      written_.append(static_cast<const char*>(bytes), count);
      return;
    }
    require_saved(count <= unread_.size(), "its length");
    if (count > 0) std::memcpy(bytes, unread_.data(), count);
    unread_.remove_prefix(count);
  }

  // What cells, tiles and handles are checked against.
  void set_grid(const Grid& grid) { grid_ = grid; }
  void set_handle_count(std::uint32_t count) { handle_count_ = count; }
  void tile(int& number) { within(number, 0, grid_.tile_count() - 1, "a tile"); }
  // In ascending order.
  void tiles(std::vector<int>& numbers);
  void handle(Handle& number);
  void handles(std::vector<Handle>& numbers);
  // Not empty.
  void goals(Goals& zones, bool are_in_air = false);

 private:
  template <std::integral T>
  void value(T& number) {
    raw(&number, sizeof number);
  }
  void value(bool& flag);
  void value(float& number) { within(number, -kHuge, kHuge, "a number"); }
  void value(Vec2& vector) { (*this)(vector.x, vector.y); }
  void value(Spot& spot) { (*this)(spot.x, spot.y, spot.z); }
  void value(Cell& cell);
  void value(LinkKey& link) { (*this)(link.id, link.is_breach); }
  void value(Shape& shape);
  void value(std::vector<std::uint8_t>& bytes);

  template <class T>
  void value(std::optional<T>& maybe) {
    bool is_there = maybe.has_value();
    value(is_there);
    if (is_loading_) maybe = is_there ? std::optional(T{}) : std::nullopt;
    if (maybe) value(*maybe);
  }

  template <class T>
  void value(std::vector<T>& entries) {
    list(entries, [&](T& entry) { value(entry); });
  }

  std::string written_;
  std::string_view unread_;
  bool is_loading_ = false;
  Grid grid_;
  std::uint32_t handle_count_ = 0;
};

}  // namespace droveway
