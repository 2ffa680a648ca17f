#include "service/store/history.h"

#include <algorithm>
#include <fstream>
#include <ranges>

#include "host/saves/envelope.h"
#include "kernels/check_in.h"
#include "service/log.h"
#include "service/store/open_files.h"
#include "service/store/stored_tick.h"
#include "service/wire/call_limits.h"

namespace droveway {
namespace {

// The latest checkpoint that this many calls and ticks follow, or else the first.
History::Entries::iterator checkpoint_before(History::Entries& entries, std::size_t calls, std::uint64_t ticks) {
  std::size_t calls_after = 0;
  auto entry = entries.end() - 1;
  for (; entry != entries.begin(); --entry) {
    if (entry->has_checkpoint() && calls_after >= calls && entries.back().at_tick() - entry->at_tick() >= ticks) break;
    if (ends_a_call(*entry)) ++calls_after;
  }
  return entry;
}

v1::JournalEntry outcome_of(const v1::JournalEntry& whole) {
  v1::JournalEntry entry;
  entry.set_at_tick(whole.at_tick());
  v1::JournalEntry::Tick& outcome = *entry.mutable_outcome();
  outcome.set_state_hash(whole.tick().state_hash());
  *outcome.mutable_refused() = whole.tick().refused();
  *outcome.mutable_refusals() = whole.tick().refusals();
  return entry;
}

}  // namespace

bool ends_a_call(const v1::JournalEntry& entry) {
  const v1::JournalEntry::Call& call = entry.tick().call();
  return entry.has_tick() && (!entry.tick().has_call() || entry.at_tick() == call.tick() + call.ticks());
}

History::History(std::string world_id, const StoreOptions& options, std::unique_ptr<Journal> journal)
    : world_id_(std::move(world_id)), options_(options), journal_(std::move(journal)) {}

History::Stored History::read_journal() const {
  std::ifstream file(journal_->path(), std::ios::binary);
  if (!file) throw StorageError("cannot open " + journal_->path().filename().string());
  JournalReader reader(file);
  Stored stored{.versions = reader.versions()};
  Entries& entries = stored.entries;
  while (std::optional<v1::JournalEntry> entry = reader.next()) entries.push_back(std::move(*entry));
  stored.was_torn = reader.was_torn();
  if (entries.front().checkpoint().world_id() != world_id_)
    throw InputError(Refusal::kInvalidValue, "it is another world's");
  entries.erase(entries.begin(), stored.versions.has_our_rules()
                                     ? checkpoint_before(entries, limits::kRepliesKept, limits::kRewindTicks)
                                     : checkpoint_before(entries, 0, 0));
  return stored;
}

std::string History::keep_original(const std::string& label) { return journal_->copy_aside(label).filename(); }

v1::JournalEntry History::checkpoint_of(std::string snapshot, std::uint64_t tick, const WriterState& writer) const {
  v1::JournalEntry entry;
  entry.set_at_tick(tick);
  *entry.mutable_writer() = writer;
  entry.mutable_checkpoint()->set_snapshot(std::move(snapshot));
  entry.mutable_checkpoint()->set_world_id(world_id_);
  return entry;
}

void History::begin(std::string snapshot, const World& world, const WriterState& writer) {
  Entries entries;
  entries.push_back(checkpoint_of(std::move(snapshot), world.tick(), writer));
  resume(std::move(entries), world);
}

void History::resume(Entries entries, const World& world) {
  const Uninterrupted whole;
  store_whole(entries);
  entries_ = std::move(entries);
  const auto latest = checkpoint_before(entries_, 0, 0);
  checkpoint_tick_ = latest->at_tick();
  is_ended_ = checkpoint_tick_ == last_tick();
  has_spare_checkpoint_ = latest != entries_.begin();
  if (!recording_) recording_.emplace(options_.record_dir, world_id_);
  if (!recording_->is_on()) return;
  try {
    const v1::JournalEntry& last = entries_.back();
    recording_->add(last.has_checkpoint() ? last : checkpoint_of(world.save(), world.tick(), writer()));
  } catch (const std::exception& error) {
    recording_->stop(error);
  }
}

void History::store_whole(const Entries& entries) {
  if (!journal_) return;
  draft_.reset();
  std::string bytes = journal_header(kSimulationVersion);
  for (const v1::JournalEntry& entry : entries) append_record(entry, bytes);
  journal_->replace(nullptr, bytes);
}

void History::mend() {
  if (!journal_ || journal_->can_append()) return;
  finish_packing();
  store_whole(entries_);
}

void History::write_ahead(const v1::JournalEntry::Tick& tick, const WriterState& writer, const World& world) {
  constexpr std::size_t kLeastAgents = 1000;  // a smaller world's tick is over before another thread could help
  if (!journal_ || !options_.sync || world.agent_count() < kLeastAgents) return;
  v1::JournalEntry entry;
  entry.set_at_tick(last_tick() + 1);
  *entry.mutable_writer() = writer;
  *entry.mutable_tick() = tick;
  entry.mutable_tick()->set_is_ahead(true);
  std::string bytes;
  append_record(entry, bytes);
  journal_->begin_append(bytes);
}

void History::retract() {
  if (journal_ && journal_->is_appending()) journal_->retract();
}

void History::add_tick(v1::JournalEntry::Tick tick, const WriterState& writer, const World& world) {
  v1::JournalEntry entry;
  entry.set_at_tick(last_tick() + 1);
  *entry.mutable_writer() = writer;
  *entry.mutable_tick() = std::move(tick);
  is_ended_ = false;
  bytes_since_checkpoint_ += entry.SpaceUsedLong();
  entries_.push_back(std::move(entry));
  ++uncommitted_;
  offer_recent(world, last_tick());
}

void History::expect_checkpoint(const World& world) const {
  constexpr std::uint64_t kMostTicksAhead = 64;
  const std::uint64_t ahead = std::min(options_.checkpoint_ticks / 2, kMostTicksAhead);
  if (last_tick() + ahead - checkpoint_tick_ >= options_.checkpoint_ticks) world.expect_save();
}

void History::offer_recent(const World& world, std::uint64_t now) {
  try {
    recent_.offer(world, now);
  } catch (const std::exception& error) {  // a rewind is then only slower
    recent_ = {};
    log_warning("a recent state was not kept", {{"world", world_id_}, {"error", error.what()}});
  }
}

void History::commit() {
  if (journal_ && !journal_->can_append()) finish_packing();
  const auto first = entries_.end() - static_cast<std::ptrdiff_t>(uncommitted_);
  const std::ranges::subrange added(first, entries_.end());
  if (journal_ && !added.empty()) {
    try {
      std::string bytes;
      if (journal_->is_appending()) {
        append_record(outcome_of(added.front()), bytes);
        journal_->finish_append(bytes);
      } else if (journal_->can_append()) {
        for (const v1::JournalEntry& entry : added) append_record(entry, bytes);
        journal_->append(bytes, options_.sync);
      } else {
        store_whole(entries_);
      }
    } catch (...) {
      drop_uncommitted();
      throw;
    }
  }
  uncommitted_ = 0;
  for (const v1::JournalEntry& entry : added) {
    if (recording_ && entry.has_tick()) recording_->add(entry);
  }
}

void History::drop_uncommitted() {
  retract();
  entries_.resize(entries_.size() - std::exchange(uncommitted_, 0));
  recent_.forget_after(last_tick());
}

void History::set_writer(const WriterState& writer) {
  v1::JournalEntry entry;
  entry.set_at_tick(last_tick());
  *entry.mutable_writer() = writer;
  entries_.push_back(std::move(entry));
  ++uncommitted_;
  commit();
  const auto before = entries_.end() - 2;
  if (before->kind_case() == v1::JournalEntry::KIND_NOT_SET) entries_.erase(before);
}

bool History::is_checkpoint_due() const {
  return last_tick() - checkpoint_tick_ >= options_.checkpoint_ticks ||
         bytes_since_checkpoint_ >= limits::kRequestBytes;
}

// It reaches the journal when trim makes it the first entry.
void History::add_checkpoint(const World& world) {
  finish_packing();
  draft_.reset();
  checkpoint_tick_ = last_tick();  // first, so that a world too large to save is not tried on every tick
  bytes_since_checkpoint_ = 0;
  auto packing = std::async(std::launch::async, &History::pack, this, world.begin_save(), last_tick(), writer());
  entries_.push_back(checkpoint_of("", last_tick(), writer()));
  packing_ = std::move(packing);
  has_spare_checkpoint_ = true;
}

History::Packed History::pack(const std::function<std::string()>& finish_save, std::uint64_t tick,
                              const WriterState& writer) const {
  Packed packed{checkpoint_of(seal_snapshot(finish_save(), kSimulationVersion), tick, writer)};
  // With checkpoints this close, the next would come before the journal could start at this one.
  if (!journal_ || options_.checkpoint_ticks <= limits::kRewindTicks) return packed;
  if (!has_a_file_for(FileUse::kWorld)) return packed;  // a draft stays open for many ticks
  try {
    std::string bytes = journal_header(kSimulationVersion);
    append_record(packed.checkpoint, bytes);
    packed.draft = journal_->draft(bytes);
  } catch (const StorageError& error) {  // trim tries again
    log_warning("a checkpoint was not stored", {{"world", world_id_}, {"error", error.what()}});
  }
  return packed;
}

void History::finish_packing() {
  if (!packing_.valid()) return;
  const auto entry = checkpoint_before(entries_, 0, 0);
  try {
    Packed packed = packing_.get();
    *entry = std::move(packed.checkpoint);
    draft_ = std::move(packed.draft);
  } catch (const std::exception& error) {  // the older checkpoint still serves
    entries_.erase(entry);
    log_error("a checkpoint was not taken", {{"world", world_id_}, {"error", error.what()}});
  }
}

void History::trim() {
  const auto new_first = [this] { return checkpoint_before(entries_, limits::kRepliesKept, limits::kRewindTicks); };
  if (!has_spare_checkpoint_ || new_first() == entries_.begin()) return;
  finish_packing();
  entries_.erase(entries_.begin(), new_first());
  has_spare_checkpoint_ = checkpoint_before(entries_, 0, 0) != entries_.begin();
  try {
    if (draft_ && first_tick() == checkpoint_tick_) {
      std::string bytes;
      for (auto entry = entries_.begin() + 1; entry != entries_.end(); ++entry) append_record(*entry, bytes);
      journal_->replace(std::move(draft_), bytes);
    } else {
      store_whole(entries_);
    }
  } catch (const StorageError& error) {  // the old journal leads to the same world
    log_warning("a checkpoint was not stored", {{"world", world_id_}, {"error", error.what()}});
  }
}

void History::end(const World& world) {
  if (!journal_ || is_ended_) return;
  finish_packing();
  entries_.push_back(checkpoint_of(world.save(), world.tick(), writer()));
  ++uncommitted_;
  commit();
}

void History::rewind(const World& world) {
  finish_packing();
  Entries kept(entries_.begin(), std::ranges::upper_bound(entries_, world.tick(), {}, &v1::JournalEntry::at_tick));
  *kept.back().mutable_writer() = writer();
  // So that a restart forgets the replies, as the rewind has.
  const auto last = std::ranges::find_if(kept.rbegin(), kept.rend(), &v1::JournalEntry::has_tick);
  if (last != kept.rend()) last->mutable_tick()->clear_call();
  resume(std::move(kept), world);
  recent_.forget_after(world.tick());
}

void History::remove_journal() {
  finish_packing();
  if (journal_) journal_->remove();
}

std::unique_ptr<World> History::rebuild(std::uint64_t tick, const BackendOptions& backend) {
  finish_packing();
  const auto end = std::ranges::upper_bound(entries_, tick, {}, &v1::JournalEntry::at_tick);
  auto entry = end - 1;
  while (!entry->has_checkpoint()) --entry;
  std::unique_ptr<World> world = recent_.restore(entry->at_tick(), tick, backend);
  if (!world) world = std::make_unique<World>(entry->checkpoint().snapshot(), backend);
  for (; entry != end; ++entry) {
    if (entry->at_tick() < world->tick()) continue;
    if (entry->at_tick() > world->tick()) StoredTick(entry->tick(), {}).play(*world);
    check_replayed(*world, *entry);
    offer_recent(*world, tick);
  }
  return world;
}

}  // namespace droveway
