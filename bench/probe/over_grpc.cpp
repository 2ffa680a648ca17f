#include <fmt/core.h>
#include <grpcpp/grpcpp.h>

#include "bench/probe/probes.h"
#include "droveway/v1/service.grpc.pb.h"
#include "kernels/stopwatch.h"
#include "service/stress/measure.h"
#include "service/wire/geometry.h"

namespace droveway::bench {
namespace {

using stress::TwoStreams;

constexpr const char* kWorldId = "two-streams";
constexpr int kMaxReplyBytes = 256 << 20;

void require_ok(const grpc::Status& status) {
  if (!status.ok()) throw std::runtime_error("the server says: " + status.error_message());
}

// Only what the two streams use. Equal hashes show that nothing is lost.
void encode(const Command& command, v1::Command& message) {
  if (const auto* spawn = std::get_if<Spawn>(&command)) {
    v1::Spawn& encoded = *message.mutable_spawn();
    encoded.set_first_id(spawn->first_id);
    encoded.set_group(spawn->group);
    encoded.set_radius(spawn->radius);
    encoded.set_max_speed(spawn->max_speed);
    for (const Vec2 position : spawn->positions) encode_point(position, *encoded.add_positions());
    return;
  }
  const Move& move = std::get<Move>(command);
  v1::Move& encoded = *message.mutable_move();
  encoded.mutable_agents()->set_group(std::get<std::string>(move.agents));
  encode_box(std::get<Box>(move.goal), *encoded.mutable_goal()->mutable_box());
  encoded.set_planner(v1::PLANNER_FLOW_FIELD);
  encoded.set_urgent(move.urgent);
}

// A world on a server, as a game with the generated C++ client has it.
class RemoteWorld {
 public:
  RemoteWorld(const std::string& address, const WorldSettings& settings) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    arguments.SetMaxReceiveMessageSize(kMaxReplyBytes);
    stub_ =
        v1::CrowdService::NewStub(grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments));

    v1::CreateWorldRequest request;
    request.set_world_id(kWorldId);
    request.mutable_world()->set_tick_rate(settings.tick_rate);
    request.mutable_world()->mutable_budgets()->set_field_cache_tiles(settings.budgets.field_cache_tiles);
    encode_box(settings.map.bounds, *request.mutable_world()->mutable_map()->mutable_bounds());
    grpc::ClientContext context;
    v1::CreateWorldResponse reply;
    require_ok(stub_->CreateWorld(&context, request, &reply));
    backend_ = reply.backend();
  }

  const v1::StepResponse& step(std::span<const Command> commands) {
    v1::StepRequest request;
    request.set_world_id(kWorldId);
    request.set_tick(reply_.tick());
    request.set_max_reply_bytes(kMaxReplyBytes);
    for (const Command& command : commands) encode(command, *request.add_commands());
    grpc::ClientContext context;
    require_ok(stub_->Step(&context, request, &reply_));
    return reply_;
  }

  [[nodiscard]] const std::string& backend() const { return backend_; }

 private:
  std::unique_ptr<v1::CrowdService::Stub> stub_;
  std::string backend_;
  v1::StepResponse reply_;
};

}  // namespace

std::string time_over_grpc(int agents, const std::string& address) {
  const TwoStreams streams(agents);
  const WorldSettings settings = streams.settings(Avoidance::kCrowd);
  World local(settings, {BackendKind::kCpu, 1});
  RemoteWorld remote(address, settings);
  if (remote.backend() != local.backend_name()) {
    throw std::runtime_error(fmt::format("the server runs on {}, not {}", remote.backend(), local.backend_name()));
  }

  std::vector<Command> commands = streams.commands();
  AgentColumns columns;
  std::vector<double> in_process;
  std::vector<double> overheads;
  for (int tick = 0; tick < TwoStreams::kWarmUpTicks + kTimedTicks; ++tick) {
    Stopwatch watch;
    const StepResult& step = local.step(commands);
    local.read_agents(columns);
    const double local_seconds = watch.lap();
    const v1::StepResponse& reply = remote.step(commands);
    const double remote_seconds = watch.lap();

    stress::require_accepted(step);
    if (reply.state_hash() != step.state_hash || !std::ranges::equal(reply.agents().x(), columns.x)) {
      throw std::runtime_error(fmt::format("the server's world differs from ours at tick {}", step.tick));
    }
    commands.clear();
    if (tick < TwoStreams::kWarmUpTicks) continue;
    in_process.push_back(local_seconds);
    overheads.push_back(remote_seconds - local_seconds);
  }
  return fmt::format(R"({{"in_process_ms":{},"overhead_ms":{}}})", stress::spread_of(in_process).p50 * 1e3,
                     stress::spread_of(overheads).p50 * 1e3);
}

}  // namespace droveway::bench
