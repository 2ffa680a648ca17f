#pragma once

#include <memory>
#include <vector>

#include "host/routes/router.h"

namespace droveway {

// What the host knows of one flow field. Its cells are in the back end.
struct Field {
  // It has no cells of its own so far, so its agents are on a coarse plan or on the field that it took over from.
  [[nodiscard]] bool is_unready() const { return is_awaited && (tiles.empty() || is_borrowed); }
  // The link that it takes from where an agent stands, if that is still there.
  [[nodiscard]] const Connection* connection_under(const AgentState& state) const;

  std::shared_ptr<Router> router;
  Goals goals;
  Range directory;
  std::vector<int> tiles;                   // sorted
  std::vector<int> awaited_tiles;           // see kAwaitedTile
  std::vector<Cell> served;                 // by tile; the field is sure to reach the region of each
  std::vector<Cell> wanted;                 // to be served once it is extended
  std::vector<int> wanted_tiles;            // likewise
  std::vector<Connection> connections;      // as they were when it was solved; see AgentState::connection
  std::shared_ptr<const Destination> goal;  // null if an edit may have changed its cells
  const Field* forerunner = nullptr;        // in this tick: the one that its agents have come from
  int users = 0;
  bool is_unsolved = false;               // it is to be solved whole at the end of this tick
  bool is_awaited = false;                // it is to be solved in slices, or is being
  bool is_due = false;                    // it needs that for something that the slices so far do not have
  bool is_in_debt = false;                // it has been trusted to serve cells that it was not solved for
  bool is_borrowed = false;               // its tiles are its forerunner's
  bool is_outrun = false;                 // its goal has moved, so it is not worth keeping
  bool is_broken = false;                 // by a major edit to its tiles
  bool may_go_further = false;            // an edit elsewhere may have opened a better way
  bool is_rough = false;                  // by a minor edit or congestion, or it lacks a margin
  std::uint64_t congestion_revision = 0;  // that it was last solved for, or found not to need
  std::uint64_t turn = 0;                 // the lowest is solved in slices next
  std::uint64_t last_used = 0;            // a tick
};

}  // namespace droveway
