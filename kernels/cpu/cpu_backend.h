#pragma once

#include <memory>

#include "kernels/backend.h"

namespace droveway {

std::unique_ptr<Backend> make_cpu_backend(const BackendOptions& options, Tables& tables);

}  // namespace droveway
