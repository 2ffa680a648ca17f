#include "host/ground/cell_flood.h"

#include "host/shape_math.h"

namespace droveway {

CellFlood::CellFlood(const PassableCells& passable, Cell first, const Box& bounds)
    : passable_(passable), bounds_(bounds), waiting_{first}, reached_{passable.grid().index_of(first)} {}

std::optional<Cell> CellFlood::next() {
  if (waiting_.empty()) return std::nullopt;
  const Grid& grid = passable_.grid();
  const Cell cell = waiting_.front();
  waiting_.pop_front();
  const auto reach = [&](Cell other) {
    if (contains(bounds_, grid.centre(other)) && reached_.insert(grid.index_of(other)).second)
      waiting_.push_back(other);
  };
  for (int step = 0; step < kSteps; ++step) {
    if (has_step(passable_.steps(cell), step)) reach(cell + step_offset(step));
  }
  for (const Connection& connection : connections_from(passable_.connections(), grid, cell)) {
    if (!connection.link) reach(connection.to);
  }
  return cell;
}

}  // namespace droveway
