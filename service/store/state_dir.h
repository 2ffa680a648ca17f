#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "service/store/file.h"

namespace droveway {

// The name of a world's files: a hash of its id, so that nothing a client sends becomes a path.
std::string file_stem_of(const std::string& world_id);

// Where the state folders of servers that are given none lie. Empty if the environment names no such place.
std::filesystem::path default_state_home();
// Of a server that listens at this HOST:PORT.
std::filesystem::path default_state_dir(const std::filesystem::path& home, std::string address);

// The start of a journal's next file, on the disk. The file goes with this, unless Journal::replace has taken it.
class Draft {
 public:
  explicit Draft(std::filesystem::path path);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

 private:
  friend class Journal;
  void add(std::string_view bytes);

  std::filesystem::path path_;
  std::unique_ptr<File> file_;
  std::size_t size_ = 0;
};

// The right to write one world's journal. Among all the servers that share a folder, one holds it at a time.
// Calls throw StorageError.
class Journal {
 public:
  Journal(std::filesystem::path file, std::unique_ptr<File> lock) : path_(std::move(file)), lock_(std::move(lock)) {}
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool exists() const;
  // False until the first replace, and after any write has failed, since the file's end is then unknown.
  [[nodiscard]] bool can_append() const { return file_ != nullptr && is_sound_; }

  // It may run on another thread, beside `append`. Any earlier draft is of no more use.
  [[nodiscard]] std::unique_ptr<Draft> draft(std::string_view bytes) const;
  // With the draft, if there is one, and then the bytes. All or nothing, and on the disk when it returns.
  void replace(std::unique_ptr<Draft> start, std::string_view bytes);
  void append(std::string_view bytes, bool sync);
  // The same in two parts, with the wait for the disk between them. `rest` reaches the disk with the next append.
  void begin_append(std::string_view bytes);
  void finish_append(std::string_view rest);
  // In place of finish_append.
  void retract();
  [[nodiscard]] bool is_appending() const { return syncing_.valid(); }
  // Copies it to a new file beside it, with the label in its name, and returns that once it is on the disk.
  [[nodiscard]] std::filesystem::path copy_aside(const std::string& label) const;
  // With its copies.
  void remove();

 private:
  void check_still_owned() const;
  void write_or_retract(const std::function<void()>& write);

  std::filesystem::path path_;
  std::unique_ptr<File> lock_;
  std::unique_ptr<File> file_;
  std::size_t size_ = 0;
  bool is_sound_ = false;
  std::size_t begun_bytes_ = 0;
  std::future<void> syncing_;  // after the file, as it waits for a thread that uses that
};

// What can be told of a world without loading it.
struct StoredWorld {
  std::string id;  // empty if its journal is too damaged to say
  std::string file;
  std::uint64_t bytes = 0;
  std::int64_t written_unix_seconds = 0;
};

// The folder of journals, which several servers may share. Thread safe. Calls throw StorageError.
class StateDir {
 public:
  // Makes the folder if it is not there.
  explicit StateDir(const std::filesystem::path& folder);
  // It throws nothing.
  static void remove_if_empty(const std::filesystem::path& folder);

  [[nodiscard]] bool has_world(const std::string& id) const;
  // The file stems of its worlds.
  [[nodiscard]] std::set<std::string> stems() const;
  // Nothing if it has no such world.
  [[nodiscard]] std::optional<StoredWorld> describe(const std::string& stem) const;
  // If another server has the world, this asks for it and waits a little. Null if it has not let go by then.
  [[nodiscard]] std::unique_ptr<Journal> take(const std::string& id) const;
  // The file stems of the worlds that some server is waiting for.
  [[nodiscard]] std::set<std::string> wanted() const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path wanted_;
};

}  // namespace droveway
