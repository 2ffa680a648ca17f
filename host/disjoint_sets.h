#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace droveway {

// Union-find. A set is named by its least member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

  std::uint32_t find(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  // Returns the joined set's name.
  std::uint32_t join(std::uint32_t a, std::uint32_t b) {
    a = find(a);
    b = find(b);
    return parents_[std::max(a, b)] = std::min(a, b);
  }

  struct Numbering {
    std::vector<std::uint32_t> of;  // each member's set, from 0, in order of their names
    std::uint32_t count = 0;
  };

  Numbering number() && {
    Numbering sets{.of = std::move(parents_)};
    for (std::uint32_t member = 0; member < sets.of.size(); ++member) {
      sets.of[member] = sets.of[member] == member ? sets.count++ : sets.of[sets.of[member]];
    }
    return sets;
  }

 private:
  std::vector<std::uint32_t> parents_;  // never greater than the member
};

}  // namespace droveway
