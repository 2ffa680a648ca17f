#include "service/server/hosted_world.h"

#include <fmt/format.h>

#include <algorithm>

#include "service/log.h"
#include "service/server/reply_size.h"
#include "service/store/stored_tick.h"

namespace droveway {
namespace {

std::uint32_t ticks_of(const v1::StepRequest& request) { return std::max(request.ticks(), 1U); }

}  // namespace

HostedWorld::HostedWorld(std::string id, Origin origin, Hosting& hosting, Audience& audience)
    : id_(std::move(id)),
      hosting_(hosting),
      audience_(audience),
      quotas_(hosting),
      history_(id_, hosting.options.store, std::move(origin.journal)),
      failover_(id_, hosting.options.backend, history_, [this](const std::exception& error) { fail(error); }),
      publisher_(audience) {
  if (origin.settings || origin.snapshot) {
    failover_.start([&] { begin(origin); });
  } else {
    recover(origin.check_wanted);
  }
  publish();
}

void HostedWorld::begin(const Origin& origin) {
  std::string snapshot;
  {
    const Work work(hosting_, account_, Work::Kind::kNewWorld, origin.check_wanted);
    if (origin.settings) {
      quotas_.admit_map(origin.settings->map);
      failover_.hold(std::make_unique<World>(*origin.settings, failover_.backend()));
    } else {
      restore(*origin.snapshot);
      quotas_.admit_agents(world().agent_count());
    }
    snapshot = world().save();
  }
  if (history_.has_journal()) hosting_.disk.admit(snapshot.size());
  history_.begin(std::move(snapshot), world(), {});
}

void HostedWorld::restore(std::string_view snapshot) {
  failover_.hold(std::make_unique<World>(snapshot, failover_.backend(),
                                         [&](const WorldSettings& settings) { quotas_.admit_map(settings.map); }));
}

std::shared_ptr<const Frame> HostedWorld::step(const v1::StepRequest& request, TickCommands commands, const View& view,
                                               const CheckWanted& check_wanted) {
  const StepCall call{request.tick(), commands.fingerprint(ticks_of(request))};
  if (std::shared_ptr<const Frame> frame = replies_.repeat_of(call)) {
    check_reply_fits(request, *frame);
    hosting_.metrics.count_repeat();
    return frame;
  }
  std::optional<Sight> sight;
  try {
    run(call, request, std::move(commands), view, check_wanted, [&] { sight = look(view); });
    if (!request.allow_omission()) undo_unless_it_fits(request, view, sight);
  } catch (const std::exception&) {
    if (!failure_) {
      reserve_agents(0);
      commit();
      publish();
    }
    throw;
  }
  commit();
  const std::shared_ptr<const Frame> frame = answer(view, std::move(sight));
  keep_history();
  return frame;
}

void HostedWorld::run(const StepCall& call, const v1::StepRequest& request, TickCommands commands, const View& view,
                      const CheckWanted& check_wanted, const Glance& at_last_tick) {
  const auto glance = [&] { return world().tick() + 1 == call.tick + ticks_of(request) ? at_last_tick : Glance(); };
  v1::JournalEntry::Tick tick;
  tick.mutable_call()->set_tick(call.tick);
  tick.mutable_call()->set_ticks(ticks_of(request));
  tick.mutable_call()->set_fingerprint(call.fingerprint);
  if (request.has_view()) *tick.mutable_call()->mutable_view() = request.view();
  history_.mend();
  if (replies_.unfinished() != call) {
    const std::uint64_t expected = world().tick();
    if (call.tick != expected) {
      throw CallError(v1::REASON_WRONG_TICK,
                      fmt::format("tick is {}, but the world expects tick {}{}", call.tick, expected,
                                  call.tick < expected ? ", and this repeats none of its last steps" : ""),
                      expected);
    }
    check_reply_may_fit(request, view, commands, world().agent_count());
    reserve_agents(commands.spawns);
    replies_.start(call, advance(tick, std::move(commands), writer(), check_wanted, glance()));
  }
  while (world().tick() < call.tick + ticks_of(request)) advance(tick, {}, writer(), check_wanted, glance());
}

void HostedWorld::undo_unless_it_fits(const v1::StepRequest& request, const View& view, std::optional<Sight>& sight) {
  if (!sight) failover_.run([&](const World& /*world*/) { sight = look(view); });
  try {
    check_reply_fits(request,
                     replies_.preview(sight->look, {world().tick(), world().state_hash(), world().map_revision()}));
  } catch (const CallError&) {
    history_.drop_uncommitted();
    go_back();
    throw;
  }
}

std::vector<CommandResult> HostedWorld::step_freely(TickCommands commands, std::uint64_t sequence) {
  WriterState next = writer();
  next.set_sequence(sequence);
  history_.mend();
  std::vector<CommandResult> results = advance({}, std::move(commands), next, [] {});
  commit();
  publish();
  replies_ = {};
  keep_history();
  return results;
}

std::vector<CommandResult> HostedWorld::advance(v1::JournalEntry::Tick tick, TickCommands commands,
                                                const WriterState& writer, const CheckWanted& check_wanted,
                                                const Glance& glance) {
  constexpr std::uint32_t kMostTicksOnTime = 8;  // in one call
  const bool is_fast_forward = tick.call().ticks() > kMostTicksOnTime;
  std::optional<Work> work(std::in_place, hosting_, account_,
                           is_fast_forward ? Work::Kind::kFastForward : Work::Kind::kTick);
  check_wanted();
  commands.bytes.shrink_to_fit();
  tick.set_commands(std::move(commands.bytes));
  if (tick.call().ticks() <= 1) history_.write_ahead(tick, writer, world());
  try {
    std::vector<CommandResult> results;
    failover_.run([&](World& world) {
      const StepResult& step = world.step(commands.batch.commands(), {}, glance);
      note_tick(step, work->waited_seconds());
      results = commands.batch.all_results(step.results);
    });
    record_refusals(results, tick);
    tick.set_state_hash(world().state_hash());
    history_.add_tick(std::move(tick), writer, world());
    return results;
  } catch (const std::bad_alloc&) {
    work.reset();
    history_.retract();
    go_back();
    throw;
  } catch (const std::exception& error) {
    fail(error);
  }
}

void HostedWorld::note_tick(const StepResult& step, double waited_seconds) {
  const auto events =
      step.events.empty() ? nullptr : std::make_shared<const TickEvents>(TickEvents{step.tick, step.events});
  if (events) replies_.add_events(events);
  publisher_.add_tick(step, events);
  quotas_.count_agents(world().agent_count());
  hosting_.metrics.count_tick(step.stage_times, waited_seconds);
}

void HostedWorld::commit() {
  try {
    history_.commit();
  } catch (const std::exception&) {
    go_back();
    throw;
  }
}

void HostedWorld::go_back() {
  const std::uint64_t tick = history_.last_tick();
  replies_.undo_after(tick);
  publisher_.undo_after(tick);
  try {
    const Uninterrupted whole;
    const Work work(hosting_, account_, Work::Kind::kTick);
    failover_.remake();
    quotas_.count_agents(world().agent_count());
  } catch (const std::exception& error) {
    fail(error);
  }
}

void HostedWorld::publish(const std::shared_ptr<const Picture>& picture) {
  try {
    failover_.run([&](const World& world) { publisher_.publish(world, picture); });
  } catch (const std::bad_alloc&) {
    throw;  // the world is whole, and its next tick goes out with this one's events
  } catch (const std::exception& error) {
    fail(error);
  }
}

HostedWorld::Sight HostedWorld::look(const View& view) {
  const bool is_watched = audience_.size() > 0;
  const std::shared_ptr<const Picture> picture = world().picture(is_watched ? ColumnFormat{} : view.columns());
  return {replies_.look(picture, view), is_watched ? picture : nullptr};
}

std::shared_ptr<const Frame> HostedWorld::answer(const View& view, std::optional<Sight> sight) {
  try {
    if (!sight) failover_.run([&](const World& /*world*/) { sight = look(view); });
  } catch (const std::bad_alloc&) {
    throw;  // the world is whole, and the same request gets this reply
  } catch (const std::exception& error) {
    fail(error);
  }
  publish(sight->whole);
  return replies_.answer(std::move(sight->look), *publisher_.state());
}

// The call has succeeded whatever happens here, and the older checkpoint still serves.
void HostedWorld::keep_history() {
  try {
    if (history_.is_checkpoint_due()) {
      const Work work(hosting_, account_, Work::Kind::kTick);
      failover_.run([&](const World& world) { history_.add_checkpoint(world); });
    }
    history_.trim();
    history_.expect_checkpoint(world());
  } catch (const std::exception& error) {
    log_error("a checkpoint was not taken", {{"world", id_}, {"error", error.what()}});
  }
}

void HostedWorld::fail(const std::exception& error) {
  if (!history_.has_begun()) throw;  // it is still being loaded, and nobody has it yet
  history_.retract();
  log_error("a world failed", {{"world", id_}, {"tick", history_.last_tick()}, {"error", error.what()}});
  failure_.emplace(v1::REASON_WORLD_FAILED, fmt::format("world {:?} failed at tick {}, and can only be deleted: {}",
                                                        id_, history_.last_tick(), error.what()));
  audience_.close(*failure_);
  throw CallError(*failure_);
}

void HostedWorld::ask(const CheckWanted& check_wanted, const std::function<void(World&)>& question) {
  const Work work(hosting_, account_, Work::Kind::kQuestion, check_wanted);
  failover_.run(question);
}

void HostedWorld::rewind(std::uint64_t tick, const CheckWanted& check_wanted) {
  const std::uint64_t now = world().tick();
  if (tick < history_.first_tick() || tick > now) {
    throw CallError(
        v1::REASON_WRONG_TICK,
        fmt::format("tick is {}, but the world can go back only to ticks {} to {}", tick, history_.first_tick(), now),
        now);
  }
  if (tick == now) return;
  const Work work(hosting_, account_, Work::Kind::kTick, check_wanted);
  history_.expect_rewinds();
  std::unique_ptr<World> earlier = failover_.rebuild(tick);
  quotas_.count_agents(std::max(earlier->agent_count(), world().agent_count()));
  history_.rewind(*earlier);
  failover_.hold(std::move(earlier));
  quotas_.count_agents(world().agent_count());
  replies_ = {};
  publish();
}

void HostedWorld::put_away() {
  if (failure_) return;
  try {
    failover_.run([&](const World& world) { history_.end(world); });
  } catch (const std::exception& error) {  // its journal still leads to the same world
    log_warning("a last checkpoint was not stored", {{"world", id_}, {"error", error.what()}});
  }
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
  replies_.forget_view();  // the new writer has seen nothing
  log_info("claimed world", {{"world", id_}, {"epoch", epoch}, {"tick", world().tick()}});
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
