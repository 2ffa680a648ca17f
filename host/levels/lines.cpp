#include "host/levels/lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "host/levels/text_file.h"

namespace droveway {

std::optional<std::string_view> Lines::next() {
  constexpr std::string_view kSpace = " \t";
  while (offset_ < text_.size()) {
    const std::size_t end = std::min(text_.find_first_of("\r\n", offset_), text_.size());
    const std::string_view line = text_.substr(offset_, end - offset_);
    offset_ = end + (text_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    ++number_;
    const std::size_t first = line.find_first_not_of(kSpace);
    if (first != std::string_view::npos) return line.substr(first, line.find_last_not_of(kSpace) - first + 1);
  }
  return std::nullopt;
}

void Lines::refuse(std::string_view why, Refusal refusal) const { refuse_file(name_, number(), why, refusal); }

int Lines::whole_number(std::string_view name, std::string_view word, int least, int most) const {
  const std::optional<int> number = number_in<int>(word);
  if (!number || *number < least || *number > most) {
    refuse(fmt::format("{} must be a whole number from {} to {}, not {}", name, least, most, excerpt(word)));
  }
  return *number;
}

double Lines::optimal_length(std::string_view word) const {
  const double cells = number_in<double>(word).value_or(-1);
  if (!std::isfinite(cells) || cells < 0) refuse("length must be a number, 0 or more, not " + excerpt(word));
  return cells;
}

void Lines::expect_version_1() {
  const std::string_view first = next().value_or("");
  const std::vector<std::string_view> words = words_of(first);
  if (words.size() != 2 || !is_word(words[0], "version") || number_in<double>(words[1]) != 1.0) {
    refuse(R"(a Moving AI scenario starts with "version 1", not )" + excerpt(first));
  }
}

std::string excerpt(std::string_view text) { return fmt::format("{:?}", text.substr(0, 40)); }

std::vector<std::string_view> words_of(std::string_view line, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t start = line.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(separators, start);
    words.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(separators, end);
  }
  return words;
}

bool is_word(std::string_view word, std::string_view other) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return std::ranges::equal(word, other, {}, lower, lower);
}

}  // namespace droveway
