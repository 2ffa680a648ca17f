#include "kernels/cuda/cuda_backend.h"

namespace droveway {

int count_gpus() { throw BackendError("this build has no CUDA back end; install the CUDA toolkit and build again"); }

std::unique_ptr<Backend> make_cuda_backend(Tables& /*tables*/, int /*gpu*/) {
  count_gpus();
  return nullptr;
}

}  // namespace droveway
