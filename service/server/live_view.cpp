#include "service/server/live_view.h"

#include <fmt/core.h>
#include <google/protobuf/util/json_util.h>

#include <charconv>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "host/queries/agent_columns.h"
#include "kernels/stopwatch.h"
#include "service/server/address.h"
#include "service/server/http_server.h"
#include "service/viewer/live.h"
#include "service/viewer/replay_page.h"
#include "service/wire/parse_request.h"

namespace droveway {
namespace {

using httplib::Request;
using httplib::Response;
using Clock = std::chrono::steady_clock;

constexpr int kThreads = 16;
constexpr std::size_t kMostRequestBytes = 1U << 20U;
constexpr std::chrono::milliseconds kFramePatience{250};
constexpr std::chrono::milliseconds kLookPatience{50};
// After a look at a world, all viewers leave it alone for this many times as long.
constexpr int kRestPerLook = 50;
constexpr int kNotYet = 204;

int http_status_of(const CallError& error) {
  switch (code_of(error.reason())) {
    case grpc::UNAUTHENTICATED:
      return 401;
    case grpc::PERMISSION_DENIED:
      return 403;
    case grpc::NOT_FOUND:
      return 404;
    case grpc::UNAVAILABLE:
    case grpc::RESOURCE_EXHAUSTED:
      return 503;
    default:
      return 400;
  }
}

// Returns false, having filled in the reply, if the job fails.
bool attempt(Response& reply, const std::function<void()>& job) try {
  job();
  return true;
} catch (const std::exception&) {
  const CallError error = current_error();
  reply.status = http_status_of(error);
  reply.set_content(error.what(), "text/plain; charset=utf-8");
  return false;
}

std::optional<std::uint64_t> number_in(const Request& request, const char* name) {
  const std::string text = request.get_param_value(name);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

void send_bytes(Response& reply, std::string bytes) {
  reply.body = std::move(bytes);
  reply.set_header("Content-Type", "application/octet-stream");
}

void send_json(Response& reply, const nlohmann::json& value) {
  reply.set_content(value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), "application/json");
}

// The next tick after `seen`, or the world as it is if none comes in time.
std::shared_ptr<const WorldState> state_after(Match& match, std::optional<std::uint64_t> seen,
                                              std::chrono::milliseconds patience) {
  const std::unique_ptr<Audience::Seat> seat = match.take_seat();
  std::shared_ptr<const WorldState> state = seat->wait(patience).value().state;
  if (state->tick != seen) return state;
  const std::optional<Audience::News> news = seat->wait(patience);
  return news ? news->state : state;
}

}  // namespace

class LiveView::Routes {
 public:
  Routes(Api& api, bool is_loopback) : api_(api), is_loopback_(is_loopback), http_(api.hosting.options.tls) {
    httplib::Server& http = http_.routes();
    http.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    http.set_tcp_nodelay(true);
    http.set_keep_alive_max_count(1000);
    http.set_payload_max_length(kMostRequestBytes);
    http.set_default_headers(
        {{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}, {"X-Frame-Options", "DENY"}});
    http.set_pre_routing_handler([this](const Request& request, Response& reply) {
      using Outcome = httplib::Server::HandlerResponse;
      return attempt(reply, [&] { admit(request); }) ? Outcome::Unhandled : Outcome::Handled;
    });
    const auto guarded = [this](void (Routes::*handler)(const Request&, Response&)) {
      return [this, handler](const Request& request, Response& reply) {
        attempt(reply, [&] { (this->*handler)(request, reply); });
      };
    };
    http.Get("/", [](const Request&, Response& reply) {
      reply.set_content(std::string(live_page()), "text/html; charset=utf-8");
    });
    http.Get("/worlds", guarded(&Routes::list));
    http.Get("/map", guarded(&Routes::map));
    http.Get("/frame", guarded(&Routes::frame));
    http.Get("/look", guarded(&Routes::look));
    http.Post("/sandbox", guarded(&Routes::make_sandbox));
    http.Post("/commands", guarded(&Routes::command));
  }

  HttpServer& http() { return http_; }

 private:
  struct Sandbox {
    std::mutex sending;  // so that sequences arrive in order
    std::uint64_t sequence = 0;
    std::weak_ptr<Match> match;
  };

  // Before any body is read.
  void admit(const Request& request) const {
    // Another site's page can reach loopback under a name of its own, but cannot make the browser say this one.
    const std::string host = request.get_header_value("Host");
    if (is_loopback_ && api_.hosting.options.tokens.empty() &&
        !Address(host.ends_with(']') || host.find(':') == std::string::npos ? host + ":80" : host).is_loopback())
      throw CallError(v1::REASON_FORBIDDEN, "with no --tokens, open the viewer as localhost or by its address");
    if (request.method == "GET" && request.path == "/") return;
    // Nor can it add a header.
    if (!request.has_header("X-Droveway") || request.has_header("Content-Encoding") ||
        request.has_header("Transfer-Encoding"))
      throw CallError(v1::REASON_FORBIDDEN, "this path is only for the viewer's own page");
    api_.tokens.check(request.get_header_value("Authorization"),
                      request.method == "GET" ? Role::kObserver : Role::kWriter, {});
  }

  std::shared_ptr<Match> find(const Request& request, Role role = Role::kObserver) {
    const std::string id = request.get_param_value("world");
    api_.tokens.check(request.get_header_value("Authorization"), role, id);
    return api_.worlds.find(id);
  }

  // Null unless the viewer made this very world, so that it never writes to a game's.
  std::shared_ptr<Sandbox> sandbox_of(const std::string& id, const std::shared_ptr<Match>& match) {
    const std::scoped_lock lock(mutex_);
    const auto found = sandboxes_.find(id);
    return found != sandboxes_.end() && found->second->match.lock() == match ? found->second : nullptr;
  }

  void list(const Request& request, Response& reply) {
    nlohmann::json worlds = nlohmann::json::array();
    for (const auto& [id, match] : api_.worlds.loaded()) {
      Response unused;
      if (!attempt(unused, [&] { api_.tokens.check(request.get_header_value("Authorization"), Role::kObserver, id); }))
        continue;
      worlds.push_back({{"id", id},
                        {"agents", match->audience().latest()->agent_count},
                        {"isSandbox", sandbox_of(id, match) != nullptr}});
    }
    send_json(reply, worlds);
  }

  void frame(const Request& request, Response& reply) {
    const std::optional<std::uint64_t> seen = number_in(request, "after");
    const std::shared_ptr<Match> match = find(request);
    const auto state = state_after(*match, seen, kFramePatience);
    if (state->tick == seen) {
      reply.status = kNotYet;
      return;
    }
    AgentColumns agents;
    read_columns(*state->picture, agents);
    send_bytes(reply, live_frame(state->tick, agents, state->stage_times, number_in(request, "roster").value_or(0)));
  }

  // Takes the world just after a tick, when the next is farthest off. `read` returns what is left to do once the
  // world has been let go.
  void look_at(const Request& request, Response& reply, const std::function<LiveBytes(const World&)>& read) {
    const std::shared_ptr<Match> match = find(request);
    const std::string id = request.get_param_value("world");
    reply.status = kNotYet;
    {
      const std::scoped_lock lock(mutex_);
      std::erase_if(resting_, [](const auto& entry) { return entry.second <= Clock::now(); });
      if (!resting_.emplace(id, Clock::time_point::max()).second) return;
    }
    LiveBytes finish;
    std::chrono::duration<double> taken{};
    attempt(reply, [&] {
      state_after(*match, std::nullopt, kLookPatience);
      match->ask([] {},
                 [&](World& world) {
                   Stopwatch watch;
                   finish = read(world);
                   taken = std::chrono::duration<double>(watch.lap());
                 });
    });
    {
      const std::scoped_lock lock(mutex_);
      resting_[id] = Clock::now() + std::chrono::duration_cast<Clock::duration>(taken * kRestPerLook);
    }
    if (!finish) return;
    reply.status = 200;
    send_bytes(reply, finish());
  }

  void map(const Request& request, Response& reply) {
    look_at(request, reply, [&](const World& world) { return live_map(request.get_param_value("world"), world); });
  }

  void look(const Request& request, Response& reply) {
    look_at(request, reply, [&](const World& world) {
      return live_look(world, request.get_param_value("parts"), number_in(request, "agent"));
    });
  }

  // An empty yard on the server's own clock. The page fills it.
  void make_sandbox(const Request& request, Response& reply) {
    v1::World world;
    v1::Box& bounds = *world.mutable_map()->mutable_bounds();
    bounds.mutable_min();
    bounds.mutable_max()->set_x(80);
    bounds.mutable_max()->set_y(44);
    for (int number = 1;; ++number) {
      const std::string id = fmt::format("sandbox-{}", number);
      api_.tokens.check(request.get_header_value("Authorization"), Role::kAdmin, id);
      try {
        api_.worlds.create_scratch(id, world);
      } catch (const CallError& error) {
        if (error.reason() == v1::REASON_WORLD_EXISTS) continue;
        throw;
      }
      const std::shared_ptr<Match> match = api_.worlds.find(id);
      v1::SetClockRequest clock;
      clock.set_free_running(true);
      match->set_clock(clock);
      const std::scoped_lock lock(mutex_);
      std::erase_if(sandboxes_, [](const auto& entry) { return entry.second->match.expired(); });
      (sandboxes_[id] = std::make_shared<Sandbox>())->match = match;
      send_json(reply, id);
      return;
    }
  }

  // Replies with the messages of those that were refused.
  void command(const Request& request, Response& reply) {
    const std::shared_ptr<Match> match = find(request, Role::kWriter);
    const std::shared_ptr<Sandbox> sandbox = sandbox_of(request.get_param_value("world"), match);
    if (!sandbox) throw CallError(v1::REASON_FORBIDDEN, "the viewer gives commands only in a sandbox that it has made");
    v1::SendCommandsRequest commands;
    if (const auto status = google::protobuf::util::JsonStringToMessage(request.body, &commands); !status.ok())
      throw CallError(v1::REASON_INVALID_REQUEST, std::string(status.message()));
    TickCommands decoded = parse_request(commands.SerializeAsString(), commands);
    const std::scoped_lock lock(sandbox->sending);
    commands.clear_epoch();
    commands.set_sequence(++sandbox->sequence);
    const v1::SendCommandsResponse outcome = match->send_commands(commands, std::move(decoded));
    nlohmann::json refusals = nlohmann::json::array();
    for (const v1::CommandResult& result : outcome.results()) {
      if (result.refusal() != v1::REFUSAL_UNSPECIFIED) refusals.push_back(result.message());
    }
    send_json(reply, refusals);
  }

  Api& api_;
  bool is_loopback_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Sandbox>> sandboxes_;
  std::map<std::string, Clock::time_point> resting_;  // by world: when it may next be looked at
  HttpServer http_;                                   // last, so that its threads end first
};

LiveView::LiveView(const std::string& listen, Api& api)
    : routes_(std::make_unique<Routes>(api, Address(listen).is_loopback())) {
  url_ = fmt::format("http{}://{}/", api.hosting.options.tls.certificate.empty() ? "" : "s",
                     routes_->http().listen(listen));
}

LiveView::~LiveView() = default;

}  // namespace droveway
