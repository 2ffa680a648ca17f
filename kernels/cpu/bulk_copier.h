#pragma once

#include <future>

#include "kernels/backend.h"
#include "kernels/workers.h"

namespace droveway {

// Backend::copy_bulk and expect_copy, in host memory.
class BulkCopier {
 public:
  // Fresh memory can take twenty times as long to touch as to copy into, so another thread touches it now.
  void expect(Tables& tables);
  Bulk copy(Tables& tables, Workers& workers);

 private:
  std::future<Block> ready_;
  std::size_t ready_bytes_ = 0;
};

}  // namespace droveway
