#pragma once

#include <memory>
#include <span>
#include <vector>

#include "host/routes/portal_search.h"
#include "host/routes/router.h"

namespace droveway {

// Finds the tiles that a field needs: those that the routes from some cells cross, and one more all round. It can stop
// and go on in a later tick.
class Coverage {
 public:
  explicit Coverage(const Grid& grid) : tiles_(grid) {}

  void begin(std::shared_ptr<const Destination> destination, std::span<const Cell> starts);
  // Takes its work off `nodes`, and returns false if they ran out first. If an edit makes it begin again, it then runs
  // to its end, so that edits cannot hold it up for ever.
  bool advance(int& nodes);
  // Lets go of the destination.
  void end() { destination_.reset(); }

  // Once advance has returned true. The caller may add to them.
  TileSet& tiles() { return tiles_; }

 private:
  friend class Resume;

  void restart();

  std::shared_ptr<const Destination> destination_;
  std::uint64_t revision_ = 0;  // of the graph
  std::vector<Cell> starts_;
  std::uint32_t next_start_ = 0;
  PortalSearch search_;
  TileSet tiles_;
};

}  // namespace droveway
