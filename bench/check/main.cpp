// The program behind gpu-check. Exits with 1 on a mismatch, and 2 on any other failure.

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>

#include "bench/check/checks.h"
#include "kernels/backend.h"

namespace droveway::bench {
namespace {

constexpr int kMismatch = 1;
constexpr int kFailed = 2;

Pairing pairing_for(const std::string& backend) {
  if (backend == "cuda") return {{.kind = BackendKind::kCuda}, {.kind = BackendKind::kCpu}};
  return {{.kind = BackendKind::kCpu}, {.kind = BackendKind::kCpu, .instruction_set = InstructionSet::kScalar}};
}

int run(int argc, char** argv) {
  CLI::App app("Compares a back end with the CPU's, and times both", "droveway-check");
  app.require_subcommand(1);
  std::string backend = "cuda";
  app.add_option("--backend", backend, "cpu compares the best instruction set with scalar code")
      ->check(CLI::IsMember({"cuda", "cpu"}))
      ->capture_default_str();

  const CLI::App& names = *app.add_subcommand("names", "Start both back ends, and name them");

  std::vector<std::string> scenes;
  CompareOptions compare_options;
  CLI::App& compare = *app.add_subcommand("compare", "Compare hashes on every tick of scenes");
  compare.add_option("scenes", scenes, "Scene files")->required();
  compare.add_option("--ticks", compare_options.most_ticks, "Stop after this many")->check(CLI::Range(1U, ~0U));
  compare.add_option("--plant-fault", compare_options.fault_tick, "Make the hashes differ from this tick on");

  TickOptions tick_options;
  CLI::App& ticks = *app.add_subcommand("ticks", "Time the two-streams workload");
  ticks.add_option("--agents", tick_options.agents)->check(CLI::Range(2, 8'000'000))->capture_default_str();
  ticks.add_flag_callback("--plain-orca", [&] { tick_options.avoidance = Avoidance::kPlainOrca; });
  ticks.add_option("--ticks", tick_options.timed_ticks, "To time, after the warm-up")->check(CLI::Range(1, 120));
  ticks.add_option("--seconds", tick_options.seconds, "Wall time to aim for")->check(CLI::Range(0, 86'400));

  stress::Recipe recipe{.agents = 1'000'000};
  int workload_ticks = 60;
  CLI::App& workload = *app.add_subcommand("workload", "Time a workload of droveway stress, with its frames");
  workload.add_option("name", recipe.name)->check(CLI::IsMember(stress::workload_names()))->required();
  workload.add_option("--agents", recipe.agents)->capture_default_str();
  workload.add_option("--ticks", workload_ticks, "To time, after the warm-up")->check(CLI::Range(1, 3000));

  int field_count = 1;
  int side = 1024;
  CLI::App& fields = *app.add_subcommand("fields", "Time a batch of flow fields");
  fields.add_option("--count", field_count, "Fields in the batch")->check(CLI::Range(1, 256));
  fields.add_option("--side", side, "The map's width in cells")->check(CLI::Range(32, 2048))->capture_default_str();

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kFailed;
  }

  const Pairing pairing = pairing_for(backend);
  bool equal = true;
  if (names.parsed()) {
    fmt::print("| Subject | {} |\n| Reference | {} |\n", make_backend(pairing.subject)->name(),
               make_backend(pairing.reference)->name());
  }
  for (const std::string& scene : scenes) equal = compare_scene(pairing, scene, compare_options) && equal;
  if (ticks.parsed()) equal = time_ticks(pairing, tick_options);
  if (workload.parsed()) equal = time_workload(pairing, recipe, workload_ticks);
  if (fields.parsed()) equal = time_fields(pairing, field_count, side);
  return equal ? 0 : kMismatch;
}

}  // namespace
}  // namespace droveway::bench

int main(int argc, char** argv) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // a row must outlive a later crash or time-out
  return droveway::bench::run(argc, argv);
} catch (const std::exception& error) {
  fmt::print(stderr, "droveway-check: {}\n", error.what());
  return droveway::bench::kFailed;
}
