#include "service/server/api.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "service/server/info.h"
#include "service/server/reply_size.h"
#include "service/wire/call_limits.h"
#include "service/wire/chunks.h"
#include "service/wire/decode.h"
#include "service/wire/encode_frame.h"
#include "service/wire/long_copy.h"
#include "service/wire/parse_request.h"
#include "service/wire/questions.h"

namespace droveway {
namespace {

using google::protobuf::Message;

constexpr std::size_t kLeastChunkBytes = 1024;
constexpr std::chrono::milliseconds kObserverPatience{200};  // how soon an idle stream notices that its caller left

bool is_for_a_tick(const Message& request) {
  const google::protobuf::Descriptor* const type = request.GetDescriptor();
  return type == v1::StepRequest::descriptor() || type == v1::StreamStepsRequest::descriptor() ||
         type == v1::SendCommandsRequest::descriptor();
}

// A call whose role has been checked. Worlds are reached only through it, which checks the token's scope.
class Caller {
 public:
  Caller(Api& api, Call& call, Role role) : api_(api), call_(call), role_(role) {}

  // Nothing, once the caller has no more.
  template <class Request>
  std::optional<Request> next() {
    const std::optional<Payload> bytes = call_.read();
    if (!bytes) return {};
    if (api_.hosting.stopping) throw draining();
    Request request;
    parse(*bytes, request);
    return request;
  }

  void parse(const Payload& request, Message& message) {
    constexpr std::int64_t kQuickBytes = 1U << 16U;
    const auto size = static_cast<std::int64_t>(request.size());
    api_.hosting.memory.check(0, size, MemoryQuota::Purpose::kTick);  // before it waits with them
    std::optional<Work> work;
    if (size > kQuickBytes)
      work.emplace(api_.hosting, account_, is_for_a_tick(message) ? Work::Kind::kTick : Work::Kind::kQuestion,
                   wanted());
    if (request.pieces.size() == 1) {
      commands_ = parse_request(request.pieces.front(), message);
      return;
    }
    std::string bytes;
    bytes.reserve(size);
    for (const std::string_view piece : request.pieces) append_checking_in(bytes, piece);
    commands_ = parse_request(bytes, message);
  }

  // Those of the last request.
  TickCommands take_commands() { return std::exchange(commands_, {}); }

  template <class Request>
  Request read() {
    std::optional<Request> request = next<Request>();
    if (request) return std::move(*request);
    check_wanted();
    throw CallError(v1::REASON_INVALID_REQUEST, "the call has no request");
  }

  void reply(const Message& message) { reply(payload_of(message.SerializeAsString())); }
  void reply(Payload payload) { call_.write_last(std::move(payload)); }

  // Whole if it fits, or else in chunks; see split_for_stream. It waits only for what was streamed before.
  void stream(const Payload& whole, std::uint32_t max_reply_bytes) {
    flush();
    for (Payload& message : split_for_stream(whole, std::max(reply_limit(max_reply_bytes), kLeastChunkBytes)))
      call_.write(std::move(message));
  }
  void flush() {
    if (!call_.flush()) throw CallError(v1::REASON_CANCELLED, "the caller has left");
  }

  // Joins the chunk of `first` with those of the requests that follow it.
  template <class Request>
  std::string read_chunks(const Request& first, std::size_t most_bytes) {
    ChunkJoiner joiner(most_bytes);
    const auto add = [&](const Request& request) {
      const Work work(api_.hosting, account_, Work::Kind::kNewWorld, wanted());
      joiner.add(request.chunk());
    };
    add(first);
    while (const std::optional<Request> request = next<Request>()) add(*request);
    check_wanted();
    return joiner.take();
  }

  void check_wanted() const {
    if (api_.hosting.stopping) throw draining();
    if (call_.is_cancelled()) throw CallError(v1::REASON_CANCELLED, "the caller has left, or its deadline has passed");
  }
  [[nodiscard]] CheckWanted wanted() const {
    return [this] { check_wanted(); };
  }

  void check_scope(const std::string& id) const { api_.tokens.check(call_.authorization(), role_, id); }
  Worlds& worlds_for(const std::string& id) {
    check_scope(id);
    return api_.worlds;
  }
  std::shared_ptr<Match> find(const std::string& id) { return worlds_for(id).find(id); }
  v1::ListWorldsResponse list(const v1::ListWorldsRequest& request) {
    const Work work(api_.hosting, account_, Work::Kind::kQuestion, wanted());
    return api_.worlds.list(request, [this](const std::string& id) {
      try {
        check_scope(id);
        return true;
      } catch (const CallError&) {
        return false;
      }
    });
  }
  Lender borrow(const std::string& id) {
    return [this, match = find(id)](const std::function<void(World&)>& question) { match->ask(wanted(), question); };
  }
  Hosting& hosting() { return api_.hosting; }

 private:
  Api& api_;
  Call& call_;
  Role role_;
  Scheduler::Account account_;
  TickCommands commands_;
};

void get_info(Caller& caller) {
  caller.read<v1::GetInfoRequest>();
  caller.reply(info_of(caller.hosting().options.quotas));
}

void create_world(Caller& caller) {
  const auto request = caller.read<v1::CreateWorldRequest>();
  caller.reply(caller.worlds_for(request.world_id()).create(request.world_id(), request.world(), caller.wanted()));
}

void upload_world(Caller& caller) {
  const auto first = caller.read<v1::UploadWorldRequest>();
  Worlds& worlds = caller.worlds_for(first.world_id());
  check_world_id(first.world_id());
  v1::World world;
  caller.parse(payload_of(caller.read_chunks(first, limits::kRequestBytes)), world);
  v1::UploadWorldResponse reply;
  *reply.mutable_created() = worlds.create(first.world_id(), world, caller.wanted());
  caller.reply(reply);
}

void save_world(Caller& caller) {
  const auto request = caller.read<v1::SaveWorldRequest>();
  std::string bytes = caller.find(request.world_id())->save(caller.wanted()).SerializeAsString();
  caller.stream(payload_of(std::move(bytes)), request.max_reply_bytes());
  caller.flush();
}

void restore_world(Caller& caller) {
  const auto first = caller.read<v1::RestoreWorldRequest>();
  Worlds& worlds = caller.worlds_for(first.world_id());
  check_world_id(first.world_id());
  caller.reply(worlds.restore(first.world_id(), caller.read_chunks(first, limits::kSnapshotBytes), caller.wanted()));
}

void rewind_world(Caller& caller) {
  const auto request = caller.read<v1::RewindRequest>();
  caller.reply(caller.find(request.world_id())->rewind(request, caller.wanted()));
}

void list_worlds(Caller& caller) { caller.reply(caller.list(caller.read<v1::ListWorldsRequest>())); }

void delete_world(Caller& caller) {
  const auto request = caller.read<v1::DeleteWorldRequest>();
  caller.worlds_for(request.world_id())
      .remove(request.world_id(), request.has_epoch() ? std::optional(request.epoch()) : std::nullopt);
  caller.reply(v1::DeleteWorldResponse());
}

void claim_world(Caller& caller) {
  caller.reply(caller.find(caller.read<v1::ClaimWorldRequest>().world_id())->claim());
}

void step(Caller& caller) {
  const auto request = caller.read<v1::StepRequest>();
  const auto frame = caller.find(request.world_id())->step(request, caller.take_commands(), caller.wanted());
  caller.reply(encode_frame(*frame, reply_limit(request.max_reply_bytes())));
}

// A reply is sent while the next request is read and stepped. So the two overlap, and a caller that writes one request
// ahead before it reads cannot deadlock, however large both are.
void stream_steps(Caller& caller) {
  std::shared_ptr<Match> match;  // held between steps, so that the world is not idle
  while (auto request = caller.next<v1::StreamStepsRequest>()) {
    request->mutable_step()->set_allow_omission(true);  // there will be none
    match = caller.find(request->step().world_id());
    const auto frame = match->step(request->step(), caller.take_commands(), caller.wanted());
    caller.stream(encode_frame(*frame), request->step().max_reply_bytes());
  }
}

void set_clock(Caller& caller) {
  const auto request = caller.read<v1::SetClockRequest>();
  caller.reply(caller.find(request.world_id())->set_clock(request));
}

void send_commands(Caller& caller) {
  const auto request = caller.read<v1::SendCommandsRequest>();
  caller.reply(caller.find(request.world_id())->send_commands(request, caller.take_commands()));
}

void watch(Caller& caller) {
  const auto request = caller.read<v1::WatchRequest>();
  const std::shared_ptr<Match> match = caller.find(request.world_id());
  const View view = decode_view(request.view());
  const std::unique_ptr<Audience::Seat> seat = match->take_seat();
  ViewFilter filter;
  EventList events;
  bool fell_behind = false;
  for (;;) {
    const std::optional<Audience::News> news = seat->wait(kObserverPatience);
    caller.check_scope(request.world_id());  // the token may have been withdrawn
    if (!news) {
      caller.check_wanted();
      continue;
    }
    const bool failed_before = !events.empty();
    std::erase_if(events, [&](const auto& batch) { return batch->tick > news->state->tick; });  // rewound
    events.insert(events.end(), news->events.begin(), news->events.end());
    fell_behind = fell_behind || news->fell_behind;
    Frame frame;
    try {
      ViewFilter::Look look = filter.look(news->state->picture, view, fell_behind);
      frame = filter.next(std::move(look), *news->state, std::exchange(events, {}));
    } catch (const BackendError&) {  // the world leaves its GPU at the next tick, and these events go with that one
      if (failed_before) events.clear();
      fell_behind = fell_behind || failed_before;
      continue;
    }
    frame.fell_behind = std::exchange(fell_behind, false) || frame.fell_behind;
    if (frame.fell_behind) caller.hosting().metrics.count_fall_behind();
    caller.stream(encode_frame(frame), request.max_reply_bytes());
    caller.flush();  // so that its next frame is the latest
  }
}

void explain(Caller& caller) {
  const auto request = caller.read<v1::ExplainRequest>();
  caller.reply(explain_agents(caller.borrow(request.world_id()), request));
}

void query(Caller& caller) {
  const auto request = caller.read<v1::QueryRequest>();
  caller.reply(answer_queries(caller.borrow(request.world_id()), request));
}

struct Method {
  std::string_view name;
  Role role;
  void (*run)(Caller&);
};

constexpr std::array kMethods = {
    Method{"GetInfo", Role::kObserver, get_info},         Method{"CreateWorld", Role::kAdmin, create_world},
    Method{"UploadWorld", Role::kAdmin, upload_world},    Method{"DeleteWorld", Role::kAdmin, delete_world},
    Method{"ClaimWorld", Role::kWriter, claim_world},     Method{"Step", Role::kWriter, step},
    Method{"StreamSteps", Role::kWriter, stream_steps},   Method{"SetClock", Role::kWriter, set_clock},
    Method{"SendCommands", Role::kWriter, send_commands}, Method{"Watch", Role::kObserver, watch},
    Method{"Explain", Role::kObserver, explain},          Method{"Query", Role::kObserver, query},
    Method{"SaveWorld", Role::kWriter, save_world},       Method{"RestoreWorld", Role::kAdmin, restore_world},
    Method{"Rewind", Role::kWriter, rewind_world},        Method{"ListWorlds", Role::kObserver, list_worlds}};

}  // namespace

void run_call(Api& api, std::string_view method, Call& call) {
  const auto* const known = std::ranges::find(kMethods, method, &Method::name);
  if (known == kMethods.end()) throw std::logic_error(fmt::format("{} has no handler", method));
  api.tokens.check(call.authorization(), known->role, {});  // before a byte of the request is read
  if (api.hosting.stopping) throw draining();
  const Quota::Share place(api.hosting.calls, 1);
  Caller caller(api, call, known->role);
  known->run(caller);
}

}  // namespace droveway
