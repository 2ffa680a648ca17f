#include "service/server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace droveway {

struct Metrics::Parts {
  prometheus::Family<prometheus::Counter>& counters(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  prometheus::Histogram& histogram(const char* name, const char* help) {
    const prometheus::Histogram::BucketBoundaries seconds = {0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008,
                                                             0.016,  0.033,   0.066,  0.125, 0.25,  1,     4};
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry).Add({}, seconds);
  }

  prometheus::Registry registry;
  prometheus::Histogram& ticks = histogram("droveway_tick_seconds", "Time that a tick took.");
  prometheus::Histogram& waits = histogram("droveway_tick_wait_seconds", "Time that a tick waited for its turn.");
  prometheus::Family<prometheus::Counter>& stages = counters("droveway_stage_seconds_total", "Tick time, by stage.");
  prometheus::Family<prometheus::Counter>& calls = counters("droveway_calls_total", "Calls that have ended.");
  prometheus::Counter& repeats = counters("droveway_repeats_total", "Requests answered from a kept reply.").Add({});
  prometheus::Counter& falls =
      counters("droveway_fell_behind_total", "Frames that told an observer of lost events.").Add({});
};

Metrics::Metrics() : parts_(std::make_unique<Parts>()) {}

Metrics::~Metrics() = default;

void Metrics::count_tick(std::span<const StageTime> stages, double waited_seconds) {
  double seconds = 0;
  for (const StageTime& stage : stages) {
    parts_->stages.Add({{"stage", std::string(stage.name)}}).Increment(stage.seconds);
    seconds += stage.seconds;
  }
  parts_->ticks.Observe(seconds);
  parts_->waits.Observe(waited_seconds);
}

void Metrics::count_call(std::string_view method, std::string_view result) {
  parts_->calls.Add({{"method", std::string(method)}, {"result", std::string(result)}}).Increment();
}

void Metrics::count_repeat() { parts_->repeats.Increment(); }

void Metrics::count_fall_behind() { parts_->falls.Increment(); }

std::string Metrics::scrape(const Census& census) {
  prometheus::Registry now;
  const auto gauge = [&now](const char* name, const char* help, std::uint64_t value) {
    prometheus::BuildGauge().Name(name).Help(help).Register(now).Add({}).Set(static_cast<double>(value));
  };
  gauge("droveway_worlds", "Worlds hosted.", census.worlds);
  gauge("droveway_agents", "Agents in all worlds.", census.agents);
  gauge("droveway_stuck_agents", "Agents that have got nowhere for five seconds.", census.stuck_agents);
  gauge("droveway_pending_agents", "Agents that wait for their turn at planning.", census.pending_agents);
  gauge("droveway_observers", "Watch streams.", census.observers);
  gauge("droveway_waiting_turns", "Ticks and questions that wait for their turn.", census.waiting_turns);
  gauge("droveway_open_calls", "Calls and streams in progress.", census.calls);
  gauge("droveway_memory_bytes", "Memory that counts against --max-memory.", census.memory_bytes);
  gauge("droveway_gpus", "GPUs that worlds can be put on.", census.gpus.sound);
  gauge("droveway_lost_gpus", "GPUs that have failed, and are not used until the server restarts.", census.gpus.lost);
  const prometheus::TextSerializer text;
  return text.Serialize(parts_->registry.Collect()) + text.Serialize(now.Collect());
}

}  // namespace droveway
