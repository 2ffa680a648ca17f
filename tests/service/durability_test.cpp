// Snapshots, recordings, crashes and a full disk, on real server processes.

#include <sys/resource.h>

#include <csignal>
#include <random>
#include <thread>

#include "service/store/journal_format.h"
#include "service/store/state_dir.h"
#include "tests/service/client.h"
#include "tests/service/siege_game.h"
#include "tests/support/environment.h"
#include "tests/support/process.h"

namespace droveway {
namespace {

using testing::HasSubstr;

std::uint64_t play(const Client& client, const SiegeGame& game, std::uint64_t from, std::uint64_t to) {
  v1::StepResponse reply;
  for (std::uint64_t tick = from; tick < to; ++tick)
    EXPECT_THAT(client.step(game.step(tick), reply), has_code(grpc::OK));
  return reply.state_hash();
}

// In small chunks.
v1::Snapshot save(const Client& client, const std::string& id) {
  v1::SaveWorldRequest request;
  request.set_world_id(id);
  request.set_max_reply_bytes(1024);
  const auto context = client.new_context();
  const auto stream = client.stub->SaveWorld(context.get(), request);
  std::string bytes;
  for (v1::SaveWorldResponse message; stream->Read(&message);) bytes += message.chunk().data();
  v1::Snapshot snapshot;
  EXPECT_TRUE(stream->Finish().ok() && snapshot.ParseFromString(bytes));
  return snapshot;
}

class Durability : public testing::Test {
 public:
  [[nodiscard]] std::vector<std::string> keeping() const {
    return {"--state-dir", folder.path("state"), "--checkpoint-ticks", "35", "--threads", "1"};
  }

  // With no option but its address, which it keeps.
  std::unique_ptr<Process> start_plain(const std::string& variable) {
    auto server =
        std::make_unique<Process>("env", std::vector<std::string>{"-u", "XDG_STATE_HOME", "-u", "HOME", variable,
                                                                  droveway_program(), "serve", "--listen", address});
    address = server->line(0).substr(std::string_view("listening on ").size());
    return server;
  }

  TempFolder folder;
  SiegeGame game;
  std::string address = "127.0.0.1:0";
};

TEST_F(Durability, ByDefaultWorldsOutliveTheServerInAFolderForItsAddress) {
  for (const auto& [variable, place] : {std::pair<std::string, std::string>("XDG_STATE_HOME=", "/droveway/127.0.0.1_"),
                                        {"HOME=", "/.local/state/droveway/127.0.0.1_"}}) {
    const std::string home = folder.path("home");
    const std::unique_ptr<Process> first = start_plain(variable + home);
    ASSERT_THAT(Client(address).create("w", SiegeGame::world()), has_code(grpc::OK));
    play(Client(address), game, 0, 5);
    EXPECT_THAT(first->stop(SIGTERM).err, HasSubstr(home + place + address.substr(address.find(':') + 1)));
    const std::unique_ptr<Process> second = start_plain(variable + home);
    EXPECT_EQ(play(Client(address), game, 5, 6), game.hashes(6)[6]);
  }
}

TEST_F(Durability, TheCommandLineListsAndDeletesWorldsUnderARunningServer) {
  const std::string home = "XDG_STATE_HOME=" + folder.path("home");
  const auto worlds = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {home, droveway_program(), "worlds"});
    return Process("env", words).wait();
  };
  EXPECT_EQ(worlds({"list"}).out, "");
  const std::unique_ptr<Process> server = start_plain(home);
  const Client client(address);
  for (const char* id : {"w", "a\nb"}) ASSERT_THAT(client.create(id, SiegeGame::world()), has_code(grpc::OK));
  EXPECT_THAT(worlds({"list"}).out, testing::AllOf(HasSubstr("bytes  \"w\"\n"), HasSubstr(R"("a\nb")")));
  EXPECT_THAT(worlds({"delete", "w", "v"}).err, HasSubstr(R"(nothing was deleted: there is no world "v")"));
  EXPECT_EQ(worlds({"delete", "w", "--listen", address}).exit_code, 0);
  v1::StepResponse reply;
  wait_until([&] { return client.step(game.step(0), reply).error_code() == grpc::NOT_FOUND; });
  EXPECT_THAT(worlds({"list"}).out, testing::Not(HasSubstr("\"w\"")));
}

TEST_F(Durability, WithNowhereToWriteTheServerNamesBothWaysOut) {
  for (const std::string& variable : {std::string("HOME="), "XDG_STATE_HOME=" + folder.write("a-file", "")}) {
    EXPECT_THAT([&] { start_plain(variable); }, testing::ThrowsMessage<std::runtime_error>(testing::AllOf(
                                                    HasSubstr("--state-dir"), HasSubstr("--in-memory"))));
  }
}

TEST_F(Durability, InMemoryItSaysAtTheStartAndTheStopWhatIsLost) {
  ServerProcess server({"--in-memory"});
  ASSERT_THAT(Client(server.address).create("w", SiegeGame::world()), has_code(grpc::OK));
  EXPECT_THAT(server.process.stop(SIGTERM).err,
              testing::ContainsRegex("warning worlds are only in memory.*warning the worlds are lost.* worlds=1"));
}

TEST_F(Durability, ASnapshotFromAJamGoesOnInANewProcessForAThousandTicks) {
  v1::Snapshot snapshot;
  {
    const ServerProcess server;
    const Client client(server.address);
    ASSERT_THAT(client.create("w", SiegeGame::world()), has_code(grpc::OK));
    play(client, game, 0, 50);
    snapshot = save(client, "w");
  }
  const World saved(snapshot.data(), {.kind = BackendKind::kCpu, .threads = 1});
  ASSERT_GE(std::ranges::count_if(saved.inspector().routes(), &RouteInfo::is_awaited), 5);
  const std::vector<std::uint64_t> hashes = game.hashes(1050);
  EXPECT_EQ(snapshot.state_hash(), hashes[50]);
  const ServerProcess server;
  const Client client(server.address);
  EXPECT_THAT(client.restore("w", snapshot.data() + "x"), has_code(grpc::INVALID_ARGUMENT, "checksum"));
  EXPECT_THAT(client.restore("w", "x", std::uint64_t{1} << 32U),
              is_refused(grpc::RESOURCE_EXHAUSTED, v1::REASON_OVER_LIMIT));
  ASSERT_THAT(client.restore("w", snapshot.data()), has_code(grpc::OK));
  EXPECT_THAT(client.restore("w", snapshot.data()), has_code(grpc::ALREADY_EXISTS));
  for (std::uint64_t tick = 50; tick < 1050; ++tick) ASSERT_EQ(play(client, game, tick, tick + 1), hashes[tick + 1]);
}

// DROVEWAY_KILLS=100 is the soak.
TEST_F(Durability, KillsAtRandomMomentsLoseNoTickAndApplyNoneTwice) {
  const int kills = count_from_environment("DROVEWAY_KILLS", 5);
  std::mt19937 random(1);
  game.bystanders = 880;  // so that ticks are written after they run at first, and later before
  std::vector<std::uint64_t> hashes{0};
  for (int round = 0; round <= kills; ++round) {
    const std::unique_ptr<Process> server = start_plain("HOME=" + folder.path("home"));
    const Client client(address);
    if (round == 0) {
      ASSERT_THAT(client.create("w", SiegeGame::world()), has_code(grpc::OK));
    }
    // Loading takes longer than the killer waits, so only one kill in four may come during that.
    if (round % 4 != 0) hashes.push_back(play(client, game, hashes.size() - 1, hashes.size()));
    std::jthread killer;
    if (round < kills) {
      killer = std::jthread([id = server->id(), wait = std::chrono::microseconds(random() % 40'000)] {
        std::this_thread::sleep_for(wait);
        kill(id, SIGKILL);
      });
    }
    v1::StepResponse reply;
    for (int left = round < kills ? 1000 : 10; left > 0; --left) {
      const Ending ending = client.step(game.step(hashes.size() - 1), reply);
      if (round < kills && ending.error_code() == grpc::UNAVAILABLE) break;
      ASSERT_THAT(ending, has_code(grpc::OK));
      hashes.push_back(reply.state_hash());
    }
  }
  std::cout << kills << " kills in " << hashes.size() - 1 << " ticks\n";
  EXPECT_TRUE(hashes == game.hashes(hashes.size() - 1));
}

TEST_F(Durability, AFullDiskFailsTheCallAndTheSameCallWorksOnceThereIsRoom) {
  const std::vector<std::uint64_t> hashes = game.hashes(70);
  {
    const ServerProcess server(keeping());
    const Client client(server.address);
    ASSERT_THAT(client.create("w", SiegeGame::world()), has_code(grpc::OK));
    play(client, game, 0, 60);
    const auto allow_bytes = [&](rlim_t bytes) {
      const rlimit limit{bytes, RLIM_INFINITY};
      ASSERT_EQ(prlimit(server.process.id(), RLIMIT_FSIZE, &limit, nullptr), 0);
    };
    allow_bytes(std::filesystem::file_size(folder.path("state/" + file_stem_of("w") + ".journal")) + 20);
    v1::StepResponse reply;
    for (int tries = 0; tries < 3; ++tries) {
      EXPECT_THAT(client.step(SiegeGame{.seed = tries + 1}.step(60), reply),
                  is_refused(grpc::RESOURCE_EXHAUSTED, v1::REASON_STORAGE, "cannot write"));
    }
    allow_bytes(RLIM_INFINITY);
    EXPECT_EQ(play(client, game, 60, 65), hashes[65]);

    // Some whole ticks of this call fit, and must not come back.
    allow_bytes(std::filesystem::file_size(folder.path("state/" + file_stem_of("w") + ".journal")) + 1000);
    EXPECT_THAT(client.step(SiegeGame{.seed = 1}.step(65, 100), reply),
                is_refused(grpc::RESOURCE_EXHAUSTED, v1::REASON_STORAGE));
  }
  const ServerProcess server(keeping());
  EXPECT_EQ(play(Client(server.address), game, 65, 70), hashes[70]);
}

TEST_F(Durability, PastTheDiskQuotaNewWorldsAreRefusedAndTheOthersGoOn) {
  const ServerProcess server({"--max-disk", "8kB"});
  const Client client(server.address);
  ASSERT_THAT(client.create("w", SiegeGame::world()), has_code(grpc::OK));
  play(client, game, 0, 100);
  EXPECT_THAT(client.create("v", SiegeGame::world()),
              is_refused(grpc::RESOURCE_EXHAUSTED, v1::REASON_OVER_QUOTA, "--max-disk"));
  play(client, game, 100, 101);
  ASSERT_THAT(client.remove("w"), has_code(grpc::OK));
  EXPECT_THAT(client.create("v", SiegeGame::world()), has_code(grpc::OK));
}

TEST_F(Durability, ACleanStopEndsTheJournalInACheckpoint) {
  ServerProcess server(keeping());
  {
    const Client client(server.address);
    ASSERT_THAT(client.create("w", SiegeGame::world()), has_code(grpc::OK));
    play(client, game, 0, 7);
  }
  EXPECT_EQ(server.process.stop(SIGTERM).exit_code, 0);
  std::ifstream file(folder.path("state/" + file_stem_of("w") + ".journal"), std::ios::binary);
  JournalReader reader(file);
  v1::JournalEntry last;
  while (const auto entry = reader.next()) last = *entry;
  EXPECT_TRUE(last.has_checkpoint());
  EXPECT_EQ(last.at_tick(), 7U);
}

TEST_F(Durability, ReplayChecksARecordingThroughARewindAndNamesTheFirstTickThatDiffers) {
  {
    const ServerProcess server({"--record-dir", folder.path("recordings")});
    const Client client(server.address);
    ASSERT_THAT(client.create("w", SiegeGame::world()), has_code(grpc::OK));
    play(client, game, 0, 30);
    play(client, {.seed = 1}, 30, 40);
    ASSERT_THAT(client.call(&Client::Stub::Rewind, from_json<v1::RewindRequest>(R"({"world_id": "w", "tick": 30})")),
                has_code(grpc::OK));
    play(client, game, 30, 60);
  }
  const std::string file = std::filesystem::directory_iterator(folder.path("recordings"))->path();
  const Outcome same = run_droveway({"replay", file, "--html", folder.path("run.html")});
  EXPECT_EQ(same.exit_code, 0) << same.err;
  EXPECT_THAT(same.out, HasSubstr(fmt::format("70 ticks replayed, to tick 60 and hash {:016x}", game.hashes(60)[60])));
  EXPECT_THAT(contents_of(folder.path("run.html")), HasSubstr("<canvas"));

  for (const std::uint32_t version : {kSimulationVersion, kSimulationVersion + 1}) {
    std::ifstream in(file, std::ios::binary);
    JournalReader reader(in);
    std::string changed = journal_header(version);
    while (auto entry = reader.next()) {
      if (entry->at_tick() == 17) entry->mutable_tick()->clear_commands();
      append_record(*entry, changed);
    }
    const Outcome other = run_droveway({"replay", folder.write("changed", changed)});
    EXPECT_EQ(other.exit_code, version == kSimulationVersion ? 1 : 0);
    EXPECT_THAT(other.err + other.out, HasSubstr("first differs at tick 17"));
    EXPECT_EQ(other.err.starts_with("It was recorded under simulation version"), version != kSimulationVersion);
  }
  EXPECT_THAT(run_droveway({"replay", folder.write("text", "hello")}).err, HasSubstr("not a journal or recording"));
}

TEST_F(Durability, ReplaySaysFirstThatARecordingOfFormat1HadOtherRulesAndPlaysItThroughItsRewind) {
  const Outcome old = run_droveway({"replay", DROVEWAY_FIXTURES "/format-1/game.recording"});
  EXPECT_EQ(old.exit_code, 0) << old.err;
  EXPECT_THAT(old.err, testing::StartsWith("It was recorded under simulation version 1,"));
  EXPECT_THAT(old.out, testing::StartsWith("80 ticks replayed, to tick 75"));
}

}  // namespace
}  // namespace droveway
