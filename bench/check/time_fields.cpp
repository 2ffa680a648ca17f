#include <fmt/core.h>

#include "bench/check/checks.h"
#include "bench/fields/whole_fields.h"

namespace droveway::bench {

bool time_fields(const Pairing& pairing, int field_count, int cells_per_side) {
  const WholeFields fields(strewn_map(cells_per_side));
  const Grid& grid = fields.passable().grid();
  const std::vector<Cell> goals = fields.open_cells(field_count);

  const std::unique_ptr<Backend> subject = make_backend(pairing.subject);
  const std::unique_ptr<Backend> reference = make_backend(pairing.reference);
  fields.seconds_to_solve(*subject, goals);  // takes its memory, and loads its kernels
  const double subject_seconds = fields.seconds_to_solve(*subject, goals);
  const double reference_seconds = fields.seconds_to_solve(*reference, goals);
  subject->fetch_fields();
  reference->fetch_fields();

  const Table<FieldTile>& expected_tiles = reference->tables().field_tiles;
  const Table<FieldTile>& got_tiles = subject->tables().field_tiles;
  std::size_t reached = 0;
  std::string mismatch;
  for (int row = 0; row < static_cast<int>(expected_tiles.size()); ++row) {
    for (int index = 0; index < kTileCells; ++index) {
      const FieldCell expected = expected_tiles[row].cells[index];
      const FieldCell got = got_tiles[row].cells[index];
      reached += expected.cost < kUnreached ? 1 : 0;
      const bool equal =
          got.cost == expected.cost && got.heading_x == expected.heading_x && got.heading_y == expected.heading_y;
      if (equal || !mismatch.empty()) continue;
      const int tiles = grid.tile_count();
      const Cell cell = grid.first_cell(row % tiles) + local_cell(index);
      mismatch = fmt::format("**MISMATCH first in field {}, cell ({}, {})**: {} ({}, {}), not {} ({}, {})", row / tiles,
                             cell.x, cell.y, got.cost, got.heading_x, got.heading_y, expected.cost, expected.heading_x,
                             expected.heading_y);
    }
  }
  fmt::print("| {} | {} | {:.1f} | {:.2f} | {:.1f} | {} |\n", field_count, reached, subject_seconds * 1e3,
             subject_seconds * 1e3 / field_count, reference_seconds * 1e3, mismatch.empty() ? "equal" : mismatch);
  return mismatch.empty();
}

}  // namespace droveway::bench
