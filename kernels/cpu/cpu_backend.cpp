#include "kernels/cpu/cpu_backend.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "kernels/cpu/bodies.h"
#include "kernels/cpu/bulk_copier.h"
#include "kernels/cpu/field_solver.h"
#include "kernels/cpu/flight_loops.h"
#include "kernels/cpu/host_picture.h"
#include "kernels/cpu/pricing.h"
#include "kernels/cpu/slot_order.h"
#include "kernels/cpu/stage_set.h"
#include "kernels/cpu/target_loops.h"
#include "kernels/growth.h"
#include "kernels/stages/corners.h"
#include "kernels/stages/tick_columns.h"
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
using Vector = std::vector<T, HostAllocator<T>>;

template <class T>
T* sized(Vector<T>& column, int count) {
  grow_gently(column, count);
  return column.data();
}

class CpuBackend final : public Backend {
 public:
  CpuBackend(const BackendOptions& options, Tables& tables)
      : stages_(stages_for(options.instruction_set)), workers_(options.threads), tables_(tables) {}

  [[nodiscard]] std::string name() const override {
    const int threads = workers_.threads();
    return std::string("cpu (") + stages_.name + ", " + std::to_string(threads) +
           (threads == 1 ? " thread)" : " threads)");
  }

  Tables& tables() override { return tables_; }

  void solve_fields(const FieldBatch& batch) override {
    make_room_for(batch);
    const auto count = static_cast<int>(batch.fields.size());
    while (std::ssize(solvers_) < std::min(count, workers_.threads())) solvers_.emplace_back(stages_, tables_);
    std::atomic<int> next{0};
    workers_.for_each(std::min(count, workers_.threads()), [&](int solver) {
      for (int field = next++; field < count; field = next++) {
        solvers_[solver].begin(batch, batch.fields[field]);
        solvers_[solver].finish();
      }
    });
  }

  void fill_field(Slicer slicer, const FieldBatch& batch) override {
    make_room_for(batch);
    slow_solvers_[slicer].fill(batch, batch.fields[0]);
  }
  void begin_field(Slicer slicer, const FieldBatch& batch) override {
    make_room_for(batch);
    if (batch.quarry) mark_all_quarry(batch, tables_);
    slow_solvers_[slicer].begin(batch, batch.fields[0]);
  }
  void continue_field(Slicer slicer, int tiles) override { slow_solvers_[slicer].advance(tiles); }
  void finish_field(Slicer slicer) override { slow_solvers_[slicer].finish(); }
  void abandon_field(Slicer slicer) override { slow_solvers_[slicer].abandon(); }

  // The stages work in place.
  void fetch_fields() override {}
  void fetch_agents(std::span<const Handle> /*handles*/) override {}

  void find_bodies(const Patch& patch, std::vector<Handle>& found) override {
    add_bodies_in(patch, last_view_ ? &*last_view_ : nullptr, tables_.states, found);
  }

  std::span<const Sides> find_sides(const Grid& grid, const Quarry& quarry) override {
    find_all_sides(grid, quarry, tables_, sides_);
    return sides_;
  }

  void start_tick(const TickSettings& settings, const TickRequest& request) override {
    output_ = run_stages(settings, request);
  }
  TickOutput finish_tick() override { return output_; }
  std::shared_ptr<const Picture> take_picture(const Shot& shot) override {
    return camera_.take(shot, tables_, workers_);
  }

  void expect_copy() override { copier_.expect(tables_); }
  BulkCopy copy_bulk() override {
    return [bulk = copier_.copy(tables_, workers_)] { return bulk; };
  }

 private:
  TickOutput run_stages(const TickSettings& settings, const TickRequest& request) {
    tables_.for_each([](auto& table) { table.forget_edits(); });
    TickOutput output;
    const int count = settings.agent_count;
    last_view_.reset();
    if (count + settings.air.flyer_count == 0) return output;
    Stopwatch watch;

    const TickView& view = last_view_.emplace(make_view(settings));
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

    if (settings.has_pedestrians)
      for_chunks(count, [&](int first, int end) { stages_.find_strides(view, first, end); });
    for_chunks(count, [&](int first, int end) { stages_.choose_velocities(view, first, end); });
    if (settings.has_conducts) for_chunks(count, [&](int first, int end) { stages_.apply_conducts(view, first, end); });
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
    add_noticed(count, [&](int slot) { return view.handles[slot]; });
    output.agents_hash = hash;
    output.seconds[kAdvance] = watch.lap();

    if (settings.has_conducts) choose_all_targets(view);
    output.seconds[kTargeting] = watch.lap();

    for_chunks(settings.ways.count, [&](int first, int end) {
      Shortlist& asking = lists_[first / kChunk];
      asking.count = 0;
      for (int row = first; row < end; ++row) {
        if (follow_way(view, view.ways[row])) asking.offsets[asking.count++] = static_cast<std::uint16_t>(row - first);
      }
    });
    add_noticed(settings.ways.count, [&](int row) { return view.ways[row].agent; });
    output.noticed = noticed_;
    output.seconds[kCorners] = watch.lap();

    if (request.price_from) output.priced = pricing_.run(view, *request.price_from, workers_);
    output.seconds[kCongestion] = watch.lap();
    return output;
  }

  void choose_all_targets(const TickView& view) {
    const int count = view.settings.agent_count + view.settings.air.flyer_count;
    for_chunks(view.settings.agent_count, [&](int first, int end) { note_all_factions(view, first, end); });
    for_chunks(count, [&](int first, int end) { choose_targets(view, first, end, lists_[first / kChunk]); });
    add_noticed(count, [&](int slot) { return view.handles[slot]; });
  }

  void make_room_for(const FieldBatch& batch) {
    Table<FieldTile>& tiles = tables_.field_tiles;
    const std::uint32_t rows = batch.rows_needed();
    if (rows > tiles.capacity()) tiles.reserve(std::size_t{2} * rows);  // so that no refresh has to move the table
    tiles.grow_to(rows);
  }

  template <class Job>
  void for_chunks(int count, const Job& job) {
    workers_.for_each((count + kChunk - 1) / kChunk,
                      [&](int chunk) { job(chunk * kChunk, std::min(count, (chunk + 1) * kChunk)); });
  }

  // Those that lists_ holds, of `count` slots or rows.
  template <class HandleAt>
  void add_noticed(int count, const HandleAt& handle_at) {
    for (int first = 0; first < count; first += kChunk) {
      const Shortlist& list = lists_[first / kChunk];
      for (const int offset : std::span(list.offsets, list.count)) noticed_.push_back(handle_at(first + offset));
    }
  }

  TickView make_view(const TickSettings& settings) {
    const TickRoom room = room_needed(settings, tables_);
    TickView view =
        columns_.view(settings, tables_, room, [](auto& column, int count) { return sized(column, count); });
    std::memset(view.traffic, 0, sizeof(Traffic) * kTrafficWays * room.traffic_squares);
    std::fill_n(view.disturbed, kZeroedBytesPerSlot * room.slots, 0);
    order_.grow_to(room.handles);
    view.has_one_thread = workers_.threads() == 1;
    view.keys = order_.keys();
    view.handles = order_.handles();
    sized(lists_, (room.slots + room.flyers + kChunk - 1) / kChunk);
    return view;
  }

  const StageSet& stages_;
  Workers workers_;
  Tables& tables_;
  std::vector<FieldSolver> solvers_;
  std::array<FieldSolver, kSlicers> slow_solvers_{{{stages_, tables_}, {stages_, tables_}}};
  TickOutput output_;
  std::optional<TickView> last_view_;  // only its own columns are still valid, not the tables
  HostCamera camera_;
  BulkCopier copier_;
  Pricing pricing_;
  SlotOrder order_;
  TickColumns<Vector> columns_;
  Vector<Shortlist> lists_;  // by chunk: the crowded agents, and later the noticed ones
  std::vector<Handle> noticed_;
  std::vector<Sides> sides_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const BackendOptions& options, Tables& tables) {
  return std::make_unique<CpuBackend>(options, tables);
}

}  // namespace droveway
