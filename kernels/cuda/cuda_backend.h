#pragma once

#include <memory>

#include "kernels/backend.h"

namespace droveway {

// Throws BackendError, saying why, if there is no GPU to run on.
std::unique_ptr<Backend> make_cuda_backend(Tables& tables);
}  // namespace droveway
