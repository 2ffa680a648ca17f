#include "service/viewer/markings.h"

#include <algorithm>

#include "kernels/core/lanes.h"

namespace droveway {
namespace {

constexpr Colour kCheapArea = 0xC9C2A8;
constexpr Colour kPlain = 0x6F86AB;
constexpr Colour kDearArea = 0x8A7B2E;
constexpr Colour kRestricted = 0xE0605A;
constexpr Colour kLink = 0x5EDCE6;
constexpr Colour kLinkOff = 0x566379;

Colour colour_of(const Area& area) {
  if (area.open_to != kEveryFaction) return kRestricted;
  const float cost = area.cost / area.speed.value_or(1);
  return cost < 1 ? kCheapArea : (cost > 1 ? kDearArea : kPlain);
}

Shape outline_of(const Link& link) {
  if (length(link.to - link.from) < 0.25F) return Circle{link.from, 0.25F};  // a ladder
  const Vec2 aside = left_of(unit(link.to - link.from)) * std::max(link.width / 2, 0.25F);
  const Vec2 shoulder = link.one_way ? link.to + (link.from - link.to) * 0.25F : link.to;
  return Polygon{{link.from + aside, link.from - aside, shoulder - aside, link.to, shoulder + aside}};
}

}  // namespace

std::vector<Marking> markings_of(const Inspector& inspector) {
  std::vector<Marking> markings;
  for (const SetArea& set : inspector.areas())
    markings.push_back({set.area.shape, inspector.floor_of(set.area.shape, set.area.z), colour_of(set.area)});
  for (const SetLink& set : inspector.links())
    markings.push_back({outline_of(set.link), std::nullopt, set.link.off ? kLinkOff : kLink});
  return markings;
}

}  // namespace droveway
