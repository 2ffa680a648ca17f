#pragma once

#include <gmock/gmock.h>

#include "service/server/worlds.h"
#include "service/wire/encode_frame.h"
#include "tests/service/siege_game.h"
#include "tests/support/files.h"

namespace droveway {

inline auto fails_with(v1::Reason reason, const std::string& text = "") {
  return testing::Throws<CallError>(testing::AllOf(testing::Property(&CallError::reason, reason),
                                                   testing::Property(&CallError::what, testing::HasSubstr(text))));
}

// Dropping it is as abrupt as a crash.
struct Host {
  explicit Host(const std::string& folder, BackendKind kind = BackendKind::kCpu, std::uint64_t checkpoint_ticks = 20,
                Gpus* gpus = nullptr)
      : hosting({.backend = {.kind = kind, .threads = 1, .gpus = gpus},
                 .store = {.state_dir = folder, .checkpoint_ticks = checkpoint_ticks}}) {}

  std::shared_ptr<const Frame> step(const v1::StepRequest& request) {
    return worlds.find(request.world_id())->step(request, commands_of(request), [] {});
  }
  std::string reply_to(const v1::StepRequest& request) {
    std::string bytes;
    const auto frame = step(request);
    const Payload payload = encode_frame(*frame);
    for (const std::string_view piece : payload.pieces) bytes += piece;
    return bytes;
  }
  std::uint64_t play(const SiegeGame& game, std::uint64_t from, std::uint64_t to) {
    std::uint64_t hash = 0;
    for (std::uint64_t tick = from; tick < to; ++tick) hash = step(game.step(tick))->state_hash;
    return hash;
  }
  AgentColumns agents() {
    AgentColumns columns;
    worlds.find("w")->ask([] {}, [&](const World& world) { world.read_agents(columns); });
    return columns;
  }
  std::uint64_t rewind(std::uint64_t tick) {
    v1::RewindRequest request;
    request.set_tick(tick);
    return worlds.find("w")->rewind(request, [] {}).state_hash();
  }

  Hosting hosting;
  Worlds worlds{hosting};
};

class Store : public testing::Test {
 public:
  void store_ticks(std::uint64_t ticks) const {
    Host host(state);
    host.worlds.create("w", SiegeGame::world());
    host.play(game, 0, ticks);
  }
  void write_journal(const std::string& bytes) const { std::ofstream(journal, std::ios::binary) << bytes; }

  TempFolder folder;
  std::string state = folder.path("state");
  std::string journal = state + "/" + file_stem_of("w") + ".journal";
  SiegeGame game;
};

}  // namespace droveway
