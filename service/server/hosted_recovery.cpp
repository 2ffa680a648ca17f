// Loading a hosted world from its journal.

#include <fmt/format.h>

#include <algorithm>

#include "service/log.h"
#include "service/server/hosted_world.h"
#include "service/store/stored_tick.h"
#include "service/wire/call_limits.h"
#include "service/wire/decode.h"

namespace droveway {

void HostedWorld::recover(const CheckWanted& check_wanted) {
  const Work work(hosting_, account_, Work::Kind::kTick, check_wanted);
  try {
    failover_.start([&] {
      replies_ = {};
      publisher_.start_again();
      load_journal();
    });
  } catch (const InputError& error) {
    const std::string file = file_stem_of(id_) + ".journal";
    log_error("a journal cannot be loaded, and has been kept",
              {{"world", id_}, {"file", file}, {"error", error.what()}});
    throw CallError(v1::REASON_DAMAGED,
                    fmt::format("world {:?} cannot be loaded from {}: {}", id_, file, error.what()));
  }
  replies_.forget_view();  // the writer may have changed along the way
}

void HostedWorld::load_journal() {
  auto [entries, versions, was_torn] = history_.read_journal();
  restore(entries.front().checkpoint().snapshot());
  quotas_.count_agents(world().agent_count());
  std::size_t calls_left = std::ranges::count_if(entries, ends_a_call);
  for (const v1::JournalEntry& entry : entries) {
    if (entry.has_tick()) replay(entry, versions, calls_left <= limits::kRepliesKept);
    if (ends_a_call(entry)) --calls_left;
    if (versions.has_our_rules()) check_replayed(world(), entry);
  }
  if (was_torn) {
    const std::string original = history_.keep_original(fmt::format("damaged-at-{}", world().tick()));
    log_warning("a journal has lost its end, so its world goes on from the last whole tick",
                {{"world", id_}, {"tick", world().tick()}, {"original", original}});
  }
  if (versions.has_our_rules()) {
    history_.resume(std::move(entries), world());
    return;
  }
  const std::uint64_t first_tick = entries.front().at_tick();
  if (first_tick == world().tick()) {
    log_warning("a journal is from another simulation version, so its world's hashes will differ",
                {{"world", id_}, {"simulation_version", versions.simulation}});
  } else {
    const std::string original = history_.keep_original(fmt::format("simulation-{}", versions.simulation));
    log_warning(
        "a journal is from another simulation version, so its last ticks were played again under this "
        "release's rules",
        {{"world", id_},
         {"simulation_version", versions.simulation},
         {"from_tick", first_tick},
         {"to_tick", world().tick()},
         {"original", original}});
  }
  history_.begin(world().save(), world(), entries.back().writer());
}

// As it first ran, so that the last replies are there again for a writer that never got them.
void HostedWorld::replay(const v1::JournalEntry& entry, const JournalVersions& versions, bool keeps_reply) {
  const v1::JournalEntry::Call& call = entry.tick().call();
  const bool is_first = world().tick() == call.tick();
  const StoredTick stored(entry.tick(), versions);
  const StepResult& step = stored.play(failover_.world());
  note_tick(step, 0);
  publisher_.drop_events();
  if (!entry.tick().has_call() || (ends_a_call(entry) && !keeps_reply)) {
    replies_ = {};
    return;
  }
  if (is_first || !replies_.unfinished()) replies_.start({call.tick(), call.fingerprint()}, stored.results_of(step));
  if (!ends_a_call(entry)) return;
  replies_.forget_view();
  answer(decode_view(call.view()));
}

}  // namespace droveway
