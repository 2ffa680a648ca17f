#include <array>

#include "kernels/cuda/cuda_backend.h"
#include "kernels/cuda/thrust_ops.cuh"
#include "kernels/cuda/tick_kernels.cuh"
#include "kernels/cuda/uploads.cuh"
#include "kernels/cuda/wavefront.cuh"
#include "kernels/stages/strips.h"
#include "kernels/stages/traffic.h"

namespace droveway {
namespace cuda {
namespace {

// This many noticed agents come back with the tick. More cost a second copy and a second wait.
constexpr int kUsualNotices = 4096;

struct DeviceTables {
  DeviceBuffer<AgentState> states;
  DeviceBuffer<AgentTraits> traits;
  DeviceBuffer<Plan> plans;
  DeviceBuffer<Goal> goals;
  DeviceBuffer<Vec2> goal_corners;
  DeviceBuffer<Wall> walls;
  DeviceBuffer<WallRef> wall_refs;
  DeviceBuffer<Range> wall_buckets;
  DeviceBuffer<std::int32_t> field_directory;
  DeviceBuffer<FieldTile> field_tiles;
};

struct Readback {
  TickTotals totals;
  std::uint32_t noticed_count;
};

class CudaBackend final : public Backend {
 public:
  [[nodiscard]] std::string name() const override { return "cuda (" + device_name_ + ")"; }
  Tables& tables() override { return tables_; }

  void solve_fields(const FieldBatch& batch) override {
    uploads_.add(tables_.field_tiles, device_.field_tiles);
    uploads_.send();
    wavefront_.solve(batch, device_.field_tiles.data());
  }

  void fetch_fields() override {
    const std::size_t count = std::min<std::size_t>(tables_.field_tiles.size(), device_.field_tiles.capacity());
    stream_.download(tables_.field_tiles.results(), device_.field_tiles.data(), count);
    stream_.wait();
  }

  TickOutput step(const TickSettings& settings) override {
    marks_[0].set(stream_);
    upload_edits();
    if (settings.agent_count == 0) {
      stream_.wait();
      return {};
    }
    const TickView view = make_view(settings);
    const auto handle_count = static_cast<int>(tables_.states.size());
    const auto finish = [&](Stage stage) { marks_[stage + 1].set(stream_); };
    stream_.zero(totals_.room_for(1), 1);

    make_sort_keys(stream_, view, handle_count, keys_.data(), handles_.data());
    sort_by_key(stream_, arena_, keys_.data(), handles_.data(), handle_count);
    find_strip_starts(stream_, view);
    finish(kSort);

    steer_all(stream_, view);
    finish(kSteering);

    if (settings.crowd_rules) keep_all_right(stream_, view);
    finish(kLanes);

    find_all_neighbours(stream_, view);
    finish(kNeighbours);

    choose_velocities(stream_, view, list_.data(), totals_.data());
    finish(kOrca);

    if (settings.crowd_rules) resolve_all_contacts(stream_, view);
    finish(kContacts);

    advance_all(stream_, view, flags_.data(), totals_.data());
    compact(stream_, arena_, handles_.data(), flags_.data(), settings.agent_count, places_.data(), list_.data());
    return read_back(settings.agent_count);
  }

 private:
  void upload_edits() {
    uploads_.add(tables_.states, device_.states);
    uploads_.add(tables_.traits, device_.traits);
    uploads_.add(tables_.plans, device_.plans);
    uploads_.add(tables_.goals, device_.goals);
    uploads_.add(tables_.goal_corners, device_.goal_corners);
    uploads_.add(tables_.walls, device_.walls);
    uploads_.add(tables_.wall_refs, device_.wall_refs);
    uploads_.add(tables_.wall_buckets, device_.wall_buckets);
    uploads_.add(tables_.field_directory, device_.field_directory);
    uploads_.add(tables_.field_tiles, device_.field_tiles);
    uploads_.send();
  }

  TickView make_view(const TickSettings& settings) {
    constexpr int kWarp = 32;
    const Strips strips = strips_for(settings);
    const int count = settings.agent_count;
    const int stride = (count + kWarp - 1) / kWarp * kWarp;  // so that each row of neighbours is aligned
    flags_.room_for(count + 1);
    places_.room_for(count + 1);
    stream_.zero(list_.room_for(count), std::min(count, kUsualNotices));  // this much is read back, used or not
    const TrafficGrid traffic_grid = traffic_grid_for(settings);
    stream_.zero(traffic_.room_for(traffic_grid.squares), traffic_grid.squares);
    return {.settings = settings,
            .strips = strips,
            .traffic_grid = traffic_grid,
            .ground = {settings.grid, device_.walls.data().for_device(), device_.wall_refs.data().for_device(),
                       device_.wall_buckets.data().for_device()},
            .plans = device_.plans.data().for_device(),
            .goals = {device_.goals.data().for_device(), device_.goal_corners.data().for_device()},
            .field_directory = device_.field_directory.data().for_device(),
            .field_tiles = device_.field_tiles.data().for_device(),
            .states = device_.states.data().for_device(),
            .traits = device_.traits.data().for_device(),
            .keys = keys_.room_for(tables_.states.size()).for_device(),
            .handles = handles_.room_for(tables_.states.size()).for_device(),
            .bodies = bodies_.room_for(count).for_device(),
            .intents = intents_.room_for(count).for_device(),
            .disturbed = disturbed_.room_for(count).for_device(),
            .neighbours = neighbours_.room_for(stride * kMaxNeighbours).for_device(),
            .neighbour_stride = stride,
            .contacts = contacts_.room_for(count).for_device(),
            .near_walls = near_walls_.room_for(count).for_device(),
            .trials = {trials_[0].room_for(count).for_device(), trials_[1].room_for(count).for_device()},
            .strip_starts = strip_starts_.room_for(strips.count + 1).for_device(),
            .traffic = traffic_.data().for_device()};
  }

  TickOutput read_back(int agent_count) {
    Readback& readback = readback_[0];
    stream_.download(tables_.states.results(), device_.states.data(), tables_.states.size());
    stream_.download(&readback.totals, totals_.data(), 1);
    stream_.download(&readback.noticed_count, places_.data() + agent_count, 1);
    stream_.download(noticed_.data(), list_.data(), std::min(agent_count, kUsualNotices));
    marks_[kStageCount].set(stream_);
    stream_.wait();
    if (readback.noticed_count > kUsualNotices) {
      noticed_.resize(std::max<std::size_t>(noticed_.size(), readback.noticed_count));
      stream_.download(noticed_.data(), list_.data(), readback.noticed_count);
      stream_.wait();
    }
    TickOutput output{readback.totals.hash, {noticed_.data(), readback.noticed_count}};
    for (int stage = 0; stage < kStageCount; ++stage)
      output.seconds[stage] = marks_[stage + 1].seconds_since(marks_[stage]);
    return output;
  }

  std::string device_name_ = find_device();  // first, so that a machine with no GPU is told so
  Stream stream_;
  std::array<Mark, kStageCount + 1> marks_;
  Tables tables_{pinned_memory()};
  DeviceTables device_;
  Uploads uploads_{stream_};
  Wavefront wavefront_{stream_};
  Arena arena_;

  DeviceBuffer<std::uint32_t> keys_;
  DeviceBuffer<Handle> handles_;
  DeviceBuffer<Body> bodies_;
  DeviceBuffer<Intent> intents_;
  DeviceBuffer<std::uint32_t> disturbed_;
  DeviceBuffer<std::int32_t> neighbours_;
  DeviceBuffer<Contacts> contacts_;
  DeviceBuffer<NearWalls> near_walls_;
  DeviceBuffer<Trial> trials_[2];
  DeviceBuffer<std::int32_t> strip_starts_;
  DeviceBuffer<Traffic> traffic_;
  DeviceBuffer<std::uint32_t> flags_;
  DeviceBuffer<std::uint32_t> places_;
  DeviceBuffer<std::uint32_t> list_;  // the cornered slots, and later the noticed handles
  DeviceBuffer<TickTotals> totals_;

  std::pmr::vector<Readback> readback_ = std::pmr::vector<Readback>(1, pinned_memory());
  std::pmr::vector<Handle> noticed_ = std::pmr::vector<Handle>(kUsualNotices, pinned_memory());
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Backend> make_cuda_backend() { return std::make_unique<cuda::CudaBackend>(); }

}  // namespace droveway
