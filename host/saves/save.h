#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "host/parts/world_parts.h"

namespace droveway {

// Between ticks. See World::begin_save; the bytes are a droveway.save.v2.Save.
std::function<std::string()> begin_save(WorldParts& world);

// What begin_save gave.
std::unique_ptr<WorldParts> read_own_save(std::string_view bytes, const BackendOptions& backend);

// Of any format. See World's constructor.
std::unique_ptr<WorldParts> read_snapshot(std::string_view snapshot, const BackendOptions& backend,
                                          const std::function<void(const WorldSettings&)>& admit);

}  // namespace droveway
