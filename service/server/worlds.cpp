#include "service/server/worlds.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/saves/envelope.h"
#include "service/log.h"
#include "service/server/heaps.h"
#include "service/store/open_files.h"
#include "service/wire/call_limits.h"
#include "service/wire/decode.h"

namespace droveway {
namespace {

CallError taken_id(const std::string& id) {
  return {v1::REASON_WORLD_EXISTS, fmt::format("world_id {:?} is in use", id)};
}

v1::CreateWorldResponse created(const Match& match) {
  v1::CreateWorldResponse reply;
  reply.set_backend(match.backend_name());
  reply.set_simulation_version(kSimulationVersion);
  return reply;
}

// A thread that does a job now and then, and logs `failure` if it throws.
std::jthread repeat(double seconds, std::string_view failure, std::function<void()> job) {
  return std::jthread([seconds, failure, job = std::move(job)](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any stopped;
    std::unique_lock lock(mutex);
    while (
        !stopped.wait_for(lock, stop, std::chrono::duration<double>(seconds), [&] { return stop.stop_requested(); })) {
      try {
        job();
      } catch (const std::exception& error) {
        log_error(failure, {{"error", error.what()}});
      }
    }
  });
}

}  // namespace

void check_world_id(const std::string& id) {
  if (id.empty() || id.size() > limits::kWorldIdBytes) {
    throw CallError(v1::REASON_INVALID_REQUEST,
                    fmt::format("world_id must have from 1 to {} bytes", limits::kWorldIdBytes));
  }
}

Worlds::Worlds(Hosting& hosting) : hosting_(hosting) {
  if (Gpus* gpus = hosting.options.backend.gpus) {
    gpus->on_loss([](int gpu, int left) {
      log_error(left > 0 ? "a GPU is lost until the server restarts"
                         : "the last GPU is lost, so all worlds run on the CPU until the server restarts",
                {{"gpu", static_cast<std::uint64_t>(gpu)}});
    });
  }
  constexpr double kHandOverSeconds = 0.05;
  const StoreOptions& store = hosting.options.store;
  if (!store.record_dir.empty()) std::filesystem::create_directories(store.record_dir);
  if (!store.state_dir.empty()) {
    const StateDir& folder = state_dir_.emplace(store.state_dir);
    hand_over_ = repeat(kHandOverSeconds, "worlds could not be handed over", [this, &folder] { hand_over(folder); });
  }
  if (const double idle = hosting.options.quotas.idle_seconds; idle > 0) {
    expiry_ = repeat(std::clamp(idle / 4, 0.01, 1.0), "idle worlds could not be expired",
                     [this] { expire_idle(Clock::now()); });
  }
}

WorldSettings Worlds::decode(const v1::World& world, const CheckWanted& check_wanted) {
  Scheduler::Account account;
  const Work work(hosting_, account, Work::Kind::kNewWorld, check_wanted);
  // A small mesh can make a large map, so its cells are counted while it is decoded too.
  Quota::Share cells(hosting_.map_cells, 0);
  return decode_world(world, [&](std::int64_t count) { cells.resize(count); });
}

v1::CreateWorldResponse Worlds::create(const std::string& id, const v1::World& world, const CheckWanted& check_wanted) {
  check_world_id(id);
  return created(*host(id, {.settings = decode(world, check_wanted), .check_wanted = check_wanted}));
}

void Worlds::create_scratch(const std::string& id, const v1::World& world) {
  if (state_dir_ && state_dir_->has_world(id)) throw taken_id(id);
  host(id, {.settings = decode(world, {}), .is_scratch = true});
}

v1::RestoreWorldResponse Worlds::restore(const std::string& id, std::string snapshot, const CheckWanted& check_wanted) {
  v1::RestoreWorldResponse reply;
  reply.set_saved_simulation_version(read_snapshot_header(snapshot).simulation_version);
  const std::shared_ptr<Match> match = host(id, {.snapshot = std::move(snapshot), .check_wanted = check_wanted});
  *reply.mutable_created() = created(*match);
  reply.set_tick(match->first_tick());
  return reply;
}

std::shared_ptr<Match> Worlds::host(const std::string& id, Origin origin) {
  const bool is_new = origin.settings || origin.snapshot;
  if (!hosting_.ready) throw draining();
  if (!has_a_file_for(FileUse::kWorld)) {
    throw CallError(v1::REASON_OVER_QUOTA,
                    fmt::format("the server is near its limit of {} open files, and takes no more worlds. Each needs "
                                "two, and each connection one; raise the hard limit, as with ulimit -Hn",
                                open_file_limit()));
  }
  std::unique_lock lock(mutex_);
  const auto [entry, is_free] = table_.try_emplace(id);
  if (!is_free) throw is_new ? taken_id(id) : moving_world(id);
  lock.unlock();

  std::shared_ptr<Match> match;
  try {
    if (state_dir_ && !origin.is_scratch) origin.journal = take_journal(*state_dir_, id, is_new);
    match = std::make_shared<Match>(id, std::move(origin), hosting_);
  } catch (...) {
    lock.lock();
    table_.erase(entry);
    throw;
  }
  log_info(is_new ? "created world" : "loaded world", {{"world", id}, {"backend", match->backend_name()}});
  lock.lock();
  entry->second = {match, match.get(), Clock::now()};
  return match;
}

std::unique_ptr<Journal> Worlds::take_journal(const StateDir& folder, const std::string& id, bool is_new) {
  if (is_new && folder.has_world(id)) throw taken_id(id);  // and whoever has it keeps it
  std::unique_ptr<Journal> journal = folder.take(id);
  if (!journal) throw moving_world(id);
  if (journal->exists() == is_new) throw is_new ? taken_id(id) : unknown_world(id);
  return journal;
}

std::shared_ptr<Match> Worlds::find_loaded(const std::string& id) {
  check_world_id(id);
  const std::scoped_lock lock(mutex_);
  const auto entry = table_.find(id);
  if (entry == table_.end()) return nullptr;
  entry->second.last_used = std::max(entry->second.last_used, Clock::now());
  return entry->second.match;
}

std::shared_ptr<Match> Worlds::find(const std::string& id) {
  if (std::shared_ptr<Match> match = find_loaded(id)) return match;
  if (!state_dir_ || !state_dir_->has_world(id)) throw unknown_world(id);
  // Its caller's deadline does not end the loading, or a large world might never be loaded.
  return host(id, {.check_wanted = [this] {
                if (hosting_.stopping) throw draining();
              }});
}

void Worlds::hand_over(const StateDir& folder) {
  halting_.remove_if([](const std::future<void>& halt) {
    return halt.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  const std::set<std::string> wanted = folder.wanted();
  if (wanted.empty()) return;
  std::vector<std::pair<std::string, std::shared_ptr<Match>>> leaving;
  {
    const std::scoped_lock lock(mutex_);
    for (auto& [id, entry] : table_) {
      if (entry.match && wanted.contains(file_stem_of(id))) leaving.emplace_back(id, std::move(entry.match));
    }
  }
  for (const auto& world : leaving) {
    halting_.push_back(std::async(std::launch::async, [this, id = world.first, match = world.second] {
      match->halt(moving_world(id));
      log_info("handed over world", {{"world", id}});
      forget(id, *match);
    }));
  }
}

// Another caller may have got there first, and the id may name a new world by now.
void Worlds::forget(const std::string& id, const Match& match) {
  const std::scoped_lock lock(mutex_);
  if (const auto entry = table_.find(id); entry != table_.end() && entry->second.owner == &match) table_.erase(entry);
}

void Worlds::remove(const std::string& id, std::optional<std::uint64_t> epoch) {
  if (find_loaded(id) || epoch || !state_dir_ || !state_dir_->has_world(id)) {
    discard(id, *find(id), epoch, "asked");
    return;
  }
  // Loading it would take room on the disk and in the quotas, which may be why it is being deleted.
  take_journal(*state_dir_, id, false)->remove();
  hosting_.disk.forget_count();
  log_info("deleted world", {{"world", id}, {"cause", "asked"}});
}

void Worlds::discard(const std::string& id, Match& match, std::optional<std::uint64_t> epoch, std::string_view cause) {
  match.close(epoch);
  hosting_.disk.forget_count();
  release_free_pages();
  log_info("deleted world", {{"world", id}, {"cause", cause}});
  forget(id, match);
}

void Worlds::expire_idle(Clock::time_point now) {
  const std::chrono::duration<double> most(hosting_.options.quotas.idle_seconds);
  if (most.count() == 0 || hosting_.stopping) return;
  std::vector<std::pair<std::string, std::shared_ptr<Match>>> idle;
  {
    const std::scoped_lock lock(mutex_);
    for (auto& [id, entry] : table_) {
      if (entry.match.use_count() > 1) entry.last_used = now;
      if (entry.match && now - entry.last_used > most) idle.emplace_back(id, std::move(entry.match));
    }
  }
  for (const auto& [id, match] : idle) {
    if (!match->is_kept()) {
      discard(id, *match, {}, "idle");
      continue;
    }
    match->halt(moving_world(id));
    forget(id, *match);
    release_free_pages();
    log_info("unloaded world", {{"world", id}, {"cause", "idle"}});
  }
}

void Worlds::halt() {
  for (const auto& [id, match] : loaded()) match->halt(draining());
}

std::vector<std::pair<std::string, std::shared_ptr<Match>>> Worlds::loaded() {
  std::vector<std::pair<std::string, std::shared_ptr<Match>>> all;
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, entry] : table_) {
    if (entry.match) all.emplace_back(id, entry.match);
  }
  return all;
}

v1::ListWorldsResponse Worlds::list(const v1::ListWorldsRequest& request,
                                    const std::function<bool(const std::string&)>& may_see) {
  constexpr std::uint32_t kMostInAPage = 1000;
  const std::uint32_t most = request.page_size() == 0 ? kMostInAPage : std::min(request.page_size(), kMostInAPage);
  std::set<std::string> stems = state_dir_ ? state_dir_->stems() : std::set<std::string>();
  std::map<std::string, v1::WorldSummary> known;
  for (const auto& [id, match] : loaded()) {
    v1::WorldSummary& world = known[*stems.insert(file_stem_of(id)).first];
    const std::shared_ptr<const WorldState> state = match->audience().latest();
    world.set_world_id(id);
    world.set_is_loaded(true);
    world.set_tick(state->tick);
    world.set_agents(state->agent_count);
  }
  v1::ListWorldsResponse reply;
  for (auto stem = stems.upper_bound(request.page_token()); stem != stems.end(); ++stem) {
    check_in();
    v1::WorldSummary world = known[*stem];
    if (const std::optional<StoredWorld> stored = state_dir_ ? state_dir_->describe(*stem) : std::nullopt) {
      if (!world.is_loaded()) world.set_world_id(stored->id);
      world.set_file(stored->file);
      world.set_stored_bytes(stored->bytes);
      world.set_written_unix_seconds(stored->written_unix_seconds);
    } else if (!world.is_loaded()) {
      continue;
    }
    if (!may_see(world.world_id())) continue;
    *reply.add_worlds() = std::move(world);
    if (std::cmp_less(reply.worlds_size(), most)) continue;
    if (std::next(stem) != stems.end()) reply.set_next_page_token(*stem);
    break;
  }
  return reply;
}

// It waits for no tick, and keeps no world from being idle.
Census Worlds::census() {
  Census census{.waiting_turns = hosting_.scheduler.waiting() + hosting_.chores.scheduler().waiting(),
                .calls = hosting_.calls.used(),
                .memory_bytes = MemoryQuota::used()};
  std::vector<std::shared_ptr<const WorldState>> states;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [id, entry] : table_) {
      if (!entry.match) continue;
      states.push_back(entry.match->audience().latest());
      census.observers += entry.match->audience().size();
    }
  }
  census.worlds = states.size();
  if (const Gpus* gpus = hosting_.options.backend.gpus) census.gpus = gpus->census();
  for (const auto& state : states) {
    census.agents += state->agent_count;
    census.stuck_agents += state->stuck_count;
    census.pending_agents += state->pending_count;
  }
  return census;
}

}  // namespace droveway
