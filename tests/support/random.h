#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numbers>
#include <random>

#include "host/shape.h"

namespace droveway::test {

inline Vec2 at_angle(float angle) { return {std::cos(angle), std::sin(angle)}; }

// Seeded input. It avoids the standard distributions, which differ between libraries.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  int below(std::size_t count) { return static_cast<int>(engine_() % count); }
  float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 40U) * 0x1p-24F; }
  bool chance(float probability) { return between(0, 1) < probability; }
  Vec2 point_in(const Box& box) { return {between(box.min.x, box.max.x), between(box.min.y, box.max.y)}; }
  Vec2 direction() { return at_angle(between(0, kTurn)); }
  Vec2 vector(float longest) {
    const Vec2 way = direction();
    return way * between(0, longest);
  }

  template <class T>
  T one_of(std::initializer_list<T> values) {
    return values.begin()[below(values.size())];
  }

  // Usually concave, and wound either way.
  Polygon star(Vec2 centre, float size) {
    const int count = 4 + below(6);
    Polygon polygon;
    for (int i = 0; i < count; ++i) {
      const float angle = (static_cast<float>(i) + between(0, 0.8F)) * kTurn / static_cast<float>(count);
      polygon.points.push_back(centre + at_angle(angle) * between(size / 4, size));
    }
    if (chance(0.5F)) std::ranges::reverse(polygon.points);
    return polygon;
  }

  // A box, a circle, a star or a fence 2 cm thick, reaching about `size` from a point of `where`.
  Shape area(const Box& where, float size) {
    const Vec2 centre = point_in(where);
    const Vec2 half{between(0.05F, size), between(0.05F, size)};
    const Vec2 along = direction();
    const Vec2 across = left_of(along) * 0.02F;
    const Vec2 a = centre - along * size;
    const Vec2 b = centre + along * size;
    switch (below(4)) {
      case 0:
        return Box{centre - half, centre + half};
      case 1:
        return Circle{centre, half.x};
      case 2:
        return star(centre, size);
      default:
        return Polygon{{a, b, b + across, a + across}};
    }
  }

 private:
  static constexpr float kTurn = 2 * std::numbers::pi_v<float>;
  std::mt19937_64 engine_;
};

}  // namespace droveway::test
