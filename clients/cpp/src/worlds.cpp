#include <fmt/core.h>

#include <random>

#include "clients/cpp/src/descs.h"
#include "clients/cpp/src/handle.h"
#include "clients/cpp/src/messages.h"
#include "service/wire/decode.h"
#include "service/wire/view.h"

namespace droveway::client {
namespace {

std::string random_id() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

// `start` returns the world's tick.
template <class Start>
DwResult open_world(const DwHost* host, const char* id, DwWorld** result, const Start& start) {
  return guarded([&] {
    required(result, "world") = nullptr;
    auto world = std::make_unique<DwWorld>();
    world->id = text_of(id).empty() ? random_id() : id;
    const bool is_local = text_of(required(host, "host").address).empty();
    world->session = is_local ? local_session(*host) : remote_session(*host, world->id);
    world->tick = start(*world->session);
    *result = world.release();
  });
}

// Sends the queued commands in a new request, unless the last may have arrived without an answer. That one goes again.
template <class Request, class Begin, class Send>
DwResult send_queued(DwWorld* handle, std::optional<Request> DwWorld::* slot, const DwFrame** frame, Begin begin,
                     Send send) {
  const DwResult result = guarded([&] {
    required(frame, "frame") = nullptr;
    DwWorld& world = required(handle, "world");
    std::optional<Request>& request = world.*slot;
    if (!request) {
      begin(request.emplace());
      request->mutable_commands()->Swap(&world.queued);
    }
    *frame = &std::invoke(send, *world.session, *request);
    world.tick = (*frame)->tick;
  });
  if (result != DW_UNREACHABLE && handle != nullptr && frame != nullptr) (handle->*slot).reset();
  return result;
}

v1::View checked_view(const DwViewDesc* desc) {
  v1::View view;
  if (desc != nullptr) read_desc(desc, view);
  decode_view(view);
  return view;
}

}  // namespace
}  // namespace droveway::client

using namespace droveway::client;

DwResult dw_create(const DwHost* host, const DwSettings* settings, DwWorld** world) {
  return dw_create_with(host, settings, nullptr, nullptr, world);
}

DwResult dw_create_with(const DwHost* host, const DwSettings* settings, const DwWorldDesc* more,
                        const DwMapOptionsDesc* level, DwWorld** world) {
  return open_world(host, settings == nullptr ? nullptr : settings->world_id, world, [&](Session& session) {
    session.create(message_of(required(settings, "settings"), more, level));
    return 0;
  });
}

DwResult dw_attach(const DwHost* host, const char* world_id, DwWorld** world) {
  return open_world(host, world_id, world, [&](Session& session) {
    if (text_of(world_id).empty()) throw Failure(DW_INVALID, "give the id of the world to attach to");
    return session.attach();
  });
}

DwResult dw_restore(const DwHost* host, const char* world_id, const void* snapshot, size_t size, DwWorld** world) {
  return open_world(host, world_id, world, [&](Session& session) {
    return session.restore({&required(static_cast<const char*>(snapshot), "snapshot"), size});
  });
}

DwResult dw_delete(DwWorld* world) {
  return guarded([&] { required(world, "world").session->destroy(); });
}

void dw_close(DwWorld* world) { delete world; }

const char* dw_world_id(const DwWorld* world) { return world == nullptr ? "" : world->id.c_str(); }

uint64_t dw_tick(const DwWorld* world) { return world == nullptr ? 0 : world->tick; }

DwResult dw_step(DwWorld* world, const DwFrame** frame) { return dw_step_ticks(world, 1, frame); }

DwResult dw_step_ticks(DwWorld* world, uint32_t ticks, const DwFrame** frame) {
  const auto begin = [&](droveway::v1::StepRequest& request) {
    request.set_tick(world->tick);
    if (ticks > 1) request.set_ticks(ticks);
    if (world->view) *request.mutable_view() = *world->view;
  };
  return send_queued(world, &DwWorld::unanswered, frame, begin, &Session::step);
}

DwResult dw_flush(DwWorld* world, const DwFrame** frame) {
  const auto begin = [&](droveway::v1::SendCommandsRequest& request) { request.set_sequence(++world->flushes); };
  return send_queued(world, &DwWorld::unflushed, frame, begin, &Session::flush);
}

DwResult dw_set_view(DwWorld* world, const DwViewDesc* view) {
  return guarded(
      [&] { required(world, "world").view = view != nullptr ? std::optional(checked_view(view)) : std::nullopt; });
}

DwResult dw_rewind(DwWorld* world, uint64_t tick) {
  return guarded([&] {
    required(world, "world").session->rewind(tick);
    world->tick = tick;
    world->queued.Clear();
    world->unanswered.reset();
  });
}

DwResult dw_set_clock(DwWorld* world, bool free_running) {
  return guarded([&] { world->tick = required(world, "world").session->set_clock(free_running); });
}

DwResult dw_watch(DwWorld* world, const DwViewDesc* view, DwWatcher** watcher) {
  return guarded([&] {
    required(watcher, "watcher") = nullptr;
    *watcher = new DwWatcher{required(world, "world").session->watch(checked_view(view))};
  });
}

DwResult dw_watch_by_id(const DwHost* host, const char* world_id, const DwViewDesc* view, DwWatcher** watcher) {
  return guarded([&] {
    required(watcher, "watcher") = nullptr;
    const std::string id = text_of(world_id);
    *watcher = new DwWatcher{remote_watcher({required(host, "host"), id}, id, checked_view(view))};
  });
}

DwResult dw_next_frame(DwWatcher* watcher, double wait_seconds, const DwFrame** frame) {
  return guarded([&] {
    required(frame, "frame") = nullptr;
    *frame = required(watcher, "watcher").source->next(deadline_in(Seconds(std::max(0.0, wait_seconds))));
  });
}

void dw_close_watcher(DwWatcher* watcher) { delete watcher; }
