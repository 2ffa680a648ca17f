#pragma once

#include <string>

#include "host/world/world.h"
#include "service/viewer/writer.h"

namespace droveway {

// How finely the page is told about a map of some size.
class Detail {
 public:
  explicit Detail(const Grid& grid);

  [[nodiscard]] double quantum() const { return quantum_; }
  [[nodiscard]] double cells() const { return cells_; }
  // Each is a step through the cells along an axis.
  [[nodiscard]] int arrow_step() const { return step_to_keep(10'000); }
  [[nodiscard]] int clearance_step() const { return step_to_keep(1 << 20); }
  [[nodiscard]] int map_step() const { return step_to_keep(1 << 24); }

 private:
  [[nodiscard]] int step_to_keep(double most) const;

  double quantum_;
  double cells_;
};

// What a replay and a live world both begin with, for readRun in page/reader.js.
void write_run(Writer& out, std::string_view title, const WorldSettings& settings);

}  // namespace droveway
