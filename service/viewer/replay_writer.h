#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/world/world.h"
#include "service/viewer/agent_frames.h"
#include "service/viewer/explanation_log.h"
#include "service/viewer/figure.h"
#include "service/viewer/run_header.h"
#include "service/viewer/series.h"

namespace droveway {

// Past these a replay is thinned out.
struct ReplayLimits {
  std::uint64_t agents = 100'000;
  std::uint64_t poses = 4'000'000;        // agents times frames
  std::uint64_t layer_bytes = 4'000'000;  // for the obstacles and for each overlay, before compression
  double explanation_work = 1e9;          // see ExplanationLog
};

// Gathers what the replay page shows. It only looks at the world.
class ReplayWriter {
 public:
  // `settings` must outlive this. The run is to last `ticks`, from a world at tick `start`.
  ReplayWriter(const WorldSettings& settings, std::uint64_t ticks, const ReplayLimits& limits = {},
               std::uint64_t start = 0);

  // Call after every step, from the first, with what the step was given and what it returned.
  void add_tick(std::span<const Command> commands, const StepResult& step, const World& world);

  // What has been left out to keep within the limits, as sentences.
  [[nodiscard]] std::vector<std::string> notes() const;
  // The replay, for replay_page.
  [[nodiscard]] std::string bytes(std::string_view title, std::span<const Figure> figures) const;

 private:
  struct Layer {
    std::string_view name;
    Series<std::string> series;
    bool is_stale = true;
  };

  // `write_layer` takes a Writer.
  template <class WriteLayer>
  void sample(Layer& layer, std::uint64_t tick, const WriteLayer& write_layer, std::uint64_t least_cost = 0);
  [[nodiscard]] std::uint64_t ticks_in(double seconds) const;
  [[nodiscard]] std::vector<const Layer*> layers() const;

  const WorldSettings& settings_;
  std::uint64_t ticks_;  // the world's, at the end
  Detail detail_;
  AgentFrames agents_;
  ExplanationLog explanations_;
  Layer obstacles_;
  Layer markings_;
  Layer fields_;
  Layer routes_;
  Layer portals_;
  Layer clearance_;
  Layer congestion_;
};

}  // namespace droveway
