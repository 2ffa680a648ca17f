#include <optional>

#include "clients/cpp/src/failure.h"
#include "clients/cpp/src/frames.h"
#include "clients/cpp/src/session.h"
#include "host/world/choose_backend.h"
#include "service/wire/decode.h"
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

// It decodes the same messages as a server does, so both refuse the same things and give the same hashes.
class LocalSession final : public Session {
 public:
  explicit LocalSession(const DwHost& host) : backend_(backend_for(host)) {}

  void create(const v1::World& settings) override { world_.emplace(decode_world(settings), backend_); }
  std::uint64_t attach() override {
    throw Failure(DW_INVALID, "only a world on a server can be attached to: give the host an address");
  }
  std::uint64_t restore(std::string_view snapshot) override { return world_.emplace(snapshot, backend_).tick(); }

  const DwFrame& step(v1::StepRequest& request) override {
    agents_ = {};  // so that its memory serves again
    CommandBatch batch;
    decode_commands(request.commands(), batch);
    const StepResult& result =
        world().step(batch.commands(), {}, [&] { agents_ = world().picture()->pack({.as_arrays = true}); });
    results_ = batch.all_results(result.results);
    return frames_.of(result, agents_, results_);
  }
  v1::QueryResponse query(v1::QueryRequest request) override { return answer_queries(lend(world()), request); }
  v1::ExplainResponse explain(v1::ExplainRequest request) override { return explain_agents(lend(world()), request); }
  std::string save() override { return world().save(); }
  void destroy() override { world_.reset(); }

 private:
  World& world() {
    if (!world_) throw Failure(DW_UNKNOWN_WORLD, "the world has been deleted");
    return *world_;
  }

  BackendOptions backend_;
  std::optional<World> world_;
  PackedFrame agents_;
  std::vector<CommandResult> results_;
  Frames frames_;
};

}  // namespace

std::unique_ptr<Session> local_session(const DwHost& host) { return std::make_unique<LocalSession>(host); }

}  // namespace droveway::client
