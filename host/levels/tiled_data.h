#pragma once

#include <cstdint>
#include <vector>

#include "host/levels/document.h"

namespace droveway::tiled {

// The tiles of a layer or a chunk, with their flip bits. `coding` gives the encoding and compression, and `holder` the
// data. Memory grows with the data that is there, up to `count`. Throws InputError unless there are that many.
std::vector<std::uint32_t> read_tiles(const Node& coding, const Node& holder, std::size_t count);

}  // namespace droveway::tiled
