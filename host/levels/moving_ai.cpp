#include "host/levels/moving_ai.h"

#include <fmt/format.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "host/input_error.h"
#include "host/levels/lines.h"
#include "host/levels/text_file.h"
#include "host/limits.h"

namespace droveway {
namespace {

constexpr std::string_view kOpenTerrain = ".GSgs";
constexpr std::string_view kSolidTerrain = "@OTWotw";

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
      header.height = lines.whole_number("height", words[1], 1, limits::kCellsPerSide);
    } else if (has_key("width")) {
      header.width = lines.whole_number("width", words[1], 1, limits::kCellsPerSide);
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
  query.map_columns = lines.whole_number("width", fields[0], 1, limits::kCellsPerSide);
  query.map_rows = lines.whole_number("height", fields[1], 1, limits::kCellsPerSide);
  query.start = {.x = lines.whole_number("start x", fields[2], 0, query.map_columns - 1),
                 .y = lines.whole_number("start y", fields[3], 0, query.map_rows - 1)};
  query.goal = {.x = lines.whole_number("goal x", fields[4], 0, query.map_columns - 1),
                .y = lines.whole_number("goal y", fields[5], 0, query.map_rows - 1)};
  query.optimal_length = lines.optimal_length(fields[6]);
  return query;
}

}  // namespace

BlockedCells read_moving_ai_map(const std::filesystem::path& file) {
  return parse_moving_ai_map(file, read_text_file(file));
}

BlockedCells parse_moving_ai_map(const std::filesystem::path& file, std::string_view text) {
  Lines lines(file, text);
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
  const std::string text = read_text_file(file);
  Lines lines(file, text);
  lines.expect_version_1();
  std::vector<PathQuery> queries;
  while (const auto line = lines.next()) queries.push_back(read_query(lines, *line));
  return queries;
}

}  // namespace droveway
