#include "service/wire/json_error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <vector>

namespace droveway {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::size_t kExcerptReach = 20;  // how far past a fault protobuf quotes
constexpr std::size_t kMaxMessageBytes = 300;

int line_at(std::string_view json, std::size_t offset) {
  if (offset == kNowhere) return 0;
  return 1 + static_cast<int>(std::ranges::count(json.substr(0, offset), '\n'));
}

// Makes max_speed and maxSpeed equal.
std::string folded(std::string_view key) {
  std::string result;
  for (const unsigned char letter : key) {
    if (letter != '_') result += static_cast<char>(std::tolower(letter));
  }
  return result;
}

std::size_t end_of_string(std::string_view json, std::size_t opening_quote) {
  std::size_t at = opening_quote + 1;
  while (at < json.size() && json[at] != '"') at += json[at] == '\\' ? 2 : 1;
  return at;
}

// Where a path such as "script[2].tick" is in well-formed JSON, or else the deepest of its parents.
std::size_t offset_of_path(std::string_view json, std::string_view path) {
  struct Parent {
    std::string path;
    int index = -1;  // in an array
  };
  const std::string wanted = fmt::format(".{}", folded(path));
  std::vector<Parent> parents;
  std::string here;
  std::string_view last_string;
  std::size_t best = kNowhere;
  std::size_t best_length = 0;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char token = json[at];
    if (token == '"') {
      const std::size_t end = end_of_string(json, at);
      last_string = json.substr(at + 1, end - at - 1);
      at = end;
    }
    if (token == '{' || token == '[') parents.push_back({.path = here});
    if (parents.empty()) continue;
    Parent& parent = parents.back();
    if (token == ':') {
      here = parent.path + "." + folded(last_string);
    } else if (token == '[' || (token == ',' && parent.index >= 0)) {
      here = fmt::format("{}[{}]", parent.path, ++parent.index);
    } else if (token == '}' || token == ']') {
      here = parent.path;
      parents.pop_back();
    }
    if (here.size() > best_length && wanted.starts_with(here)) {
      best = token == ':' ? at : json.find_first_not_of(" \t\r\n", at + 1);
      best_length = here.size();
    }
  }
  return best;
}

// "WHAT\nEXCERPT\n    ^", the caret being under the fault.
JsonError explain_syntax(std::string_view json, std::string_view error) {
  const std::size_t excerpt_start = error.find('\n') + 1;
  const std::size_t caret_line = error.rfind('\n') + 1;
  const std::string_view what = error.substr(0, excerpt_start - 1);
  if (what.starts_with("Unexpected end") || what.starts_with("Closing quote")) {
    return {.line = std::max(1, line_at(json, json.find_last_not_of(" \t\r\n"))),
            .message = "not valid JSON: the file ends too soon, or a quote or bracket is not closed"};
  }
  const std::string_view excerpt = error.substr(excerpt_start, caret_line - 1 - excerpt_start);
  const std::size_t caret = std::min(error.size() - 1 - caret_line, excerpt.size());
  const bool reaches_end = excerpt.size() - caret < kExcerptReach;
  const std::size_t found = reaches_end ? json.rfind(excerpt) : json.find(excerpt);
  const std::string_view fault = excerpt.substr(caret, excerpt.find_first_of("\r\n", caret) - caret);
  return {.line = found == kNowhere ? 0 : line_at(json, found + caret),
          .message = fmt::format("not valid JSON at {:?}: {}", fault, what)};
}

// "(PATH): WHAT", "(PATH) KEY: WHAT" or "KEY: WHAT".
JsonError explain_field(std::string_view json, std::string_view error) {
  const std::size_t colon = error.find(": ");
  if (colon == kNowhere) return {.message = std::string(error)};
  std::string_view key = error.substr(0, colon);
  const std::string_view what = error.substr(colon + 2, kMaxMessageBytes);
  std::string_view parent;
  if (const std::size_t close = key.find(')'); key.starts_with('(') && close != kNowhere) {
    parent = key.substr(1, close - 1);
    key.remove_prefix(std::min(close + 2, key.size()));
  }
  const std::string path = fmt::format("{}{}{}", parent, parent.empty() || key.empty() ? "" : ".", key);
  const int line = std::max(1, line_at(json, offset_of_path(json, path)));
  if (what.starts_with("Cannot find field")) {
    return {.line = line,
            .message = fmt::format("unknown key {:?}{}{}", key.substr(0, kMaxMessageBytes),
                                   parent.empty() ? "" : " in ", parent)};
  }
  return {.line = line, .message = fmt::format("{}{}{}", path, path.empty() ? "" : ": ", what)};
}

}  // namespace

JsonError explain_json_error(std::string_view json, const std::string& protobuf_error) {
  const bool is_syntax = protobuf_error.ends_with('^') && std::ranges::count(protobuf_error, '\n') >= 2;
  return is_syntax ? explain_syntax(json, protobuf_error) : explain_field(json, protobuf_error);
}

}  // namespace droveway
