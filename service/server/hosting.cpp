#include "service/server/hosting.h"

namespace droveway {

ServerOptions settled(ServerOptions options) {
  if (options.quotas.memory_bytes == 0) options.quotas.memory_bytes = default_memory_quota();
  return options;
}

}  // namespace droveway
