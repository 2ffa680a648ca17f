#pragma once

#include "host/routes/survey.h"
#include "service/viewer/canvas.h"

namespace droveway {

// A panel for each floor, in reading order from the lowest, with the narrows marked.
// `y_down` draws it as a tile or image editor does.
Canvas draw_map(const Map& map, std::span<const Survey::Narrows> narrows, bool y_down);

}  // namespace droveway
