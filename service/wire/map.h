#pragma once

#include "droveway/v1/world.pb.h"
#include "host/levels/mesh.h"

// A world's map, to and from its message.
namespace droveway {

// Fills in the defaults, and rasterises a mesh. As elsewhere, World judges the values. Throws InputError.
Map decode_map(const v1::Map& message, const AdmitCells& admit = {});

v1::Map encode_map(const Map& map);

// Both throw InputError.
Axes decode_axes(v1::Axes axes);
Winding decode_winding(v1::Winding winding);

}  // namespace droveway
