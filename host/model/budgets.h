#pragma once

#include <cstdint>

namespace droveway {

// How the searches that are under way divide a tick's nodes.
enum class Sharing : std::uint8_t {
  kBiased,  // those of urgent moves start first, and get eight times as many
  kEqual,
  kProgressive,  // the longer one has run, the more it gets
};

// Counted in work, never in time, so that every machine finishes the same plans on the same tick.
struct Budgets {
  std::uint32_t search_nodes = 100'000;  // a tick
  Sharing sharing = Sharing::kBiased;
  std::uint32_t field_tiles = 256;         // solved in a tick
  std::uint32_t field_cache_tiles = 8192;  // held at once; past this, orders get routes instead of new fields
};

}  // namespace droveway
