#include "kernels/cpu/cpu_backend.h"

#include <algorithm>
#include <atomic>

#include "kernels/cpu/field_solver.h"
#include "kernels/cpu/flight_loops.h"
#include "kernels/cpu/slot_order.h"
#include "kernels/cpu/stage_set.h"
#include "kernels/growth.h"
#include "kernels/stages/strips.h"
#include "kernels/stages/traffic.h"
#include "kernels/stopwatch.h"
#include "kernels/workers.h"

namespace droveway {
namespace {

const StageSet& stages_for(InstructionSet wanted) {
  if (wanted == InstructionSet::kScalar) return scalar_stages();
  if (wanted == InstructionSet::kPortable) return portable_stages();
  if (wanted != InstructionSet::kAvx2 && avx512_stages() != nullptr) return *avx512_stages();
  if (wanted == InstructionSet::kAvx512) throw BackendError("this CPU has no AVX-512");
  if (const StageSet* avx2 = avx2_stages()) return *avx2;
  if (wanted == InstructionSet::kAvx2) throw BackendError("this CPU has no AVX2");
  return portable_stages();
}

template <class T>
T* sized(std::vector<T>& column, int count) {
  grow_gently(column, count);
  return column.data();
}

class CpuBackend final : public Backend {
 public:
  CpuBackend(const BackendOptions& options, std::shared_ptr<Tables> tables)
      : stages_(stages_for(options.instruction_set)), workers_(options.threads), owner_(std::move(tables)) {}

  [[nodiscard]] std::string name() const override {
    const int threads = workers_.threads();
    return std::string("cpu (") + stages_.name + ", " + std::to_string(threads) +
           (threads == 1 ? " thread)" : " threads)");
  }

  Tables& tables() override { return tables_; }

  void solve_fields(const FieldBatch& batch) override {
    const auto count = static_cast<int>(batch.fields.size());
    while (std::ssize(solvers_) < std::min(count, workers_.threads()))
      solvers_.emplace_back(stages_, tables_.field_tiles);
    std::atomic<int> next{0};
    workers_.for_each(std::min(count, workers_.threads()), [&](int solver) {
      for (int field = next++; field < count; field = next++) {
        solvers_[solver].begin(batch, batch.fields[field]);
        solvers_[solver].finish();
      }
    });
  }

  void begin_field(const FieldBatch& batch) override { slow_solver_.begin(batch, batch.fields[0]); }
  void continue_field(int tiles) override { slow_solver_.advance(tiles); }
  void finish_field() override { slow_solver_.finish(); }

  // The stages work in place.
  void fetch_fields() override {}
  void fetch_facings() override {}
  void fetch_marks() override {}

  TickOutput step(const TickSettings& settings) override {
    tables_.for_each([](auto& table) { table.forget_edits(); });
    TickOutput output;
    const int count = settings.agent_count;
    if (count + settings.air.flyer_count == 0) return output;
    Stopwatch watch;

    const TickView view = make_view(settings);
    static_assert(sizeof(NeighbourList) >= SlotOrder::kScratchWords * sizeof(std::uint64_t));
    order_.update(view, stages_, workers_, reinterpret_cast<std::uint64_t*>(view.neighbours));
    for (int strip = 0; strip <= view.strips.count; ++strip) find_strip_start(view, strip);
    output.seconds[kSort] = watch.lap();

    for_chunks(count, [&](int first, int end) { stages_.steer(view, first, end); });
    output.seconds[kSteering] = watch.lap();

    if (settings.crowd_rules) for_chunks(count, [&](int first, int end) { stages_.keep_right(view, first, end); });
    output.seconds[kKeepRight] = watch.lap();

    for_chunks(count, [&](int first, int end) { stages_.find_neighbours(view, first, end); });
    output.seconds[kNeighbours] = watch.lap();

    for_chunks(count, [&](int first, int end) { stages_.choose_velocities(view, first, end); });
    output.seconds[kOrca] = watch.lap();

    for (int round = 0; settings.crowd_rules && round < kContactRounds; ++round) {
      for_chunks(count, [&](int first, int end) {
        stages_.resolve_contacts(view, first, end, round, lists_[first / kChunk]);
      });
    }
    output.seconds[kContacts] = watch.lap();

    if (settings.air.flyer_count > 0) fly_all(view, workers_);
    output.seconds[kFlight] = watch.lap();

    std::atomic<std::uint64_t> hash{0};
    for_chunks(count, [&](int first, int end) { hash += stages_.advance(view, first, end, lists_[first / kChunk]); });
    clear_and_trim(noticed_);
    for (int first = 0; first < count; first += kChunk) {
      const Shortlist& list = lists_[first / kChunk];
      for (const int offset : std::span(list.offsets, list.count)) noticed_.push_back(view.handles[first + offset]);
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

  TickView make_view(const TickSettings& settings) {
    const int count = settings.agent_count;
    const auto handle_count = static_cast<int>(tables_.states.size());
    const Strips strips = strips_for(settings);
    const TrafficGrid traffic_grid = traffic_grid_for(settings);
    traffic_.assign(std::size_t{kTrafficWays} * traffic_grid.squares, {});
    reserve_gently(zeroed_, kZeroedBytesPerSlot * count);
    zeroed_.assign(kZeroedBytesPerSlot * count, 0);
    order_.grow_to(handle_count);
    sized(lists_, (count + kChunk - 1) / kChunk);
    return {.settings = settings,
            .strips = strips,
            .traffic_grid = traffic_grid,
            .ground = {settings.grid, tables_.walls.data(), tables_.wall_refs.data(), tables_.wall_buckets.data()},
            .treads = tables_.treads.data(),
            .plans = tables_.plans.data(),
            .goals = {tables_.goals.data(), tables_.goal_corners.data()},
            .field_directory = tables_.field_directory.data(),
            .field_tiles = tables_.field_tiles.data(),
            .states = tables_.states.results(),
            .facings = tables_.facings.results(),
            .marks = tables_.marks.results(),
            .traits = tables_.traits.data(),
            .keys = order_.keys(),
            .handles = order_.handles(),
            .motions = sized(motions_, count),
            .trials = sized(trials_, count),
            .bodies = sized(bodies_, count),
            .heights = sized(heights_, settings.grid.is_stacked() ? count : 0),
            .intents = sized(intents_, count),
            .own = sized(own_, count),
            .neighbours = sized(neighbours_, handle_count),  // the sort borrows it
            .flags = sized(flags_, count),
            .disturbed = zeroed_.data(),
            .stirred = {zeroed_.data() + count, zeroed_.data() + 2 * count},
            .strip_starts = sized(strip_starts_, strips.count + 1),
            .traffic = traffic_.data(),
            .air = {tables_.flight_rows.data(), tables_.flights.results(), tables_.courses.data(),
                    sized(airborne_, settings.air.flyer_count)}};
  }

  const StageSet& stages_;
  Workers workers_;
  std::shared_ptr<Tables> owner_;
  Tables& tables_ = *owner_;
  std::vector<FieldSolver> solvers_;
  FieldSolver slow_solver_{stages_, tables_.field_tiles};
  SlotOrder order_;
  std::vector<Motion> motions_;
  std::vector<Motion> trials_;
  std::vector<Body> bodies_;
  std::vector<float> heights_;
  std::vector<Intent> intents_;
  std::vector<Own> own_;
  std::vector<NeighbourList> neighbours_;
  std::vector<std::uint8_t> flags_;
  std::vector<std::uint8_t> zeroed_;
  std::vector<std::int32_t> strip_starts_;
  std::vector<Traffic> traffic_;
  std::vector<Airborne> airborne_;
  std::vector<Shortlist> lists_;  // by chunk: the crowded agents, and later the noticed ones
  std::vector<Handle> noticed_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const BackendOptions& options, std::shared_ptr<Tables> tables) {
  return std::make_unique<CpuBackend>(options, std::move(tables));
}

}  // namespace droveway
