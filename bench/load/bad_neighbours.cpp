#include "bench/load/bad_neighbours.h"

#include <fmt/core.h>

#include <sched.h>
#include <csignal>
#include <cstdio>
#include <map>
#include <mutex>
#include <random>
#include <thread>

#include "bench/load/channel.h"

namespace droveway::bench {
namespace {

using Stub = v1::CrowdService::Stub;

constexpr std::chrono::seconds kCostlyPatience{4};
constexpr int kMazeSide = 2048;

v1::CreateWorldRequest open_world(const std::string& id, float side) {
  v1::CreateWorldRequest request;
  request.set_world_id(id);
  request.mutable_world()->mutable_map()->set_cell_size(1);
  set_box(*request.mutable_world()->mutable_map()->mutable_bounds(), 0, 0, side, side);
  return request;
}

v1::CreateWorldRequest strewn_world(const std::string& id) {
  v1::CreateWorldRequest request = open_world(id, kMazeSide);
  v1::BlockedCells& cells = *request.mutable_world()->mutable_map()->mutable_blocked_cells();
  cells.set_columns(kMazeSide);
  cells.set_rows(kMazeSide);
  std::mt19937 random(1);
  for (int byte = 0; byte < kMazeSide * kMazeSide / 8; ++byte) *cells.mutable_bits() += random() % 8 == 0 ? '\1' : '\0';
  return request;
}

// Of as many cells as a map may have.
v1::CreateWorldRequest vast_mesh() {
  v1::CreateWorldRequest request;
  request.set_world_id("mesh");
  v1::Map& map = *request.mutable_world()->mutable_map();
  map.set_cell_size(0.25F);
  map.mutable_mesh()->set_axes(v1::AXES_Z_UP);
  for (const float part : {0.0F, 0.0F, 0.0F, 2048.0F, 0.0F, 0.0F, 0.0F, 2048.0F, 0.0F})
    map.mutable_mesh()->add_vertices(part);
  for (const int corner : {0, 1, 2}) map.mutable_mesh()->add_indices(corner);
  return request;
}

// Right across the map, for as many sizes as a call may name.
v1::QueryRequest long_paths(const std::string& id) {
  v1::QueryRequest request;
  request.set_world_id(id);
  for (int index = 0; index < 1024; ++index) {
    v1::FindPath& path = *request.add_queries()->mutable_path();
    path.mutable_asker()->set_radius(0.3F + 0.2F * static_cast<float>(index % 8));
    path.mutable_from()->set_y(static_cast<float>(index));
    path.mutable_to()->set_x(kMazeSide);
    path.mutable_to()->set_y(static_cast<float>(kMazeSide - index));
  }
  return request;
}

v1::StepRequest crowd_sets_off(const std::string& id, std::uint32_t count) {
  v1::StepRequest request;
  request.set_world_id(id);
  request.set_allow_omission(true);
  v1::Spawn& spawn = *request.add_commands()->mutable_spawn();
  spawn.set_group("all");
  spawn.set_radius(0.4F);
  spawn.set_max_speed(2);
  spawn.mutable_scatter()->set_count(count);
  set_box(*spawn.mutable_scatter()->mutable_area()->mutable_box(), 0, 0, 700, 700);
  v1::Move& move = *request.add_commands()->mutable_move();
  move.mutable_agents()->set_group("all");
  set_box(*move.mutable_goal()->mutable_box(), 1000, 0, 1020, 1000);
  return request;
}

struct Neighbours {
  template <class Request, class Reply>
  void must(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*), const Request& request) const {
    Reply reply;
    if (const grpc::Status status = ((*costly).*method)(new_context().get(), request, &reply); !status.ok())
      give_up(status);
  }

  std::string save(const std::string& id) const {
    v1::SaveWorldRequest request;
    request.set_world_id(id);
    const auto context = new_context();
    const auto stream = costly->SaveWorld(context.get(), request);
    std::string bytes;
    v1::SaveWorldResponse piece;
    while (stream->Read(&piece)) bytes += piece.chunk().data();
    if (const grpc::Status status = stream->Finish(); !status.ok()) give_up(status);
    if (!bytes.empty()) piece.mutable_snapshot()->ParseFromString(bytes);
    return piece.snapshot().data();
  }

  void remove(const std::string& id) const {
    v1::DeleteWorldRequest request;
    request.set_world_id(id);
    v1::DeleteWorldResponse reply;
    costly->DeleteWorld(new_context().get(), request, &reply);
  }

  // Again and again, with a pause only after a call that was over at once.
  void repeat(const char* name, std::function<grpc::Status(grpc::ClientContext*)> call) {
    threads.emplace_back([this, name, call = std::move(call)](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        const auto next = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
        const grpc::StatusCode code = call(new_context(kCostlyPatience).get()).error_code();
        {
          const std::scoped_lock lock(mutex);
          ++counts[{name, code}];
        }
        std::this_thread::sleep_until(next);
      }
    });
  }

  template <class Request, class Reply>
  void repeat(const char* name, grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*),
              Request request) {
    repeat(name, [this, method, request = std::move(request)](grpc::ClientContext* context) {
      Reply reply;
      return ((*costly).*method)(context, request, &reply);
    });
  }

  grpc::Status take_memory(grpc::ClientContext* context, float side) {
    v1::CreateWorldResponse reply;
    return greedy->CreateWorld(context, open_world(fmt::format("hoard-{}", hoarded++), side), &reply);
  }

  std::unique_ptr<Stub> costly;
  std::unique_ptr<Stub> greedy;
  int hoarded = 0;
  std::mutex mutex;
  std::map<std::pair<std::string, grpc::StatusCode>, int> counts;
  std::vector<std::jthread> threads;
};

void start(Neighbours& neighbours) {
  for (const char* const id : {"maze-1", "maze-2"}) {
    neighbours.must(&Stub::CreateWorld, strewn_world(id));
    v1::QueryRequest each_size = long_paths(id);  // so that the memory for them is its own
    each_size.mutable_queries()->DeleteSubrange(8, each_size.queries_size() - 8);
    neighbours.must(&Stub::Query, each_size);
  }
  neighbours.must(&Stub::CreateWorld, open_world("crowd", 1024));
  neighbours.must(&Stub::Step, crowd_sets_off("crowd", 200'000));
  const std::string snapshot = neighbours.save("crowd");

  neighbours.repeat("a large empty world", [&neighbours](grpc::ClientContext* context) {
    const grpc::Status status = neighbours.take_memory(context, 8192);
    return status.ok() ? status : neighbours.take_memory(new_context(kCostlyPatience).get(), 2048);
  });
  for (const char* const id : {"maze-1", "maze-2"}) neighbours.repeat("1,024 long paths", &Stub::Query, long_paths(id));
  neighbours.repeat("a mesh of 67,108,864 cells", &Stub::CreateWorld, vast_mesh());
  neighbours.repeat("1,000 ticks of 200,000 agents", [&neighbours](grpc::ClientContext* context) {
    v1::ClaimWorldRequest claim;
    claim.set_world_id("crowd");
    v1::ClaimWorldResponse now;
    neighbours.costly->ClaimWorld(new_context().get(), claim, &now);
    v1::StepRequest request;
    request.set_world_id("crowd");
    request.set_epoch(now.epoch());
    request.set_tick(now.tick());
    request.set_ticks(1000);
    request.set_allow_omission(true);
    v1::StepResponse reply;
    return neighbours.costly->Step(context, request, &reply);
  });
  neighbours.repeat("a restore of 200,000 agents", [&neighbours, snapshot](grpc::ClientContext* context) {
    v1::RestoreWorldRequest request;
    request.set_world_id("restored");
    request.mutable_chunk()->set_total_bytes(snapshot.size());
    request.mutable_chunk()->set_data(snapshot);
    v1::RestoreWorldResponse reply;
    const auto stream = neighbours.costly->RestoreWorld(context, &reply);
    stream->WriteLast(request, {});
    const grpc::Status status = stream->Finish();
    neighbours.remove("restored");
    return status;
  });
}

std::string outcomes_of(Neighbours& neighbours) {
  const std::map<grpc::StatusCode, std::string> words = {
      {grpc::OK, "done"}, {grpc::DEADLINE_EXCEEDED, "out of time"}, {grpc::RESOURCE_EXHAUSTED, "refused"}};
  const std::scoped_lock lock(neighbours.mutex);
  std::string text;
  for (const auto& [what, count] : neighbours.counts) {
    text += fmt::format("  {}: {} {}\n", what.first, count,
                        words.contains(what.second) ? words.at(what.second)
                                                    : fmt::format("with code {}", static_cast<int>(what.second)));
  }
  return text;
}

}  // namespace

void play_bad_neighbours(const std::string& address) {
  const sched_param none{};
  sched_setscheduler(0, SCHED_IDLE, &none);
  sigset_t stop;
  sigemptyset(&stop);
  sigaddset(&stop, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop, nullptr);

  Neighbours neighbours{connect(address), connect(address)};
  start(neighbours);
  fmt::print("the neighbours' calls:\n");
  std::fflush(stdout);
  int signal = 0;
  sigwait(&stop, &signal);
  fmt::print("{}", outcomes_of(neighbours));
  for (std::jthread& thread : neighbours.threads) thread.request_stop();
}

}  // namespace droveway::bench
