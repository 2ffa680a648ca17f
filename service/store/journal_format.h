#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>

#include "droveway/v1/journal.pb.h"
#include "host/model/settings.h"

// The file format of journals and recordings: a header, and then entries. docs/architecture.md gives the layout.
namespace droveway {

inline constexpr std::uint32_t kJournalVersion = 2;

// Of the program that wrote a file.
struct JournalVersions {
  // Its hashes can then be compared with ours.
  [[nodiscard]] bool has_our_rules() const { return format > 1 && simulation == kSimulationVersion; }

  std::uint32_t format = kJournalVersion;
  std::uint32_t simulation = kSimulationVersion;
};

std::string journal_header(std::uint32_t simulation_version);
void append_record(const v1::JournalEntry& entry, std::string& bytes);

// From its first checkpoint, whose snapshot is skipped. Nothing is checked. Empty if it cannot be read.
std::string read_world_id(std::istream& in);

// Throws InputError for a damaged file, with a message that says where.
class JournalReader {
 public:
  explicit JournalReader(std::istream& in);

  [[nodiscard]] const JournalVersions& versions() const { return versions_; }
  // In today's format, or nothing at the end. The first is a checkpoint, and each tick is one on from the entry before
  // it. A tick comes joined to its outcome, and is_ahead only if it has none.
  std::optional<v1::JournalEntry> next();
  // The file ended in an entry that was never finished, which has been skipped.
  [[nodiscard]] bool was_torn() const { return was_torn_; }

 private:
  std::optional<v1::JournalEntry> next_entry();
  std::optional<std::string> next_record();
  // Fewer at the end of the file.
  std::string read(std::size_t count);
  bool has_only_zeros_left();
  [[noreturn]] void refuse(std::string_view problem) const;

  std::istream& in_;
  JournalVersions versions_;
  std::uint64_t record_start_ = 0;
  std::optional<std::uint64_t> tick_;
  std::optional<v1::JournalEntry> peeked_;
  bool was_torn_ = false;
};

}  // namespace droveway
