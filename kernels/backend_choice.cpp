#include "kernels/backend_choice.h"

#include "kernels/cpu/cpu_backend.h"
#include "kernels/cuda/cuda_backend.h"

namespace droveway {
namespace {

// Starts on the CPU, and moves to the GPU for good once the world is large enough to gain by it.
class GrowingBackend final : public Backend {
 public:
  explicit GrowingBackend(const BackendOptions& options)
      : gpu_from_agents_(options.gpu_from_agents), current_(make_cpu_backend(options, tables_)) {}

  [[nodiscard]] std::string name() const override { return current_->name(); }
  Tables& tables() override { return *tables_; }
  void solve_fields(const FieldBatch& batch) override { current_->solve_fields(batch); }
  void begin_field(const FieldBatch& batch) override { current_->begin_field(batch); }
  void continue_field(int tiles) override { current_->continue_field(tiles); }
  void finish_field() override { current_->finish_field(); }
  void abandon_field() override { current_->abandon_field(); }
  void fetch_fields() override { current_->fetch_fields(); }
  void fetch_facings() override { current_->fetch_facings(); }
  void fetch_marks() override { current_->fetch_marks(); }

  TickOutput step(const TickSettings& settings, const TickRequest& request) override {
    if (!is_on_gpu_ && settings.agent_count + settings.air.flyer_count >= gpu_from_agents_) {
      current_->finish_field();
      current_ = make_cuda_backend(tables_);
      tables_->for_each([](auto& table) { table.edit(Range{0, table.size()}); });
      is_on_gpu_ = true;
    }
    return current_->step(settings, request);
  }

 private:
  int gpu_from_agents_;
  bool is_on_gpu_ = false;
  std::shared_ptr<Tables> tables_ = make_cuda_tables();
  std::unique_ptr<Backend> current_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const BackendOptions& options) {
  if (options.kind == BackendKind::kAuto) throw BackendError("the back end is not settled: call choose_backend first");
  if (options.kind == BackendKind::kCpu) return make_cpu_backend(options, std::make_shared<Tables>());
  if (options.gpu_from_agents > 0) return std::make_unique<GrowingBackend>(options);
  return make_cuda_backend(make_cuda_tables());
}

}  // namespace droveway
