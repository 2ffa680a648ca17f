#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include "host/world/choose_backend.h"
#include "service/cli/commands.h"
#include "service/cli/output_file.h"
#include "service/store/stored_tick.h"
#include "service/viewer/replay_page.h"
#include "service/viewer/replay_writer.h"

namespace droveway {
namespace {

struct Outline {
  JournalVersions versions;
  std::uint64_t first_tick = 0;
  std::vector<std::size_t> lasting;  // the places among the entries of the ticks that no rewind undid
};

template <class Visit>
void read_entries(const std::filesystem::path& file, const Visit& visit) {
  std::ifstream in(file, std::ios::binary);
  if (!in)
    throw InputError(Refusal::kInvalidValue,
                     "it cannot be opened. Give a file from serve's --record-dir or --state-dir");
  JournalReader reader(in);
  for (std::size_t place = 0; const std::optional<v1::JournalEntry> entry = reader.next(); ++place) {
    if (!visit(*entry, place, reader)) return;
  }
}

Outline outline_of(const std::filesystem::path& file) {
  Outline outline;
  read_entries(file, [&](const v1::JournalEntry& entry, std::size_t place, const JournalReader& reader) {
    if (place == 0) outline = {reader.versions(), entry.at_tick()};
    outline.first_tick = std::min(outline.first_tick, entry.at_tick());
    if (entry.has_tick()) outline.lasting.push_back(place);
    outline.lasting.resize(std::min<std::size_t>(outline.lasting.size(), entry.at_tick() - outline.first_tick));
    return true;
  });
  return outline;
}

// Steps a world through a file's entries, and keeps the first difference from its hashes.
class Rerun {
 public:
  Rerun(const Outline& outline, const BackendOptions& backend, bool draws)
      : outline_(outline), backend_(backend), draws_(draws) {}

  void take(const v1::JournalEntry& entry, std::size_t place) {
    if (entry.has_checkpoint() && (!world_ || entry.at_tick() != world_->tick())) {
      world_ = std::make_unique<World>(entry.checkpoint().snapshot(), backend_);
      if (draws_ && !replay_writer_)
        replay_writer_.emplace(settings_ = world_->settings(), outline_.lasting.size(), ReplayLimits{},
                               outline_.first_tick);
    }
    if (!entry.has_tick()) return;
    const StoredTick stored(entry.tick(), outline_.versions);
    const StepResult& step = stored.play(*world_);
    ++ticks_;
    if (replay_writer_ && std::ranges::binary_search(outline_.lasting, place))
      replay_writer_->add_tick(stored.commands(), step, *world_);
    if (difference_.empty() && !entry.tick().is_ahead() && step.state_hash != entry.tick().state_hash()) {
      difference_ = fmt::format("the hash first differs at tick {}: {:016x} was recorded, and this run gives {:016x}",
                                entry.at_tick(), entry.tick().state_hash(), step.state_hash);
    }
  }

  [[nodiscard]] const World& world() const { return *world_; }
  [[nodiscard]] std::uint64_t ticks() const { return ticks_; }
  [[nodiscard]] const std::string& difference() const { return difference_; }
  [[nodiscard]] std::string page(const std::string& title) const {
    const std::vector<Figure> figures = {{"Ticks", fmt::format("{} to {}", outline_.first_tick, world_->tick())},
                                         {"State hash", fmt::format("{:016x}", world_->state_hash())},
                                         {"Hashes", difference_.empty() ? "as recorded" : "not as recorded"}};
    return replay_writer_ ? replay_page(replay_writer_->bytes(title, figures)) : "";
  }

 private:
  const Outline& outline_;
  BackendOptions backend_;
  bool draws_;
  std::unique_ptr<World> world_;
  WorldSettings settings_;
  std::optional<ReplayWriter> replay_writer_;
  std::uint64_t ticks_ = 0;
  std::string difference_;
};

void replay_file(const ReplayOptions& options) {
  const Outline outline = outline_of(options.recording);
  const bool is_comparable = outline.versions.has_our_rules();
  if (!is_comparable) {
    fmt::print(stderr,
               "It was recorded under simulation version {}, and this release has version {}. It is played under "
               "this release's rules, so hashes and places may differ.\n",
               outline.versions.simulation, kSimulationVersion);
  }
  std::optional<OutputFile> html;
  if (!options.html.empty()) {
    if (outline.lasting.empty()) throw InputError(Refusal::kInvalidValue, "it has no tick for --html to show");
    html.emplace(options.html);
  }
  Rerun rerun(outline, choose_backend(options.backend).options, html.has_value());
  read_entries(options.recording,
               [&](const v1::JournalEntry& entry, std::size_t place, const JournalReader& /*reader*/) {
                 rerun.take(entry, place);
                 return html || !is_comparable || rerun.difference().empty();
               });
  if (html) {
    html->write(rerun.page(options.recording.stem()));
    html->close();
  }
  if (is_comparable && !rerun.difference().empty()) throw InputError(Refusal::kInvalidValue, rerun.difference());
  fmt::print("{} ticks replayed, to tick {} and hash {:016x}; {}\n", rerun.ticks(), rerun.world().tick(),
             rerun.world().state_hash(), rerun.difference().empty() ? "every hash is as recorded" : rerun.difference());
}

}  // namespace

void replay(const ReplayOptions& options) {
  check_outputs_are_separate({options.recording}, {options.html});
  try {
    replay_file(options);
  } catch (const InputError& error) {
    throw InputError(error.refusal(), fmt::format("{}: {}", options.recording.string(), error.what()));
  }
}

}  // namespace droveway
