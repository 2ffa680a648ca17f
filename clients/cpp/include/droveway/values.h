#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "droveway/droveway.h"

// The values of the C++ API, and how they are handed to C. Include droveway/world.h.
namespace droveway::client {

class Error : public std::runtime_error {
 public:
  explicit Error(DwResult result, const char* message = dw_last_error())
      : std::runtime_error(message), result_(result) {}
  [[nodiscard]] DwResult result() const { return result_; }

 private:
  DwResult result_;
};

inline void throw_unless_ok(DwResult result) {
  if (result != DW_OK) throw Error(result);
}

struct Vec3 : DwVec3 {
  Vec3() : DwVec3{} {}
  Vec3(float at_x, float at_y) : DwVec3{at_x, at_y, 0, false} {}
  Vec3(float at_x, float at_y, float at_z) : DwVec3{at_x, at_y, at_z, true} {}
  Vec3(DwVec3 other) : DwVec3(other) {}

  [[nodiscard]] DwVec3 for_c() const { return {x, y, z, has_z}; }
};

inline Vec3 from_engine(DwAxes axes, float x, float y, float z) { return dw_from_engine(axes, x, y, z); }
inline Vec3 to_engine(DwAxes axes, Vec3 ours) { return dw_to_engine(axes, ours.x, ours.y, ours.z); }

struct Shape {
  DwShapeKind kind = DW_POINT;
  Vec3 a;
  Vec3 b;
  float radius = 0;
  float height = 0;
  std::vector<DwVec3> points;

  [[nodiscard]] DwShape for_c() const { return {kind, a, b, radius, height, points.data(), points.size()}; }
};

inline Shape point(Vec3 at) { return {DW_POINT, at, {}, 0, 0, {}}; }
inline Shape box(Vec3 corner, Vec3 opposite) { return {DW_BOX, corner, opposite, 0, 0, {}}; }
inline Shape circle(Vec3 center, float radius) { return {DW_CIRCLE, center, {}, radius, 0, {}}; }
inline Shape sphere(Vec3 center, float radius) { return {DW_SPHERE, center, {}, radius, 0, {}}; }
inline Shape polygon(const std::vector<Vec3>& points) {
  return {DW_POLYGON, {}, {}, 0, 0, {points.begin(), points.end()}};
}

// A group's name, an id or several: "red", 7 or {7, 8}.
struct Agents {
  Agents(const char* name) : group(name) {}
  Agents(std::string name) : group(std::move(name)) {}
  Agents(std::uint64_t id) : ids{id} {}
  Agents(std::initializer_list<std::uint64_t> list) : ids(list) {}
  Agents(std::vector<std::uint64_t> list) : ids(std::move(list)) {}

  std::string group;
  std::vector<std::uint64_t> ids;

  [[nodiscard]] DwAgents for_c() const { return {group.c_str(), ids.data(), ids.size()}; }
};

struct Corner {
  Vec3 point;
  std::optional<std::uint64_t> link_id;  // that leads on to the next
};

// Mirrors droveway.v1.Answer.
struct Answer {
  bool found = false;
  float cost = 0;
  Vec3 point;
  Vec3 normal;
  std::vector<Corner> path;
  std::vector<std::uint64_t> agent_ids;
};

// Makes the C API's structs, and keeps them for one call. They point into the values that they were made from.
class Pins {
 public:
  template <class T>
  auto one(const T& value) {
    return keep(for_c(value));
  }
  template <class T>
  auto one(const std::optional<T>& value) {
    return value ? one(*value) : nullptr;
  }
  template <class T>
  auto all(const std::vector<T>& values) {
    if constexpr (std::is_scalar_v<T>) {
      return values.data();
    } else {
      std::vector<decltype(for_c(values.front()))> plain;
      plain.reserve(values.size());
      for (const T& value : values) plain.push_back(for_c(value));
      return keep(std::move(plain))->data();
    }
  }

 private:
  template <class T>
  auto for_c(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      return value;
    } else if constexpr (std::is_same_v<T, std::string>) {
      return value.c_str();
    } else if constexpr (requires { value.for_c(); }) {
      return value.for_c();
    } else {
      return value.for_c(*this);
    }
  }
  template <class T>
  const T* keep(T value) {
    return static_cast<const T*>(kept_.emplace_back(std::make_shared<T>(std::move(value))).get());
  }

  std::vector<std::shared_ptr<void>> kept_;
};

class WorldHandle {
 public:
  explicit WorldHandle(DwWorld* owned) : handle_(owned, dw_close) {}

  // For the C API.
  [[nodiscard]] DwWorld* handle() const { return handle_.get(); }

 protected:
  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) {
    throw_unless_ok(function(handle(), arguments...));
  }
  template <class Function, class Desc>
  void send_with(Function function, const Desc& desc) {
    call(function, Pins().one(desc));
  }
  template <class Function, class Desc>
  Answer ask_with(Function function, const Desc& desc) {
    const DwAnswer* given = nullptr;
    call(function, Pins().one(desc), &given);
    Answer answer{given->found,  given->cost, given->point,
                  given->normal, {},          {given->agent_ids, given->agent_ids + given->agent_count}};
    for (std::size_t index = 0; index < given->corner_count; ++index)
      answer.path.push_back(
          {given->corners[index], given->takes_link[index] ? std::optional(given->link_ids[index]) : std::nullopt});
    return answer;
  }

 private:
  std::unique_ptr<DwWorld, void (*)(DwWorld*)> handle_;
};

}  // namespace droveway::client
