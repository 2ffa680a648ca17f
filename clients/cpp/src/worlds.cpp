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

void step(DwWorld& world) {
  if (!world.unanswered) {
    world.unanswered.emplace().set_tick(world.tick);
    world.unanswered->mutable_commands()->Swap(&world.queued);
  }
  world.reply.Clear();
  try {
    world.session->step(*world.unanswered, world.reply);
  } catch (...) {
    if (note_failure() != DW_UNREACHABLE) world.unanswered.reset();
    throw;
  }
  world.unanswered.reset();
  world.tick = world.reply.tick();
}

void list_outcomes(DwWorld& world) {
  world.events.clear();
  for (const v1::Event& event : world.reply.events()) {
    world.events.push_back(
        {event.kind(), event.status(), event.agent_id(), event.link_id(), vec3_of(event.position())});
  }
  world.refusals.clear();
  std::uint32_t command = 0;
  for (const v1::CommandResult& result : world.reply.results()) {
    if (result.refusal() != v1::REFUSAL_UNSPECIFIED) {
      world.refusals.push_back({command, result.refusal(), result.message().c_str()});
    }
    ++command;
  }
}

DwFrame frame_of(DwWorld& world) {
  list_outcomes(world);
  const v1::AgentColumns& agents = world.reply.agents();
  if (agents.status_size() != agents.id_size()) throw Failure(DW_FAILED, "the server left out the agents' statuses");
  world.zeros.resize(agents.id_size());
  const auto column = [&](const google::protobuf::RepeatedField<float>& sent) {
    return sent.size() == agents.id_size() ? sent.data() : world.zeros.data();
  };
  return {.tick = world.tick,
          .state_hash = world.reply.state_hash(),
          .agent_count = world.zeros.size(),
          .id = agents.id().data(),
          .status = agents.status().data(),
          .x = column(agents.x()),
          .y = column(agents.y()),
          .z = column(agents.z()),
          .vx = column(agents.vx()),
          .vy = column(agents.vy()),
          .vz = column(agents.vz()),
          .facing_x = column(agents.facing_x()),
          .facing_y = column(agents.facing_y()),
          .facing_z = column(agents.facing_z()),
          .events = world.events.data(),
          .event_count = world.events.size(),
          .refusals = world.refusals.data(),
          .refusal_count = world.refusals.size()};
}

}  // namespace
}  // namespace droveway::client

using namespace droveway::client;

DwResult dw_create(const DwHost* host, const DwSettings* settings, DwWorld** world) {
  return open_world(host, settings == nullptr ? nullptr : settings->world_id, world, [&](Session& session) {
    session.create(message_of(required(settings, "settings")));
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
    step(required(world, "world"));
    world->frame = frame_of(*world);
    *frame = &world->frame;
  });
}
