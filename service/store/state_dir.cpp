#include "service/store/state_dir.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <openssl/sha.h>

#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <thread>

#include "service/store/journal_format.h"

namespace droveway {
namespace {

namespace fs = std::filesystem;

fs::path with_extension(fs::path path, const char* extension) { return path.replace_extension(extension); }

void check(const std::error_code& error, std::string_view action) {
  if (error) throw StorageError(fmt::format("cannot {}: {}", action, error.message()));
}

bool is_in_folder(const fs::path& path) {
  std::error_code error;
  const bool found = fs::exists(path, error);
  check(error, "look in the state folder");
  return found;
}

void try_to_remove(const fs::path& path) {
  std::error_code ignored;
  fs::remove(path, ignored);
}

}  // namespace

std::string file_stem_of(const std::string& world_id) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(world_id.data()), world_id.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

// As the XDG Base Directory Specification has it, a relative path counts as none.
fs::path default_state_home() {
  const auto folder_in = [](const char* variable) {
    const char* const value = std::getenv(variable);
    return value != nullptr && *value == '/' ? fs::path(value) : fs::path();
  };
  if (const fs::path state = folder_in("XDG_STATE_HOME"); !state.empty()) return state / "droveway";
  const fs::path home = folder_in("HOME");
  return home.empty() ? home : home / ".local/state/droveway";
}

fs::path default_state_dir(const fs::path& home, std::string address) {
  std::ranges::replace_if(address, [](char letter) { return letter == ':' || letter == '/'; }, '_');
  return home / address;
}

// Always a new file, since a server that has lost the world may still have the old one open.
Draft::Draft(fs::path path) : path_(std::move(path)) {
  try_to_remove(path_);
  file_ = std::make_unique<File>(path_, O_WRONLY | O_EXCL);
}

Draft::~Draft() {
  if (file_ && file_->has_its_name()) try_to_remove(path_);
}

void Draft::add(std::string_view bytes) {
  file_->write(bytes);
  file_->sync();
  size_ += bytes.size();
}

// Whoever waits on this lock finds that it has lost its name, and makes a new one.
Journal::~Journal() {
  if (lock_->has_its_name()) try_to_remove(with_extension(path_, ".lock"));
}

bool Journal::exists() const { return is_in_folder(path_); }

// A network file system can take the lock from a server that it has lost touch with. The next owner starts by replacing
// the lock's file, so this one finds out before it tells a caller that anything is stored.
void Journal::check_still_owned() const {
  if (lock_->has_its_name() && (file_ == nullptr || file_->has_its_name())) return;
  throw StorageError(fmt::format("{} has been removed, or taken by another server", path_.filename().string()));
}

std::unique_ptr<Draft> Journal::draft(std::string_view bytes) const {
  check_still_owned();
  auto next = std::make_unique<Draft>(with_extension(path_, ".draft"));
  next->add(bytes);
  return next;
}

void Journal::replace(std::unique_ptr<Draft> start, std::string_view bytes) {
  if (start) {
    start->add(bytes);
  } else {
    start = draft(bytes);
  }
  check_still_owned();
  if (!start->file_->has_its_name()) throw StorageError("the draft of " + path_.filename().string() + " has gone");
  is_sound_ = false;
  file_.reset();
  start->file_->rename(path_);
  file_ = std::move(start->file_);
  size_ = start->size_;
  is_sound_ = true;
}

void Journal::append(std::string_view bytes, bool sync) {
  write_or_retract([&] {
    file_->write(bytes);
    if (sync) file_->sync();
  });
  size_ += bytes.size();
}

void Journal::begin_append(std::string_view bytes) {
  write_or_retract([&] {
    file_->write(bytes);
    syncing_ = std::async(std::launch::async, &File::sync, file_.get());
  });
  begun_bytes_ = bytes.size();
}

void Journal::finish_append(std::string_view rest) {
  write_or_retract([&] {
    syncing_.get();
    file_->write(rest);
  });
  size_ += begun_bytes_ + rest.size();
}

void Journal::write_or_retract(const std::function<void()>& write) {
  try {
    write();
    check_still_owned();
  } catch (const std::exception&) {
    retract();
    throw;
  }
}

// Or ticks that were undone would come back with the next load.
void Journal::retract() {
  syncing_ = {};
  is_sound_ = false;
  file_->try_to_cut(size_);
}

fs::path Journal::copy_aside(const std::string& label) const {
  check_still_owned();
  fs::path copy = fmt::format("{}.{}", path_.string(), label);
  for (int number = 2; is_in_folder(copy); ++number) copy = fmt::format("{}.{}-{}", path_.string(), label, number);
  Draft next(with_extension(path_, ".draft"));
  std::error_code error;
  fs::copy_file(path_, next.path_, fs::copy_options::overwrite_existing, error);
  check(error, "keep a copy of " + path_.filename().string());
  next.file_->sync();
  next.file_->rename(copy);
  next.file_.reset();
  return copy;
}

void Journal::remove() {
  check_still_owned();
  std::error_code error;
  fs::remove(path_, error);
  check(error, "remove a journal");
  file_.reset();
  try_to_remove(with_extension(path_, ".draft"));
  const std::string copy_start = path_.string() + '.';
  for (fs::directory_iterator entry(path_.parent_path(), error), end; entry != end; entry.increment(error)) {
    if (entry->path().string().starts_with(copy_start)) try_to_remove(entry->path());
  }
  sync_folder(path_.parent_path());
}

StateDir::StateDir(const fs::path& folder) : folder_(fs::absolute(folder)), wanted_(folder_ / "wanted") {
  std::error_code error;
  fs::create_directories(wanted_, error);
  check(error, "make the state folder " + folder.string());
  if (access(folder_.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  check(error, "write in the state folder " + folder.string());
}

void StateDir::remove_if_empty(const fs::path& folder) {
  std::error_code error;
  if (std::distance(fs::directory_iterator(folder, error), {}) != 1) return;
  try_to_remove(folder / "wanted");
  try_to_remove(folder);
}

bool StateDir::has_world(const std::string& id) const {
  return is_in_folder(folder_ / (file_stem_of(id) + ".journal"));
}

std::set<std::string> StateDir::stems() const {
  std::set<std::string> found;
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error), end; entry != end; entry.increment(error)) {
    if (entry->path().extension() == ".journal") found.insert(entry->path().stem());
  }
  check(error, "list the state folder");
  return found;
}

std::optional<StoredWorld> StateDir::describe(const std::string& stem) const {
  const fs::path path = folder_ / (stem + ".journal");
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) return {};
  std::ifstream file(path, std::ios::binary);
  const std::string id = read_world_id(file);
  return StoredWorld{file_stem_of(id) == stem ? id : "", path.filename(), static_cast<std::uint64_t>(facts.st_size),
                     facts.st_mtime};
}

std::unique_ptr<Journal> StateDir::take(const std::string& id) const {
  constexpr std::chrono::milliseconds kPause{10};
  constexpr int kTries = 200;
  const std::string stem = file_stem_of(id);
  std::unique_ptr<Journal> journal;
  for (int tries = 0; tries < kTries && !journal; ++tries) {
    auto lock = std::make_unique<File>(folder_ / (stem + ".lock"), O_WRONLY);
    if (lock->try_lock() && lock->has_its_name()) {
      auto own = std::make_unique<File>(folder_ / (stem + ".next-lock"), O_WRONLY);
      if (!own->try_lock()) continue;
      own->rename(folder_ / (stem + ".lock"));
      journal = std::make_unique<Journal>(folder_ / (stem + ".journal"), std::move(own));
    } else {
      const File request(wanted_ / stem, O_WRONLY);
      std::this_thread::sleep_for(kPause);
    }
  }
  try_to_remove(wanted_ / stem);
  return journal;
}

std::set<std::string> StateDir::wanted() const {
  std::set<std::string> stems;
  std::error_code error;
  for (fs::directory_iterator entry(wanted_, error), end; entry != end; entry.increment(error))
    stems.insert(entry->path().filename());
  check(error, "list the state folder");
  return stems;
}

}  // namespace droveway
