#pragma once

#include <algorithm>
#include <functional>

namespace droveway {

// Sorts a list by a key, and keeps one entry for each.
template <class List, class Key = std::identity>
void sort_unique(List& list, const Key& key = {}) {
  if (!std::ranges::is_sorted(list, {}, key)) std::ranges::sort(list, {}, key);
  list.erase(std::ranges::unique(list, {}, key).begin(), list.end());
}

}  // namespace droveway
