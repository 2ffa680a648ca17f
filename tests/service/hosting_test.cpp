// The server's parts whose order of events a client cannot fix.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <future>

#include "service/server/address.h"
#include "service/server/worlds.h"
#include "service/wire/call_limits.h"
#include "service/wire/chunks.h"
#include "service/wire/questions.h"
#include "tests/service/messages.h"
#include "tests/support/process.h"

namespace droveway {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

v1::World yard() { return from_json<v1::World>(R"({"map": {"bounds": {"min": {}, "max": {"x": 20, "y": 20}}}})"); }

auto throws(v1::Reason reason) { return testing::Throws<CallError>(testing::Property(&CallError::reason, reason)); }

class Hosted : public testing::Test {
 public:
  void SetUp() override { worlds.create("w", yard()); }

  Hosting hosting{{.backend = {.kind = BackendKind::kCpu}, .quotas = {.idle_seconds = 3600}}};
  Worlds worlds{hosting};
  v1::StepRequest ten_ticks = from_json<v1::StepRequest>(R"({"ticks": 10, "commands": [
      {"spawn": {"first_id": 1, "radius": 0.5, "max_speed": 1, "positions": [{"x": 2, "y": 2}]}},
      {"drive": {"agents": {"ids": [1]}, "velocity": {"x": 3}}}]})");
};

CheckWanted leaves_after(int ticks) {
  return [ticks]() mutable {
    if (ticks-- == 0) throw CallError(v1::REASON_CANCELLED, "left");
  };
}

TEST_F(Hosted, ACancelledCallStopsBetweenTicksAndItsRepeatDoesOnlyTheRest) {
  const auto match = worlds.find("w");
  EXPECT_THAT([&] { match->step(ten_ticks, commands_of(ten_ticks), leaves_after(0)); }, throws(v1::REASON_CANCELLED));
  EXPECT_EQ(hosting.agents.used(), 0U);
  EXPECT_THAT([&] { match->step(ten_ticks, commands_of(ten_ticks), leaves_after(4)); }, throws(v1::REASON_CANCELLED));
  EXPECT_EQ(match->audience().latest()->tick, 4U);

  const auto frame = match->step(ten_ticks, commands_of(ten_ticks), leaves_after(6));
  EXPECT_EQ(frame->tick, 10U);
  ASSERT_EQ(frame->agents.array<float>(kX).size(), 1U);
  EXPECT_NEAR(frame->agents.array<float>(kX)[0], 3, 1e-3F);
  EXPECT_EQ(frame->results.size(), 2U);
}

TEST_F(Hosted, TheEventsOfAnAbandonedCallComeWithTheNextReply) {
  const auto match = worlds.find("w");
  EXPECT_THAT([&] { match->step(ten_ticks, commands_of(ten_ticks), leaves_after(4)); }, throws(v1::REASON_CANCELLED));
  const auto frame = match->step(from_json<v1::StepRequest>(R"({"tick": 4})"), {}, leaves_after(1));
  ASSERT_EQ(frame->events.size(), 1U);
  EXPECT_EQ(frame->events[0]->tick, 1U);
  EXPECT_THAT([&] { match->step(ten_ticks, commands_of(ten_ticks), leaves_after(10)); }, throws(v1::REASON_WRONG_TICK));
}

TEST_F(Hosted, AWorldExpiresOnlyOnceNoCallHasHeldItForTheIdleTime) {
  const auto start = Worlds::Clock::now();
  auto held = worlds.find("w");
  worlds.expire_idle(start + 2h);
  held.reset();
  worlds.expire_idle(start + 2h + 59min);
  EXPECT_EQ(worlds.census().worlds, 1U);
  worlds.expire_idle(start + 3h + 1min);
  EXPECT_THAT([&] { worlds.find("w"); }, throws(v1::REASON_UNKNOWN_WORLD));
  EXPECT_EQ(hosting.map_cells.used(), 0U);
}

TEST(IdleExpiry, CanBeOff) {
  Hosting hosting({.backend = {.kind = BackendKind::kCpu}, .quotas = {.idle_seconds = 0}});
  Worlds worlds(hosting);
  worlds.create("w", yard());
  worlds.expire_idle(Worlds::Clock::now() + 10000h);
  EXPECT_EQ(worlds.census().worlds, 1U);
}

TEST(Inbox, GivesEachSenderItsOwnResultsAndTakesARefusedRequestAgain) {
  const auto first = from_json<v1::SendCommandsRequest>(R"({"sequence": 1, "commands": [{}, {}]})");
  const auto second = from_json<v1::SendCommandsRequest>(R"({"sequence": 2, "commands": [{}]})");
  Inbox inbox;
  const auto add = [&](const v1::SendCommandsRequest& sent) {
    return inbox.add(sent.sequence(), commands_of(sent), [](std::uint64_t /*spawns*/) {});
  };
  const Inbox::Receipt refused = add(first);
  inbox.refuse(draining());
  EXPECT_THAT([&] { refused.get(); }, throws(v1::REASON_DRAINING));

  const std::array receipts = {add(first), add(second), add(second)};
  ASSERT_EQ(inbox.take_commands().batch.size(), 3U);
  inbox.answer(9, std::vector<CommandResult>{{.message = "a"}, {.message = "b"}, {.message = "c"}});
  EXPECT_EQ(receipts[0].get().results(1).message(), "b");
  EXPECT_EQ(receipts[1].get().results(0).message(), "c");
  EXPECT_EQ(receipts[2].get().tick(), 9U);
}

TEST(Scheduler, TheWorldThatHasUsedLeastGoesNextAndRestEarnsNoCredit) {
  Scheduler scheduler(1, 1h);
  std::string order;
  std::vector<std::future<void>> worlds;
  std::map<char, Scheduler::Account> accounts = {{'a', {3000}}, {'b', {1000}}, {'c', {2000}}, {'r', {0}}};
  const auto queue_up = [&](std::string_view names) {
    for (const char name : names) {
      const std::size_t before = scheduler.waiting();
      worlds.push_back(std::async(std::launch::async, [&, name] {
        const Scheduler::Turn turn(scheduler, accounts.at(name));
        order += name;
      }));
      wait_until([&] { return scheduler.waiting() > before; });
    }
  };
  for (const char* const names : {"abc", "br"}) {
    {
      Scheduler::Account own;
      const Scheduler::Turn in_the_way(scheduler, own);
      queue_up(names);
    }
    worlds.clear();
  }
  EXPECT_EQ(order, "bcabr");
}

TEST(Scheduler, APlacePassesOnWhenItsLeaseIsOverAndItsHolderThenWaitsForAnother) {
  Scheduler scheduler(1, 200ms);
  std::array<Scheduler::Account, 2> accounts;
  Scheduler::Turn endless(scheduler, accounts[0]);
  const auto start = Scheduler::Clock::now();
  const Scheduler::Turn next(scheduler, accounts[1]);
  endless.renew();
  EXPECT_GE(Scheduler::Clock::now() - start, 300ms);
}

TEST(Chores, RestForTheTicksOfOtherWorldsOnly) {
  Chores chores(2);
  const std::array<Scheduler::Account, 2> worlds;
  chores.count_tick(worlds[0]);
  chores.count_tick(worlds[0]);
  EXPECT_FALSE(chores.has_company(worlds[0]));
  wait_until([&] {
    chores.count_tick(worlds[1]);
    chores.count_tick(worlds[0]);
    return chores.has_company(worlds[0]);
  });
  chores.rest(1h, 0);
  const auto start = Chores::Clock::now();
  chores.rest(5ms, 1'000'000);
  EXPECT_GE(Chores::Clock::now() - start, 20ms);
}

// It asks until it is ended.
void ask_for_ever(Match& match, const CheckWanted& check_wanted, std::atomic<int>& begun) {
  match.ask(check_wanted, [&](World& /*world*/) {
    for (++begun;;) check_in();
  });
}

TEST_F(Hosted, SlowQuestionsKeepNoTickFromItsTurnAndEndWhenTheirCallersLeave) {
  const int count = 2 * core_count() + 1;
  std::atomic<int> begun = 0;
  std::atomic<bool> have_left = false;
  const CheckWanted wanted = [&] {
    if (have_left) throw CallError(v1::REASON_CANCELLED, "left");
  };
  std::vector<std::future<void>> questions;
  for (int index = 0; index < count; ++index) {
    worlds.create(std::to_string(index), yard());
    questions.push_back(std::async(std::launch::async,
                                   [&, index] { ask_for_ever(*worlds.find(std::to_string(index)), wanted, begun); }));
  }
  wait_until([&] { return begun == count; });
  EXPECT_EQ(worlds.find("w")->step(ten_ticks, commands_of(ten_ticks), [] {})->tick, 10U);
  have_left = true;
  for (auto& question : questions) EXPECT_THAT([&] { question.get(); }, throws(v1::REASON_CANCELLED));
}

TEST_F(Hosted, AnImportAndARestoreEndPartOfTheWayWhenTheirCallersLeave) {
  const auto plain = from_json<v1::World>(R"({"map": {"cell_size": 1, "mesh": {"axes": "AXES_Z_UP",
      "vertices": [0, 0, 0, 700, 0, 0, 0, 700, 0], "indices": [0, 1, 2]}}})");
  EXPECT_THAT([&] { worlds.create("v", plain, leaves_after(5)); }, throws(v1::REASON_CANCELLED));
  worlds.create("v", plain);
  const std::string snapshot = worlds.find("v")->save([] {}).data();
  worlds.remove("v", {});
  EXPECT_THAT([&] { worlds.restore("v", snapshot, leaves_after(3)); }, throws(v1::REASON_CANCELLED));
  EXPECT_EQ(hosting.worlds.used(), 1U);
}

TEST_F(Hosted, ALongBatchOfQueriesLetsAStepInAndSaysSo) {
  v1::QueryRequest request;
  for (int index = 0; index < 2; ++index)
    *request.add_queries() = from_json<v1::Query>(R"({"nearest_agents": {"point": {}}})");
  struct Slow final : Overseer {
    void check_in() override { std::this_thread::sleep_for(25ms); }
  };
  const auto match = worlds.find("w");
  const v1::QueryResponse reply = answer_queries(
      [&](const std::function<void(World&)>& question) {
        match->ask([] {},
                   [&](World& world) {
                     const Slow slow;
                     question(world);
                   });
        match->step(ten_ticks, commands_of(ten_ticks), [] {});
      },
      request);
  EXPECT_TRUE(reply.spans_ticks());
  EXPECT_EQ(reply.tick(), 10U);
}

TEST(Audience, ASlowObserverGetsTheLatestStateWithEveryEventOrIsTold) {
  Audience audience(1);
  Audience::Seat seat(audience);
  std::weak_ptr<const WorldState> missed;
  const auto publish = [&](std::uint64_t tick, std::size_t events) {
    missed = audience.latest();
    audience.publish(std::make_shared<WorldState>(WorldState{.tick = tick}),
                     {std::make_shared<TickEvents>(TickEvents{tick, std::vector<Event>(events)})});
  };
  publish(1, 1);
  publish(2, limits::kObserverBacklog - 1);
  EXPECT_TRUE(missed.expired());
  Audience::News news = seat.wait(0ms).value();
  EXPECT_EQ(news.state->tick, 2U);
  EXPECT_EQ(news.events.size(), 2U);
  EXPECT_FALSE(news.fell_behind);
  EXPECT_FALSE(seat.wait(0ms));

  publish(3, limits::kObserverBacklog);
  publish(4, 1);
  audience.close(draining());
  news = seat.wait(0ms).value();
  EXPECT_TRUE(news.fell_behind);
  ASSERT_EQ(news.events.size(), 1U);
  EXPECT_EQ(news.events[0]->tick, 4U);
  EXPECT_THAT([&] { seat.wait(0ms); }, throws(v1::REASON_DRAINING));
}

TEST(Chunks, JoinToTheWholeAndKeepWithinTheLimitAtEverySize) {
  for (int ids = 1; ids < 300; ++ids) {
    v1::StepResponse frame;
    for (int id = 0; id < ids; ++id) frame.add_left_ids(id);
    const std::string bytes = frame.SerializeAsString();
    const std::string_view all = bytes;
    ChunkJoiner joiner(bytes.size());
    std::string joined;
    for (const Payload& payload : split_for_stream({{all.substr(0, 2), "", all.substr(2)}}, 64)) {
      std::string sent;
      for (const std::string_view piece : payload.pieces) sent += piece;
      ASSERT_LE(sent.size(), 64U);
      v1::WatchResponse message;
      ASSERT_TRUE(message.ParseFromString(sent));
      if (message.has_frame()) joined = message.frame().SerializeAsString();
      if (message.has_chunk()) joiner.add(message.chunk());
    }
    ASSERT_EQ(joined.empty() ? joiner.take() : joined, bytes);
  }
}

TEST(Address, IsLoopbackOnlyIfItCanBeNothingElse) {
  for (const char* const text : {"127.0.0.1:1", "127.9.9.9:1", "localhost:1", "[::1]:1"}) {
    EXPECT_TRUE(Address(text).is_loopback()) << text;
  }
  for (const char* const text : {"0.0.0.0:1", "[::]:1", "127.example:1", "128.0.0.1:1"}) {
    EXPECT_FALSE(Address(text).is_loopback()) << text;
  }
}

TEST(Audience, ASlowObserverGetsNoEventsOfTicksThatARewindUndid) {
  Audience audience(1);
  Audience::Seat seat(audience);
  const auto step_to = [&](std::uint64_t tick, std::size_t events) {
    audience.publish(std::make_shared<WorldState>(WorldState{.tick = tick}),
                     {std::make_shared<TickEvents>(TickEvents{tick, std::vector<Event>(events)})});
  };
  step_to(1, 1);
  step_to(2, 1);
  step_to(3, limits::kObserverBacklog - 2);
  audience.publish(std::make_shared<WorldState>(WorldState{.tick = 1}), {});
  step_to(2, 5);

  const Audience::News news = seat.wait(0ms).value();
  EXPECT_FALSE(news.fell_behind);
  ASSERT_EQ(news.events.size(), 2U);
  EXPECT_EQ(news.events[0]->tick, 1U);
  EXPECT_EQ(news.events[1]->events.size(), 5U);
}

}  // namespace
}  // namespace droveway
