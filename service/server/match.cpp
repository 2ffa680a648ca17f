#include "service/server/match.h"

#include <fmt/core.h>

#include "host/saves/envelope.h"
#include "service/wire/call_limits.h"
#include "service/wire/decode.h"

namespace droveway {
namespace {

// A clock that is later than this gives the time up, rather than racing to catch up.
constexpr int kMostTicksLate = 4;

}  // namespace

Match::Match(const std::string& id, Origin origin, Hosting& hosting)
    : id_(id),
      hosting_(hosting),
      is_kept_(origin.journal != nullptr),
      audience_(hosting.options.quotas.observers_per_world),
      hosted_(std::in_place, id, std::move(origin), hosting, audience_),
      backend_name_(hosted_->world().backend_name()),
      first_tick_(hosted_->world().tick()),
      inbox_(hosted_->writer().sequence()),
      period_(std::chrono::duration_cast<Clock::duration>(
          std::chrono::duration<double>(1.0 / hosted_->world().tick_rate()))) {
  const std::scoped_lock lock(mutex_);
  if (hosted_->writer().free_running()) start_clock();
}

std::shared_ptr<const Frame> Match::step(const v1::StepRequest& request, TickCommands commands,
                                         const CheckWanted& check_wanted) {
  if (request.ticks() > limits::kTicksPerCall) {
    throw CallError(v1::REASON_OVER_LIMIT,
                    fmt::format("ticks is {}; the limit is {}", request.ticks(), limits::kTicksPerCall));
  }
  const View view = decode_view(request.view());
  const std::scoped_lock lock(mutex_);
  HostedWorld& hosted = whole_world();
  hosted.check_epoch(request.epoch());
  check_clock(false);
  return hosted.step(request, std::move(commands), view, check_wanted);
}

v1::ClaimWorldResponse Match::claim() {
  const std::scoped_lock lock(mutex_);
  HostedWorld& hosted = whole_world();
  hosted.set_epoch(hosted.epoch() + 1);
  inbox_.refuse({v1::REASON_WRONG_EPOCH, "another writer claimed the world before these commands were applied"});
  inbox_ = {};
  v1::ClaimWorldResponse reply;
  reply.set_epoch(hosted.epoch());
  reply.set_tick(hosted.world().tick());
  reply.set_free_running(free_running_);
  return reply;
}

v1::SetClockResponse Match::set_clock(const v1::SetClockRequest& request) {
  const std::scoped_lock lock(mutex_);
  HostedWorld& hosted = whole_world();
  hosted.check_epoch(request.epoch());
  hosted.set_free_running(request.free_running());
  if (!request.free_running()) {
    stop_clock({v1::REASON_WRONG_CLOCK, "the clock was stopped before these commands were applied"});
    hosted.reserve_agents(0);
  } else if (!free_running_) {
    start_clock();
  }
  v1::SetClockResponse reply;
  reply.set_tick(hosted.world().tick());
  return reply;
}

v1::SendCommandsResponse Match::send_commands(const v1::SendCommandsRequest& request, TickCommands commands) {
  std::unique_lock lock(mutex_);
  HostedWorld& hosted = whole_world();
  hosted.check_epoch(request.epoch());
  // A repeat is answered whoever has the clock by now.
  const Inbox::Receipt receipt = inbox_.add(request.sequence(), std::move(commands), [&](std::uint64_t spawns) {
    check_clock(true);
    hosted.reserve_agents(spawns);
  });
  lock.unlock();
  return receipt.get();
}

void Match::ask(const CheckWanted& check_wanted, const std::function<void(World&)>& question) {
  const std::scoped_lock lock(mutex_);
  whole_world().ask(check_wanted, question);
}

v1::Snapshot Match::save(const CheckWanted& check_wanted) {
  v1::Snapshot snapshot;
  std::function<std::string()> finish;
  const auto note = [&](const World& world) {
    snapshot.set_tick(world.tick());
    snapshot.set_state_hash(world.state_hash());
  };
  ask(check_wanted, [&](const World& world) {
    finish = world.begin_save();
    note(world);
  });
  try {
    Scheduler::Account account;
    const Work work(hosting_, account, Work::Kind::kQuestion, check_wanted);
    snapshot.set_data(seal_snapshot(finish(), kSimulationVersion));
  } catch (const BackendError&) {  // the copy was lost with its GPU, which the world now leaves
    ask(check_wanted, [&](const World& world) {
      snapshot.set_data(world.save());
      note(world);
    });
  }
  return snapshot;
}

v1::RewindResponse Match::rewind(const v1::RewindRequest& request, const CheckWanted& check_wanted) {
  const std::scoped_lock lock(mutex_);
  HostedWorld& hosted = whole_world();
  hosted.check_epoch(request.epoch());
  check_clock(false);
  hosted.rewind(request.tick(), check_wanted);
  v1::RewindResponse reply;
  reply.set_state_hash(hosted.world().state_hash());
  return reply;
}

std::unique_ptr<Audience::Seat> Match::take_seat() {
  const std::scoped_lock lock(mutex_);
  auto seat = std::make_unique<Audience::Seat>(audience_);
  whole_world().publish();
  return seat;
}

void Match::halt(const CallError& reason) {
  const std::scoped_lock lock(mutex_);
  if (gone_) return;
  gone_ = reason;
  stop_clock(reason);
  audience_.close(reason);
  hosted_->put_away();
  hosted_.reset();
}

void Match::close(std::optional<std::uint64_t> epoch) {
  const std::scoped_lock lock(mutex_);
  if (gone_) throw CallError(*gone_);
  if (epoch) hosted_->check_epoch(*epoch);
  hosted_->remove();
  gone_ = unknown_world(id_);
  stop_clock(unknown_world(id_));
  audience_.close(unknown_world(id_));
  hosted_.reset();
}

HostedWorld& Match::whole_world() {
  if (hosting_.stopping) throw draining();
  if (gone_) throw CallError(*gone_);
  hosted_->check_whole();
  return *hosted_;
}

void Match::check_clock(bool free_running) const {
  if (free_running == free_running_) return;
  throw CallError(v1::REASON_WRONG_CLOCK, free_running_ ? "the world is free-running: use SendCommands, or SetClock"
                                                        : "the world is not free-running: use Step, or SetClock");
}

void Match::start_clock() {
  if (!clock_.joinable()) clock_ = std::jthread([this](const std::stop_token& stop) { run_clock(stop); });
  free_running_ = true;
  due_ = Clock::now() + period_;
  clock_changed_.notify_one();
}

void Match::stop_clock(const CallError& reason) {
  free_running_ = false;
  inbox_.refuse(reason);
  clock_changed_.notify_one();
}

void Match::run_clock(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (clock_changed_.wait(lock, stop, [this] { return free_running_; }) && !stop.stop_requested()) {
    // This lets waiting calls in, even when the tick is already late.
    clock_changed_.wait_until(lock, stop, Clock::time_point(due_), [this] { return !free_running_; });
    if (!free_running_ || Clock::now() < due_) continue;
    try {
      const std::uint64_t tick = hosted_->world().tick();
      inbox_.answer(tick, hosted_->step_freely(inbox_.take_commands(), inbox_.sequence()));
    } catch (const StorageError&) {  // here and below, the tick has been undone, and is tried again
      inbox_.refuse(current_error());
    } catch (const std::bad_alloc&) {
      inbox_.refuse(current_error());
    } catch (const std::exception&) {
      const CallError error = current_error();
      stop_clock(error);
      audience_.close(error);
    }
    due_ = std::max(due_ + period_, Clock::now() - (kMostTicksLate * period_));
  }
}

}  // namespace droveway
