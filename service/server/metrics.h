#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "host/model/step_result.h"
#include "kernels/gpus.h"

namespace droveway {

// What a server holds at one moment.
struct Census {
  std::uint64_t worlds = 0;
  std::uint64_t agents = 0;
  std::uint64_t stuck_agents = 0;
  std::uint64_t pending_agents = 0;
  std::uint64_t observers = 0;
  std::uint64_t waiting_turns = 0;
  std::uint64_t calls = 0;
  std::uint64_t memory_bytes = 0;
  Gpus::Census gpus;
};

// A server's Prometheus metrics. No label holds a client's text, so their number is fixed. Thread safe.
class Metrics {
 public:
  Metrics();
  ~Metrics();
  Metrics(const Metrics&) = delete;
  Metrics& operator=(const Metrics&) = delete;

  void count_tick(std::span<const StageTime> stages, double waited_seconds);
  void count_call(std::string_view method, std::string_view result);
  void count_repeat();
  void count_fall_behind();

  // In the text format.
  std::string scrape(const Census& census);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace droveway
