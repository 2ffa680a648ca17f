#pragma once

#include <memory>

#include "kernels/backend.h"

namespace droveway {

// Both throw BackendError, saying why, if there is no GPU to run on.
int count_gpus();
std::unique_ptr<Backend> make_cuda_backend(Tables& tables, int gpu);

}  // namespace droveway
