#include "bench/peers/ratio_reporter.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

namespace droveway::bench {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

void RatioReporter::ReportRuns(const std::vector<Run>& runs) {
  ConsoleReporter::ReportRuns(runs);
  for (const Run& run : runs) {
    if (run.run_type != Run::RT_Iteration) continue;
    rates_[run.run_name.function_name].push_back(run.counters.at("items_per_second"));
  }
}

void RatioReporter::Finalize() {
  std::ostream& out = GetOutputStream();
  const auto peer = rates_.find(peer_);
  out << "\nAgent-steps per second of thread CPU time (median of the repetitions)\n";
  for (const auto& [name, rates] : rates_) {
    out << fmt::format("  {:<14}{:>12.0f}", name, median(rates));
    if (peer != rates_.end()) out << fmt::format("{:>8.2f} x {}", median(rates) / median(peer->second), peer_);
    out << '\n';
  }
  if (peer == rates_.end()) out << "No ratios: " << peer_ << " was filtered out, or not built.\n";
}

}  // namespace droveway::bench
