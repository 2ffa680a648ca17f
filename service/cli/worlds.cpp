#include <fmt/chrono.h>
#include <fmt/format.h>

#include <set>

#include "service/cli/commands.h"
#include "service/store/state_dir.h"

namespace droveway {
namespace {

std::set<std::filesystem::path> state_folders(const WorldsOptions& options) {
  const std::filesystem::path home = default_state_home();
  if (options.state_dir.empty() && home.empty())
    throw std::runtime_error("neither XDG_STATE_HOME nor HOME is set, so give --state-dir");
  if (!options.state_dir.empty() || !options.listen.empty()) {
    const auto folder = options.state_dir.empty() ? default_state_dir(home, options.listen) : options.state_dir;
    if (!std::filesystem::is_directory(folder / "wanted"))
      throw std::runtime_error(fmt::format("{} is not a state folder", folder.string()));
    return {folder};
  }
  std::set<std::filesystem::path> folders;
  if (!std::filesystem::exists(home)) return folders;
  for (const auto& entry : std::filesystem::directory_iterator(home)) {
    if (std::filesystem::is_directory(entry.path() / "wanted")) folders.insert(entry.path());
  }
  return folders;
}

}  // namespace

void list_worlds(const WorldsOptions& options) {
  for (const std::filesystem::path& folder : state_folders(options)) {
    const StateDir state(folder);
    std::multiset<std::string> lines;  // the oldest first
    for (const std::string& stem : state.stems()) {
      const std::optional<StoredWorld> world = state.describe(stem);
      if (!world) continue;
      lines.insert(fmt::format("  {:%FT%TZ} {:>12} bytes  {}\n", fmt::gmtime(world->written_unix_seconds), world->bytes,
                               world->id.empty() ? "damaged: " + world->file : fmt::format("{:?}", world->id)));
    }
    if (!lines.empty()) fmt::print("{}\n{}", folder.string(), fmt::join(lines, ""));
  }
}

void delete_worlds(const WorldsOptions& options) {
  const std::set<std::filesystem::path> folders = state_folders(options);
  std::vector<std::pair<std::string, std::filesystem::path>> found;
  for (const std::string& id : std::set(options.ids.begin(), options.ids.end())) {
    const std::size_t before = found.size();
    for (const std::filesystem::path& folder : folders) {
      if (StateDir(folder).has_world(id)) found.emplace_back(id, folder);
    }
    if (found.size() == before + 1) continue;
    throw std::runtime_error(fmt::format(
        "nothing was deleted: {} {:?}",
        found.size() == before ? "there is no world" : "give --listen, as several addresses have a world", id));
  }
  for (const auto& [id, folder] : found) {
    const std::unique_ptr<Journal> journal = StateDir(folder).take(id);
    if (!journal) throw std::runtime_error(fmt::format("a server has {:?}, and has not let go of it; try again", id));
    journal->remove();
    fmt::print("deleted {:?}\n", id);
  }
}

}  // namespace droveway
