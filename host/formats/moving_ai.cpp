#include "host/formats/moving_ai.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "host/formats/text_file.h"
#include "host/input_error.h"
#include "host/limits.h"

namespace droveway {
namespace {

constexpr std::string_view kSpace = " \t";
constexpr std::string_view kOpenTerrain = ".GSgs";
constexpr std::string_view kSolidTerrain = "@OTWotw";

// Hands out a file's lines, trimmed and without the blank ones, and words errors about the current one.
class Lines {
 public:
  explicit Lines(const std::filesystem::path& file) : name_(file.string()), text_(read_text_file(file)) {}

  std::optional<std::string_view> next() {
    while (offset_ < text_.size()) {
      const std::size_t end = std::min(text_.find_first_of("\r\n", offset_), text_.size());
      const std::string_view line = std::string_view(text_).substr(offset_, end - offset_);
      offset_ = end + (text_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
      ++number_;
      const std::size_t first = line.find_first_not_of(kSpace);
      if (first != std::string_view::npos) return line.substr(first, line.find_last_not_of(kSpace) - first + 1);
    }
    return std::nullopt;
  }

  [[nodiscard]] int number() const { return std::max(number_, 1); }

  [[noreturn]] void refuse(std::string_view why, Refusal refusal = Refusal::kInvalidValue) const {
    throw InputError(refusal, fmt::format("{}:{}: {}", name_, number(), why));
  }

 private:
  std::string name_;
  std::string text_;
  std::size_t offset_ = 0;
  int number_ = 0;
};

// Safe to print, whatever the file holds.
std::string excerpt(std::string_view text) { return fmt::format("{:?}", text.substr(0, 40)); }

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (std::size_t start = line.find_first_not_of(kSpace); start != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(kSpace, start);
    words.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(kSpace, end);
  }
  return words;
}

bool is_word(std::string_view word, std::string_view lower_case) {
  return std::ranges::equal(word, lower_case, {}, [](unsigned char letter) { return std::tolower(letter); });
}

template <class Number>
std::optional<Number> number_in(std::string_view word) {
  Number number{};
  const char* const first = std::to_address(word.begin());
  const char* const last = std::to_address(word.end());
  const auto [end, error] = std::from_chars(first, last, number);
  if (error != std::errc() || end != last) return std::nullopt;
  return number;
}

int whole_number(const Lines& lines, std::string_view name, std::string_view word, int least, int most) {
  const std::optional<int> number = number_in<int>(word);
  if (!number || *number < least || *number > most) {
    lines.refuse(fmt::format("{} must be a whole number from {} to {}, not {}", name, least, most, excerpt(word)));
  }
  return *number;
}

struct MapHeader {
  int width = 0;
  int height = 0;
  bool counts_corners = false;
};

MapHeader read_header(Lines& lines) {
  MapHeader header;
  while (const auto line = lines.next()) {
    const std::vector<std::string_view> words = words_of(*line);
    const auto has_key = [&](std::string_view key) { return words.size() == 2 && is_word(words[0], key); };
    if (is_word(*line, "map")) {
      if (header.width == 0 || header.height == 0) lines.refuse("the header must give a height and a width");
      if (std::int64_t{header.width} * header.height > limits::kCells) {
        lines.refuse(fmt::format("{} by {} is more than {} cells", header.width, header.height, limits::kCells),
                     Refusal::kOverLimit);
      }
      return header;
    }
    if (has_key("type")) {
      header.counts_corners = is_word(words[1], "octile-corner");
      if (!header.counts_corners && !is_word(words[1], "octile")) {
        lines.refuse("type must be octile or octile-corner, not " + excerpt(words[1]));
      }
    } else if (has_key("height")) {
      header.height = whole_number(lines, "height", words[1], 1, limits::kCellsPerSide);
    } else if (has_key("width")) {
      header.width = whole_number(lines, "width", words[1], 1, limits::kCellsPerSide);
    } else {
      lines.refuse("expected a Moving AI map's header (type, height, width, map), not " + excerpt(*line));
    }
  }
  lines.refuse(R"(the file ends before its "map" line)");
}

// The next row, which must be as wide as the header says and hold only the `allowed` characters.
std::string_view read_row(Lines& lines, const MapHeader& header, int row, std::string_view allowed) {
  const auto line = lines.next();
  if (!line) lines.refuse(fmt::format("the file ends after {} of {} rows", row, header.height));
  if (const std::size_t bad = line->find_first_not_of(allowed); bad != std::string_view::npos) {
    lines.refuse(fmt::format("character {} is {}, not one of {}", bad + 1, excerpt(line->substr(bad, 1)), allowed));
  }
  if (std::ssize(*line) != header.width) {
    lines.refuse(fmt::format("the row has {} cells, but the width is {}", line->size(), header.width));
  }
  return *line;
}

PathQuery read_query(const Lines& lines, std::string_view line) {
  const std::vector<std::string_view> words = words_of(line);
  if (words.size() < 9) {
    lines.refuse(fmt::format(
        "expected 9 fields (bucket, map, width, height, start x, start y, goal x, goal y, length) between tabs or "
        "spaces, found {}",
        words.size()));
  }
  const auto fields = std::span(words).last(7);  // the map's name may hold spaces
  PathQuery query{.line = lines.number()};
  query.map_columns = whole_number(lines, "width", fields[0], 1, limits::kCellsPerSide);
  query.map_rows = whole_number(lines, "height", fields[1], 1, limits::kCellsPerSide);
  query.start = {.x = whole_number(lines, "start x", fields[2], 0, query.map_columns - 1),
                 .y = whole_number(lines, "start y", fields[3], 0, query.map_rows - 1)};
  query.goal = {.x = whole_number(lines, "goal x", fields[4], 0, query.map_columns - 1),
                .y = whole_number(lines, "goal y", fields[5], 0, query.map_rows - 1)};
  query.optimal_length = number_in<double>(fields[6]).value_or(-1);
  if (!std::isfinite(query.optimal_length) || query.optimal_length < 0) {
    lines.refuse("length must be a number, 0 or more, not " + excerpt(fields[6]));
  }
  return query;
}

}  // namespace

BlockedCells read_moving_ai_map(const std::filesystem::path& file) {
  Lines lines(file);
  const MapHeader header = read_header(lines);
  // A corner map starts with the corners' heights, and has one terrain row and column more than it has cells.
  const int spare = header.counts_corners ? 1 : 0;
  BlockedCells cells{.columns = header.width - spare, .rows = header.height - spare};
  if (cells.columns == 0 || cells.rows == 0) lines.refuse("an octile-corner map needs a height and width of 2 or more");
  if (header.counts_corners) {
    for (int row = 0; row < header.height; ++row) read_row(lines, header, row, "0123456789");
  }

  // Memory grows with the rows that are there, not with the size that the header claims.
  const std::string any_terrain = fmt::format("{}{}", kOpenTerrain, kSolidTerrain);
  for (int row = 0; row < header.height; ++row) {
    const std::string_view letters = read_row(lines, header, row, any_terrain);
    if (row == cells.rows) continue;
    for (const char letter : letters.substr(0, static_cast<std::size_t>(cells.columns))) {
      cells.blocked.push_back(kOpenTerrain.find(letter) == std::string_view::npos ? 1 : 0);
    }
  }
  if (lines.next()) lines.refuse(fmt::format("there are more rows than the height, {}", header.height));
  return cells;
}

std::vector<PathQuery> read_moving_ai_queries(const std::filesystem::path& file) {
  Lines lines(file);
  const std::string_view first = lines.next().value_or("");
  const std::vector<std::string_view> words = words_of(first);
  if (words.size() != 2 || !is_word(words[0], "version") || number_in<double>(words[1]) != 1.0) {
    lines.refuse(R"(a Moving AI scenario starts with "version 1", not )" + excerpt(first));
  }
  std::vector<PathQuery> queries;
  while (const auto line = lines.next()) queries.push_back(read_query(lines, *line));
  return queries;
}

}  // namespace droveway
