// Who steps a world, and what happens when a request is lost, repeated or cut short.

#include <future>

#include "tests/service/server_fixture.h"

namespace droveway {
namespace {

using testing::ElementsAre;

constexpr const char* kHold = R"({"hold": {"agents": {"ids": [3]}}})";
constexpr const char* kSpawnOne =
    R"({"spawn": {"first_id": 500, "radius": 0.3, "max_speed": 1, "positions": [{"x": 15, "y": 3}]}})";

auto expects_tick(std::uint64_t tick) {
  return testing::AllOf(is_refused(grpc::FAILED_PRECONDITION, v1::REASON_WRONG_TICK),
                        testing::Field(&Ending::expected_tick, std::to_string(tick)));
}

// Each as "tick: event".
void list_events(const v1::StepResponse& frame, std::vector<std::string>& list) {
  for (v1::Event event : frame.events()) {
    const std::uint64_t tick = frame.tick() - event.ticks_ago();
    event.clear_ticks_ago();
    list.push_back(std::to_string(tick) + ": " + event.ShortDebugString());
  }
}

class Clock : public ServerTest {
 public:
  // The last reply of a twin world that takes one plain Step for each tick.
  v1::StepResponse twin_after(int ticks, std::vector<std::string>* events = nullptr) {
    EXPECT_THAT(client.create("twin", yard()), has_code(grpc::OK));
    v1::StepResponse last;
    for (int tick = 0; tick < ticks; ++tick) {
      last = stepped(request("twin", tick, tick == 0 ? kCrowdSetsOff : ""));
      if (events != nullptr) list_events(last, *events);
    }
    return last;
  }

  v1::ClaimWorldResponse claim() const {
    v1::ClaimWorldResponse claimed;
    EXPECT_THAT(
        client.call(&Client::Stub::ClaimWorld, from_json<v1::ClaimWorldRequest>(R"({"world_id": "w"})"), &claimed),
        has_code(grpc::OK));
    return claimed;
  }

  Ending set_clock(bool free_running, v1::SetClockResponse* changed = nullptr) const {
    v1::SetClockRequest asked;
    asked.set_world_id("w");
    asked.set_free_running(free_running);
    return client.call(&Client::Stub::SetClock, asked, changed);
  }

  Ending send(std::uint64_t sequence, const std::string& commands, v1::SendCommandsResponse* sent = nullptr,
              std::uint64_t epoch = 0) const {
    auto asked = from_json<v1::SendCommandsRequest>(R"({"world_id": "w", "commands": [)" + commands + "]}");
    asked.set_sequence(sequence);
    asked.set_epoch(epoch);
    return client.call(&Client::Stub::SendCommands, asked, sent);
  }

  // Starts a call of 1,000 ticks, and has its deadline pass part of the way. How long that is depends on the machine,
  // so it starts again until it finds out.
  void cut_short(const v1::StepRequest& long_call) const {
    std::chrono::microseconds patience(10'000);
    for (int tries = 0; tries < 100; ++tries) {
      grpc::ClientContext context;
      context.set_deadline(std::chrono::system_clock::now() + patience);
      v1::StepResponse lost;
      client.stub->Step(&context, long_call, &lost);
      v1::ExplainResponse seen;
      ASSERT_THAT(client.explain("w", {1}, seen), has_code(grpc::OK));
      if (seen.tick() > 0 && seen.tick() < 1000) return;
      patience = seen.tick() == 0 ? patience * 3 / 2 : patience / 2;
      ASSERT_THAT(client.remove("w"), has_code(grpc::OK));
      ASSERT_THAT(client.create("w", yard()), has_code(grpc::OK));
    }
    FAIL() << "no deadline stopped the call";
  }
};

TEST_F(Clock, EitherOfTheLastTwoStepsCanBeSentAgainForTheSameReply) {
  const std::string first = stepped(request("w", 0, kCrowdSetsOff)).DebugString();
  const std::string second = stepped(request("w", 1)).DebugString();
  EXPECT_THAT(first, testing::HasSubstr("EVENT_KIND_ORDERED"));
  EXPECT_EQ(stepped(request("w", 0, kCrowdSetsOff)).DebugString(), first);
  EXPECT_EQ(stepped(request("w", 1, "", 1)).DebugString(), second);
  EXPECT_EQ(stepped(request("w", 2)).state_hash(), twin_after(3).state_hash());
  EXPECT_THAT(client.step(request("w", 0, kCrowdSetsOff), reply), expects_tick(3));
}

TEST_F(Clock, OtherCommandsForAPastTickAndASkippedTickAreRefused) {
  stepped(request("w", 0, kCrowdSetsOff));
  EXPECT_THAT(client.step(request("w", 0, kHold), reply), expects_tick(1));
  EXPECT_THAT(client.step(request("w", 0, kCrowdSetsOff, 2), reply), expects_tick(1));
  EXPECT_THAT(client.step(request("w", 2), reply), expects_tick(1));
  EXPECT_THAT(client.step(request("w", UINT64_MAX), reply), expects_tick(1));
  EXPECT_EQ(stepped(request("w", 1)).state_hash(), twin_after(2).state_hash());
}

TEST_F(Clock, CallersThatRaceWithOneRequestShareOneTick) {
  std::array<std::future<v1::StepResponse>, 6> calls;
  for (auto& call : calls)
    call = std::async(std::launch::async, [this] { return stepped(request("w", 0, kCrowdSetsOff)); });
  const std::string alone = twin_after(1).DebugString();
  for (auto& call : calls) EXPECT_EQ(call.get().DebugString(), alone);
  EXPECT_EQ(claim().tick(), 1U);
}

TEST_F(Clock, ARepeatWithMoreRoomGetsWhatWasOmitted) {
  v1::StepRequest step = request("w", 0, kCrowdSetsOff);
  step.set_max_reply_bytes(100);
  step.set_allow_omission(true);
  EXPECT_TRUE(stepped(step).events_omitted());
  step.clear_max_reply_bytes();
  EXPECT_EQ(stepped(step).DebugString(), twin_after(1).DebugString());
}

TEST_F(Clock, ANewWriterLocksTheOldOneOut) {
  stepped(request("w", 0, kCrowdSetsOff));
  const v1::ClaimWorldResponse claimed = claim();
  EXPECT_EQ(claimed.epoch(), 1U);
  EXPECT_EQ(claimed.tick(), 1U);

  const auto locked_out = is_refused(grpc::ABORTED, v1::REASON_WRONG_EPOCH);
  v1::StepRequest step = request("w", 1);
  EXPECT_THAT(client.step(step, reply), locked_out);
  EXPECT_THAT(client.step(request("w", 0, kCrowdSetsOff), reply), locked_out);
  EXPECT_THAT(set_clock(true), locked_out);
  EXPECT_THAT(send(1, kHold), locked_out);
  EXPECT_THAT(
      client.call(&Client::Stub::DeleteWorld, from_json<v1::DeleteWorldRequest>(R"({"world_id": "w", "epoch": 0})")),
      locked_out);
  step.set_epoch(2);
  EXPECT_THAT(client.step(step, reply), locked_out);
  step.set_epoch(1);
  EXPECT_EQ(stepped(step).state_hash(), twin_after(2).state_hash());
}

TEST_F(Clock, SeveralTicksInOneCallGiveTheStateAndEventsOfSingleSteps) {
  std::vector<std::string> expected;
  const v1::StepResponse twin = twin_after(400, &expected);
  reply = stepped(request("w", 0, kCrowdSetsOff, 400));
  EXPECT_EQ(reply.tick(), 400U);
  EXPECT_EQ(reply.state_hash(), twin.state_hash());
  EXPECT_EQ(reply.agents().DebugString(), twin.agents().DebugString());
  EXPECT_EQ(reply.results_size(), 2);
  std::vector<std::string> events;
  list_events(reply, events);
  EXPECT_EQ(events, expected);
  EXPECT_THAT(events, testing::Contains(testing::HasSubstr("EVENT_KIND_ARRIVED")));
}

TEST_F(Clock, ACallThatPassesItsDeadlineLeavesAWholeTickAndGoesOnWhenRepeated) {
  const v1::StepRequest long_call = request("w", 0, kCrowdSetsOff, 1000);
  ASSERT_NO_FATAL_FAILURE(cut_short(long_call));
  std::vector<std::string> expected;
  const v1::StepResponse twin = twin_after(1000, &expected);
  reply = stepped(long_call);
  EXPECT_EQ(reply.state_hash(), twin.state_hash());
  EXPECT_EQ(reply.results_size(), 2);
  std::vector<std::string> events;
  list_events(reply, events);
  EXPECT_EQ(events, expected);
}

TEST_F(Clock, AStreamAnswersInOrderWithATickInFlightAhead) {
  StepStream steps(client);
  ASSERT_TRUE(steps.send(request("w", 0, kCrowdSetsOff)));
  for (std::uint64_t tick = 1; tick < 50; ++tick) {
    ASSERT_TRUE(steps.send(request("w", tick)));
    ASSERT_TRUE(steps.read(reply));
    ASSERT_EQ(reply.tick(), tick);
  }
  ASSERT_TRUE(steps.stream->WritesDone());
  ASSERT_TRUE(steps.read(reply));
  EXPECT_EQ(reply.DebugString(), twin_after(50).DebugString());
  EXPECT_THAT(steps.finish(), has_code(grpc::OK));
}

TEST_F(Clock, ABrokenStreamResumesFromItsFirstUnansweredRequest) {
  {
    const StepStream broken(client);
    ASSERT_TRUE(broken.send(request("w", 0, kCrowdSetsOff)) && broken.send(request("w", 1)));
    WatchStream watcher(client, "w");
    while (reply.tick() < 2) ASSERT_TRUE(watcher.read(reply));
  }
  StepStream steps(client);
  std::vector<std::string> events;
  for (int tick = 0; tick < 3; ++tick) {
    ASSERT_TRUE(steps.send(request("w", tick, tick == 0 ? kCrowdSetsOff : "")) && steps.read(reply));
    list_events(reply, events);
  }
  std::vector<std::string> expected;
  EXPECT_EQ(reply.state_hash(), twin_after(3, &expected).state_hash());
  EXPECT_EQ(events, expected);
}

TEST_F(Clock, AStreamSendsItsLastReplyBeforeItEndsOnAFailure) {
  StepStream steps(client);
  ASSERT_TRUE(steps.send(request("w", 0)) && steps.send(request("w", 5)));
  ASSERT_TRUE(steps.read(reply));
  EXPECT_EQ(reply.tick(), 1U);
  EXPECT_THAT(steps.finish(), expects_tick(1));
}

TEST_F(Clock, AFreeRunningWorldIsTheWorldThatStepsWouldHaveMade) {
  const auto wrong_clock = is_refused(grpc::FAILED_PRECONDITION, v1::REASON_WRONG_CLOCK);
  EXPECT_THAT(send(1, kCrowdSetsOff), wrong_clock);
  WatchStream watcher(client, "w");
  ASSERT_THAT(set_clock(true), has_code(grpc::OK));
  EXPECT_THAT(client.step(request("w", 0), reply), wrong_clock);
  v1::SendCommandsResponse sent;
  ASSERT_THAT(send(1, std::string(kCrowdSetsOff) + ", {}", &sent), has_code(grpc::OK));
  ASSERT_EQ(sent.results_size(), 3);
  EXPECT_EQ(sent.results(2).refusal(), v1::REFUSAL_INVALID_VALUE);
  while (reply.tick() < sent.tick() + 5) ASSERT_TRUE(watcher.read(reply));

  v1::SetClockResponse stopped;
  ASSERT_THAT(set_clock(false, &stopped), has_code(grpc::OK));
  ASSERT_THAT(client.create("twin", yard()), has_code(grpc::OK));
  for (std::uint64_t tick = 0; tick < stopped.tick(); ++tick) {
    stepped(request("twin", tick, tick == sent.tick() ? kCrowdSetsOff : ""));
  }
  EXPECT_EQ(stepped(request("w", stopped.tick())).state_hash(), stepped(request("twin", stopped.tick())).state_hash());
}

TEST_F(Clock, CommandsThatAreSentTwiceLandOnce) {
  ASSERT_THAT(set_clock(true), has_code(grpc::OK));
  v1::SendCommandsResponse first;
  v1::SendCommandsResponse again;
  ASSERT_THAT(send(7, kSpawnOne, &first), has_code(grpc::OK));
  ASSERT_THAT(send(7, kSpawnOne, &again), has_code(grpc::OK));
  EXPECT_EQ(again.DebugString(), first.DebugString());
  EXPECT_THAT(first.results(), ElementsAre(testing::Property(&v1::CommandResult::message, "")));

  EXPECT_THAT(send(7, kHold), is_refused(grpc::FAILED_PRECONDITION, v1::REASON_WRONG_SEQUENCE));
  EXPECT_THAT(send(6, kSpawnOne), is_refused(grpc::FAILED_PRECONDITION, v1::REASON_WRONG_SEQUENCE));
  EXPECT_THAT(send(0, kHold), has_code(grpc::INVALID_ARGUMENT, "sequence"));

  EXPECT_TRUE(claim().free_running());
  ASSERT_THAT(send(1, kSpawnOne, &again, 1), has_code(grpc::OK));
  EXPECT_EQ(again.results(0).refusal(), v1::REFUSAL_DUPLICATE_ID);
  EXPECT_THAT(client.remove("w"), has_code(grpc::OK));
}

}  // namespace
}  // namespace droveway
