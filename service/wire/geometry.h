#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "droveway/v1/world.pb.h"
#include "host/shape.h"

// Points and shapes, to and from their messages. The host's are flat, and carry their heights beside them.
namespace droveway {

Vec2 decode_point(const v1::Vec3& point);
// The same, where nothing else may check its z. Throws InputError if that is not finite.
Vec2 decode_place(const v1::Vec3& point, std::string_view field, std::string_view part = "");
std::vector<Vec2> decode_points(const google::protobuf::RepeatedPtrField<v1::Vec3>& messages);
// An absent shape reads as one with no kind. Throws InputError, naming `field`.
Shape decode_shape(const v1::Shape& shape, std::string_view field);

std::optional<float> z_of(const v1::Vec3& point);
std::optional<float> z_of(const v1::Shape& shape);
Elevation elevation_of(const v1::Shape& shape);

void encode_point(Vec2 point, v1::Vec3& message);
void encode_box(const Box& box, v1::Box& message);
// A box, circle or polygon.
void encode_shape(const Shape& shape, v1::Shape& message);

}  // namespace droveway
