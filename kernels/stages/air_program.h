#pragma once

#include "kernels/core/vec3.h"
#include "kernels/stages/linear_program.h"

// ORCA's linear program in three dimensions. On the boundary of one constraint it is the two-dimensional one.
namespace droveway {

// Allows the velocities v with dot(normal, v) >= offset. The normal is a unit vector.
struct HalfSpace {
  Vec3 normal;
  float offset;
};

// A thread's constraints, and room for them in two dimensions. See Planes.
struct AirProgram {
  HalfSpace* spaces;
  Planes<float> scratch;
  int hard_count = 0;  // the first ones, which never give
  int count = 0;

  [[nodiscard]] DW_SHARED HalfSpace& operator[](int index) const { return spaces[index * scratch.stride]; }
  [[nodiscard]] DW_SHARED float offset_of(int index, float slack) const {
    return (*this)[index].offset - (index < hard_count ? 0 : slack);
  }
};

// Sets `velocity` to the allowed one nearest to `preferred`, with every soft constraint eased by `slack`.
// Returns false, and leaves it, if there is none.
DW_SHARED bool solve_in_air(const AirProgram& program, float slack, Vec3 preferred, float max_speed, Vec3& velocity) {
  Vec3 best = capped(preferred, max_speed);
  for (int index = 0; index < program.count; ++index) {
    const Vec3 normal = program[index].normal;
    const float offset = program.offset_of(index, slack);
    if (dot(normal, best) >= offset) continue;
    if (offset > max_speed) return false;
    const Vec3 foot = normal * offset;
    const Vec3 right = square_to(normal);
    const Vec3 up = cross(normal, right);
    for (int earlier = 0; earlier < index; ++earlier) {
      const Vec2 across{dot(program[earlier].normal, right), dot(program[earlier].normal, up)};
      const float needed = program.offset_of(earlier, slack) - dot(program[earlier].normal, foot);
      const float size = length(across);
      if (size <= kParallel && needed > 0) return false;
      program.scratch[earlier] =
          size <= kParallel ? open_plane<float>() : HalfPlane<float>{across * (1 / size), needed / size};
    }
    const Solution<float> flat =
        nearest_allowed(program.scratch, index, Vec2{dot(preferred, right), dot(preferred, up)},
                        root(greater(max_speed * max_speed - offset * offset, 0.0F)));
    if (!flat.feasible) return false;
    best = foot + right * flat.velocity.x + up * flat.velocity.y;
  }
  velocity = best;
  return true;
}

// With no allowed velocity, about the one that breaks the soft constraints least. The hard ones must allow standing
// still.
DW_SHARED Vec3 best_velocity_in_air(const AirProgram& program, Vec3 preferred, float max_speed) {
  constexpr int kHalvings = 7;
  Vec3 velocity;
  float too_little = 0;
  float enough = 0;  // for standing still
  for (int index = program.hard_count; index < program.count; ++index) enough = greater(enough, program[index].offset);
  for (int attempt = 0; attempt <= kHalvings; ++attempt) {
    const float slack = attempt == 0 ? 0 : (too_little + enough) / 2;
    const bool is_solved = solve_in_air(program, slack, preferred, max_speed, velocity);
    if (is_solved && attempt == 0) break;
    too_little = is_solved ? too_little : slack;
    enough = is_solved ? slack : enough;
  }
  return velocity;
}

}  // namespace droveway
