#include <optional>

#include "clients/cpp/src/failure.h"
#include "clients/cpp/src/session.h"
#include "host/world/choose_backend.h"
#include "service/wire/decode.h"
#include "service/wire/encode.h"
#include "service/wire/questions.h"

namespace droveway::client {
namespace {

BackendOptions backend_for(const DwHost& host) {
  if (host.threads < 0) throw Failure(DW_INVALID, "threads must not be negative");
  BackendOptions options{.kind = BackendKind::kCpu};
  if (host.use_gpu) {
    static const BackendOptions chosen = choose_backend({}).options;
    options = chosen;
  }
  options.threads = host.threads;
  return options;
}

template <class To, class From>
void copy_column(const std::vector<From>& from, google::protobuf::RepeatedField<To>* to) {
  to->Add(from.begin(), from.end());
}

void encode_agents(const AgentColumns& agents, v1::AgentColumns& message) {
  copy_column(agents.id, message.mutable_id());
  copy_column(agents.x, message.mutable_x());
  copy_column(agents.y, message.mutable_y());
  copy_column(agents.z, message.mutable_z());
  copy_column(agents.vx, message.mutable_vx());
  copy_column(agents.vy, message.mutable_vy());
  copy_column(agents.vz, message.mutable_vz());
  copy_column(agents.facing_x, message.mutable_facing_x());
  copy_column(agents.facing_y, message.mutable_facing_y());
  copy_column(agents.facing_z, message.mutable_facing_z());
  for (const Status status : agents.status) message.add_status(encode_status(status));
}

// It decodes the same messages as a server does, so both refuse the same things and give the same hashes.
class LocalSession final : public Session {
 public:
  explicit LocalSession(const DwHost& host) : backend_(backend_for(host)) {}

  void create(const v1::World& settings) override { world_.emplace(decode_world(settings), backend_); }
  std::uint64_t attach() override {
    throw Failure(DW_INVALID, "only a world on a server can be attached to: give the host an address");
  }
  std::uint64_t restore(std::string_view snapshot) override { return world_.emplace(snapshot, backend_).tick(); }

  void step(v1::StepRequest& request, v1::StepResponse& reply) override {
    CommandBatch batch;
    decode_commands(request.commands(), batch);
    const StepResult& result = world().step(batch.commands());
    world().read_agents(agents_);
    reply.set_tick(result.tick);
    reply.set_state_hash(result.state_hash);
    encode_agents(agents_, *reply.mutable_agents());
    for (const Event& event : result.events) encode_event(event, *reply.add_events());
    for (const CommandResult& each : batch.all_results(result.results)) encode_result(each, *reply.add_results());
  }
  v1::QueryResponse query(v1::QueryRequest request) override { return answer_queries(world(), request); }
  v1::ExplainResponse explain(v1::ExplainRequest request) override { return explain_agents(world(), request); }
  std::string save() override { return world().save(); }
  void destroy() override { world_.reset(); }

 private:
  World& world() {
    if (!world_) throw Failure(DW_UNKNOWN_WORLD, "the world has been deleted");
    return *world_;
  }

  BackendOptions backend_;
  std::optional<World> world_;
  AgentColumns agents_;
};

}  // namespace

std::unique_ptr<Session> local_session(const DwHost& host) { return std::make_unique<LocalSession>(host); }

}  // namespace droveway::client
