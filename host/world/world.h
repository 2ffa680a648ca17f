#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "host/model/commands.h"
#include "host/model/settings.h"
#include "host/model/step_result.h"
#include "host/queries/inspection.h"
#include "host/queries/queries.h"
#include "kernels/backend_choice.h"
#include "kernels/picture.h"

namespace droveway {

// Asked just before each command is applied, to play old commands as they were first judged. It returns the command to
// apply, or throws InputError to refuse it.
using Screen = std::function<Command(const Command&)>;

// Called once in a step, when the agents are where they will end it. It may call World::picture and nothing else of the
// world's. On a GPU, a frame that it packs comes down in the tick's own wait.
using Glance = std::function<void()>;

// One simulation. Not thread safe, but separate worlds may step at the same time. What it works out does not depend on
// the caller's floating-point mode, which it leaves as it was.
class World {
 public:
  // `backend.kind` must be kCpu or kCuda; see choose_backend. Throws InputError or BackendError.
  World(const WorldSettings& settings, const BackendOptions& backend);
  // Restores what `save` gave, on any back end. From there the same commands give the same hashes, within one
  // simulation version; what another version saved is planned afresh. `admit` may throw to refuse the world, before
  // memory is taken for it.
  World(std::string_view snapshot, const BackendOptions& backend,
        const std::function<void(const WorldSettings&)>& admit = {});
  // What begin_save gave in this process.
  struct OwnSave {
    std::string_view bytes;
  };
  World(OwnSave save, const BackendOptions& backend);
  ~World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  // Applies the commands in order, then advances one tick. A refused command changes nothing and stops no other.
  // The result is valid until the next step. Throws BackendError. After any exception, the world is of no more use.
  const StepResult& step(std::span<const Command> commands = {}, const Screen& screen = {}, const Glance& glance = {});

  // Between steps. It never changes what a step does. A bad query gets a refusal in its answer. If check_in
  // ends it, the world is still whole.
  Answer ask(const Query& query);

  // All of the world, compressed. Like a query, it never changes what a step does. Throws BackendError, or InputError
  // if the world is too large.
  [[nodiscard]] std::string save() const;
  // The part of `save` that needs the world, which is little more than a copy in the back end. The function that it
  // returns does the rest, and gives the bytes for seal_snapshot. Call that once, on any thread, even after the world
  // has gone. Both throw as `save` does.
  [[nodiscard]] std::function<std::string()> begin_save() const;
  // Called some ticks before that, it makes it quicker still.
  void expect_save() const;

  // With a copy of the whole map.
  [[nodiscard]] WorldSettings settings() const;
  [[nodiscard]] float tick_rate() const;
  [[nodiscard]] std::uint64_t tick() const;
  // As the last step gave it; 0 at tick 0.
  [[nodiscard]] std::uint64_t state_hash() const;
  [[nodiscard]] std::uint64_t map_revision() const;
  [[nodiscard]] std::size_t agent_count() const;
  // A Screen may call this.
  [[nodiscard]] bool has_agent(AgentId id) const;
  // Of those that have this status, which must not be kIdle.
  [[nodiscard]] std::size_t count_with(Status status) const;
  // About how many wait for their orders to be planned, standing or heading straight for their goals.
  [[nodiscard]] std::size_t count_unplanned() const;
  // For frames. Throws BackendError.
  [[nodiscard]] std::shared_ptr<const Picture> picture(const ColumnFormat& columns = {}) const;
  // A copy of every column. Reuses the memory of `columns`.
  void read_agents(AgentColumns& columns) const;
  [[nodiscard]] const Inspector& inspector() const;
  // The time that it has spent inside its back end, apart from packing frames.
  [[nodiscard]] double backend_seconds() const;
  // Such as "cpu (avx2, 8 threads)".
  [[nodiscard]] std::string backend_name() const;

 private:
  struct Engine;

  std::unique_ptr<Engine> engine_;
};

}  // namespace droveway
