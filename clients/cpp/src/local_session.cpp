#include <optional>

#include "clients/cpp/src/failure.h"
#include "clients/cpp/src/frames.h"
#include "clients/cpp/src/local_watchers.h"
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
    frame_ = {};  // so that its memory serves again
    const std::optional<View> view = request.has_view() ? std::optional(decode_view(request.view())) : std::nullopt;
    CommandBatch batch;
    decode_commands(request.commands(), batch);
    ViewFilter::Look look;
    const Glance last_glance = [&] {
      if (view) {
        look = filter_.look(world().picture(view->columns()), *view);
      } else {
        look.frame.agents = world().picture()->pack({.as_arrays = true});
      }
    };
    EventList events;
    std::vector<CommandResult> results;
    for (std::uint32_t tick = 1, last = std::max(request.ticks(), 1U); tick <= last; ++tick) {
      const StepResult& step = world().step(tick == 1 ? batch.commands() : std::span<const Command>(), {},
                                            tick == last ? last_glance : Glance());
      if (tick == 1) results = batch.all_results(step.results);
      if (!step.events.empty())
        events.push_back(std::make_shared<const TickEvents>(TickEvents{step.tick, step.events}));
    }
    watchers_.publish(world(), events);
    frame_ = filter_.next(std::move(look), state_of(world()), std::move(events));
    frame_.results = std::move(results);
    return view ? frames_.of_view(frame_, *view) : frames_.of_arrays(frame_);
  }
  v1::QueryResponse query(v1::QueryRequest request) override { return answer_queries(lend(world()), request); }
  v1::ExplainResponse explain(v1::ExplainRequest request) override { return explain_agents(lend(world()), request); }
  std::string save() override { return world().save(); }
  void destroy() override {
    watchers_.close();
    world_.reset();
  }
  std::unique_ptr<FrameSource> watch(const v1::View& view) override {
    return watchers_.add(world(), decode_view(view));
  }

  void rewind(std::uint64_t /*tick*/) override {
    throw Failure(DW_INVALID, "only a world on a server keeps its past; in this process, save and restore");
  }
  std::uint64_t set_clock(bool /*is_free_running*/) override { refuse_clock(); }
  const DwFrame& flush(v1::SendCommandsRequest& /*request*/) override { refuse_clock(); }

 private:
  [[noreturn]] static void refuse_clock() {
    throw Failure(DW_INVALID, "only a server runs a clock; in this process, step");
  }

  World& world() {
    if (!world_) throw Failure(DW_UNKNOWN_WORLD, "the world has been deleted");
    return *world_;
  }

  BackendOptions backend_;
  std::optional<World> world_;
  LocalWatchers watchers_;
  ViewFilter filter_;
  droveway::Frame frame_;
  Frames frames_;
};

}  // namespace

std::unique_ptr<Session> local_session(const DwHost& host) { return std::make_unique<LocalSession>(host); }

}  // namespace droveway::client
