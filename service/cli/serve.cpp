#include <fmt/core.h>

#include <csignal>
#include <iostream>

#include "host/world/choose_backend.h"
#include "kernels/gpus.h"
#include "service/cli/commands.h"
#include "service/server/heaps.h"
#include "service/server/server.h"
#include "service/store/open_files.h"
#include "service/store/state_dir.h"

namespace droveway {
namespace {

sigset_t set_of(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

void reload_tokens(Server& server) {
  try {
    server.reload_tokens();
    log_info("reloaded the tokens");
  } catch (const std::exception& error) {
    log_error("kept the old tokens", {{"error", error.what()}});
  }
}

// Or until another signal to stop.
void pause_for(double seconds) {
  const sigset_t stop = set_of({SIGINT, SIGTERM});
  const auto whole = static_cast<time_t>(seconds);
  const timespec time{whole, static_cast<long>((seconds - static_cast<double>(whole)) * 1e9)};
  sigtimedwait(&stop, nullptr, &time);
}

[[noreturn]] void refuse_to_lose_worlds(std::string_view cause) {
  throw std::runtime_error(fmt::format(
      "{}. Give --state-dir FOLDER, or else --in-memory to let worlds be lost when the server stops", cause));
}

std::filesystem::path state_home_for(const ServeOptions& options) {
  const bool has_folder = !options.server.store.state_dir.empty();
  if (options.in_memory && has_folder) throw std::runtime_error("give --state-dir or --in-memory, but not both");
  if (options.in_memory || has_folder) return {};
  const std::filesystem::path home = default_state_home();
  if (home.empty()) refuse_to_lose_worlds("there is nowhere to keep worlds: neither XDG_STATE_HOME nor HOME is set");
  return home;
}

std::unique_ptr<Server> start_server(const ServerOptions& options) try {
  return std::make_unique<Server>(options);
} catch (const StorageError& error) {
  refuse_to_lose_worlds(error.what());
}

}  // namespace

void serve(const ServeOptions& options) {
  keep_one_heap_per_core();
  raise_open_file_limit();
  // Blocked before any thread starts, so that only sigwait sees them.
  const sigset_t signals = set_of({SIGINT, SIGTERM, SIGHUP});
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // a limit on a file's size is then an error, as a full disk is
  set_log_format(options.log_format);

  const ChosenBackend backend = choose_backend(options.server.backend);
  // The driver needs some for graphs and kernels' stacks, and a failure there can lose the GPU.
  keep_gpu_memory_free(0.1);
  ServerOptions settled = options.server;
  settled.backend = backend.options;
  settled.state_home = state_home_for(options);
  const std::unique_ptr<Server> started = start_server(settled);
  Server& server = *started;
  log_info("started", {{"address", server.address()},
                       {"backend", backend.options.kind == BackendKind::kCuda ? "cuda" : "cpu"},
                       {"because", backend.reason.empty() ? "as asked" : backend.reason}});
  if (options.in_memory) {
    log_warning(
        "worlds are only in memory: each is lost when the server stops, or once it has been idle for --idle-seconds");
  } else {
    log_info("keeping worlds", {{"folder", server.state_dir().string()}});
  }
  std::cout << "listening on " << server.address() << '\n';
  if (!settled.http_listen.empty()) std::cout << "metrics and probes on " << server.http_address() << '\n';
  if (!settled.viewer.empty()) std::cout << "live view at " << server.viewer_url() << '\n';
  std::cout << std::flush;

  int received = 0;
  while (sigwait(&signals, &received) == 0 && received == SIGHUP) reload_tokens(server);
  server.begin_drain();
  log_info("draining");
  pause_for(options.drain_seconds);
  log_info("stopping");
}

}  // namespace droveway
