#include <fmt/core.h>

#include <csignal>
#include <iostream>

#include "host/world/choose_backend.h"
#include "service/cli/commands.h"
#include "service/server/log.h"
#include "service/server/server.h"

namespace droveway {

void serve(const ServeOptions& options) {
  // Blocked before any thread starts, so that only sigwait sees them.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGINT);
  sigaddset(&stop_signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);

  const ChosenBackend backend = choose_backend(options.backend);
  const Server server(options.listen, backend.options);
  log_info(fmt::format("back end: {} ({})", backend.options.kind == BackendKind::kCuda ? "cuda" : "cpu",
                       backend.reason.empty() ? "as asked" : backend.reason));
  std::cout << "listening on " << server.address() << '\n' << std::flush;

  int received = 0;
  sigwait(&stop_signals, &received);
  log_info("stopping");
}

}  // namespace droveway
