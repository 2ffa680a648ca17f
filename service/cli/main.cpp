#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>
#include <exception>
#include <iostream>
#include <map>
#include <string>

#include "host/world/world.h"
#include "service/cli/commands.h"

namespace droveway {
namespace {

constexpr int kFailed = 1;
constexpr int kBadUsage = 2;
constexpr int kMaxThreads = 1024;

void add_backend_options(CLI::App& command, BackendOptions& backend) {
  const std::map<std::string, BackendKind> kinds = {
      {"auto", BackendKind::kAuto}, {"cpu", BackendKind::kCpu}, {"cuda", BackendKind::kCuda}};
  command
      .add_option_function<std::string>(
          "--backend", [&backend, kinds](const std::string& name) { backend.kind = kinds.at(name); },
          "auto, the default, takes a working GPU or else the CPU")
      ->check(CLI::IsMember(kinds).description(""))
      ->type_name("auto|cpu|cuda");
  command.add_option("--threads", backend.threads, "Threads for the CPU back end; 0, the default, takes every core")
      ->check(CLI::Range(0, kMaxThreads).description(""))
      ->type_name("N");
}

void add_serve(CLI::App& app, ServeOptions& options) {
  CLI::App& command = *app.add_subcommand("serve", "Host worlds for games over gRPC, until interrupted");
  command.add_option("--listen", options.listen, "Where to listen; port 0 takes any free one")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  add_backend_options(command, options.backend);
  command.footer("Example:\n  droveway serve --listen 127.0.0.1:7411 --threads 4");
  command.callback([&options] { serve(options); });
}

void add_picture_options(CLI::App& command, SimulateOptions& options) {
  const std::map<std::string, PictureKind> kinds = {
      {"frame", PictureKind::kFrame}, {"status", PictureKind::kStatus}, {"density", PictureKind::kDensity}};
  command.add_option("--html", options.html, "Write a replay to open in a browser")->type_name("FILE.html");
  CLI::Option* const png = command.add_option("--png", options.png, "Draw a picture")->type_name("FILE.png");
  command
      .add_option_function<std::string>(
          "--png-kind", [&options, kinds](const std::string& name) { options.png_kind = kinds.at(name); },
          "The last frame coloured by group (the default) or by status, or the whole run's density")
      ->check(CLI::IsMember(kinds).description(""))
      ->needs(png)
      ->type_name("frame|status|density");
}

void add_simulate(CLI::App& app, SimulateOptions& options) {
  CLI::App& command = *app.add_subcommand("simulate", "Run a scene file, and report its quality, speed and state hash");
  command.add_option("scene", options.scene, "A scene in JSON")->type_name("FILE")->required();
  command
      .add_option_function<double>(
          "--seconds", [&options](double seconds) { options.seconds = seconds; },
          "Simulated time to run, in place of the scene's duration_seconds")
      ->type_name("S");
  add_backend_options(command, options.backend);
  command.add_option("--trajectory", options.trajectory, "Write every agent at every tick")->type_name("FILE.csv");
  command.add_option("--report", options.report, "Write the closing figures")->type_name("FILE.json");
  add_picture_options(command, options);
  command.footer("Example:\n  droveway simulate scenes/door-shuts.json --html run.html --report run.json");
  command.callback([&options] { simulate(options); });
}

void add_path(CLI::App& app, PathOptions& options) {
  CLI::App& command = *app.add_subcommand("path", "Answer path queries on a Moving AI map, taking a cell as 1 m");
  command.add_option("map", options.map, "A Moving AI .map")->type_name("FILE")->required();
  command.add_option("--scen", options.queries, "A Moving AI .scen of queries")->type_name("FILE")->required();
  command.add_option("--radius", options.radius, "The agent's radius")->type_name("R")->capture_default_str();
  command.add_option("--out", options.out, "Write a line for each query")->type_name("FILE.jsonl")->required();
  command.footer("Example:\n  droveway path scenes/keep.map --scen scenes/keep.map.scen --out paths.jsonl");
  command.callback([&options] { find_paths(options); });
}

int run(int argc, char** argv) {
  CLI::App app("Crowd simulation for game servers", "droveway");
  app.set_version_flag("--version",
                       "droveway " DROVEWAY_VERSION " (simulation version " + std::to_string(kSimulationVersion) + ")");
  app.require_subcommand(0, 1);
  app.footer("Example:\n  droveway simulate scenes/door-shuts.json\n\nEach subcommand has its own --help.");
  ServeOptions serve_options;
  SimulateOptions simulate_options;
  PathOptions path_options;
  add_serve(app, serve_options);
  add_simulate(app, simulate_options);
  add_path(app, path_options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return kBadUsage;
  }
  if (std::fflush(stdout) != 0) throw std::runtime_error("standard output cannot be written");
  return 0;
}

}  // namespace
}  // namespace droveway

int main(int argc, char** argv) {
  try {
    return droveway::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "droveway: " << error.what() << '\n';
    return droveway::kFailed;
  }
}
