#pragma once

#include <optional>
#include <vector>

#include "droveway/save/v2/save.pb.h"
#include "host/saves/values.h"
#include "kernels/records.h"

// The values that every kind of fact is written in. Whatever reads throws InputError.
namespace droveway {

namespace saved = save::v2;

void append(Vec2 point, google::protobuf::RepeatedField<float>& numbers);
void append(Vec3 point, google::protobuf::RepeatedField<float>& numbers);

inline std::optional<float> maybe(bool is_there, float value) { return is_there ? std::optional(value) : std::nullopt; }
inline Vec2 saved_vector(float x, float y, float most, std::string_view what) {
  return {saved_within(x, most, what), saved_within(y, most, what)};
}

void write_shape(const Shape& shape, saved::Shape& message);
// The caller checks its values.
Shape read_shape(const saved::Shape& message);

// The handle that each row of saved agents is loaded into.
struct SavedRows {
  [[nodiscard]] Handle handle_of(std::uint32_t row) const;
  [[nodiscard]] std::vector<Handle> handles_of(const google::protobuf::RepeatedField<std::uint32_t>& rows) const;

  std::vector<Handle> handles;
};

}  // namespace droveway
