#include <fmt/core.h>

#include "bench/probe/probes.h"
#include "service/stress/measure.h"

namespace droveway::bench {
namespace {

stress::Measurement run(const stress::TwoStreams& streams, float cell_size) {
  stress::Workload workload{streams.settings(Avoidance::kCrowd), streams.commands()};
  workload.settings.map.cell_size = cell_size;
  return stress::measure(workload, {BackendKind::kCpu, 1}, 1);
}

}  // namespace

std::string measure_memory(int agents) {
  stress::TwoStreams streams(agents);
  const stress::Measurement whole = run(streams, Map{}.cell_size);
  // Congestion and spare fields cost by the cell, and only a crowd brings them about. Large cells keep them out of
  // this.
  constexpr float kLargeCell = 4;
  const stress::Measurement full = run(streams, kLargeCell);
  // Those that are left stand all over the same square, so their fields cover the same tiles.
  for (std::vector<Vec2>* starts : {&streams.eastward.starts, &streams.westward.starts}) {
    const std::size_t kept = starts->size() / 10;
    for (std::size_t index = 0; index < kept; ++index) (*starts)[index] = (*starts)[index * 10];
    starts->resize(kept);
  }
  const stress::Measurement thinned = run(streams, kLargeCell);
  const auto added_bytes = static_cast<double>((full.memory - thinned.memory).heap_bytes);
  return fmt::format(R"({{"marginal_bytes":{},"whole_bytes":{},"resident_bytes":{}}})",
                     added_bytes / static_cast<double>(whole.agents - thinned.agents),
                     static_cast<double>(whole.memory.heap_bytes) / agents,
                     static_cast<double>(whole.memory.resident_bytes) / agents);
}

}  // namespace droveway::bench
