#include "bench/load/remote.h"

#include <cmath>
#include <stdexcept>

#include "bench/load/channel.h"

namespace droveway::bench {
namespace {

constexpr float kMargin = 4;

}  // namespace

struct RemoteMatch::Parts {
  // Spawns agents with the next ids, and sends them to the east or west edge.
  void add_agents(v1::StepRequest& request, std::uint32_t count, bool eastward) {
    v1::Spawn& spawn = *request.add_commands()->mutable_spawn();
    spawn.set_first_id(next_id);
    spawn.set_radius(0.4F);
    spawn.set_max_speed(1.4F);
    spawn.mutable_scatter()->set_count(count);
    spawn.mutable_scatter()->set_seed((seed << 32U) + next_id);
    set_box(*spawn.mutable_scatter()->mutable_area()->mutable_box(), 0, 0, side, side);

    v1::Move& move = *request.add_commands()->mutable_move();
    for (std::uint32_t i = 0; i < count; ++i) move.mutable_agents()->add_ids(next_id++);
    const float edge = eastward ? side + 1 : -kMargin;
    set_box(*move.mutable_goal()->mutable_box(), edge, 0, edge + kMargin - 1, side);
  }

  void add_churn(v1::StepRequest& request) {
    request.add_commands()->mutable_despawn()->mutable_agents()->add_ids(oldest_id++);
    add_agents(request, 1, next_id % 2 == 0);
    if (oldest_id > 1) request.add_commands()->mutable_remove_obstacle()->set_id(oldest_id - 1);
    v1::AddObstacle& crate = *request.add_commands()->mutable_add_obstacle();
    crate.set_id(oldest_id);
    const float place = std::fmod(static_cast<float>(oldest_id) * 7, side);
    set_box(*crate.mutable_shape()->mutable_box(), place, place, place + 1, place + 1);
  }

  void step(v1::StreamStepsRequest& request) {
    request.mutable_step()->set_world_id(id);
    request.mutable_step()->set_tick(frame.tick());
    if (!stream->Write(request)) give_up(stream->Finish());
    std::string bytes;
    v1::StreamStepsResponse reply;
    do {
      if (!stream->Read(&reply)) give_up(stream->Finish());
      bytes += reply.chunk().data();
    } while (bytes.size() < reply.chunk().total_bytes());
    if (reply.has_frame()) {
      frame.Swap(reply.mutable_frame());
    } else if (!frame.ParseFromString(bytes)) {
      throw std::runtime_error("the chunks do not make a frame");
    }
    for (const v1::CommandResult& result : frame.results()) {
      if (result.refusal() != v1::REFUSAL_UNSPECIFIED) throw std::runtime_error("refused: " + result.message());
    }
  }

  std::string id;
  std::uint64_t seed = 0;
  float side = 0;
  std::uint64_t oldest_id = 0;
  std::uint64_t next_id = 0;
  std::unique_ptr<v1::CrowdService::Stub> stub;
  std::unique_ptr<grpc::ClientContext> context = new_context();
  std::unique_ptr<grpc::ClientReaderWriter<v1::StreamStepsRequest, v1::StreamStepsResponse>> stream;
  v1::StepResponse frame;
};

RemoteMatch::RemoteMatch(const std::string& address, const std::string& id, int agents, std::uint64_t seed)
    : parts_(std::make_unique<Parts>()) {
  Parts& parts = *parts_;
  parts.id = id;
  parts.seed = seed;
  parts.side = std::sqrt(2 * static_cast<float>(agents));
  parts.stub = connect(address);

  v1::CreateWorldRequest create;
  create.set_world_id(id);
  set_box(*create.mutable_world()->mutable_map()->mutable_bounds(), -kMargin, -kMargin, parts.side + kMargin,
          parts.side + kMargin);
  v1::CreateWorldResponse created;
  if (const grpc::Status status = parts.stub->CreateWorld(new_context().get(), create, &created); !status.ok()) {
    give_up(status);
  }
  parts.stream = parts.stub->StreamSteps(parts.context.get());
  v1::StreamStepsRequest first;
  parts.add_agents(*first.mutable_step(), agents / 2, true);
  parts.add_agents(*first.mutable_step(), agents - (agents / 2), false);
  parts.step(first);
}

RemoteMatch::~RemoteMatch() {
  parts_->context->TryCancel();
  v1::DeleteWorldRequest request;
  request.set_world_id(parts_->id);
  v1::DeleteWorldResponse reply;
  parts_->stub->DeleteWorld(new_context().get(), request, &reply);
}

void RemoteMatch::step(bool churn) {
  v1::StreamStepsRequest request;
  if (churn) parts_->add_churn(*request.mutable_step());
  parts_->step(request);
}

std::uint64_t RemoteMatch::state_hash() const { return parts_->frame.state_hash(); }

struct StalledObserver::Parts {
  std::unique_ptr<v1::CrowdService::Stub> stub;
  std::unique_ptr<grpc::ClientContext> context = new_context();
  std::unique_ptr<grpc::ClientReader<v1::WatchResponse>> stream;
};

StalledObserver::StalledObserver(const std::string& address, const std::string& id)
    : parts_(std::make_unique<Parts>()) {
  v1::WatchRequest request;
  request.set_world_id(id);
  parts_->stub = connect(address);
  parts_->stream = parts_->stub->Watch(parts_->context.get(), request);
  v1::WatchResponse first;
  if (!parts_->stream->Read(&first)) give_up(parts_->stream->Finish());
}

StalledObserver::~StalledObserver() { parts_->context->TryCancel(); }

}  // namespace droveway::bench
