#pragma once

#include <cstdint>
#include <map>

namespace droveway {

// Changes how many there are with a key, and keeps no key that has none. Returns true if the key came or went.
template <class Key>
bool tally(std::map<Key, std::int64_t>& counts, Key key, int change) {
  const auto [entry, is_new] = counts.try_emplace(key, 0);
  entry->second += change;
  if (entry->second != 0) return is_new;
  counts.erase(entry);
  return true;
}

}  // namespace droveway
