#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "host/routes/router.h"
#include "host/row_pool.h"

namespace droveway {

// Keeps, in the back end, the steps and weights of each tile that a traveller's fields have covered. A tile goes up
// once, however many routers share it, and again only after an edit.
class GroundTiles {
 public:
  explicit GroundTiles(Tables& tables);

  // Brings these tiles up to date, and returns where the router's start in the ground directory.
  std::int32_t update(const std::shared_ptr<Router>& router, std::span<const int> tiles);
  // Frees the rows of routers that have gone.
  void sweep();

 private:
  // All open, plain tiles share it.
  static constexpr std::uint32_t kOpenRow = 0;

  struct Entry {
    std::weak_ptr<const Router> router;
    Range directory;
    std::vector<std::shared_ptr<const PassableTile>> sent;  // by tile
  };

  struct Shared {
    std::uint32_t row = 0;
    int holders = 0;
  };

  std::uint32_t take(const PassableTile& cells);
  void give_back(const PassableTile* cells);

  Tables& tables_;
  RowPool directory_rows_;
  RowPool rows_;
  std::vector<Entry> entries_;
  std::unordered_map<const PassableTile*, Shared> shared_;
};

}  // namespace droveway
