#include "kernels/cuda/cuda_backend.h"

namespace droveway {

std::unique_ptr<Backend> make_cuda_backend(Tables& /*tables*/) {
  throw BackendError("this build has no CUDA back end; install the CUDA toolkit and build again");
}

}  // namespace droveway
