#include "service/server/hosted_world.h"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <atomic>

#include "service/log.h"
#include "service/wire/call_limits.h"
#include "service/wire/decode.h"

namespace droveway {
namespace {

std::uint32_t ticks_of(const v1::StepRequest& request) { return std::max(request.ticks(), 1U); }

}  // namespace

std::uint64_t fingerprint_of(const WireCommands& commands, std::uint32_t ticks) {
  std::uint64_t hash = ticks;
  std::string bytes;
  for (const v1::Command& command : commands) {
    command.SerializeToString(&bytes);
    hash = XXH64(bytes.data(), bytes.size(), hash);
  }
  return hash;
}

std::uint64_t spawns_in(const WireCommands& commands) {
  std::uint64_t total = 0;
  for (const v1::Command& command : commands) {
    const std::uint64_t count = std::uint64_t{command.spawn().scatter().count()} + command.spawn().positions_size();
    if (count <= limits::kAgents) total += count;  // the world refuses a larger one
  }
  return total;
}

// Keeps a state's memory for a later tick. A slow caller's frame may still be on its way then, or outlive its world.
class HostedWorld::SpareState : public std::enable_shared_from_this<SpareState> {
 public:
  SpareState() = default;
  ~SpareState() { delete spare_.load(); }
  SpareState(const SpareState&) = delete;
  SpareState& operator=(const SpareState&) = delete;

  std::shared_ptr<WorldState> lend() {
    WorldState* const spare = spare_.exchange(nullptr);
    return {spare != nullptr ? spare : new WorldState,
            [self = shared_from_this()](WorldState* state) { delete self->spare_.exchange(state); }};
  }

 private:
  std::atomic<WorldState*> spare_ = nullptr;
};

HostedWorld::HostedWorld(std::string id, Origin origin, Hosting& hosting, Audience& audience)
    : id_(std::move(id)),
      hosting_(hosting),
      audience_(audience),
      place_(hosting.worlds, 1),
      cells_(hosting.map_cells, 0),
      agents_(hosting.agents, 0),
      backend_(hosting.options.backend),
      history_(id_, hosting.options.store, std::move(origin.journal)),
      state_(audience.latest()),
      spare_state_(std::make_shared<SpareState>()) {
  if (origin.settings || origin.snapshot) {
    const Scheduler::Turn turn(hosting.scheduler, account_);
    begin(origin);
  } else {
    recover();
  }
  publish();
}

std::shared_ptr<const Frame> HostedWorld::step(const v1::StepRequest& request, const View& view,
                                               const CheckWanted& check_wanted) {
  const StepCall call{request.tick(), fingerprint_of(request.commands(), ticks_of(request))};
  if (const auto reply = std::ranges::find(replies_, call, &Reply::call); reply != replies_.end()) {
    hosting_.metrics.count_repeat();
    return reply->frame;
  }
  try {
    run(call, request, check_wanted);
  } catch (const CallError&) {
    if (!failure_) {
      reserve_agents(0);
      commit();
      publish();
    }
    throw;
  }
  commit();
  const std::shared_ptr<const Frame> frame = answer(view);
  keep_history();
  return frame;
}

std::shared_ptr<const Frame> HostedWorld::answer(const View& view) {
  if (replies_.size() == limits::kRepliesKept) replies_.pop_front();  // first, so that its memory is reused
  publish();

  const auto frame = std::make_shared<Frame>(writer_view_.next(state_, unanswered_events_, view));
  frame->results = std::move(unfinished_->results);
  replies_.push_back({unfinished_->call, frame});
  unfinished_.reset();
  unanswered_events_.clear();
  return frame;
}

void HostedWorld::run(const StepCall& call, const v1::StepRequest& request, const CheckWanted& check_wanted) {
  v1::JournalEntry::Tick later;
  later.mutable_call()->set_tick(call.tick);
  later.mutable_call()->set_ticks(ticks_of(request));
  later.mutable_call()->set_fingerprint(call.fingerprint);
  if (request.has_view()) *later.mutable_call()->mutable_view() = request.view();
  history_.mend();
  if (!unfinished_ || unfinished_->call != call) {
    const std::uint64_t expected = world_->tick();
    if (call.tick != expected) {
      throw CallError(v1::REASON_WRONG_TICK,
                      fmt::format("tick is {}, but the world expects tick {}{}", call.tick, expected,
                                  call.tick < expected ? ", and this repeats none of its last steps" : ""),
                      expected);
    }
    reserve_agents(spawns_in(request.commands()));
    const Scheduler::Turn turn(hosting_.scheduler, account_);
    check_wanted();
    v1::JournalEntry::Tick first = later;
    *first.mutable_commands() = request.commands();
    unfinished_ = {call, advance(std::move(first), writer(), turn)};
  }
  while (world_->tick() < call.tick + ticks_of(request)) {
    const Scheduler::Turn turn(hosting_.scheduler, account_);
    check_wanted();
    advance(later, writer(), turn);
  }
}

std::vector<CommandResult> HostedWorld::step_freely(const WireCommands& commands, std::uint64_t sequence) {
  v1::JournalEntry::Tick tick;
  *tick.mutable_commands() = commands;
  WriterState next = writer();
  next.set_sequence(sequence);
  history_.mend();
  std::vector<CommandResult> results = advance(std::move(tick), next, Scheduler::Turn(hosting_.scheduler, account_));
  commit();
  publish();
  forget_replies();
  keep_history();
  return results;
}

void HostedWorld::forget_replies() {
  replies_.clear();
  unfinished_.reset();
  writer_view_ = {};
  unanswered_events_.clear();
}

std::vector<CommandResult> HostedWorld::advance(v1::JournalEntry::Tick tick, const WriterState& writer,
                                                const Scheduler::Turn& turn) {
  try {
    std::vector<CommandResult> results;
    despite_gpu_failure([&] { results = step_world(tick.commands(), turn); });
    tick.set_state_hash(world_->state_hash());
    history_.add_tick(std::move(tick), writer);
    return results;
  } catch (const std::exception& error) {
    fail(error);
  }
}

std::vector<CommandResult> HostedWorld::step_world(const WireCommands& commands, const Scheduler::Turn& turn) {
  CommandBatch batch;
  decode_commands(commands, batch);
  const StepResult& step = world_->step(batch.commands());
  if (!step.events.empty()) {
    unpublished_events_.push_back(std::make_shared<const TickEvents>(TickEvents{step.tick, step.events}));
    unanswered_events_.push_back(unpublished_events_.back());
  }
  agents_.resize(world_->agent_count());
  stage_times_ = step.stage_times;
  hosting_.metrics.count_tick(step.stage_times, turn.waited_seconds());
  return batch.all_results(step.results);
}

void HostedWorld::publish() {
  if (state_->tick == world_->tick()) return;
  try {
    const std::shared_ptr<WorldState> state = spare_state_->lend();
    state->tick = world_->tick();
    state->state_hash = world_->state_hash();
    state->stage_times = stage_times_;
    state->map_revision = world_->map_revision();
    despite_gpu_failure([&] { world_->read_agents(state->agents); });
    state_ = state;
    audience_.publish(state_, unpublished_events_);
    unpublished_events_.clear();
  } catch (const std::exception& error) {
    fail(error);
  }
}

void HostedWorld::fail(const std::exception& error) {
  if (!history_.has_begun()) throw;  // it is still being loaded, and nobody has it yet
  log_error("a world failed", {{"world", id_}, {"tick", history_.last_tick()}, {"error", error.what()}});
  failure_.emplace(v1::REASON_WORLD_FAILED, fmt::format("world {:?} failed at tick {}, and can only be deleted: {}",
                                                        id_, history_.last_tick(), error.what()));
  audience_.close(*failure_);
  throw CallError(*failure_);
}

// A quota fails the whole call rather than one command, so that what a tick does never depends on other worlds.
void HostedWorld::reserve_agents(std::uint64_t spawns) {
  const std::uint64_t wanted = std::min<std::uint64_t>(world_->agent_count() + spawns, limits::kAgents);
  if (const std::uint64_t most = hosting_.options.quotas.agents_per_world; spawns > 0 && wanted > most) {
    throw CallError(v1::REASON_OVER_QUOTA,
                    fmt::format("this would make {} agents in one world, and the quota is {}", wanted, most));
  }
  agents_.resize(wanted);
}

void HostedWorld::ask(const CheckWanted& check_wanted, const std::function<void(World&)>& question) {
  const Scheduler::Turn turn(hosting_.scheduler, account_);
  check_wanted();
  despite_gpu_failure([&] { question(*world_); });
}

void HostedWorld::set_free_running(bool free_running) {
  if (free_running == writer().free_running()) return;
  WriterState next = writer();
  next.set_free_running(free_running);
  history_.set_writer(next);
}

void HostedWorld::set_epoch(std::uint64_t epoch) {
  WriterState next = writer();
  next.set_epoch(epoch);
  next.clear_sequence();
  history_.set_writer(next);
  writer_view_ = {};  // the new writer has seen nothing
  log_info("claimed world", {{"world", id_}, {"epoch", epoch}, {"tick", world_->tick()}});
}

void HostedWorld::check_epoch(std::uint64_t epoch) const {
  if (epoch == writer().epoch()) return;
  throw CallError(v1::REASON_WRONG_EPOCH,
                  fmt::format("epoch is {}, but the world's writer has {}", epoch, writer().epoch()));
}

void HostedWorld::check_whole() const {
  if (failure_) throw CallError(*failure_);
}

}  // namespace droveway
