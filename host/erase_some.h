#pragma once

#include <algorithm>
#include <vector>

namespace droveway {

// std::erase_if, where it is known how many items pass the test. It tests none after the last of them.
template <class Item, class Test>
void erase_some(std::vector<Item>& items, std::size_t count, const Test& has_to_go) {
  auto kept = items.begin();
  auto next = items.begin();
  for (; count > 0 && next != items.end(); ++next) {
    if (has_to_go(*next)) {
      --count;
    } else {
      *kept++ = *next;
    }
  }
  items.erase(kept, next);
}

}  // namespace droveway
