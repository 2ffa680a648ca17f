// A game's side of Droveway, in small: make a world, then send commands and read agents once a tick.
// It needs only the generated stubs, none of the engine.

#include <fmt/core.h>
#include <grpcpp/grpcpp.h>
#include <unistd.h>

#include <chrono>
#include <iostream>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "droveway/v1/service.grpc.pb.h"
#include "service/demo/level.h"

namespace droveway::demo {
namespace {

constexpr std::string_view kUsage = R"(Drives a crowd through a gate on a running `droveway serve`, while a door shuts.
Usage: droveway-demo [--server HOST:PORT]

Example:
  droveway-demo --server 127.0.0.1:7411
)";

constexpr std::uint64_t kDoorTick = std::uint64_t{8} * kTickRate;
constexpr std::uint64_t kLastTick = std::uint64_t{120} * kTickRate;
constexpr std::uint64_t kTicksPerReport = std::uint64_t{5} * kTickRate;

// One world on a server, deleted when this is.
class RemoteWorld {
 public:
  RemoteWorld(const std::string& server, const v1::World& world)
      : id_(fmt::format("demo-{:08x}", std::random_device()())) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    stub_ = v1::CrowdService::NewStub(grpc::CreateCustomChannel(server, grpc::InsecureChannelCredentials(), arguments));

    v1::CreateWorldRequest request;
    request.set_world_id(id_);
    *request.mutable_world() = world;
    v1::CreateWorldResponse reply;
    check(stub_->CreateWorld(context().get(), request, &reply));
    fmt::print("Made a world on {}, which runs it on {}.\n", server, reply.backend());
  }

  ~RemoteWorld() {
    v1::DeleteWorldRequest request;
    request.set_world_id(id_);
    v1::DeleteWorldResponse reply;
    stub_->DeleteWorld(context().get(), request, &reply);
  }

  RemoteWorld(const RemoteWorld&) = delete;
  RemoteWorld& operator=(const RemoteWorld&) = delete;

  // The game owns the clock: the world moves only when this is called.
  v1::StepResponse step(std::span<const v1::Command> commands) {
    v1::StepRequest request;
    request.set_world_id(id_);
    request.set_tick(tick_);
    request.mutable_commands()->Add(commands.begin(), commands.end());
    v1::StepResponse reply;
    check(stub_->Step(context().get(), request, &reply));
    tick_ = reply.tick();
    // A bad command does not fail the call, so look at each result.
    for (const v1::CommandResult& result : reply.results()) {
      if (result.refusal() != v1::REFUSAL_UNSPECIFIED) throw std::runtime_error("refused: " + result.message());
    }
    return reply;
  }

 private:
  static std::unique_ptr<grpc::ClientContext> context() {
    auto context = std::make_unique<grpc::ClientContext>();
    context->set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(30));
    return context;
  }

  static void check(const grpc::Status& status) {
    if (status.error_code() == grpc::UNAVAILABLE) {
      throw std::runtime_error("no server answers; start one with `droveway serve` (" + status.error_message() + ")");
    }
    if (!status.ok()) throw std::runtime_error(status.error_message());
  }

  std::string id_;
  std::unique_ptr<v1::CrowdService::Stub> stub_;
  std::uint64_t tick_ = 0;
};

void say(std::uint64_t tick, std::string_view words) {
  fmt::print("{:5.1f} s  {}\n", static_cast<double>(tick) / kTickRate, words);
}

// Returns whether everyone arrived.
bool play(const std::string& server) {
  constexpr std::size_t kEveryone = kCrowdSize + kNames.size();
  RemoteWorld world(server, level());
  say(0, fmt::format("A crowd of {} and {} named agents set off east, for a door in the wall.", kCrowdSize,
                     kNames.size()));

  std::vector<v1::Command> commands = opening_commands();
  std::size_t arrived = 0;
  for (std::uint64_t tick = 0; tick < kLastTick; ++tick) {
    if (tick == kDoorTick) {
      commands.push_back(shut_door());
      say(tick, "The door shuts. Everyone behind it turns for the gate, with no new order.");
    }
    const v1::StepResponse reply = world.step(commands);
    commands.clear();

    // Every change of status is an event. This game wants only the arrivals.
    for (const v1::Event& event : reply.events()) {
      if (event.kind() != v1::EVENT_KIND_ARRIVED) continue;
      ++arrived;
      if (event.agent_id() < kNames.size()) say(reply.tick(), fmt::format("{} arrives.", kNames.at(event.agent_id())));
    }
    if (arrived == kEveryone) {
      say(reply.tick(), fmt::format("All {} have arrived. State hash {:016x}.", kEveryone, reply.state_hash()));
      return true;
    }
    if (reply.tick() % kTicksPerReport == 0) {
      say(reply.tick(), fmt::format("{} of {} have arrived.", arrived, kEveryone));
      const bool wants_picture = isatty(STDOUT_FILENO) == 1 && reply.tick() % (2 * kTicksPerReport) != 0;
      if (wants_picture) fmt::print("{}", picture(reply.agents(), tick >= kDoorTick));
    }
  }
  say(kLastTick, fmt::format("Only {} of {} have arrived.", arrived, kEveryone));
  return false;
}

int run(const std::vector<std::string>& arguments) {
  if (arguments.empty()) return play("127.0.0.1:7411") ? 0 : 1;
  if (arguments.size() == 2 && arguments[0] == "--server") return play(arguments[1]) ? 0 : 1;
  const bool asked = arguments[0] == "--help" || arguments[0] == "-h";
  (asked ? std::cout : std::cerr) << kUsage;
  return asked ? 0 : 2;
}

}  // namespace
}  // namespace droveway::demo

int main(int argc, char** argv) {
  try {
    const std::span words(argv, static_cast<std::size_t>(argc));
    return droveway::demo::run({words.begin() + 1, words.end()});
  } catch (const std::exception& error) {
    std::cerr << "droveway-demo: " << error.what() << '\n';
    return 1;
  }
}
