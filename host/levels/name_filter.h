#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace droveway {

// Picks the parts of a level by their names, as --only and --ignore ask. Case is ignored, and * stands for any text.
class NameFilter {
 public:
  // What a part's name, and the names of those that hold it, have matched.
  struct Choice {
    bool is_asked_for = false;
    bool is_ignored = false;
  };

  NameFilter() = default;
  NameFilter(std::vector<std::string> only, std::vector<std::string> ignore)
      : only_(std::move(only)), ignore_(std::move(ignore)) {}

  // For a part of that name inside `outer`.
  Choice within(Choice outer, std::string_view name);
  [[nodiscard]] bool takes(Choice choice) const { return !choice.is_ignored && (choice.is_asked_for || only_.empty()); }
  // Throws InputError, with the names that there are, if a pattern has matched none.
  void check_each_matched(const std::filesystem::path& file) const;

 private:
  bool matches_any(const std::vector<std::string>& patterns, std::string_view name);

  std::vector<std::string> only_;
  std::vector<std::string> ignore_;
  std::set<std::string> matched_;
  std::set<std::string> some_names_;
};

}  // namespace droveway
