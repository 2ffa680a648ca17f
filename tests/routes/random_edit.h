#pragma once

#include <map>

#include "tests/routes/support.h"

namespace droveway::test {

// An edit that adds or replaces something, or takes it away. `standing` holds the commands that rebuild the map.
inline Command random_edit(Random& random, const Box& bounds, std::map<int, Command>& standing) {
  const int key = random.below(60);
  const auto id = static_cast<std::uint64_t>(key);
  const Shape shape = random.area(bounds, random.one_of({0.6F, 3.0F, 12.0F}));
  const Factions open_to = random.one_of({kEveryFaction, 1U, 2U});
  const bool removes = standing.contains(key) && (key < 40 || random.chance(0.5F));
  if (key >= 56)
    return standing[key] = SetProfile{static_cast<std::uint32_t>(key % 2),
                                      static_cast<std::uint32_t>(key / 2 % 2),
                                      {random.one_of({0.5F, 3.0F}), random.chance(0.3F)}};
  if (removes) {
    standing.erase(key);
    return key < 40 ? Command(RemoveObstacle{id}) : (key < 48 ? Command(RemoveArea{id}) : RemoveLink{id});
  }
  if (key < 40) return standing[key] = AddObstacle{id, shape};
  if (key < 48)
    return standing[key] = SetArea{
               id, {shape, random.one_of({0.5F, 1.0F, 5.0F}), static_cast<std::uint32_t>(random.below(3)), open_to}};
  return standing[key] = SetLink{id,
                                 {.from = random.point_in({bounds.min, {30, bounds.max.y}}),
                                  .to = random.point_in({{31, 0}, bounds.max}),
                                  .width = random.one_of({0.0F, 9.0F}),
                                  .cost = random.between(0, 40),
                                  .one_way = random.chance(0.5F),
                                  .off = random.chance(0.2F),
                                  .open_to = open_to}};
}

}  // namespace droveway::test
