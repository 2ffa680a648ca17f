#pragma once

#include <span>
#include <string>
#include <vector>

#include "service/quality/overlaps.h"
#include "service/stress/two_streams.h"

namespace droveway::bench {

// Measures the quality of a run of the two streams from positions alone, so that every peer is measured alike.
class Judge {
 public:
  explicit Judge(const stress::TwoStreams& streams) : eastward_count_(streams.eastward.starts.size()) {}

  // By id. Give them before the first timed tick, and after each.
  void add(std::span<const Vec2> positions);

  // As members of a JSON object. Throws unless the crowd really made way towards its goals.
  [[nodiscard]] std::string figures() const;

 private:
  std::size_t eastward_count_;
  std::vector<double> eastings_;  // for each call of add, the mean x, negated for the westward
  Overlaps overlaps_;
};

}  // namespace droveway::bench
