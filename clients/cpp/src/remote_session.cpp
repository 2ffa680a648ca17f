#include <limits>

#include "clients/cpp/src/connection.h"
#include "clients/cpp/src/failure.h"
#include "clients/cpp/src/frames.h"
#include "clients/cpp/src/session.h"

namespace droveway::client {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 20U;

class RemoteSession final : public Session {
 public:
  RemoteSession(const DwHost& host, const std::string& world_id) : connection_(host, world_id), world_id_(world_id) {}

  void create(const v1::World& settings) override {
    v1::CreateWorldRequest request;
    *request.mutable_world() = settings;
    call<v1::CreateWorldResponse>("CreateWorld", request, Connection::Slow::kWaitForIt);
  }

  std::uint64_t attach() override {
    const auto claim = call<v1::ClaimWorldResponse>("ClaimWorld", v1::ClaimWorldRequest());
    epoch_ = claim.epoch();
    return claim.free_running() ? set_clock(false) : claim.tick();
  }

  std::uint64_t restore(std::string_view snapshot) override {
    v1::RestoreWorldRequest request;
    request.set_world_id(world_id_);
    request.mutable_chunk()->set_total_bytes(snapshot.size());
    std::vector<std::string> requests;
    for (std::size_t start = 0; start == 0 || start < snapshot.size(); start += kChunkBytes) {
      request.mutable_chunk()->set_data(std::string(snapshot.substr(start, kChunkBytes)));
      requests.push_back(request.SerializeAsString());
    }
    v1::RestoreWorldResponse reply;
    parse_reply(connection_.exchange("RestoreWorld", requests, Connection::Slow::kWaitForIt).front(), reply);
    return reply.tick();
  }

  const DwFrame& step(v1::StepRequest& request) override {
    request.set_world_id(world_id_);
    request.set_epoch(epoch_);
    request.set_max_reply_bytes(std::numeric_limits<std::int32_t>::max());
    connection_.call("Step", request, reply_);
    return frames_.of(reply_, request.view().position_step());
  }
  v1::QueryResponse query(v1::QueryRequest request) override {
    return call<v1::QueryResponse>("Query", std::move(request));
  }
  v1::ExplainResponse explain(v1::ExplainRequest request) override {
    return call<v1::ExplainResponse>("Explain", std::move(request));
  }

  std::string save() override {
    v1::SaveWorldRequest request;
    request.set_world_id(world_id_);
    request.set_max_reply_bytes(kChunkBytes);
    v1::SaveWorldResponse reply;
    std::string joined;
    for (std::string& piece :
         connection_.exchange("SaveWorld", {request.SerializeAsString()}, Connection::Slow::kWaitForIt)) {
      parse_reply(std::exchange(piece, {}), reply);
      joined += reply.chunk().data();
    }
    if (!joined.empty()) parse_reply(joined, *reply.mutable_snapshot());
    return std::move(*reply.mutable_snapshot()->mutable_data());
  }

  void destroy() override {
    try {
      write<v1::DeleteWorldResponse>("DeleteWorld", v1::DeleteWorldRequest());
    } catch (const Failure& failure) {
      // An attempt whose reply was lost may have deleted it.
      if (failure.result() != DW_UNKNOWN_WORLD) throw;
    }
  }

  std::unique_ptr<FrameSource> watch(const v1::View& view) override {
    return remote_watcher(connection_.another(), world_id_, view);
  }

  void rewind(std::uint64_t tick) override {
    v1::RewindRequest request;
    request.set_tick(tick);
    write<v1::RewindResponse>("Rewind", request);
  }

  const DwFrame& flush(v1::SendCommandsRequest& request) override {
    auto receipt = write<v1::SendCommandsResponse>("SendCommands", request);
    reply_.Clear();
    reply_.set_tick(receipt.tick() + 1);
    reply_.mutable_results()->Swap(receipt.mutable_results());
    return receipts_.of(reply_, 0);
  }

  std::uint64_t set_clock(bool is_free_running) override {
    v1::SetClockRequest request;
    request.set_free_running(is_free_running);
    return write<v1::SetClockResponse>("SetClock", request).tick();
  }

 private:
  template <class Reply, class Request>
  Reply call(const std::string& method, Request request, Connection::Slow slow = Connection::Slow::kTryAgain) {
    request.set_world_id(world_id_);
    Reply reply;
    connection_.call(method, request, reply, slow);
    return reply;
  }

  // A call that only the world's writer may make.
  template <class Reply, class Request>
  Reply write(const std::string& method, Request request) {
    request.set_epoch(epoch_);
    return call<Reply>(method, std::move(request));
  }

  Connection connection_;
  std::string world_id_;
  std::uint64_t epoch_ = 0;
  v1::StepResponse reply_;
  Frames frames_;
  Frames receipts_;
};

}  // namespace

std::unique_ptr<Session> remote_session(const DwHost& host, const std::string& world_id) {
  return std::make_unique<RemoteSession>(host, world_id);
}

}  // namespace droveway::client
