#include "service/store/journal_format.h"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "host/input_error.h"
#include "host/saves/format1/journal.h"
#include "service/store/file.h"
#include "service/wire/call_limits.h"

namespace droveway {
namespace {

constexpr std::string_view kMagic = "DROVJRNL";
constexpr std::size_t kChecksumBytes = 8;

template <class T>
void append_number(T number, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

template <class T>
T number_at(std::string_view bytes, std::size_t place) {
  T number = 0;
  std::memcpy(&number, &bytes[place], sizeof number);
  return number;
}

// Of the bytes from `first` on.
void append_checksum(std::size_t first, std::string& bytes) {
  append_number(XXH64(bytes.data() + first, bytes.size() - first, 0), bytes);
}

bool ends_in_its_checksum(std::string_view bytes) {
  const std::size_t size = bytes.size() - kChecksumBytes;
  return XXH64(bytes.data(), size, 0) == number_at<std::uint64_t>(bytes, size);
}

bool is_zeros(std::string_view bytes) { return bytes.find_first_not_of('\0') == std::string_view::npos; }

}  // namespace

std::string journal_header(std::uint32_t simulation_version) {
  std::string bytes(kMagic);
  append_number(kJournalVersion, bytes);
  append_number(simulation_version, bytes);
  append_checksum(0, bytes);
  return bytes;
}

// The length has a checksum of its own, or a damaged one would pass for a torn end.
void append_record(const v1::JournalEntry& entry, std::string& bytes) {
  const std::size_t size = entry.ByteSizeLong();
  if (size > std::numeric_limits<std::int32_t>::max()) throw StorageError("the world is too large to store");
  const std::size_t first = bytes.size();
  append_number(static_cast<std::uint32_t>(size), bytes);
  append_checksum(first, bytes);
  entry.AppendToString(&bytes);
  append_checksum(bytes.size() - size, bytes);
}

std::string read_world_id(std::istream& in) {
  const auto read_varint = [&] {
    std::uint64_t value = 0;
    for (unsigned shift = 0, byte = 0x80; byte >= 0x80 && shift < 35 && in; shift += 7) {
      byte = static_cast<unsigned char>(in.get());
      value |= std::uint64_t{byte & 0x7fU} << shift;
    }
    return value;
  };
  // Skips to that field, of the few that come before it, and returns its length.
  const auto enter = [&](std::uint64_t number) {
    for (std::uint64_t skipped = 0; skipped < number; ++skipped) {
      const std::uint64_t tag = read_varint();
      const std::uint64_t value = read_varint();
      if (tag >> 3U == number) return value;
      if ((tag & 7U) != 0) in.seekg(static_cast<std::streamoff>(value), std::ios::cur);
    }
    return std::uint64_t{0};
  };
  in.seekg(static_cast<std::streamoff>(journal_header(0).size() + sizeof(std::uint32_t) + kChecksumBytes));
  enter(v1::JournalEntry::kCheckpointFieldNumber);
  std::string id(std::min(enter(v1::JournalEntry::Checkpoint::kWorldIdFieldNumber), limits::kWorldIdBytes), ' ');
  return in.read(id.data(), std::ssize(id)) ? id : "";
}

JournalReader::JournalReader(std::istream& in) : in_(in) {
  const std::size_t size = journal_header(0).size();
  const std::string header = read(size);
  if (!header.starts_with(kMagic))
    throw InputError(Refusal::kInvalidValue, "it is not a journal or recording of Droveway's");
  if (header.size() < size || !ends_in_its_checksum(header)) refuse("its header does not match its checksum");
  const auto version = number_at<std::uint32_t>(header, kMagic.size());
  if (version == 0 || version > kJournalVersion) {
    throw InputError(Refusal::kInvalidValue,
                     fmt::format("it has format {}, and this release reads up to format {}; use a newer release",
                                 version, kJournalVersion));
  }
  versions_ = {version, number_at<std::uint32_t>(header, kMagic.size() + sizeof version)};
  record_start_ = size;
}

std::optional<v1::JournalEntry> JournalReader::next() {
  std::optional<v1::JournalEntry> entry = peeked_ ? std::exchange(peeked_, {}) : next_entry();
  if (entry && entry->has_outcome()) refuse("an outcome has no tick before it");
  if (!entry || !entry->tick().is_ahead()) return entry;
  peeked_ = next_entry();
  if (peeked_ && peeked_->has_outcome()) {
    entry->mutable_tick()->MergeFrom(peeked_->outcome());
    entry->mutable_tick()->clear_is_ahead();
    peeked_.reset();
  }
  return entry;
}

std::optional<v1::JournalEntry> JournalReader::next_entry() {
  const std::optional<std::string> record = next_record();
  if (!record) {
    if (!tick_) refuse("it has no checkpoint");
    return {};
  }
  v1::JournalEntry entry;
  if (!entry.ParseFromString(*record)) refuse("an entry cannot be parsed");
  if (versions_.format == 1) format1::migrate_entry(entry);
  const bool follows = tick_ && entry.at_tick() == *tick_ + (entry.has_tick() ? 1 : 0);
  if (!entry.has_checkpoint() && !follows) refuse("an entry does not follow from the one before it");
  tick_ = entry.at_tick();
  record_start_ += sizeof(std::uint32_t) + record->size() + 2 * kChecksumBytes;
  return entry;
}

// A killed process leaves a record cut short. A power cut can also leave zeros in place of its end.
std::optional<std::string> JournalReader::next_record() {
  const auto read_checked = [&](std::size_t size) -> std::optional<std::string> {
    std::string bytes = read(size + kChecksumBytes);
    const bool is_whole = bytes.size() == size + kChecksumBytes;
    if (is_whole && ends_in_its_checksum(bytes)) {
      bytes.resize(size);
      return bytes;
    }
    if (is_whole && !(is_zeros(std::string_view(bytes).substr(size)) && has_only_zeros_left())) {
      refuse("an entry does not match its checksum");
    }
    was_torn_ = true;
    return {};
  };
  if (in_.peek() == std::istream::traits_type::eof() && !in_.bad()) return {};
  const std::optional<std::string> length = read_checked(sizeof(std::uint32_t));
  return length ? read_checked(number_at<std::uint32_t>(*length, 0)) : std::nullopt;
}

// In pieces, so that a false length takes no memory.
std::string JournalReader::read(std::size_t count) {
  constexpr std::size_t kPiece = 1U << 20U;
  std::string bytes;
  while (bytes.size() < count && in_) {
    const std::size_t had = bytes.size();
    bytes.resize(std::min(count, had + kPiece));
    in_.read(&bytes[had], static_cast<std::streamsize>(bytes.size() - had));
    bytes.resize(had + in_.gcount());
  }
  if (in_.bad()) refuse("it cannot be read");
  return bytes;
}

bool JournalReader::has_only_zeros_left() {
  while (in_) {
    if (!is_zeros(read(4096))) return false;
  }
  return true;
}

void JournalReader::refuse(std::string_view problem) const {
  throw InputError(Refusal::kInvalidValue, fmt::format("it is damaged at byte {}: {}", record_start_, problem));
}

}  // namespace droveway
