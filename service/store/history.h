#pragma once

#include <deque>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "host/world/world.h"
#include "service/store/journal_format.h"
#include "service/store/options.h"
#include "service/store/recent_states.h"
#include "service/store/recording.h"
#include "service/store/state_dir.h"

namespace droveway {

using WriterState = v1::JournalEntry::Writer;

// A world's recent past: a checkpoint and the ticks since, from which it can be made again. A journal, if it has one,
// mirrors that on disk. Not thread safe. A call that throws StorageError has kept nothing new.
class History {
 public:
  using Entries = std::deque<v1::JournalEntry>;

  // `journal` may be null.
  History(std::string world_id, const StoreOptions& options, std::unique_ptr<Journal> journal);

  // What the journal holds, from the checkpoint to start at. Throws InputError if it is damaged.
  struct Stored {
    Entries entries;
    JournalVersions versions;
    bool was_torn = false;
  };
  [[nodiscard]] Stored read_journal() const;
  // Copies the journal before it is replaced, and returns the copy's name.
  std::string keep_original(const std::string& label);

  // Call one of these first. The second goes on from entries that have just been replayed, and led to this world.
  void begin(std::string snapshot, const World& world, const WriterState& writer);
  void resume(Entries entries, const World& world);

  [[nodiscard]] bool has_journal() const { return journal_ != nullptr; }
  [[nodiscard]] bool has_begun() const { return !entries_.empty(); }
  // As of the last entry, committed or not. It is a copy, since a rebuild may replace that entry.
  [[nodiscard]] WriterState writer() const { return entries_.back().writer(); }
  [[nodiscard]] std::uint64_t last_tick() const { return entries_.back().at_tick(); }
  [[nodiscard]] std::uint64_t first_tick() const { return entries_.front().at_tick(); }

  // Before a tick. It throws while the disk is still failing, which spares stepping the world only to undo that.
  void mend();
  // Before a tick that will be committed alone. If that is worth it, the disk takes its commands while it runs.
  void write_ahead(const v1::JournalEntry::Tick& tick, const WriterState& writer, const World& world);
  // The tick has failed.
  void retract();
  // The world has just made it.
  void add_tick(v1::JournalEntry::Tick tick, const WriterState& writer, const World& world);
  // Stores the ticks that have been added, or else drops them.
  void commit();
  void drop_uncommitted();
  void set_writer(const WriterState& writer);

  // These are for between calls, with all committed.
  [[nodiscard]] bool is_checkpoint_due() const;
  // Lets the world make ready for one that will soon be due.
  void expect_checkpoint(const World& world) const;
  // It only copies the world. Another thread fetches that, encodes it, and writes it to the disk.
  void add_checkpoint(const World& world);
  // Drops what neither a retry nor a rewind can need. It throws nothing.
  void trim();
  // Stores a checkpoint at the journal's end, so that a later simulation version has nothing to replay.
  void end(const World& world);
  // Call it before the rebuild for a rewind. Later ones are then quick.
  void expect_rewinds() { recent_.expect_rewinds(last_tick()); }
  // Forgets what came after the world's tick.
  void rewind(const World& world);
  void remove_journal();

  // The world at a tick from first_tick to last_tick.
  [[nodiscard]] std::unique_ptr<World> rebuild(std::uint64_t tick, const BackendOptions& backend);

 private:
  struct Packed {
    v1::JournalEntry checkpoint;
    std::unique_ptr<Draft> draft;  // of a journal that starts with it; may be null
  };

  // On its own thread.
  [[nodiscard]] Packed pack(const std::function<std::string()>& finish_save, std::uint64_t tick,
                            const WriterState& writer) const;
  // Waits for `pack`, and fills in the checkpoint's entry, or else drops it. Call it before a snapshot is read.
  void finish_packing();
  [[nodiscard]] v1::JournalEntry checkpoint_of(std::string snapshot, std::uint64_t tick,
                                               const WriterState& writer) const;
  void offer_recent(const World& world, std::uint64_t now);
  void store_whole(const Entries& entries);

  std::string world_id_;
  const StoreOptions& options_;
  std::unique_ptr<Journal> journal_;
  std::optional<Recording> recording_;
  Entries entries_;  // the first is a checkpoint
  RecentStates recent_;
  std::size_t uncommitted_ = 0;
  std::uint64_t checkpoint_tick_ = 0;  // of the latest
  std::size_t bytes_since_checkpoint_ = 0;
  bool is_ended_ = false;  // the journal has a checkpoint of the last tick
  bool has_spare_checkpoint_ = false;
  std::unique_ptr<Draft> draft_;  // holds the checkpoint of checkpoint_tick_
  std::future<Packed> packing_;   // last, as it waits for a thread that reads the others
};

// Whether it is the last tick of a Step, or a free-running tick.
bool ends_a_call(const v1::JournalEntry& entry);

}  // namespace droveway
