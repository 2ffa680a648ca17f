#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <iostream>
#include <map>

#include "bench/load/bad_neighbours.h"
#include "bench/load/trials.h"

namespace droveway::bench {
namespace {

int run(int argc, char** argv) {
  const std::map<std::string, bool (*)(const ServerProcess&, const Load&)> trials = {{"matches", run_matches},
                                                                                     {"neighbours", run_neighbours},
                                                                                     {"stalled", run_stalled},
                                                                                     {"steps", run_steps},
                                                                                     {"soak", run_soak}};
  CLI::App app("Starts a server on loopback and loads it, as docs/performance.md describes", "droveway-load");
  std::string trial;
  Load load;
  const auto add_count = [&app](const std::string& name, int& count, int least, int most, const std::string& text) {
    app.add_option(name, count, text)->check(CLI::Range(least, most))->capture_default_str();
  };
  app.add_option("trial", trial, "What to try")->check(CLI::IsMember(trials))->required();
  add_count("--matches", load.matches, 1, 2048, "Small matches at once");
  add_count("--agents", load.agents, 20, 100'000, "Agents in each");
  add_count("--large", load.large, 20, 1'000'000, "Agents in the large world");
  add_count("--ticks", load.ticks, 1, 100'000, "Ticks to time, or the least life of a soak's match");
  add_count("--hz", load.hz, 1, 1000, "Steps a second that each game tries for");
  add_count("--seconds", load.seconds, 1, 3600, "Length of a soak");
  add_count("--checkpoint-ticks", load.checkpoint_ticks, 1, 100'000, "For the server");
  app.add_option("--serve", load.serve_options, "An option for the server, such as --serve=--threads=1");
  std::string troubled_server;  // for the process that the trial `neighbours` starts
  app.add_option("--trouble", troubled_server)->group("");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!troubled_server.empty()) {
    play_bad_neighbours(troubled_server);
    return 0;
  }
  load.serve_options.push_back("--checkpoint-ticks=" + std::to_string(load.checkpoint_ticks));
  return trials.at(trial)(ServerProcess(load.serve_options), load) ? 0 : 1;
}

}  // namespace
}  // namespace droveway::bench

int main(int argc, char** argv) {
  try {
    return droveway::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "droveway-load: " << error.what() << '\n';
    return 1;
  }
}
