// Makes one measurement for bench/run, and prints it as a JSON object.

#include <fmt/core.h>

#include <iostream>
#include <optional>
#include <string>

#include "bench/probe/probes.h"
#include "service/stress/workload.h"

namespace droveway::bench {
namespace {

constexpr float kRecastDemoSight = 12 * stress::TwoStreams::kRadius;
constexpr float kNearSight = 2;  // at which DetourCrowd keeps this crowd's agents apart

constexpr const char* kUsage =
    "usage: droveway-probe crowd|plain-orca AGENTS [avx2]\n"
    "       droveway-probe detour|detour-near|describe|memory AGENTS\n"
    "       droveway-probe judge AGENTS <TRACE\n"
    "       droveway-probe grpc AGENTS HOST:PORT\n"
    "bench/run calls these; run that instead.\n";

std::optional<std::string> probe(const std::string& name, int agents, const std::string& option) {
  if (agents < stress::kFewestAgents || agents > stress::kMostAgents) return std::nullopt;
  for (const Avoidance avoidance : {Avoidance::kCrowd, Avoidance::kPlainOrca}) {
    if (name == stress::name_of(avoidance) && (option.empty() || option == "avx2")) {
      return time_droveway(agents, avoidance, option.empty() ? InstructionSet::kBest : InstructionSet::kAvx2);
    }
  }
  if (!option.empty()) return name == "grpc" ? std::optional(time_over_grpc(agents, option)) : std::nullopt;
  if (name == "detour") return time_detour_crowd(agents, kRecastDemoSight);
  if (name == "detour-near") return time_detour_crowd(agents, kNearSight);
  if (name == "describe") return describe_two_streams(agents);
  if (name == "judge") return judge_trace(agents, std::cin);
  if (name == "memory") return measure_memory(agents);
  return std::nullopt;
}

}  // namespace
}  // namespace droveway::bench

int main(int argc, char** argv) try {
  using namespace droveway::bench;
  const std::optional<std::string> json =
      argc == 3 || argc == 4
          ? probe(argv[1], static_cast<int>(std::strtol(argv[2], nullptr, 10)), argc == 4 ? argv[3] : "")
          : std::nullopt;
  fmt::print(json ? stdout : stderr, "{}", json ? *json + '\n' : kUsage);
  return json ? 0 : 2;
} catch (const droveway::bench::NotMeasured& lack) {
  fmt::print("{{\"not_measured\":\"{}\"}}\n", lack.what());
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
