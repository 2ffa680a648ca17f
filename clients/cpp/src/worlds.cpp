#include <fmt/core.h>

#include <random>

#include "clients/cpp/src/handle.h"
#include "clients/cpp/src/messages.h"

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

const DwFrame& step(DwWorld& world) {
  if (!world.unanswered) {
    world.unanswered.emplace().set_tick(world.tick);
    world.unanswered->mutable_commands()->Swap(&world.queued);
  }
  try {
    const DwFrame& frame = world.session->step(*world.unanswered);
    world.unanswered.reset();
    world.tick = frame.tick;
    if (frame.agent_count > 0 && frame.status == nullptr)
      throw Failure(DW_FAILED, "the server left out the agents' statuses");
    return frame;
  } catch (...) {
    if (note_failure() != DW_UNREACHABLE) world.unanswered.reset();
    throw;
  }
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

DwResult dw_step(DwWorld* world, const DwFrame** frame) {
  return guarded([&] {
    required(frame, "frame") = nullptr;
    *frame = &step(required(world, "world"));
  });
}
