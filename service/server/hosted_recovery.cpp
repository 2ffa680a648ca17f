// What a hosted world does with its history: starting, recovering, checkpoints, rewinding and leaving a failed GPU.

#include <fmt/format.h>

#include <algorithm>

#include "host/ground/outline.h"
#include "host/limits.h"
#include "host/model/checks.h"
#include "service/log.h"
#include "service/server/hosted_world.h"
#include "service/wire/call_limits.h"
#include "service/wire/decode.h"

namespace droveway {
namespace {

std::uint64_t cells_of(const Map& map) {
  check_map("world.map", map);
  const Grid grid = grid_of(map);
  return static_cast<std::uint64_t>(grid.columns) * grid.rows * grid.floors +
         map.air.voxels.solid.size() / limits::kVoxelsPerCell;
}

}  // namespace

void HostedWorld::begin(const Origin& origin) {
  if (origin.settings) {
    cells_.resize(cells_of(origin.settings->map));
    world_ = std::make_unique<World>(*origin.settings, backend_);
  } else if (origin.snapshot) {
    restore(*origin.snapshot);
    if (const std::uint64_t most = hosting_.options.quotas.agents_per_world; world_->agent_count() > most) {
      throw CallError(v1::REASON_OVER_QUOTA,
                      fmt::format("the snapshot has {} agents, and the quota is {}", world_->agent_count(), most));
    }
  }
  history_.begin(*world_, {});
}

void HostedWorld::restore(std::string_view snapshot) {
  world_ = std::make_unique<World>(snapshot, backend_,
                                   [&](const WorldSettings& settings) { cells_.resize(cells_of(settings.map)); });
  agents_.resize(world_->agent_count());
}

void HostedWorld::recover() {
  const Scheduler::Turn turn(hosting_.scheduler, account_);
  const auto load = [&] {
    History::Stored stored = history_.read_journal();
    restore(stored.entries.front().checkpoint().snapshot());
    std::size_t calls_left = std::ranges::count_if(stored.entries, ends_a_call);
    for (const v1::JournalEntry& entry : stored.entries) {
      if (entry.has_tick()) replay(entry, calls_left <= limits::kRepliesKept, turn);
      if (ends_a_call(entry)) --calls_left;
      if (stored.is_comparable) check_replayed(*world_, entry);
    }
    if (stored.is_comparable) {
      history_.resume(std::move(stored.entries), *world_);
      return;
    }
    log_warning("a journal is from another simulation version, so its world's hashes will differ", {{"world", id_}});
    history_.begin(*world_, stored.entries.back().writer());
  };
  try {
    try {
      load();
    } catch (const BackendError& error) {
      leave_gpu(error);
      forget_replies();
      state_ = std::make_shared<WorldState>();
      load();
    }
  } catch (const InputError& error) {
    const std::string file = file_stem_of(id_) + ".journal";
    log_error("a journal cannot be loaded, and has been kept",
              {{"world", id_}, {"file", file}, {"error", error.what()}});
    throw CallError(v1::REASON_DAMAGED,
                    fmt::format("world {:?} cannot be loaded from {}: {}", id_, file, error.what()));
  }
  writer_view_ = {};  // the next frame is whole, since the writer may have changed along the way
}

// As it first ran, so that the last replies are there again for a writer that never got them.
void HostedWorld::replay(const v1::JournalEntry& entry, bool keeps_reply, const Scheduler::Turn& turn) {
  const v1::JournalEntry::Call& call = entry.tick().call();
  const bool is_first = world_->tick() == call.tick();
  std::vector<CommandResult> results = step_world(entry.tick().commands(), turn);
  unpublished_events_.clear();
  if (!entry.tick().has_call() || (ends_a_call(entry) && !keeps_reply)) {
    forget_replies();
    return;
  }
  if (is_first || !unfinished_) unfinished_ = {{call.tick(), call.fingerprint()}, std::move(results)};
  if (!ends_a_call(entry)) return;
  writer_view_ = {};
  answer(decode_view(call.view()));
}

void HostedWorld::commit() {
  try {
    history_.commit();
    return;
  } catch (const std::exception&) {
    const std::uint64_t tick = history_.last_tick();
    const auto is_undone = [&](const auto& batch) { return batch->tick > tick; };
    std::erase_if(unpublished_events_, is_undone);
    std::erase_if(unanswered_events_, is_undone);
    if (unfinished_ && unfinished_->call.tick >= tick) unfinished_.reset();
    try {
      despite_gpu_failure([&] { world_ = history_.rebuild(tick, backend_); });
      agents_.resize(world_->agent_count());
    } catch (const std::exception& error) {
      fail(error);
    }
    throw;
  }
}

// The call has succeeded whatever happens here, and the older checkpoint still serves.
void HostedWorld::keep_history() {
  try {
    if (history_.is_checkpoint_due()) {
      const Scheduler::Turn turn(hosting_.scheduler, account_);
      despite_gpu_failure([&] { history_.add_checkpoint(*world_); });
    }
    history_.trim();
  } catch (const std::exception& error) {
    log_error("a checkpoint was not taken", {{"world", id_}, {"error", error.what()}});
  }
}

void HostedWorld::leave_gpu(const BackendError& error) {
  if (backend_.kind != BackendKind::kCuda) throw error;
  log_warning("the GPU failed, and the world moves to the CPU", {{"world", id_}, {"error", error.what()}});
  backend_.kind = BackendKind::kCpu;
}

void HostedWorld::despite_gpu_failure(const std::function<void()>& work) {
  try {
    work();
  } catch (const BackendError& error) {
    if (!history_.has_begun()) throw;  // recover starts again
    leave_gpu(error);
    try {
      world_ = history_.rebuild(history_.last_tick(), backend_);
    } catch (const std::exception& second) {
      fail(second);
    }
    work();
  }
}

v1::Snapshot HostedWorld::save(const CheckWanted& check_wanted) {
  v1::Snapshot snapshot;
  ask(check_wanted, [&](World& world) {
    snapshot.set_data(world.save());
    snapshot.set_tick(world.tick());
    snapshot.set_state_hash(world.state_hash());
  });
  return snapshot;
}

void HostedWorld::rewind(std::uint64_t tick, const CheckWanted& check_wanted) {
  const std::uint64_t now = world_->tick();
  if (tick < history_.first_tick() || tick > now) {
    throw CallError(
        v1::REASON_WRONG_TICK,
        fmt::format("tick is {}, but the world can go back only to ticks {} to {}", tick, history_.first_tick(), now),
        now);
  }
  if (tick == now) return;
  const Scheduler::Turn turn(hosting_.scheduler, account_);
  check_wanted();
  std::unique_ptr<World> earlier;
  despite_gpu_failure([&] { earlier = history_.rebuild(tick, backend_); });
  agents_.resize(std::max(earlier->agent_count(), world_->agent_count()));
  history_.rewind(*earlier);
  world_ = std::move(earlier);
  agents_.resize(world_->agent_count());
  forget_replies();
  publish();
}

void HostedWorld::put_away() {
  if (failure_) return;
  try {
    despite_gpu_failure([&] { history_.end(*world_); });
  } catch (const std::exception& error) {  // its journal still leads to the same world
    log_warning("a last checkpoint was not stored", {{"world", id_}, {"error", error.what()}});
  }
}

}  // namespace droveway
