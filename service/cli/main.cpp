#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <exception>
#include <iostream>
#include <map>
#include <string>

#include "host/world/world.h"
#include "service/cli/commands.h"
#include "service/cli/doctor.h"
#include "service/cli/level_options.h"
#include "service/cli/settings_file.h"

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

void add_seconds(CLI::App& command, const std::string& name, double& seconds, const std::string& description) {
  const auto set = [&seconds, name](double given) {
    if (!(given >= 0 && given <= 1e9)) throw CLI::ValidationError(name, "give from 0 to 1e9 seconds");
    seconds = given;
  };
  command.add_option_function<double>(name, set, description)->type_name("S")->default_str(fmt::to_string(seconds));
}

void add_access_options(CLI::App& command, ServerOptions& options) {
  // An empty name, as from an unset shell variable, must not pass for "no protection wanted".
  const auto add_file = [&](const std::string& name, std::filesystem::path& file, const std::string& description) {
    command.add_option(name, file, description)
        ->check(CLI::Validator(CLI::ExistingFile).description(""))
        ->type_name("FILE");
  };
  add_file("--tls-cert", options.tls.certificate, "The server's certificate chain, in PEM");
  add_file("--tls-key", options.tls.key, "Its private key");
  add_file("--tls-client-ca", options.tls.client_ca, "Take only clients whose certificate this authority signed");
  add_file("--tokens", options.tokens, "Take only calls with one of these tokens; SIGHUP reads it again");
  command.add_flag("--allow-open", options.allow_open, "Listen beyond loopback with neither TLS nor tokens");
}

void add_quota_options(CLI::App& command, Quotas& quotas) {
  const auto add_most = [&](const std::string& name, std::uint64_t& most, const std::string& description) {
    command.add_option(name, most, description)
        ->check(CLI::Range(std::int64_t{1}, std::int64_t{1} << 40).description(""))
        ->type_name("N")
        ->capture_default_str();
  };
  add_most("--max-worlds", quotas.worlds, "Worlds at once");
  add_most("--max-agents", quotas.agents, "Agents in all worlds");
  add_most("--max-agents-per-world", quotas.agents_per_world, "Agents in one world");
  add_most("--max-map-cells", quotas.map_cells, "Map cells in all worlds");
  add_most("--max-observers-per-world", quotas.observers_per_world, "Watch streams on one world");
  add_most("--max-calls", quotas.calls, "Calls and streams in progress");
  const auto add_bytes = [&](const std::string& name, std::uint64_t& most, const std::string& description) {
    command.add_option(name, most, description)
        ->transform(CLI::AsSizeValue(true).description(""))
        ->check(CLI::Range(std::int64_t{1}, std::int64_t{1} << 60).description(""))
        ->type_name("BYTES");
  };
  add_bytes("--max-memory", quotas.memory_bytes,
            "Memory for all worlds, such as 8GiB; the default is 3/4 of what there is");
  add_bytes("--max-disk", quotas.disk_bytes, "Take no new world once the state folder has this much");
  add_seconds(command, "--idle-seconds", quotas.idle_seconds,
              "Unload a world with no call for this long, or with --in-memory delete it; 0 is never");
}

void add_store_options(CLI::App& command, StoreOptions& store) {
  // An empty name, as from an unset shell variable, must not pass for "keep nothing".
  const auto add_folder = [&](const std::string& name, std::filesystem::path& folder, const std::string& description) {
    command.add_option(name, folder, description)
        ->check([](const std::string& given) { return given.empty() ? "give a folder" : ""; })
        ->type_name("FOLDER");
  };
  add_folder("--state-dir", store.state_dir,
             "Keep worlds here; the default is a folder for the address, in ~/.local/state/droveway");
  add_folder("--record-dir", store.record_dir, "Record every world here, for droveway replay");
  command.add_option("--checkpoint-ticks", store.checkpoint_ticks, "Ticks between checkpoints")
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->type_name("N")
      ->capture_default_str();
  command
      .add_option_function<std::string>(
          "--fsync", [&store](const std::string& when) { store.sync = when == "tick"; },
          "Wait for the disk before each reply (tick, the default), or only at checkpoints")
      ->check(CLI::IsMember({"tick", "checkpoint"}).description(""))
      ->type_name("tick|checkpoint");
}

// --max-worlds is also DROVEWAY_MAX_WORLDS.
void name_environment_variables(CLI::App& command) {
  for (CLI::Option* const option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    std::string name = "DROVEWAY_" + option->get_single_name();
    for (char& letter : name) letter = letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
    option->envname(name);
  }
}

// CLI11's own --config serves only the main command, would outrank the environment, and misreads some TOML.
void read_settings(CLI::App& command, const std::string& file) try {
  for (const auto& [name, value, place] : read_settings_file(file)) {
    CLI::Option* const option = command.get_option_no_throw("--" + name);
    if (option == nullptr || name == "config" || name == "help") {
      throw CLI::ConfigError(fmt::format("{}: there is no setting {:?}", place, name));
    }
    if (option->count() > 0) continue;
    try {
      option->add_result(value);
      option->run_callback();
    } catch (const CLI::ParseError& error) {
      throw CLI::ConfigError(fmt::format("{}: {}", place, error.what()));
    }
  }
} catch (const InputError& error) {
  throw CLI::ConfigError(error.what());
}

void add_serve(CLI::App& app, ServeOptions& options) {
  const std::map<std::string, LogFormat> formats = {{"text", LogFormat::kText}, {"json", LogFormat::kJson}};
  CLI::App& command = *app.add_subcommand("serve", "Host worlds for games over gRPC, until interrupted");
  ServerOptions& server = options.server;
  command.add_option("--listen", server.listen, "Where to listen; port 0 takes any free one")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  command.add_option("--viewer", server.viewer, "Where to serve a live view of the worlds, for a browser")
      ->type_name("HOST:PORT");
  command.add_option("--http-listen", server.http_listen, "Where to serve /metrics, /livez and /readyz")
      ->type_name("HOST:PORT");
  add_backend_options(command, server.backend);
  add_access_options(command, server);
  add_quota_options(command, server.quotas);
  add_store_options(command, server.store);
  command.add_flag("--in-memory", options.in_memory,
                   "Keep no state folder, so that worlds are lost when the server stops");
  command
      .add_option("--ticks-at-once", server.ticks_at_once, "Worlds at work at once; 0, the default, is twice the cores")
      ->check(CLI::Range(0, kMaxThreads).description(""))
      ->type_name("N");
  add_seconds(command, "--drain-seconds", options.drain_seconds, "After SIGTERM, serve existing worlds for this long");
  add_seconds(command, "--grace-seconds", server.grace_seconds, "Then wait this long for calls in progress");
  command
      .add_option_function<std::string>(
          "--log-format", [&options, formats](const std::string& name) { options.log_format = formats.at(name); },
          "text, the default, or a JSON object on each line")
      ->check(CLI::IsMember(formats).description(""))
      ->type_name("text|json");
  const CLI::Option* const config =
      command.add_option("--config", "Settings in TOML, named as these options are; options and variables outrank it")
          ->type_name("FILE");
  name_environment_variables(command);
  command.footer("Example:\n  droveway serve --listen 127.0.0.1:7411 --threads 4");
  command.callback([&command, &options, config] {
    if (config->count() > 0) read_settings(command, config->as<std::string>());
    serve(options);
  });
}

void add_worlds(CLI::App& app, WorldsOptions& options) {
  CLI::App& command = *app.add_subcommand("worlds", "List or delete the worlds that servers keep on this machine");
  CLI::App& list = *command.add_subcommand("list", "Say when each was last written, and its size");
  CLI::App& remove = *command.add_subcommand("delete", "Delete them for good, even from under a running server");
  remove.add_option("id", options.ids, "Their ids")->type_name("ID")->required();
  for (CLI::App* const action : {&list, &remove}) {
    CLI::Option* const folder = action->add_option("--state-dir", options.state_dir, "The folder that serve was given")
                                    ->envname("DROVEWAY_STATE_DIR")
                                    ->type_name("FOLDER");
    action->add_option("--listen", options.listen, "Only those of the server at this address")
        ->excludes(folder)
        ->type_name("HOST:PORT");
  }
  command.require_subcommand(1);
  command.footer("Example:\n  droveway worlds list");
  list.callback([&options] { list_worlds(options); });
  remove.callback([&options] { delete_worlds(options); });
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
  command.add_option("--plot", options.plot, "Draw the scene's measures: flow, density and speed")
      ->type_name("FILE.svg");
  add_picture_options(command, options);
  command.footer("Example:\n  droveway simulate scenes/door-shuts.json --html run.html --report run.json");
  command.callback([&options] { simulate(options); });
}

void add_replay(CLI::App& app, ReplayOptions& options) {
  CLI::App& command =
      *app.add_subcommand("replay", "Run a recording again, and name the first tick whose hash differs");
  command.add_option("recording", options.recording, "A recording or a journal, from serve")
      ->type_name("FILE")
      ->required();
  add_backend_options(command, options.backend);
  command.add_option("--html", options.html, "Write a replay to open in a browser")->type_name("FILE.html");
  command.footer("Example:\n  droveway replay recordings/5feceb66ffc86f38-1767607200000000.recording --html run.html");
  command.callback([&options] { replay(options); });
}

void add_import(CLI::App& app, ImportOptions& options) {
  CLI::App& command = *app.add_subcommand("import", "Turn a level into a map, and say what is in it");
  command.add_option("file", options.file, "An OBJ mesh, a Tiled map, a PNG, or a Moving AI grid or voxel map")
      ->type_name("FILE")
      ->required();
  command.add_option("--out", options.out, "Write the map here, and not to NAME.map.json")->type_name("FILE.json");
  command.add_option("--png", options.png, "Draw each floor")->type_name("FILE.png");
  add_level_options(command, options.level);
  command.footer("Example:\n  droveway import scenes/bridge.obj --step-height 0.4 --png bridge.png");
  command.callback([&options] { import_level(options); });
}

void add_path(CLI::App& app, PathOptions& options) {
  CLI::App& command = *app.add_subcommand("path", "Answer path queries on a map");
  command.add_option("map", options.map, "A level that import reads or writes")->type_name("FILE")->required();
  command.add_option("--scen", options.queries, "A Moving AI .scen, or .3dscen for voxels")
      ->type_name("FILE")
      ->required();
  command.add_option("--radius", options.radius, "The agent's radius")->type_name("R")->capture_default_str();
  command.add_option("--out", options.out, "Write a line for each query")->type_name("FILE.jsonl")->required();
  add_level_options(command, options.level);
  command.footer("Example:\n  droveway path scenes/keep.map --scen scenes/keep.map.scen --out paths.jsonl");
  command.callback([&options] { find_paths(options); });
}

// Reads 1000, 2.5k or 1M.
int agent_count(const std::string& option, std::string_view text) {
  const double unit = text.ends_with('M') ? 1e6 : text.ends_with('k') ? 1e3 : 1;
  const std::string_view digits = text.substr(0, text.size() - (unit > 1 ? 1 : 0));
  double number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  const double count = std::round(number * unit);
  if (error == std::errc() && end == digits.end() && std::abs(number * unit - count) < 1e-6 &&
      count >= stress::kFewestAgents && count <= stress::kMostAgents) {
    return static_cast<int>(count);
  }
  throw CLI::ValidationError(option, fmt::format("give a count from {} to {}, such as 1000, 2.5k or 1M, not {:?}",
                                                 stress::kFewestAgents, stress::kMostAgents, text));
}

void add_count_options(CLI::App& command, StressOptions& options) {
  const auto set_counts = [&options](const std::vector<std::string>& counts) {
    for (const std::string& count : counts) options.agents.push_back(agent_count("--agents", count));
  };
  const auto set_rate = [&options](double rate) {
    if (!std::isfinite(rate) || rate <= 0) throw CLI::ValidationError("--hold", "give a tick rate above 0");
    options.hold_hz = rate;
  };
  const auto set_most = [&options](const std::string& most) { options.max_agents = agent_count("--max-agents", most); };
  command.add_option_function<std::vector<std::string>>("--agents", set_counts, "Counts to run; the default is 1k,10k")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("N,N,...");
  CLI::Option* const hold =
      command.add_option_function<double>("--hold", set_rate, "Find the most agents whose p99 tick holds this rate")
          ->type_name("HZ");
  command.add_option_function<std::string>("--max-agents", set_most, "Where that search stops; the default is 1M")
      ->needs(hold)
      ->type_name("N");
}

void add_stress(CLI::App& app, StressOptions& options) {
  const std::map<std::string, Avoidance> modes = {{"crowd", Avoidance::kCrowd}, {"plain-orca", Avoidance::kPlainOrca}};
  const std::vector<std::string> names = stress::workload_names();
  CLI::App& command = *app.add_subcommand("stress", "Time a generated workload at any size, and measure its memory");
  command.add_option("workload", options.workload, fmt::format("One of {}", fmt::join(names, ", ")))
      ->check(CLI::IsMember(names).description(""))
      ->type_name("NAME")
      ->required();
  add_count_options(command, options);
  command.add_option("--map", options.map, "For city: a Moving AI .map, taking a cell as 1 m")->type_name("FILE");
  command.add_option("--seconds", options.seconds, "Simulated time to measure, after the warm-up")
      ->type_name("S")
      ->capture_default_str();
  command.add_option("--seed", options.seed, "Chooses places and goals")->type_name("N")->capture_default_str();
  command
      .add_option_function<std::string>(
          "--avoidance", [&options, modes](const std::string& name) { options.avoidance = modes.at(name); },
          "The crowd rules, which are the default, or textbook ORCA")
      ->check(CLI::IsMember(modes).description(""))
      ->type_name("crowd|plain-orca");
  add_backend_options(command, options.backend);
  command.add_option("--report", options.report, "Write every figure")->type_name("FILE.json");
  command.add_option("--plot", options.plot, "Draw tick time against agents, and by stage")->type_name("FILE.svg");
  command.footer("Example:\n  droveway stress siege --agents 1k,10k --hold 60 --report siege.json --plot siege.svg");
  command.callback([&options] { run_stress(options); });
}

int run(int argc, char** argv) {
  CLI::App app("Crowd simulation for game servers", "droveway");
  app.set_version_flag("--version", version_line());
  app.require_subcommand(0, 1);
  app.footer("Example:\n  droveway simulate scenes/door-shuts.json\n\nEach subcommand has its own --help.");
  ServeOptions serve_options;
  WorldsOptions worlds_options;
  SimulateOptions simulate_options;
  ReplayOptions replay_options;
  ImportOptions import_options;
  PathOptions path_options;
  StressOptions stress_options;
  add_serve(app, serve_options);
  add_worlds(app, worlds_options);
  add_simulate(app, simulate_options);
  add_replay(app, replay_options);
  add_import(app, import_options);
  add_path(app, path_options);
  add_stress(app, stress_options);
  app.add_subcommand("doctor", "Say which instruction sets and GPU this machine has, and whether each works")
      ->footer("Example:\n  droveway doctor")
      ->callback(doctor);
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
