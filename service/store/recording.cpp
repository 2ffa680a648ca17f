#include "service/store/recording.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <chrono>

#include "host/world/world.h"
#include "service/log.h"
#include "service/store/journal_format.h"
#include "service/store/state_dir.h"

namespace droveway {

Recording::Recording(const std::filesystem::path& folder, const std::string& world_id) : world_id_(world_id) {
  constexpr std::size_t kStemLetters = 16;
  if (folder.empty()) return;
  const auto now =
      std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::system_clock::now().time_since_epoch());
  const std::string name = fmt::format("{}-{}.recording", file_stem_of(world_id).substr(0, kStemLetters), now.count());
  try {
    file_.emplace(folder / name, O_WRONLY | O_EXCL);
    file_->write(journal_header(kSimulationVersion));
    log_info("recording world", {{"world", world_id}, {"file", name}});
  } catch (const std::exception& error) {
    stop(error);
  }
}

void Recording::add(const v1::JournalEntry& entry) {
  if (!file_) return;
  try {
    std::string bytes;
    append_record(entry, bytes);
    file_->write(bytes);
  } catch (const std::exception& error) {
    stop(error);
  }
}

void Recording::stop(const std::exception& error) {
  file_.reset();
  log_error("stopped recording world", {{"world", world_id_}, {"error", error.what()}});
}

}  // namespace droveway
