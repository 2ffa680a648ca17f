// Journals and rewinding, on a table of worlds in this process.

#include <fcntl.h>
#include <gmock/gmock.h>

#include "service/store/journal_format.h"
#include "tests/service/store_fixture.h"
#include "tests/simt/runtime.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace droveway {
namespace {

using testing::HasSubstr;

TEST_F(Store, TheLastTwoStepsGetTheSameRepliesAfterARestartOnAnyTick) {
  std::vector<std::string> replies;
  Host(state).worlds.create("w", SiegeGame::world());
  for (std::uint64_t call = 0; call < 25; ++call) {
    Host host(state);
    for (std::uint64_t again = call < 2 ? 0 : call - 2; again < call; ++again) {
      ASSERT_TRUE(host.reply_to(game.step(3 * again, 3)) == replies[again]) << call;
    }
    replies.push_back(host.reply_to(game.step(3 * call, 3)));
    if (call % 4 == 3) host.worlds.halt();
  }
}

TEST_F(Store, AJournalStaysAsShortAsItsCheckpointsAllow) {
  store_ticks(200);
  std::ifstream file(journal, std::ios::binary);
  EXPECT_EQ(JournalReader(file).next().value_or(v1::JournalEntry()).at_tick(), 160U);
}

// Checkpoints this far apart are written ahead, on another thread, and start the journal 32 ticks later.
class WrittenAhead : public Store {
 public:
  void SetUp() override { host->worlds.create("w", SiegeGame::world()); }
  [[nodiscard]] std::uint64_t first_stored_tick() const {
    std::ifstream file(journal, std::ios::binary);
    return JournalReader(file).next().value_or(v1::JournalEntry()).at_tick();
  }
  void expect_a_restart_to_go_on_from(std::uint64_t tick) {
    host.reset();
    EXPECT_FALSE(std::filesystem::exists(draft));
    EXPECT_EQ(Host(state).play(game, tick, tick + 1), game.hashes(tick + 1).back());
  }

  std::optional<Host> host{std::in_place, state, BackendKind::kCpu, 40};
  std::string draft = state + "/" + file_stem_of("w") + ".draft";
};

TEST_F(WrittenAhead, ACheckpointStartsTheJournalOnceNoRewindCanPassIt) {
  host->play(game, 0, 71);
  EXPECT_EQ(first_stored_tick(), 0U);
  wait_until([&] { return std::filesystem::exists(draft); });
  std::filesystem::create_hard_link(draft, folder.path("written"));
  host->play(game, 71, 75);
  EXPECT_EQ(first_stored_tick(), 40U);
  EXPECT_TRUE(std::filesystem::equivalent(journal, folder.path("written")));
  expect_a_restart_to_go_on_from(75);
}

TEST_F(WrittenAhead, ACheckpointThatIsRewoundNeverReachesTheJournal) {
  host->play(game, 0, 35);
  host->play({.seed = 3}, 35, 40);
  host->rewind(35);
  const std::uint64_t hash = host->play(game, 35, 41);
  host->play(game, 41, 42);
  EXPECT_EQ(host->rewind(41), hash);
  host->play(game, 41, 80);
  EXPECT_EQ(first_stored_tick(), 40U);
  expect_a_restart_to_go_on_from(80);
}

TEST_F(WrittenAhead, ACheckpointThatIsRemovedMeanwhileLosesNoTick) {
  host->play(game, 0, 40);
  wait_until([&] { return std::filesystem::remove(draft); });
  host->play(game, 40, 75);
  expect_a_restart_to_go_on_from(75);
}

TEST_F(WrittenAhead, AWorldThatIsDeletedMeanwhileLeavesNoFile) {
  host->play(game, 0, 40);
  host->worlds.remove("w", {});
  EXPECT_EQ(std::distance(std::filesystem::recursive_directory_iterator(state), {}), 1);  // the folder "wanted"
}

TEST_F(Store, ATornEndIsDroppedAndItsTickCanBeSentAgain) {
  store_ticks(4);
  const std::size_t whole_ticks = contents_of(journal).size();
  Host(state).play(game, 4, 5);
  const std::string bytes = contents_of(journal);
  const std::uint64_t hash = game.hashes(5)[5];
  for (std::size_t kept = whole_ticks; kept < bytes.size() - 8; kept += 7) {
    for (const bool zeros : {false, true}) {
      const std::size_t from = zeros && kept < whole_ticks + 12 ? whole_ticks : kept;
      write_journal(bytes.substr(0, from) + std::string(zeros ? bytes.size() - from : 0, '\0'));
      Host host(state);
      ASSERT_EQ(host.worlds.find("w")->first_tick(), 4U) << kept;
      ASSERT_EQ(host.play(game, 4, 5), hash);
    }
  }
}

TEST_F(Store, AJournalThatHasLostItsEndIsKeptUntilItsWorldIsDeleted) {
  store_ticks(4);
  const std::string cut = contents_of(journal).substr(0, contents_of(journal).size() - 20);
  for (const char* const label : {".damaged-at-3", ".damaged-at-3-2"}) {
    write_journal(cut);
    Host(state).play(game, 3, 5);
    EXPECT_TRUE(contents_of(journal + label) == cut);
  }
  Host(state).worlds.remove("w", {});
  EXPECT_EQ(std::distance(std::filesystem::recursive_directory_iterator(state), {}), 1);  // the folder "wanted"
}

// Large enough that each tick is written before it runs.
class WrittenBefore : public Store {
 public:
  void SetUp() override {
    host->worlds.create("w", SiegeGame::world());
    host->play({.bystanders = 1000}, 0, 1);
  }

  std::optional<Host> host{std::in_place, state};
};

TEST_F(WrittenBefore, ATickWhoseOutcomeNeverReachedTheDiskIsThereWithItsReply) {
  const std::string reply = host->reply_to(game.step(1));
  host.reset();
  const std::string whole = contents_of(journal);
  const auto last_entry = [&] {
    std::ifstream file(journal, std::ios::binary);
    JournalReader reader(file);
    v1::JournalEntry last;
    while (const auto entry = reader.next()) last = *entry;
    return last;
  };
  EXPECT_NE(last_entry().tick().state_hash(), 0U);
  write_journal(whole.substr(0, whole.size() - 10));
  ASSERT_TRUE(last_entry().tick().is_ahead());
  for (int restart = 0; restart < 2; ++restart) {
    Host again(state);
    EXPECT_EQ(again.worlds.find("w")->first_tick(), 2U);
    EXPECT_TRUE(again.reply_to(game.step(1)) == reply);
  }
}

TEST_F(WrittenBefore, ATickThatIsUndoneDoesNotComeBack) {
  v1::StepRequest cramped = game.step(1);
  cramped.set_max_reply_bytes(100);
  EXPECT_THAT([&] { host->step(cramped); }, fails_with(v1::REASON_OVER_LIMIT));
  host.emplace(state);
  EXPECT_EQ(host->worlds.find("w")->first_tick(), 1U);
  EXPECT_THAT([&] { host->step(cramped); }, fails_with(v1::REASON_OVER_LIMIT));
  const std::uint64_t hash = host->play({.seed = 2}, 1, 4);
  host.emplace(state);
  EXPECT_EQ(host->play({.seed = 2}, 3, 4), hash);
}

TEST_F(Store, ADamagedJournalIsReportedAndKept) {
  store_ticks(4);
  const std::string bytes = contents_of(journal);
  for (std::size_t place = 0; place < bytes.size(); place += 13) {
    std::string flipped = bytes;
    flipped[place] ^= 0x10;
    write_journal(flipped);
    Host host(state);
    ASSERT_THAT([&] { host.play(game, 4, 5); }, fails_with(v1::REASON_DAMAGED, ".journal")) << place;
    ASSERT_THAT([&] { host.worlds.create("w", SiegeGame::world()); }, fails_with(v1::REASON_WORLD_EXISTS));
    ASSERT_TRUE(contents_of(journal) == flipped);
  }
}

// The entries of a journal under a new header, with every hash changed.
std::string with_other_hashes(const std::string& file, std::uint32_t simulation_version) {
  std::ifstream in(file, std::ios::binary);
  JournalReader reader(in);
  std::string bytes = journal_header(simulation_version);
  while (auto entry = reader.next()) {
    if (entry->has_tick()) entry->mutable_tick()->set_state_hash(1);
    append_record(*entry, bytes);
  }
  return bytes;
}

TEST_F(Store, HashesThatDoNotComeOutAreDamageUnlessTheSimulationVersionDiffers) {
  store_ticks(4);
  write_journal(with_other_hashes(journal, kSimulationVersion));
  EXPECT_THAT([&] { Host(state).play(game, 4, 5); }, fails_with(v1::REASON_DAMAGED, "tick 1 "));
  write_journal(with_other_hashes(journal, kSimulationVersion + 1));
  EXPECT_EQ(Host(state).play(game, 4, 5), game.hashes(5)[5]);
}

TEST_F(Store, KeepsATicksCommandsAsTheBytesThatTheyCameIn) {
  // A stop for a group that is named twice, with a field that nobody knows. Parsing it would change both.
  const std::string command("\x32\x08\x0a\x06\x0a\x01x\x0a\x01y\xf8\x7f\x01");
  v1::StepRequest request;
  TickCommands commands = parse_request(field_header(v1::StepRequest::kCommandsFieldNumber, 13) + command, request);
  EXPECT_EQ(request.commands_size(), 0);
  Host host(state);
  host.worlds.create("w", SiegeGame::world());
  EXPECT_THAT(host.worlds.find("w")->step(request, std::move(commands), [] {})->results.at(0).message,
              HasSubstr(R"(stop.agents.group: there is no group "y")"));

  std::ifstream file(journal, std::ios::binary);
  JournalReader reader(file);
  reader.next();
  const v1::JournalEntry::Tick tick = reader.next().value_or(v1::JournalEntry()).tick();
  EXPECT_EQ(tick.commands(), "\x0a\x0d" + command);
  EXPECT_THAT(tick.refused(), testing::ElementsAre(0));
  EXPECT_THAT(tick.refusals(), testing::ElementsAre(v1::REFUSAL_UNKNOWN_ID));
}

TEST_F(Store, TheEpochTheClockAndTheSequenceOutliveTheServer) {
  auto commands = from_json<v1::SendCommandsRequest>(R"({"epoch": 1, "sequence": 5})");
  {
    Host host(state);
    host.worlds.create("w", SiegeGame::world());
    const auto match = host.worlds.find("w");
    match->claim();
    match->set_clock(from_json<v1::SetClockRequest>(R"({"epoch": 1, "free_running": true})"));
    match->send_commands(commands, {});
  }
  Host host(state);
  EXPECT_THAT([&] { host.play(game, 0, 1); }, fails_with(v1::REASON_WRONG_EPOCH));
  EXPECT_THAT([&] { host.worlds.find("w")->send_commands(commands, {}); }, fails_with(v1::REASON_WRONG_SEQUENCE));
  commands.set_sequence(6);
  EXPECT_GE(host.worlds.find("w")->send_commands(commands, {}).tick(), 1U);
}

TEST_F(Store, ADeletedWorldLeavesNoFileAndAnIdIsNeverAPath) {
  Host host(state);
  host.worlds.create("../escaped", SiegeGame::world());
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path("")), {}), 1);
  host.worlds.remove("../escaped", {});
  EXPECT_THAT([&] { host.worlds.find("../escaped"); }, fails_with(v1::REASON_UNKNOWN_WORLD));
  EXPECT_EQ(std::distance(std::filesystem::recursive_directory_iterator(state), {}), 1);  // the folder "wanted"
}

TEST_F(Store, AnIdleWorldGivesBackItsQuotasAndGoesOnAtItsNextCall) {
  Host host(state);
  host.worlds.create("w", SiegeGame::world());
  host.play(game, 0, 29);
  const std::string last_reply = host.reply_to(game.step(29));
  host.worlds.expire_idle(Worlds::Clock::now() + std::chrono::hours(2));
  EXPECT_EQ(host.hosting.worlds.used() + host.hosting.agents.used() + host.hosting.map_cells.used(), 0U);
  EXPECT_THAT([&] { host.worlds.create("w", SiegeGame::world()); }, fails_with(v1::REASON_WORLD_EXISTS));
  EXPECT_TRUE(host.reply_to(game.step(29)) == last_reply);
  EXPECT_EQ(host.play(game, 30, 40), game.hashes(40)[40]);

  host.worlds.expire_idle(Worlds::Clock::now() + std::chrono::hours(2));
  host.worlds.remove("w", {});
  EXPECT_FALSE(std::filesystem::exists(journal));
}

TEST_F(Store, WorldsAreListedInPagesWhetherLoadedStoredOldOrDamaged) {
  for (const char* id : {"stored", "damaged"}) Host(state).worlds.create(id, SiegeGame::world());
  std::ofstream(state + "/" + file_stem_of("damaged") + ".journal") << "spoilt";
  write_journal(contents_of(DROVEWAY_FIXTURES "/format-1/world-1.journal"));
  Host host(state);
  host.worlds.create("loaded", SiegeGame::world());
  host.play({.id = "loaded"}, 0, 3);
  std::map<std::string, std::uint64_t> ticks;
  v1::ListWorldsRequest request;
  request.set_page_size(3);
  for (const int count : {3, 1}) {
    const v1::ListWorldsResponse page = host.worlds.list(request, [](const std::string&) { return true; });
    ASSERT_EQ(page.worlds_size(), count);
    for (const v1::WorldSummary& world : page.worlds()) {
      ticks[world.world_id()] = world.tick();
      EXPECT_EQ(world.stored_bytes(), contents_of(state + "/" + world.file()).size());
    }
    request.set_page_token(page.next_page_token());
  }
  EXPECT_EQ(request.page_token(), "");
  EXPECT_EQ(ticks, (std::map<std::string, std::uint64_t>{{"", 0}, {"loaded", 3}, {"stored", 0}, {"w", 0}}));
  EXPECT_EQ(host.hosting.worlds.used(), 1U);
}

TEST_F(Store, TwoServersPassAWorldBackAndForth) {
  std::array hosts{std::make_unique<Host>(state), std::make_unique<Host>(state)};
  hosts[0]->worlds.create("w", SiegeGame::world());
  EXPECT_THAT([&] { hosts[1]->worlds.create("w", SiegeGame::world()); }, fails_with(v1::REASON_WORLD_EXISTS));
  const std::vector<std::uint64_t> hashes = game.hashes(40);
  for (std::uint64_t turn = 0; turn < 4; ++turn) {
    const std::shared_ptr<Match> left = hosts[turn % 2]->worlds.find("w");
    ASSERT_EQ(hosts[1 - turn % 2]->play(game, 10 * turn, 10 * turn + 10), hashes[10 * turn + 10]);
    EXPECT_THAT([&] { left->step(game.step(10 * turn), {}, [] {}); }, fails_with(v1::REASON_WORLD_MOVING));
  }
}

TEST_F(Store, AServerThatHasLostItsLockAcknowledgesNothing) {
  Host stale(state);
  stale.worlds.create("w", SiegeGame::world());
  stale.play(game, 0, 3);
  std::filesystem::remove(state + "/" + file_stem_of("w") + ".lock");
  Host next(state);
  next.play(game, 3, 6);
  const std::string stored = contents_of(journal);
  for (int tries = 0; tries < 2; ++tries) EXPECT_THROW(stale.play(game, 3, 4), StorageError);
  EXPECT_TRUE(contents_of(journal) == stored);
}

TEST_F(Store, TakingAWorldFencesOutWhoeverHadItsLockBeforeTheJournalIsRead) {
  const StateDir shared(state);
  const File lost(state + "/" + file_stem_of("w") + ".lock", O_WRONLY);
  const std::unique_ptr<Journal> taken = shared.take("w");
  EXPECT_TRUE(taken != nullptr && !lost.has_its_name());
}

TEST_F(Store, AWorldThatCannotBeLoadedCanBeDeleted) {
  store_ticks(1);
  write_journal("spoilt");
  Host(state).worlds.remove("w", {});
  EXPECT_FALSE(std::filesystem::exists(journal));
}

TEST_F(Store, StoppingAgainWithNoNewTickAddsNothing) {
  store_ticks(3);
  std::set<std::size_t> sizes;
  for (int stop = 0; stop < 3; ++stop) {
    Host host(state);
    host.worlds.find("w");
    host.worlds.halt();
    sizes.insert(contents_of(journal).size());
  }
  EXPECT_EQ(sizes.size(), 1U);
}

TEST_F(Store, EventsBeforeARewindIntoALongStepAreNotSentAgainAfterARestart) {
  {
    Host host(state);
    host.worlds.create("w", SiegeGame::world());
    host.step(game.step(0, 10));
    host.rewind(5);
  }
  const auto frame = Host(state).step(game.step(5));
  ASSERT_EQ(frame->events.size(), 1U);
  EXPECT_EQ(frame->events[0]->tick, 6U);
}

TEST_F(Store, ARewoundWorldTakesOtherCommandsAndStaysRewoundAfterARestart) {
  const std::vector<std::uint64_t> hashes = game.hashes(100);
  const SiegeGame other{.seed = 3};
  {
    Host host(state);
    host.worlds.create("w", SiegeGame::world());
    host.play(game, 0, 68);
    EXPECT_NE(host.play(other, 68, 100), hashes[100]);
    EXPECT_THAT([&] { host.rewind(101); }, fails_with(v1::REASON_WRONG_TICK));
    EXPECT_THAT([&] { host.rewind(59); }, fails_with(v1::REASON_WRONG_TICK, "60 to 100"));
    EXPECT_EQ(host.rewind(68), hashes[68]);
    EXPECT_EQ(host.rewind(68), hashes[68]);
    EXPECT_EQ(host.play(game, 68, 75), hashes[75]);
    EXPECT_EQ(host.rewind(71), hashes[71]);
  }
  EXPECT_EQ(Host(state).play(game, 71, 100), hashes[100]);
}

TEST_F(Store, AWorldThatHasRewoundPlaysFewTicksAgainForAShortRewind) {
  const std::vector<std::uint64_t> hashes = game.hashes(80);
  const SiegeGame other{.seed = 3};
  Host host("", BackendKind::kCuda, 300);
  host.worlds.create("w", SiegeGame::world());
  host.play(game, 0, 41);
  std::uint64_t now = 40;
  ASSERT_EQ(host.rewind(now), hashes[now]);
  for (const std::uint64_t back : {1, 2, 7, 4, 13}) {
    host.play(game, now, now + 3);
    now += 3;
    host.play(other, now, now + back);  // none of its states may be used later
    const std::uint64_t ticks = simt::counters().graph_launches;
    ASSERT_EQ(host.rewind(now), hashes[now]);
    EXPECT_LT(simt::counters().graph_launches - ticks, 2 * back + 2) << back;
  }
  EXPECT_EQ(host.rewind(now - 31), hashes[now - 31]);
}

// To add the fixture of a new format, run this with DROVEWAY_WRITE_FIXTURES set. Never replace an older one.
TEST_F(Store, AJournalOfEachFormatStillOpens) {
  const auto file_of = [](std::uint32_t version) {
    return fmt::format("{0}/format-{1}/world-{1}.journal", DROVEWAY_FIXTURES, version);
  };
  store_ticks(60);
  if (std::getenv("DROVEWAY_WRITE_FIXTURES") != nullptr && !std::filesystem::exists(file_of(kJournalVersion)))
    std::ofstream(file_of(kJournalVersion), std::ios::binary) << contents_of(journal);
  for (std::uint32_t version = 1; version <= kJournalVersion; ++version) {
    write_journal(contents_of(file_of(version)));
    Host host(state);
    EXPECT_EQ(host.worlds.find("w")->first_tick(), 60U);
    EXPECT_EQ(host.step(game.step(60))->agents.array<float>(kX).size(), 100U + 40);
  }
}

}  // namespace
}  // namespace droveway
