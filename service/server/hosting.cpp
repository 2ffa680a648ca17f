#include "service/server/hosting.h"

namespace droveway {

ServerOptions settled(ServerOptions options) {
  if (options.quotas.memory_bytes == 0) options.quotas.memory_bytes = default_memory_quota();
  if (options.store.state_dir.empty()) {
    options.quotas.disk_bytes = 0;
  } else if (options.quotas.disk_bytes == 0) {
    const std::uint64_t capacity = disk_capacity(options.store.state_dir);
    options.quotas.disk_bytes = capacity > 0 ? capacity : INT64_MAX;
  }
  return options;
}

}  // namespace droveway
