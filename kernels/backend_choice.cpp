#include "kernels/backend_choice.h"

#include "kernels/cpu/cpu_backend.h"
#include "kernels/cuda/cuda_backend.h"

namespace droveway {

std::unique_ptr<Backend> make_backend(const BackendOptions& options) {
  if (options.kind == BackendKind::kAuto) throw BackendError("the back end is not settled: call choose_backend first");
  if (options.kind == BackendKind::kCuda) return make_cuda_backend();
  return make_cpu_backend(options.threads, options.instruction_set);
}

}  // namespace droveway
