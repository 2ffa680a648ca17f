#include "kernels/backend_choice.h"

#include "kernels/cpu/cpu_backend.h"
#include "kernels/cuda/cuda_backend.h"
#include "kernels/gpus.h"
#include "kernels/stopwatch.h"

namespace droveway {
namespace {

// Runs a world on the CPU or on a GPU, and times every call. A world that starts on the CPU moves to a GPU for good
// once it is large enough to gain.
class ManagedBackend final : public Backend {
 public:
  explicit ManagedBackend(const BackendOptions& options)
      : options_(options), awaits_gpu_(options.kind == BackendKind::kCuda) {
    tables_.mirror.fetch_with([this](std::span<const Handle> handles) { fetch_agents(handles); });
    if (awaits_gpu_ && options.gpu_from_agents == 0) take_gpu(0);
    if (!current_) current_ = make_cpu_backend(options, tables_);
  }

  [[nodiscard]] std::string name() const override { return current_->name(); }
  Tables& tables() override { return tables_; }
  void solve_fields(const FieldBatch& batch) override { call(&Backend::solve_fields, batch); }
  void fill_field(Slicer slicer, const FieldBatch& batch) override { call(&Backend::fill_field, slicer, batch); }
  void begin_field(Slicer slicer, const FieldBatch& batch) override { call(&Backend::begin_field, slicer, batch); }
  void continue_field(Slicer slicer, int tiles) override { call(&Backend::continue_field, slicer, tiles); }
  void finish_field(Slicer slicer) override { call(&Backend::finish_field, slicer); }
  void abandon_field(Slicer slicer) override { call(&Backend::abandon_field, slicer); }
  void fetch_fields() override { call(&Backend::fetch_fields); }
  void fetch_agents(std::span<const Handle> handles) override { call(&Backend::fetch_agents, handles); }
  void find_bodies(const Patch& patch, std::vector<Handle>& found) override {
    call(&Backend::find_bodies, patch, found);
  }
  std::span<const Sides> find_sides(const Grid& grid, const Quarry& quarry) override {
    return call(&Backend::find_sides, grid, quarry);
  }
  BulkCopy copy_bulk() override { return call(&Backend::copy_bulk); }
  void expect_copy() override { call(&Backend::expect_copy); }
  TickOutput finish_tick() override { return call(&Backend::finish_tick); }
  std::shared_ptr<const Picture> take_picture(const Shot& shot) override { return call(&Backend::take_picture, shot); }

  void start_tick(const TickSettings& settings, const TickRequest& request) override {
    const int agents = settings.agent_count + settings.air.flyer_count;
    if (awaits_gpu_ && agents >= options_.gpu_from_agents) move_to_gpu(agents);
    if (seat_) seat_->set_agents(agents);
    call(&Backend::start_tick, settings, request);
  }

 private:
  // Lasts for one call.
  struct Timer {
    ~Timer() { total += watch.lap(); }
    double& total;
    Stopwatch watch;
  };

  template <class Result, class... Parameters, class... Arguments>
  Result call(Result (Backend::*method)(Parameters...), Arguments&... arguments) {
    const Timer timer{busy_seconds_};
    try {
      return (*current_.*method)(arguments...);
    } catch (const GpuLost&) {
      note_loss();
      throw;
    }
  }

  void note_loss() {
    if (const std::optional<int> gpu = seat_ ? seat_->gpu() : std::nullopt) options_.gpus->set_sound(*gpu, false);
  }

  // If none is sound, it does nothing.
  void take_gpu(int agents) {
    awaits_gpu_ = false;
    if (options_.gpus == nullptr) {
      current_ = make_cuda_backend(tables_, options_.gpu);
      return;
    }
    while (const std::optional<int> gpu = seat_.emplace(*options_.gpus, agents).gpu()) {
      try {
        current_ = make_cuda_backend(tables_, *gpu);
        return;
      } catch (const GpuLost&) {
        note_loss();
      }
    }
  }

  void move_to_gpu(int agents) {
    for (const Slicer slicer : {kForOrders, kForHunts}) finish_field(slicer);
    try {
      take_gpu(agents);
    } catch (const BackendError&) {  // the CPU gives the same results
      seat_.reset();
    }
    tables_.for_each([](auto& table) { table.edit(Range{0, table.size()}); });
  }

  BackendOptions options_;
  bool awaits_gpu_;
  std::optional<Gpus::Seat> seat_;
  Tables tables_;
  std::unique_ptr<Backend> current_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const BackendOptions& options) {
  if (options.kind == BackendKind::kAuto) throw BackendError("the back end is not settled: call choose_backend first");
  return std::make_unique<ManagedBackend>(options);
}

}  // namespace droveway
