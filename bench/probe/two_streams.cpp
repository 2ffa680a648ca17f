#include <fmt/core.h>

#include <algorithm>

#include "bench/probe/detour_crowd.h"
#include "bench/probe/judge.h"
#include "bench/probe/probes.h"
#include "kernels/stopwatch.h"
#include "service/stress/measure.h"

namespace droveway::bench {

using stress::TwoStreams;

std::string time_droveway(int agents, Avoidance avoidance, InstructionSet instruction_set) {
  const TwoStreams streams(agents);
  stress::Workload workload{streams.settings(avoidance), streams.commands()};
  const BackendOptions backend{BackendKind::kCpu, 1, instruction_set};
  try {
    const World trial(workload.settings, backend);
  } catch (const BackendError& error) {
    throw NotMeasured(error.what());
  }

  // Judged afterwards, to keep the judge's work out of the caches.
  std::vector<std::vector<Vec2>> trace;
  AgentColumns columns;
  const stress::Measurement run = stress::measure(workload, backend, kTimedTicks, [&](const World& world) {
    world.read_agents(columns);
    std::ranges::transform(columns.x, columns.y, trace.emplace_back(agents).begin(),
                           [](float x, float y) { return Vec2{x, y}; });
  });
  Judge judge(streams);
  for (const std::vector<Vec2>& positions : trace) judge.add(positions);
  return fmt::format(R"({{"tick_ms":{},"backend":"{}","state_hash":"{:016x}",{}}})", run.tick.mean * 1e3, run.backend,
                     run.state_hash, judge.figures());
}

std::string time_detour_crowd(int agents, float sight) {
  const TwoStreams streams(agents);
  DetourCrowd crowd(streams, sight);
  for (int tick = 0; tick < TwoStreams::kWarmUpTicks; ++tick) crowd.step();
  crowd.require_working();

  Judge judge(streams);
  judge.add(crowd.positions());
  double seconds = 0;
  for (int tick = 0; tick < kTimedTicks; ++tick) {
    Stopwatch watch;
    crowd.step();
    seconds += watch.lap();
    judge.add(crowd.positions());
  }
  crowd.require_working();
  return fmt::format(R"({{"tick_ms":{},{}}})", seconds * 1e3 / kTimedTicks, judge.figures());
}

std::string describe_two_streams(int agents) {
  const TwoStreams streams(agents);
  std::string starts;
  for (const TwoStreams::Stream* stream : {&streams.eastward, &streams.westward}) {
    const int heading = stream == &streams.eastward ? 1 : -1;
    for (const Vec2 start : stream->starts) {
      starts += fmt::format("{}[{},{},{}]", starts.empty() ? "" : ",", start.x, start.y, heading);
    }
  }
  return fmt::format(
      R"({{"radius":{},"speed":{},"tick_rate":{},"warm_up_ticks":{},"timed_ticks":{},"x_y_heading":[{}]}})",
      TwoStreams::kRadius, TwoStreams::kSpeed, TwoStreams::kTickRate, TwoStreams::kWarmUpTicks, kTimedTicks, starts);
}

std::string judge_trace(int agents, std::istream& trace) {
  Judge judge{TwoStreams(agents)};
  std::vector<Vec2> positions(agents);
  for (int tick = 0; tick <= kTimedTicks; ++tick) {
    if (!trace.read(reinterpret_cast<char*>(positions.data()), std::ssize(std::as_bytes(std::span(positions))))) {
      throw std::runtime_error(fmt::format("the trace ends after {} of {} frames", tick, kTimedTicks + 1));
    }
    judge.add(positions);
  }
  return fmt::format("{{{}}}", judge.figures());
}

}  // namespace droveway::bench
