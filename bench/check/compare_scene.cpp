#include <fmt/core.h>

#include <algorithm>

#include "bench/check/checks.h"
#include "service/wire/scene_run.h"

namespace droveway::bench {
namespace {

constexpr std::uint32_t kOtherModeTicks = 300;

bool run_both(const Pairing& pairing, const Scene& scene, const std::string& name, std::uint32_t ticks,
              std::optional<std::uint32_t> fault_tick) {
  World subject(scene.world, pairing.subject);
  World reference(scene.world, pairing.reference);
  std::uint64_t expected = 0;
  std::uint64_t got = 0;
  while (got == expected && subject.tick() < ticks) {
    const std::span<const Command> due = commands_at(scene, subject.tick()).commands();
    std::vector<Command> commands(due.begin(), due.end());
    expected = reference.step(commands).state_hash;
    if (fault_tick == reference.tick())
      commands.emplace_back(Spawn{~AgentId{0}, "", 0.1F, 1, {scene.world.map.bounds.min}});
    got = subject.step(commands).state_hash;
  }
  const std::string outcome = got == expected ? fmt::format("equal, ending in {:016x}", got)
                                              : fmt::format("**MISMATCH first on tick {}**: {:016x}, not {:016x}",
                                                            subject.tick(), got, expected);
  fmt::print("| {} | {} | {} | {} |\n", name, name_of(scene.world.avoidance), subject.tick(), outcome);
  return got == expected;
}

}  // namespace

bool compare_scene(const Pairing& pairing, const std::filesystem::path& file, const CompareOptions& options) {
  Scene scene = load_scene(file);
  const std::string name = file.stem().string();
  const std::uint32_t ticks = std::min(ticks_in(scene.duration_seconds, scene.world.tick_rate), options.most_ticks);
  const bool equal = run_both(pairing, scene, name, ticks, options.fault_tick);
  scene.world.avoidance = scene.world.avoidance == Avoidance::kCrowd ? Avoidance::kPlainOrca : Avoidance::kCrowd;
  return run_both(pairing, scene, name, std::min(ticks, kOtherModeTicks), options.fault_tick) && equal;
}

}  // namespace droveway::bench
