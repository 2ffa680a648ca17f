#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "host/ground/map.h"
#include "host/routes/budgets.h"
#include "host/world/commands.h"
#include "host/world/inspection.h"
#include "host/world/queries.h"
#include "host/world/step_result.h"
#include "kernels/backend_choice.h"

namespace droveway {

// Hashes are comparable only within one simulation version.
inline constexpr std::uint32_t kSimulationVersion = 1;

enum class Avoidance : std::uint8_t { kCrowd, kPlainOrca };

struct WorldSettings {
  float tick_rate = 30;
  Map map;
  Avoidance avoidance = Avoidance::kCrowd;
  float settle_seconds = 1;  // a moving obstacle that has been still this long joins the ground
  Budgets budgets;
};

// One simulation. Not thread safe, but separate worlds may step at the same time.
class World {
 public:
  // `backend.kind` must be kCpu or kCuda; see choose_backend. Throws InputError or BackendError.
  World(const WorldSettings& settings, const BackendOptions& backend);
  ~World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  // Applies the commands in order, then advances one tick. A refused command changes nothing and stops no other.
  // The result is valid until the next step. Throws BackendError.
  const StepResult& step(std::span<const Command> commands = {});

  // Between steps. It never changes what a step does. A bad query gets a refusal in its answer.
  Answer ask(const Query& query);

  [[nodiscard]] std::uint64_t tick() const;
  [[nodiscard]] std::uint64_t map_revision() const;
  [[nodiscard]] std::size_t agent_count() const;
  // Reuses the memory of `columns`.
  void read_agents(AgentColumns& columns) const;
  [[nodiscard]] const Inspector& inspector() const;
  // Such as "cpu (avx2, 8 threads)".
  [[nodiscard]] std::string backend_name() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace droveway
