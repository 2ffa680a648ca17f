#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/levels/level.h"
#include "kernels/backend_choice.h"
#include "service/log.h"
#include "service/server/options.h"
#include "service/stress/workload.h"

// The subcommands of the droveway program. Each throws, with a message for the user, if it fails.
namespace droveway {

struct ServeOptions {
  ServerOptions server;  // its back end need not be settled
  LogFormat log_format = LogFormat::kText;
  double drain_seconds = 0;  // for which it still serves its worlds after a signal to stop
  bool in_memory = false;
};

// Returns on SIGINT or SIGTERM. SIGHUP reloads the tokens.
void serve(const ServeOptions& options);

// With neither a folder nor an address, they work on the default folders of all addresses.
struct WorldsOptions {
  std::filesystem::path state_dir;
  std::string listen;
  std::vector<std::string> ids;  // to delete
};

void list_worlds(const WorldsOptions& options);
void delete_worlds(const WorldsOptions& options);

enum class PictureKind : std::uint8_t { kFrame, kStatus, kDensity };

struct SimulateOptions {
  std::filesystem::path scene;
  std::optional<double> seconds;
  BackendOptions backend;
  std::filesystem::path trajectory;  // empty for none
  std::filesystem::path report;      // empty for none
  std::filesystem::path html;        // empty for none
  std::filesystem::path png;         // empty for none
  PictureKind png_kind = PictureKind::kFrame;
  std::filesystem::path plot;  // empty for none
};

void simulate(const SimulateOptions& options);

struct ReplayOptions {
  std::filesystem::path recording;
  BackendOptions backend;
  std::filesystem::path html;  // empty for none
};

// Also throws if a hash differs from the recording's.
void replay(const ReplayOptions& options);

struct ImportOptions {
  std::filesystem::path file;
  LevelOptions level;
  std::filesystem::path out;  // empty for the file's own name, with .map.json, in the working folder
  std::filesystem::path png;  // empty for none
};

void import_level(const ImportOptions& options);

struct PathOptions {
  std::filesystem::path map;
  LevelOptions level;
  std::filesystem::path queries;
  float radius = 0.25F;
  std::filesystem::path out;
};

void find_paths(const PathOptions& options);

struct StressOptions {
  std::string workload;
  std::vector<int> agents;        // empty for the default sweep, or for none beside a search
  std::optional<double> hold_hz;  // the tick rate to search for
  int max_agents = 1'000'000;     // where the search stops
  std::filesystem::path map;      // empty for none
  double seconds = 4;
  std::uint32_t seed = 1;
  Avoidance avoidance = Avoidance::kCrowd;
  BackendOptions backend;
  std::filesystem::path report;  // empty for none
  std::filesystem::path plot;    // empty for none
};

void run_stress(const StressOptions& options);

}  // namespace droveway
