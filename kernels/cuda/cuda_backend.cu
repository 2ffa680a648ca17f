#include <array>
#include <utility>

#include "kernels/cuda/cuda_backend.h"
#include "kernels/cuda/flight_kernels.cuh"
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
  DeviceBuffer<Facing> facings;
  DeviceBuffer<Mark> marks;
  DeviceBuffer<AgentTraits> traits;
  DeviceBuffer<std::uint32_t> flight_rows;
  DeviceBuffer<Flight> flights;
  DeviceBuffer<Course> courses;
  DeviceBuffer<Plan> plans;
  DeviceBuffer<Goal> goals;
  DeviceBuffer<Vec2> goal_corners;
  DeviceBuffer<Tread> treads;
  DeviceBuffer<Wall> walls;
  DeviceBuffer<WallRef> wall_refs;
  DeviceBuffer<Range> wall_buckets;
  DeviceBuffer<std::int32_t> field_directory;
  DeviceBuffer<FieldTile> field_tiles;
};

// All that decides which work a tick queues.
struct TickShape {
  TickView view;
  Lists lists;
  int handle_count;
  AgentState* host_states;
  Facing* host_facings;  // null unless they were asked for after the last tick
  Flight* host_flights;
  Handle* host_noticed;

  bool operator==(const TickShape&) const = default;
};

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(std::shared_ptr<Tables> tables) : owner_(std::move(tables)) {}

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

  void fetch_facings() override {
    wants_facings_ = true;
    if (has_facings_) return;
    upload_edits();
    stream_.download(tables_.facings.results(), device_.facings.data(), tables_.facings.size());
    stream_.wait();
    has_facings_ = true;
  }

  void fetch_marks() override {
    upload_edits();
    stream_.download(tables_.marks.results(), device_.marks.data(), tables_.marks.size());
    stream_.wait();
  }

  TickOutput step(const TickSettings& settings) override {
    upload_edits();
    if (settings.agent_count + settings.air.flyer_count == 0) {
      stream_.wait();
      return {};
    }
    const TickShape shape{make_view(settings),
                          {list_.room_for(settings.agent_count).for_device(), totals_.room_for(1).for_device()},
                          static_cast<int>(tables_.states.size()),
                          tables_.states.results(),
                          std::exchange(wants_facings_, false) ? tables_.facings.results() : nullptr,
                          tables_.flights.results(),
                          noticed_.data()};
    // Recording costs more than a tick's launches, so a world that spawns on every tick never does it. By the second
    // tick of a shape, Thrust has all the memory that it needs.
    if (shape != shape_) {
      graph_.forget();
      shape_ = shape;
      queue_tick();
    } else {
      if (!graph_.is_recorded()) graph_.record(stream_, [this] { queue_tick(); });
      graph_.launch(stream_);
    }
    has_facings_ = shape.host_facings != nullptr;
    return finish_tick();
  }

 private:
  void upload_edits() {
    uploads_.add(tables_.states, device_.states);
    uploads_.add(tables_.facings, device_.facings);
    uploads_.add(tables_.marks, device_.marks);
    uploads_.add(tables_.traits, device_.traits);
    uploads_.add(tables_.flight_rows, device_.flight_rows);
    uploads_.add(tables_.flights, device_.flights);
    uploads_.add(tables_.courses, device_.courses);
    uploads_.add(tables_.plans, device_.plans);
    uploads_.add(tables_.goals, device_.goals);
    uploads_.add(tables_.goal_corners, device_.goal_corners);
    uploads_.add(tables_.treads, device_.treads);
    uploads_.add(tables_.walls, device_.walls);
    uploads_.add(tables_.wall_refs, device_.wall_refs);
    uploads_.add(tables_.wall_buckets, device_.wall_buckets);
    uploads_.add(tables_.field_directory, device_.field_directory);
    uploads_.add(tables_.field_tiles, device_.field_tiles);
    uploads_.send();
  }

  TickView make_view(const TickSettings& settings) {
    const Strips strips = strips_for(settings);
    const int count = settings.agent_count;
    const TrafficGrid traffic_grid = traffic_grid_for(settings);
    const DevicePointer<std::uint8_t> zeroed = zeroed_.room_for(kZeroedBytesPerSlot * count);
    return {.settings = settings,
            .strips = strips,
            .traffic_grid = traffic_grid,
            .ground = {settings.grid, device_.walls.data().for_device(), device_.wall_refs.data().for_device(),
                       device_.wall_buckets.data().for_device()},
            .treads = device_.treads.data().for_device(),
            .plans = device_.plans.data().for_device(),
            .goals = {device_.goals.data().for_device(), device_.goal_corners.data().for_device()},
            .field_directory = device_.field_directory.data().for_device(),
            .field_tiles = device_.field_tiles.data().for_device(),
            .states = device_.states.data().for_device(),
            .facings = device_.facings.data().for_device(),
            .marks = device_.marks.data().for_device(),
            .traits = device_.traits.data().for_device(),
            .keys = keys_.room_for(tables_.states.size()).for_device(),
            .handles = handles_.room_for(tables_.states.size()).for_device(),
            .motions = motions_.room_for(count).for_device(),
            .trials = trials_.room_for(count).for_device(),
            .bodies = bodies_.room_for(count).for_device(),
            .heights = heights_.room_for(settings.grid.is_stacked() ? count : 0).for_device(),
            .intents = intents_.room_for(count).for_device(),
            .own = own_.room_for(count).for_device(),
            .neighbours = neighbours_.room_for(count).for_device(),
            .flags = flags_.room_for(count).for_device(),
            .disturbed = zeroed.for_device(),
            .stirred = {(zeroed + count).for_device(), (zeroed + 2 * count).for_device()},
            .strip_starts = strip_starts_.room_for(strips.count + 1).for_device(),
            .traffic = traffic_.room_for(std::size_t{kTrafficWays} * traffic_grid.squares).for_device(),
            .air = {device_.flight_rows.data().for_device(), device_.flights.data().for_device(),
                    device_.courses.data().for_device(), airborne_.room_for(settings.air.flyer_count).for_device()}};
  }

  void queue_tick() {
    const TickView& view = shape_.view;
    const bool crowd_rules = view.settings.crowd_rules;
    const int notices = std::min(view.settings.agent_count, kUsualNotices);
    const auto finish = [&](Stage stage) { events_[stage + 1].set(stream_); };
    events_[0].set(stream_);
    stream_.zero(totals_.data(), 1);
    stream_.zero(list_.data(), notices);  // this much is read back, used or not
    stream_.zero(zeroed_.data(), kZeroedBytesPerSlot * view.settings.agent_count);
    if (crowd_rules) stream_.zero(traffic_.data(), std::size_t{kTrafficWays} * view.traffic_grid.squares);

    make_sort_keys(stream_, view, shape_.handle_count, keys_.data(), handles_.data());
    sort_by_key(stream_, arena_, keys_.data(), handles_.data(), shape_.handle_count);
    find_strip_starts(stream_, view);
    finish(kSort);

    steer_all(stream_, view);
    finish(kSteering);

    if (crowd_rules) keep_all_right(stream_, view);
    finish(kKeepRight);

    find_all_neighbours(stream_, view);
    finish(kNeighbours);

    choose_velocities(stream_, view, shape_.lists);
    finish(kOrca);

    if (crowd_rules) resolve_all_contacts(stream_, view, shape_.lists);
    finish(kContacts);

    if (const int flyers = view.settings.air.flyer_count; flyers > 0) {
      fly_all(stream_, view);
      stream_.download(shape_.host_flights, device_.flights.data(), flyers);
    }
    finish(kFlight);

    advance_all(stream_, view, shape_.lists);
    stream_.download(shape_.host_states, device_.states.data(), shape_.handle_count);
    if (shape_.host_facings != nullptr)
      stream_.download(shape_.host_facings, device_.facings.data(), shape_.handle_count);
    stream_.download(host_totals_.data(), totals_.data(), 1);
    stream_.download(shape_.host_noticed, list_.data(), notices);
    finish(kAdvance);
  }

  TickOutput finish_tick() {
    stream_.wait();
    const auto noticed_count = static_cast<std::size_t>(host_totals_[0].noticed_count);
    if (noticed_count > kUsualNotices) {
      noticed_.resize(std::max(noticed_.size(), noticed_count));
      stream_.download(noticed_.data(), list_.data(), noticed_count);
      stream_.wait();
    }
    TickOutput output{host_totals_[0].hash, {noticed_.data(), noticed_count}};
    for (int stage = 0; stage < kStageCount; ++stage)
      output.seconds[stage] = events_[stage + 1].seconds_since(events_[stage]);
    return output;
  }

  std::string device_name_ = find_device();  // first, so that a machine with no GPU is told so
  Stream stream_;
  std::array<Event, kStageCount + 1> events_;
  std::shared_ptr<Tables> owner_;
  Tables& tables_ = *owner_;
  bool has_facings_ = true;  // tables_ has those of the last tick
  bool wants_facings_ = false;
  DeviceTables device_;
  Uploads uploads_{stream_};
  Wavefront wavefront_{stream_};
  Arena arena_;
  TickShape shape_{};
  Graph graph_;

  DeviceBuffer<std::uint32_t> keys_;
  DeviceBuffer<Handle> handles_;
  DeviceBuffer<Motion> motions_;
  DeviceBuffer<Motion> trials_;
  DeviceBuffer<Body> bodies_;
  DeviceBuffer<float> heights_;
  DeviceBuffer<Intent> intents_;
  DeviceBuffer<Own> own_;
  DeviceBuffer<NeighbourList> neighbours_;
  DeviceBuffer<std::uint8_t> flags_;
  DeviceBuffer<std::uint8_t> zeroed_;
  DeviceBuffer<std::int32_t> strip_starts_;
  DeviceBuffer<Traffic> traffic_;
  DeviceBuffer<Airborne> airborne_;
  DeviceBuffer<std::uint32_t> list_;
  DeviceBuffer<TickTotals> totals_;

  std::pmr::vector<TickTotals> host_totals_ = std::pmr::vector<TickTotals>(1, pinned_memory());
  std::pmr::vector<Handle> noticed_ = std::pmr::vector<Handle>(kUsualNotices, pinned_memory());
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Backend> make_cuda_backend(std::shared_ptr<Tables> tables) {
  return std::make_unique<cuda::CudaBackend>(std::move(tables));
}

std::shared_ptr<Tables> make_cuda_tables() { return std::make_shared<Tables>(cuda::pinned_memory()); }

}  // namespace droveway
