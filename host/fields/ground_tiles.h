#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "host/routes/router.h"
#include "host/row_pool.h"

namespace droveway {

// Keeps, in the back end, the steps and weights of each tile that a traveller's fields have covered. A tile goes up
// once, and again only after an edit.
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
    std::vector<std::weak_ptr<const PassableTile>> sent;  // by tile
  };

  void give_back(std::uint32_t row);

  Tables& tables_;
  RowPool directory_rows_;
  RowPool rows_;
  std::vector<Entry> entries_;
};

}  // namespace droveway
