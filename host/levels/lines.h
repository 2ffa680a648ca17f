#pragma once

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/input_error.h"

// What the readers of text share.
namespace droveway {

// Hands out a file's lines, trimmed and without the blank ones, and words errors about the current one.
class Lines {
 public:
  // The text must outlive this.
  Lines(const std::filesystem::path& file, std::string_view text) : name_(file.string()), text_(text) {}

  std::optional<std::string_view> next();
  [[nodiscard]] int number() const { return number_ > 0 ? number_ : 1; }
  [[noreturn]] void refuse(std::string_view why, Refusal refusal = Refusal::kInvalidValue) const;
  // A word of the current line.
  [[nodiscard]] int whole_number(std::string_view name, std::string_view word, int least, int most) const;
  // Of a query in a Moving AI scenario.
  [[nodiscard]] double optimal_length(std::string_view word) const;
  // Reads the first line of a Moving AI scenario.
  void expect_version_1();

 private:
  std::string name_;
  std::string_view text_;
  std::size_t offset_ = 0;
  int number_ = 0;
};

// Safe to print, whatever the file holds.
std::string excerpt(std::string_view text);

std::vector<std::string_view> words_of(std::string_view line, std::string_view separators = " \t");

// Ignores the case of ASCII letters.
bool is_word(std::string_view word, std::string_view other);

template <class Words = std::initializer_list<std::string_view>>
bool is_one_of(std::string_view word, const Words& words) {
  return std::ranges::any_of(words, [&](std::string_view other) { return is_word(word, other); });
}

// Nothing unless the whole word is one that fits.
template <class Number>
std::optional<Number> number_in(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  Number number{};
  const char* const first = std::to_address(word.begin());
  const char* const last = std::to_address(word.end());
  const auto [end, error] = std::from_chars(first, last, number);
  if (error != std::errc() || end != last) return std::nullopt;
  return number;
}

}  // namespace droveway
