#pragma once

#include <memory>

#include "host/model/step_result.h"
#include "kernels/picture.h"

namespace droveway {

struct WorldParts;

// It has the format's columns, less those that point up if the world has no use for them.
std::shared_ptr<const Picture> take_picture(WorldParts& world, const ColumnFormat& columns);

// Copies them all, and reuses the memory of `columns`.
void read_columns(const Picture& picture, AgentColumns& columns);

}  // namespace droveway
