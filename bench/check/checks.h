#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "service/stress/workload.h"

// Each check prints rows of a Markdown table as it gets them, and returns false on a mismatch.
namespace droveway::bench {

// The back end being checked, and the one that it must equal.
struct Pairing {
  BackendOptions subject;
  BackendOptions reference;
};

struct CompareOptions {
  std::uint32_t most_ticks = ~0U;
  std::optional<std::uint32_t> fault_tick;  // the subject alone gets one more agent, to show that it is caught
};

// Compares hashes on every tick of a scene, then on its first ticks in the other avoidance mode.
bool compare_scene(const Pairing& pairing, const std::filesystem::path& file, const CompareOptions& options);

struct TickOptions {
  int agents = 10'000;
  Avoidance avoidance = Avoidance::kCrowd;
  int timed_ticks = 120;
  double seconds = 60;  // no tick starts after this long, but for the subject's warm-up and first few
};

// Times the two streams on the subject, then on the reference for as many ticks as time allows.
bool time_ticks(const Pairing& pairing, const TickOptions& options);

// Times a game's ticks with their frames on each back end, and compares the last hashes.
bool time_workload(const Pairing& pairing, const stress::Recipe& recipe, int ticks);

// Times one batch of whole-map fields on each back end, and compares every cell.
bool time_fields(const Pairing& pairing, int field_count, int cells_per_side);

inline const char* name_of(Avoidance avoidance) { return avoidance == Avoidance::kCrowd ? "crowd" : "plain ORCA"; }

}  // namespace droveway::bench
