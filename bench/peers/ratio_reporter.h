#pragma once

#include <benchmark/benchmark.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace droveway::bench {

// Google Benchmark's console output, then each benchmark's median items per second, and its ratio to the peer's.
class RatioReporter final : public benchmark::ConsoleReporter {
 public:
  explicit RatioReporter(std::string peer) : ConsoleReporter(OO_None), peer_(std::move(peer)) {}

  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override;

 private:
  std::string peer_;
  std::map<std::string, std::vector<double>> rates_;
};

}  // namespace droveway::bench
