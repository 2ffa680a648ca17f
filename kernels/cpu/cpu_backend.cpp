#include "kernels/cpu/cpu_backend.h"

#include <algorithm>
#include <atomic>
#include <optional>

#include "kernels/cpu/field_solver.h"
#include "kernels/cpu/radix_sort.h"
#include "kernels/cpu/stage_set.h"
#include "kernels/stages/strips.h"
#include "kernels/stages/traffic.h"
#include "kernels/stopwatch.h"
#include "kernels/workers.h"

namespace droveway {
namespace {

const StageSet& stages_for(InstructionSet wanted) {
  if (wanted == InstructionSet::kScalar) return scalar_stages();
  if (wanted == InstructionSet::kPortable) return portable_stages();
  if (const StageSet* avx2 = avx2_stages()) return *avx2;
  if (wanted == InstructionSet::kAvx2) throw BackendError("this CPU has no AVX2");
  return portable_stages();
}

template <class T>
T* sized(std::vector<T>& column, int count) {
  if (column.size() < static_cast<std::size_t>(count)) column.resize(count);
  return column.data();
}

class CpuBackend final : public Backend {
 public:
  CpuBackend(int threads, InstructionSet instruction_set) : stages_(stages_for(instruction_set)), workers_(threads) {}

  [[nodiscard]] std::string name() const override {
    const int threads = workers_.threads();
    return std::string("cpu (") + stages_.name + ", " + std::to_string(threads) +
           (threads == 1 ? " thread)" : " threads)");
  }

  Tables& tables() override { return tables_; }

  void solve_fields(const FieldBatch& batch) override {
    workers_.for_each(static_cast<int>(batch.fields.size()),
                      [&](int field) { FieldSolver(batch, batch.fields[field], tables_.field_tiles).finish(); });
  }

  void begin_field(const FieldBatch& batch) override {
    slow_solver_.emplace(batch, batch.fields[0], tables_.field_tiles);
  }
  void continue_field(int tiles) override { slow_solver_->advance(tiles); }
  void finish_field() override { slow_solver_->finish(); }

  void fetch_fields() override {}  // they are solved in place

  TickOutput step(const TickSettings& settings) override {
    tables_.forget_edits();
    TickOutput output;
    const int count = settings.agent_count;
    if (count == 0) return output;
    Stopwatch watch;

    const Strips strips = strips_for(settings);
    sort_agents(strips);
    const TickView view = make_view(settings, strips);
    for (int strip = 0; strip <= strips.count; ++strip) find_strip_start(view, strip);
    output.seconds[kSort] = watch.lap();

    for_chunks(count, [&](int first, int end) { stages_.steer(view, first, end); });
    output.seconds[kSteering] = watch.lap();

    if (settings.crowd_rules) for_chunks(count, [&](int first, int end) { stages_.keep_right(view, first, end); });
    output.seconds[kLanes] = watch.lap();

    for_chunks(count, [&](int first, int end) { stages_.find_neighbours(view, first, end); });
    output.seconds[kNeighbours] = watch.lap();

    for_chunks(count, [&](int first, int end) { stages_.choose_velocities(view, first, end); });
    output.seconds[kOrca] = watch.lap();

    for (int round = 0; settings.crowd_rules && round < kContactRounds; ++round) {
      for_chunks(count, [&](int first, int end) { stages_.resolve_contacts(view, first, end, round); });
    }
    output.seconds[kContacts] = watch.lap();

    std::atomic<std::uint64_t> hash{0};
    std::uint8_t* flags = sized(notice_flags_, count);
    for_chunks(count, [&](int first, int end) { hash += stages_.advance(view, first, end, flags); });
    noticed_.clear();
    for (int slot = 0; slot < count; ++slot) {
      if (flags[slot] != 0) noticed_.push_back(view.handles[slot]);
    }
    output.agents_hash = hash;
    output.noticed = noticed_;
    output.seconds[kAdvance] = watch.lap();
    return output;
  }

 private:
  template <class Job>
  void for_chunks(int count, const Job& job) {
    workers_.for_each((count + kChunk - 1) / kChunk,
                      [&](int chunk) { job(chunk * kChunk, std::min(count, (chunk + 1) * kChunk)); });
  }

  void sort_agents(const Strips& strips) {
    std::vector<std::uint32_t>& keys = sort_.keys();
    keys.resize(tables_.states.size());
    for_chunks(static_cast<int>(keys.size()), [&](int first, int end) {
      for (int handle = first; handle < end; ++handle) keys[handle] = sort_key(strips, tables_.states[handle]);
    });
    sort_.sort(strips.key_bits);
  }

  TickView make_view(const TickSettings& settings, const Strips& strips) {
    const int count = settings.agent_count;
    const int stride = count + kWidestLanes;  // the last lanes store past the end
    const TrafficGrid traffic_grid = traffic_grid_for(settings);
    traffic_.assign(traffic_grid.squares, {});
    return {.settings = settings,
            .strips = strips,
            .traffic_grid = traffic_grid,
            .ground = {settings.grid, tables_.walls.data(), tables_.wall_refs.data(), tables_.wall_buckets.data()},
            .plans = tables_.plans.data(),
            .goals = {tables_.goals.data(), tables_.goal_corners.data()},
            .field_directory = tables_.field_directory.data(),
            .field_tiles = tables_.field_tiles.data(),
            .states = tables_.states.results(),
            .traits = tables_.traits.data(),
            .keys = sort_.keys().data(),
            .handles = sort_.handles().data(),
            .bodies = sized(bodies_, count),
            .intents = sized(intents_, count),
            .disturbed = sized(disturbed_, count),
            .neighbours = sized(neighbours_, stride * kMaxNeighbours),
            .neighbour_stride = stride,
            .contacts = sized(contacts_, count),
            .near_walls = sized(near_walls_, count),
            .trials = {sized(trials_[0], count), sized(trials_[1], count)},
            .strip_starts = sized(strip_starts_, strips.count + 1),
            .traffic = traffic_.data()};
  }

  const StageSet& stages_;
  Workers workers_;
  Tables tables_;
  std::optional<FieldSolver> slow_solver_;
  RadixSort sort_;
  std::vector<Body> bodies_;
  std::vector<Intent> intents_;
  std::vector<std::uint32_t> disturbed_;
  std::vector<std::int32_t> neighbours_;
  std::vector<Contacts> contacts_;
  std::vector<NearWalls> near_walls_;
  std::vector<Trial> trials_[2];
  std::vector<std::int32_t> strip_starts_;
  std::vector<Traffic> traffic_;
  std::vector<std::uint8_t> notice_flags_;
  std::vector<Handle> noticed_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(int threads, InstructionSet instruction_set) {
  return std::make_unique<CpuBackend>(threads, instruction_set);
}

}  // namespace droveway
