#pragma once

#include <array>

#include "host/air/solid.h"

namespace droveway {

// A stretch of a line, in parts of its length.
struct Stretch {
  float in = 0;
  float out = 1;

  [[nodiscard]] bool is_empty() const { return in > out; }
  Stretch operator&(Stretch other) const { return {greater(in, other.in), lesser(out, other.out)}; }
};

// A line, ready to be tried against many boxes.
class Ray {
 public:
  Ray(Vec3 from, Vec3 to)
      : from_(from), per_metre_{inverse(to.x - from.x), inverse(to.y - from.y), inverse(to.z - from.z)} {}

  [[nodiscard]] bool meets(const Box3& box) const {
    const auto [in, out] = box_round(times(box.min), times(box.max));
    return !(Stretch{} & Stretch{in.x, out.x} & Stretch{in.y, out.y} & Stretch{in.z, out.z}).is_empty();
  }

  // By axis, where it is under the point's plane and where it is over, give or take the margin.
  [[nodiscard]] std::array<std::array<Stretch, 2>, 3> sides_of(Vec3 point, float margin) const {
    const Box3 round = widened(Box3{point, point}, margin);
    const auto [in, out] = box_round(times(round.min), times(round.max));
    const auto sides = [](float rate, float in_time, float out_time) {
      const Stretch before{0, out_time};
      const Stretch after{in_time, 1};
      return rate > 0 ? std::array{before, after} : std::array{after, before};
    };
    return {sides(per_metre_.x, in.x, out.x), sides(per_metre_.y, in.y, out.y), sides(per_metre_.z, in.z, out.z)};
  }

 private:
  [[nodiscard]] Vec3 times(Vec3 at) const {
    return {(at.x - from_.x) * per_metre_.x, (at.y - from_.y) * per_metre_.y, (at.z - from_.z) * per_metre_.z};
  }
  static float inverse(float value) { return 1 / (magnitude(value) > kTiny ? value : kTiny); }

  Vec3 from_;
  Vec3 per_metre_;
};

}  // namespace droveway
