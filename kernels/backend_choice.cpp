#include "kernels/backend_choice.h"

#include "kernels/cpu/cpu_backend.h"
#include "kernels/cuda/cuda_backend.h"
#include "kernels/stopwatch.h"

namespace droveway {
namespace {

// Times every call. It also starts a world on the CPU, and moves it to the GPU for good once it is large enough to
// gain.
class ManagedBackend final : public Backend {
 public:
  explicit ManagedBackend(const BackendOptions& options)
      : awaits_gpu_(options.kind == BackendKind::kCuda && options.gpu_from_agents > 0),
        gpu_from_agents_(options.gpu_from_agents),
        current_(options.kind == BackendKind::kCuda && !awaits_gpu_ ? make_cuda_backend(tables_)
                                                                    : make_cpu_backend(options, tables_)) {
    tables_.mirror.fetch_with([this](std::span<const Handle> handles) { fetch_agents(handles); });
  }

  [[nodiscard]] std::string name() const override { return current_->name(); }
  Tables& tables() override { return tables_; }
  void solve_fields(const FieldBatch& batch) override { timed()->solve_fields(batch); }
  void begin_field(const FieldBatch& batch) override { timed()->begin_field(batch); }
  void continue_field(int tiles) override { timed()->continue_field(tiles); }
  void finish_field() override { timed()->finish_field(); }
  void abandon_field() override { timed()->abandon_field(); }
  void fetch_fields() override { timed()->fetch_fields(); }
  void fetch_agents(std::span<const Handle> handles) override { timed()->fetch_agents(handles); }
  void find_bodies(std::span<const Box> boxes, std::vector<Handle>& found) override {
    timed()->find_bodies(boxes, found);
  }
  BulkCopy copy_bulk() override { return timed()->copy_bulk(); }
  TickOutput finish_tick() override { return timed()->finish_tick(); }
  std::shared_ptr<const Picture> take_picture(const Shot& shot) override { return timed()->take_picture(shot); }

  void start_tick(const TickSettings& settings, const TickRequest& request) override {
    if (awaits_gpu_ && settings.agent_count + settings.air.flyer_count >= gpu_from_agents_) {
      finish_field();
      current_ = make_cuda_backend(tables_);
      tables_.for_each([](auto& table) { table.edit(Range{0, table.size()}); });
      awaits_gpu_ = false;
    }
    timed()->start_tick(settings, request);
  }

 private:
  // Lasts for one call.
  class Timed {
   public:
    explicit Timed(ManagedBackend& owner) : owner_(owner) {}
    ~Timed() { owner_.busy_seconds_ += watch_.lap(); }
    Timed(const Timed&) = delete;
    Timed& operator=(const Timed&) = delete;
    Backend* operator->() const { return owner_.current_.get(); }

   private:
    ManagedBackend& owner_;
    Stopwatch watch_;
  };

  Timed timed() { return Timed(*this); }

  bool awaits_gpu_;
  int gpu_from_agents_;
  Tables tables_;
  std::unique_ptr<Backend> current_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const BackendOptions& options) {
  if (options.kind == BackendKind::kAuto) throw BackendError("the back end is not settled: call choose_backend first");
  return std::make_unique<ManagedBackend>(options);
}

}  // namespace droveway
