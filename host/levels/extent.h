#pragma once

#include <string_view>

#include "host/model/map.h"

// The size of an imported map. All throw InputError, with a message that names no file.
namespace droveway {

// Takes doubles so that no claim can overflow. `remedy` ends the message.
void check_extent(double columns, double rows, double floors = 1, std::string_view remedy = "");

void check_triangle_count(std::size_t count);

// An open map of exactly that many cells.
Map open_map(Vec2 corner, int columns, int rows, float cell_size);

// Refuses a value out of range, or one that is not a number.
void check_option(std::string_view name, double value, double least, double most);

}  // namespace droveway
