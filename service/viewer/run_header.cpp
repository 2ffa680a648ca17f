#include "service/viewer/run_header.h"

#include <algorithm>
#include <cmath>

#include "host/ground/outline.h"
#include "service/viewer/layers.h"
#include "service/viewer/palette.h"

namespace droveway {

Detail::Detail(const Grid& grid)
    : quantum_(std::round(std::min(0.01, grid.cell_size / 50.0) * 1e6) / 1e6),  // as Writer::real has it
      cells_(static_cast<double>(grid.columns) * grid.rows * grid.floors) {}

int Detail::step_to_keep(double most) const {
  return std::max(1, static_cast<int>(std::ceil(std::sqrt(cells_ / most))));
}

void write_run(Writer& out, std::string_view title, const WorldSettings& settings) {
  const Map& map = settings.map;
  const Detail detail(grid_of(map));
  out.text(title);
  for (const double value :
       std::initializer_list<double>{settings.tick_rate, detail.quantum(), map.cell_size, map.bounds.min.x,
                                     map.bounds.min.y, map.bounds.max.x, map.bounds.max.y}) {
    out.real(value);
  }
  out.number(detail.arrow_step());
  write(out, map.cells, detail.map_step());
  write(out, map.costs, detail.map_step());
  write(out, map.floors, detail.map_step());
  write(out, map.obstacles);
  out.number(kStatusLooks.size());
  for (const StatusLook& look : kStatusLooks) {
    out.number(static_cast<std::uint64_t>(look.status));
    out.text(look.name);
    out.number(look.colour);
  }
}

}  // namespace droveway
