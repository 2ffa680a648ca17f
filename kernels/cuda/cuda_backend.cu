#include <algorithm>
#include <utility>

#include "kernels/cuda/camera.cuh"
#include "kernels/cuda/cuda_backend.h"
#include "kernels/cuda/pricing.cuh"
#include "kernels/cuda/tick_graph.cuh"
#include "kernels/cuda/uploads.cuh"
#include "kernels/cuda/wavefront.cuh"

namespace droveway {
namespace cuda {
namespace {

// This many noticed agents come back with the tick. More cost a second copy and a second wait.
constexpr int kUsualNotices = 4096;
constexpr int kMostRoundsPerTick = 16;

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(std::shared_ptr<Tables> tables) : owner_(std::move(tables)) {}

  [[nodiscard]] std::string name() const override { return "cuda (" + device_name_ + ")"; }
  Tables& tables() override { return tables_; }

  void solve_fields(const FieldBatch& batch) override {
    make_room_for(batch);
    wavefront_.solve(batch);
  }

  void begin_field(const FieldBatch& batch) override {
    make_room_for(batch);
    slow_wavefront_.begin(batch);
  }
  // A round of a large field takes a GPU as long as one of a small field, and there are fewer rounds than tiles.
  void continue_field(int tiles) override { slow_wavefront_.advance(std::min(tiles, kMostRoundsPerTick)); }
  void finish_field() override { slow_wavefront_.finish(); }
  void abandon_field() override { slow_wavefront_.abandon(); }

  void fetch_fields() override {
    tables_.field_tiles.grow_to(tables_.field_tiles.copy_size());
    upload_edits();
    download(tables_.field_tiles);
    stream_.wait();
  }

  void fetch_facings() override {
    wants_facings_ = true;
    if (has_facings_) return;
    upload_edits();
    download(tables_.facings);
    stream_.wait();
    has_facings_ = true;
  }

  void fetch_marks() override {
    upload_edits();
    download(tables_.marks);
    stream_.wait();
  }

  std::shared_ptr<const Picture> take_picture(const Shot& shot) override {
    upload_edits();
    std::shared_ptr<const Picture> picture = camera_.take(shot, tables_);
    if (!is_in_tick_) settle();
    return picture;
  }

  TickOutput finish_tick() override {
    is_in_tick_ = false;
    settle();
    return has_agents_ ? read_output() : TickOutput{};
  }

  void start_tick(const TickSettings& settings, const TickRequest& request) override {
    upload_edits();
    is_in_tick_ = true;
    is_pricing_ = request.price_from.has_value();
    has_agents_ = settings.agent_count + settings.air.flyer_count > 0;
    if (!has_agents_) return;
    graph_.queue(settings, tables_);
    if (request.price_from) pricing_.queue(graph_.on_device(), settings.grid.tile_count(), *request.price_from);
    graph_.note_end_of(kCongestion);
    has_facings_ = std::exchange(wants_facings_, false);
    download(tables_.states);
    download(tables_.flights);
    download(tables_.waypoints);
    if (has_facings_) download(tables_.facings);
    stream_.download(noticed_.data(), noticed_on_device(),
                     std::min(settings.agent_count + settings.ways.count, kUsualNotices));
  }

 private:
  void upload_edits() { uploads_.send(tables_); }
  void make_room_for(const FieldBatch& batch) {
    tables_.field_tiles.grow_copy_to(batch.rows_needed());
    upload_edits();
  }
  template <class Row>
  void download(Table<Row>& table) {
    stream_.download(table.results(), DevicePointer(table.in_backend()), table.size());
  }
  DevicePointer<Handle> noticed_on_device() const { return DevicePointer(graph_.on_device().lists.entries); }

  void settle() {
    stream_.wait();
    camera_.settle();
  }

  TickOutput read_output() {
    const auto noticed_count = static_cast<std::size_t>(graph_.totals().noticed_count);
    if (noticed_count > kUsualNotices) {
      noticed_.resize(std::max(noticed_.size(), noticed_count));
      stream_.download(noticed_.data(), noticed_on_device(), noticed_count);
      stream_.wait();
    }
    TickOutput output{graph_.totals().hash, {noticed_.data(), noticed_count}};
    if (is_pricing_) output.priced = pricing_.result();
    for (int stage = 0; stage < kStageCount; ++stage)
      output.seconds[stage] = graph_.seconds_of(static_cast<Stage>(stage));
    return output;
  }

  std::string device_name_ = find_device();  // first, so that a machine with no GPU is told so
  Stream stream_;
  std::shared_ptr<Tables> owner_;
  Tables& tables_ = *owner_;
  bool has_facings_ = true;  // tables_ has those of the last tick
  bool wants_facings_ = false;
  Uploads uploads_{stream_};
  Wavefront wavefront_{stream_, tables_};
  Wavefront slow_wavefront_{stream_, tables_};
  bool is_in_tick_ = false;
  bool is_pricing_ = false;
  bool has_agents_ = false;
  Camera camera_{stream_};
  Pricing pricing_{stream_};
  TickGraph graph_{stream_};
  std::pmr::vector<Handle> noticed_ = std::pmr::vector<Handle>(kUsualNotices, pinned_memory());
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Backend> make_cuda_backend(std::shared_ptr<Tables> tables) {
  return std::make_unique<cuda::CudaBackend>(std::move(tables));
}

std::shared_ptr<Tables> make_cuda_tables() { return std::make_shared<Tables>(cuda::pinned_memory()); }

}  // namespace droveway
