#pragma once

#include <string_view>

#include "host/input_error.h"
#include "host/model/features.h"
#include "host/model/settings.h"

// Each check throws an InputError whose message starts with `field`.
namespace droveway {

void check_range(std::string_view field, float value, float low, float high);
void check_point(std::string_view field, Vec2 point, std::optional<float> z = {});
void check_height(std::string_view field, std::optional<float> z);
void check_shape(std::string_view field, const Shape& shape, const Elevation& z = {});
// A shape that is not a point.
void check_area(std::string_view field, const Shape& shape, const Elevation& z = {});
void check_settings(const WorldSettings& settings);
void check_map(std::string_view field, const Map& map);
void check_radius(std::string_view field, float radius, float cell_size);
void check_speed(std::string_view field, float speed, float cell_size, float tick_rate);
void check_velocity(std::string_view field, Vec3 velocity, float cell_size, float tick_rate);
// Returns it as a unit vector.
Vec2 checked_direction(std::string_view field, Vec2 direction);
// Of an Engage.
void check_rule(std::string_view field, float sight, float range);
void check_faction(std::string_view field, std::uint32_t faction);
// Of an area, as a multiple of plain ground's.
void check_cost(std::string_view field, float cost);
void check_area_speed(std::string_view field, std::optional<float> speed);
void check_link(std::string_view field, const Link& link, const Box& bounds, float cell_size);

}  // namespace droveway
