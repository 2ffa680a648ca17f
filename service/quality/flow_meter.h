#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/world/world.h"
#include "service/quality/measures.h"

namespace droveway {

// These two mirror scene.proto, which documents them.
struct LineFlow {
  std::string name;
  double length = 0;
  std::uint32_t forward = 0;
  std::uint32_t backward = 0;
  std::optional<double> steady_flow;
  std::vector<double> forward_flow;
  std::vector<double> backward_flow;
};

struct AreaCrowding {
  std::string name;
  double square_metres = 0;
  double mean_density = 0;
  double mean_speed = 0;
  std::vector<double> density;
  std::vector<double> speed;
};

struct Flows {
  double sample_seconds = 0;
  std::vector<LineFlow> lines;
  std::vector<AreaCrowding> areas;
};

// Measures flow across lines, and density and speed in areas.
class FlowMeter {
 public:
  FlowMeter(const Measures& measures, const World& world, float tick_rate);

  // Call after every step.
  void observe(const World& world);

  [[nodiscard]] Flows flows() const;

 private:
  struct Line {
    Measures::Line given;
    Band band;
    std::vector<std::uint32_t> forward;  // the tick of each crossing
    std::vector<std::uint32_t> backward;
  };

  struct Sample {
    double agents = 0;  // both are summed over its ticks
    double speeds = 0;
  };

  struct Region {
    std::string name;
    Zone zone;
    Box bounds;
    std::vector<Sample> samples;
  };

  void count_crossings(Vec2 from, Spot to);
  [[nodiscard]] double ticks_in(std::size_t sample) const;
  [[nodiscard]] LineFlow flow_of(const Line& line) const;
  [[nodiscard]] AreaCrowding crowding_of(const Region& area) const;

  float tick_rate_;
  std::uint32_t sample_ticks_;
  std::uint32_t ticks_ = 0;
  std::vector<Line> lines_;
  std::vector<Region> areas_;
  AgentColumns before_;
  AgentColumns now_;
};

}  // namespace droveway
