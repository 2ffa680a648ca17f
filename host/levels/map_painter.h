#pragma once

#include <cstddef>
#include <utility>

#include "host/model/map.h"

namespace droveway {

// Puts walls and costs on an open map, leaving out what is off it. All throw InputError, naming no file.
class MapPainter {
 public:
  explicit MapPainter(Map map);

  void add_obstacle(const Shape& shape);
  // A box that lies on the grid becomes blocked cells, and any other shape an obstacle.
  void add_wall(const Shape& shape);
  // For the cells whose centres it holds.
  void set_cost(const Shape& shape, float cost);

  Map finish() && { return std::move(map_); }

 private:
  // Calls visit(index, centre) for each cell whose centre is in the box.
  template <class Visit>
  void for_each_cell(const Box& box, std::size_t work_per_cell, Visit visit);

  Map map_;
  int columns_;
  int rows_;
  double work_ = 0;
};

}  // namespace droveway
