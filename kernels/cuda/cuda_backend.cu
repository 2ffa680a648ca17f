#include <algorithm>
#include <utility>

#include "kernels/cuda/camera.cuh"
#include "kernels/cuda/cuda_backend.h"
#include "kernels/cuda/fetcher.cuh"
#include "kernels/cuda/pricing.cuh"
#include "kernels/cuda/target_kernels.cuh"
#include "kernels/cuda/tick_graph.cuh"
#include "kernels/cuda/uploads.cuh"
#include "kernels/cuda/wavefront.cuh"

namespace droveway {
namespace cuda {
namespace {

constexpr int kMostRoundsPerTick = 16;

class CudaBackend final : public Backend {
 public:
  // The GPU must be the current one.
  CudaBackend(Tables& tables, int gpu) : gpu_(gpu), tables_(tables) {}

  ~CudaBackend() override {
    try {
      closing_.emplace(gpu_);
    } catch (const BackendError&) {  // NOLINT(bugprone-empty-catch): what it holds is lost with its GPU
    }
  }
  CudaBackend(const CudaBackend&) = delete;
  CudaBackend& operator=(const CudaBackend&) = delete;

  [[nodiscard]] std::string name() const override { return name_; }
  Tables& tables() override { return tables_; }

  void solve_fields(const FieldBatch& batch) override {
    const OnDevice scope(gpu_);
    make_room_for(batch);
    wavefront_.solve(batch);
  }

  void fill_field(Slicer slicer, const FieldBatch& batch) override {
    begin_field(slicer, batch);
    slow_wavefronts_[slicer].abandon();
  }
  void begin_field(Slicer slicer, const FieldBatch& batch) override {
    const OnDevice scope(gpu_);
    make_room_for(batch);
    if (batch.quarry) scout_.mark_quarry(batch);
    slow_wavefronts_[slicer].begin(batch);
  }
  // A round of a large field takes a GPU as long as one of a small field, and there are fewer rounds than tiles.
  void continue_field(Slicer slicer, int tiles) override {
    const OnDevice scope(gpu_);
    slow_wavefronts_[slicer].advance(std::min(tiles, kMostRoundsPerTick));
  }
  void finish_field(Slicer slicer) override {
    const OnDevice scope(gpu_);
    slow_wavefronts_[slicer].finish();
  }
  void abandon_field(Slicer slicer) override {
    const OnDevice scope(gpu_);
    slow_wavefronts_[slicer].abandon();
  }

  void fetch_fields() override {
    const OnDevice scope(gpu_);
    tables_.field_tiles.grow_to(tables_.field_tiles.copy_size());
    upload_edits();
    stream_.download(tables_.field_tiles.results(), DevicePointer(tables_.field_tiles.in_backend()),
                     tables_.field_tiles.size());
    stream_.wait();
  }

  void fetch_agents(std::span<const Handle> handles) override {
    const OnDevice scope(gpu_);
    fetcher_.fetch(handles);
  }

  void find_bodies(const Patch& patch, std::vector<Handle>& found) override {
    const OnDevice scope(gpu_);
    upload_edits();
    fetcher_.find_bodies(patch, found);
  }

  std::span<const Sides> find_sides(const Grid& grid, const Quarry& quarry) override {
    const OnDevice scope(gpu_);
    upload_edits();
    return scout_.find_sides(grid, quarry);
  }

  std::shared_ptr<const Picture> take_picture(const Shot& shot) override {
    const OnDevice scope(gpu_);
    upload_edits();
    std::shared_ptr<const Picture> picture = camera_.take(shot, tables_);
    if (!is_in_tick_) settle();
    return picture;
  }

  BulkCopy copy_bulk() override {
    const OnDevice scope(gpu_);
    upload_edits();
    const Bulk bulk = Bulk::copy_of(
        tables_, [&](std::size_t bytes) { return copies_->take(bytes); },
        [&](std::byte* to, std::byte* from, std::size_t bytes) {
          stream_.duplicate(DevicePointer(to), DevicePointer(from), bytes);
        });
    stream_.wait();
    return [bulk, gpu = gpu_] {
      const OnDevice later(gpu);
      Bulk fetched = bulk;
      fetched.move_to(host_block(bulk.bytes));
      const Stream stream;
      fetched.for_each(bulk,
                       [&](auto to, auto from) { stream.download(to.data(), DevicePointer(from.data()), to.size()); });
      stream.wait();
      return fetched;
    };
  }

  TickOutput finish_tick() override {
    const OnDevice scope(gpu_);
    is_in_tick_ = false;
    settle();
    return has_agents_ ? read_output() : TickOutput{};
  }

  void start_tick(const TickSettings& settings, const TickRequest& request) override {
    const OnDevice scope(gpu_);
    upload_edits();
    is_in_tick_ = true;
    is_pricing_ = request.price_from.has_value();
    has_agents_ = settings.agent_count + settings.air.flyer_count > 0;
    if (!has_agents_) return;
    graph_.queue(settings, tables_);
    if (request.price_from) pricing_.queue(graph_.on_device(), settings.grid.tile_count(), *request.price_from);
    graph_.note_end_of(kCongestion);
    const Lists lists = graph_.on_device().lists;
    fetcher_.queue_after_tick(request.watched, {lists.entries, &lists.totals->noticed_count});
  }

 private:
  void upload_edits() { uploads_.send(tables_); }
  void make_room_for(const FieldBatch& batch) {
    tables_.field_tiles.grow_copy_to(batch.rows_needed());
    if (batch.quarry) tables_.quarry_tiles.grow_copy_to(batch.rows_needed());
    upload_edits();
  }
  void settle() {
    stream_.wait();
    camera_.settle();
  }

  TickOutput read_output() {
    TickOutput output{graph_.totals().hash, fetcher_.collect_after_tick()};
    if (is_pricing_) output.priced = pricing_.result();
    for (int stage = 0; stage < kStageCount; ++stage)
      output.seconds[stage] = graph_.seconds_of(static_cast<Stage>(stage));
    return output;
  }

  std::optional<OnDevice> closing_;  // first, so that the rest are freed with its GPU current
  int gpu_;
  std::string name_ = "cuda (" + name_of_device(gpu_) + (gpu_ == 0 ? "" : ", GPU " + std::to_string(gpu_)) + ")";
  Stream stream_;
  Tables& tables_;
  Uploads uploads_{stream_};
  Wavefront wavefront_{stream_, tables_};
  std::array<Wavefront, kSlicers> slow_wavefronts_{{{stream_, tables_}, {stream_, tables_}}};
  bool is_in_tick_ = false;
  bool is_pricing_ = false;
  bool has_agents_ = false;
  Camera camera_{stream_};
  Pricing pricing_{stream_};
  TickGraph graph_{stream_};
  Fetcher fetcher_{stream_, tables_};
  Scout scout_{stream_, tables_};
  std::shared_ptr<BlockCache> copies_ = std::make_shared<BlockCache>(device_memory());
};

}  // namespace
}  // namespace cuda

int count_gpus() { return cuda::count_devices(); }

std::unique_ptr<Backend> make_cuda_backend(Tables& tables, int gpu) {
  if (gpu == 0) count_gpus();  // so that a machine with none is told so
  const cuda::OnDevice scope(gpu);
  return std::make_unique<cuda::CudaBackend>(tables, gpu);
}

}  // namespace droveway
