#include "host/levels/name_filter.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include "host/levels/lines.h"
#include "host/levels/text_file.h"

namespace droveway {
namespace {

constexpr std::size_t kMostNamesListed = 30;

}  // namespace

bool NameFilter::matches_any(const std::vector<std::string>& patterns, std::string_view name) {
  bool has_matched = false;
  for (const std::string& pattern : patterns) {
    // A name with brackets in it is no pattern for itself.
    if (!is_word(pattern, name) && fnmatch(pattern.c_str(), std::string(name).c_str(), FNM_CASEFOLD) != 0) continue;
    matched_.insert(pattern);
    has_matched = true;
  }
  return has_matched;
}

NameFilter::Choice NameFilter::within(Choice outer, std::string_view name) {
  if (!name.empty() && some_names_.size() < kMostNamesListed) some_names_.insert(excerpt(name));
  return {matches_any(only_, name) || outer.is_asked_for, matches_any(ignore_, name) || outer.is_ignored};
}

void NameFilter::check_each_matched(const std::filesystem::path& file) const {
  for (const auto* const patterns : {&only_, &ignore_}) {
    for (const std::string& pattern : *patterns) {
      if (matched_.contains(pattern)) continue;
      refuse_file(file, 0,
                  fmt::format("the level has nothing called {}. {}", excerpt(pattern),
                              some_names_.empty() ? "Its parts have no names"
                                                  : fmt::format("Its names include {}", fmt::join(some_names_, ", "))));
    }
  }
}

}  // namespace droveway
