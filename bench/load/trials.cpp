#include "bench/load/trials.h"

#include <fmt/core.h>

#include <sys/resource.h>
#include <atomic>
#include <barrier>
#include <csignal>
#include <cstdio>
#include <future>
#include <numeric>
#include <span>
#include <thread>

#include "bench/load/remote.h"
#include "kernels/stopwatch.h"
#include "service/stress/measure.h"

namespace droveway::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kWarmUpTicks = 30;
constexpr int kSoakSamples = 20;
constexpr double kMostGrowth = 0.1;

// Keeps a game's rate. A late game does not hurry to catch up.
class Pace {
 public:
  // `phase` is from 0 to 1: separate games do not tick together.
  Pace(int hz, double phase)
      : period_(Clock::duration(std::chrono::seconds(1)) / hz),
        due_(Clock::now() + std::chrono::duration_cast<Clock::duration>(phase * period_)) {}

  void wait() {
    std::this_thread::sleep_until(due_);
    due_ = std::max(due_ + period_, Clock::now());
  }

 private:
  Clock::duration period_;
  Clock::time_point due_;
};

double timed_step(RemoteMatch& match) {
  Stopwatch watch;
  match.step();
  return watch.lap();
}

void print_times(std::string_view name, const std::vector<double>& seconds) {
  const auto spread = stress::spread_of(seconds);
  fmt::print("{:<36} p50 {:7.2f} ms   p99 {:7.2f} ms\n", name, spread.p50 * 1e3, spread.p99 * 1e3);
}

struct Played {
  std::uint64_t hash = 0;
  std::vector<double> seconds;
};

std::unique_ptr<RemoteMatch> warmed_up(const ServerProcess& server, const std::string& id, int agents, int seed) {
  auto match = std::make_unique<RemoteMatch>(server.address, id, agents, seed);
  for (int tick = 0; tick < kWarmUpTicks; ++tick) match->step();
  return match;
}

Played play(RemoteMatch& match, int ticks, Pace* pace) {
  Played played;
  for (int tick = 0; tick < ticks; ++tick) {
    if (pace != nullptr) pace->wait();
    played.seconds.push_back(timed_step(match));
  }
  played.hash = match.state_hash();
  return played;
}

// A game that is done steps on, untimed, so that the slowest is measured under the whole load.
Played play_among_others(RemoteMatch& match, int ticks, Pace pace, std::atomic<int>& unfinished) {
  Played played;
  try {
    played = play(match, ticks, &pace);
  } catch (...) {
    unfinished = 0;
    throw;
  }
  for (--unfinished; unfinished > 0; pace.wait()) match.step();
  return played;
}

// The large world is the last.
void print_matches(const std::vector<Played>& all, const Load& load, std::string_view how) {
  std::vector<double> small;
  for (const Played& played : std::span(all).first(load.matches)) {
    small.insert(small.end(), played.seconds.begin(), played.seconds.end());
  }
  print_times(fmt::format("{} matches of {}, {}", load.matches, load.agents, how), small);
  print_times(fmt::format("1 match of {}, {}", load.large, how), all.back().seconds);
}

// The seconds that each step took.
struct FlatOut {
  std::vector<double> plain;
  std::vector<double> with_checkpoint;
  std::vector<double> together;
  std::vector<std::uint64_t> hashes;
};

FlatOut play_flat_out(const ServerProcess& server, const Load& load) {
  const Played large = play(*warmed_up(server, "large", load.large, 0), load.ticks, nullptr);
  FlatOut run{.hashes = {large.hash}};
  for (int tick = 1 + kWarmUpTicks; const double seconds : large.seconds)
    (++tick % load.checkpoint_ticks == 0 ? run.with_checkpoint : run.plain).push_back(seconds);

  std::vector<std::unique_ptr<RemoteMatch>> matches(load.matches);
  for (int index = 0; index < load.matches; ++index)
    matches[index] = warmed_up(server, fmt::format("match-{}", index), load.agents, index);
  std::vector<std::future<Played>> games(load.matches);
  for (int index = 0; index < load.matches; ++index)
    games[index] = std::async(std::launch::async, play, std::ref(*matches[index]), load.ticks, nullptr);
  for (auto& game : games) {
    const Played played = game.get();
    run.together.insert(run.together.end(), played.seconds.begin(), played.seconds.end());
    run.hashes.push_back(played.hash);
  }
  return run;
}

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// Of all the machine's cores, since the last call.
double idle_share() {
  static double idle_before = 0;
  static double all_before = 0;
  std::ifstream times("/proc/stat");
  std::string name;
  std::array<double, 8> parts{};
  times >> name;
  for (double& part : parts) times >> part;
  const double idle = parts[3] + parts[4];
  const double all = std::accumulate(parts.begin(), parts.end(), 0.0);
  return (idle - std::exchange(idle_before, idle)) / (all - std::exchange(all_before, all));
}

// Returns the p99 of all their steps.
double play_together(const std::vector<std::unique_ptr<RemoteMatch>>& matches, const Load& load, std::string_view how) {
  std::barrier start(std::ssize(matches));
  std::vector<std::future<Played>> games(matches.size());
  idle_share();
  for (std::size_t index = 0; index < matches.size(); ++index) {
    games[index] = std::async(std::launch::async, [&, index] {
      start.arrive_and_wait();
      // Past the moment in which all these threads wake.
      Pace pace(load.hz, load.hz * 0.2 + static_cast<double>(index) / load.matches);
      return play(*matches[index], load.ticks, &pace);
    });
  }
  std::vector<double> seconds;
  for (auto& game : games) std::ranges::copy(game.get().seconds, std::back_inserter(seconds));
  print_times(fmt::format("{}, machine {:.0f}% idle", how, 100 * idle_share()), seconds);
  return stress::spread_of(seconds).p99;
}

}  // namespace

bool run_neighbours(const ServerProcess& server, const Load& load) {
  constexpr double kMostSlowdown = 3;
  rlimit files{};  // for this program's connections, now that the server has started with the usual limit
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);

  std::vector<std::unique_ptr<RemoteMatch>> matches(load.matches);
  for (int index = 0; index < load.matches; ++index)
    matches[index] = std::make_unique<RemoteMatch>(server.address, fmt::format("match-{}", index), load.agents, index);
  const double calm = play_together(matches, load, "by themselves");
  Process neighbours("/proc/self/exe", {"neighbours", "--trouble", server.address});
  std::ignore = neighbours.line(0);
  const double troubled = play_together(matches, load, "with neighbours");
  fmt::print("the server holds {:.0f} MiB\n", server.process.resident_mib());
  fmt::print("{}", neighbours.stop(SIGTERM).out);
  fmt::print("p99 is {:.2f} times as long; the bar is {}\n", troubled / calm, kMostSlowdown);
  std::fflush(stdout);

  const ServerProcess control({"--in-memory"});
  int equal = 0;
  for (int index = 0; index < load.matches; ++index) {
    RemoteMatch alone(control.address, "alone", load.agents, index);
    equal += play(alone, 2 * load.ticks, nullptr).hash == matches[index]->state_hash() ? 1 : 0;
  }
  fmt::print("{} of {} worlds ended on their solo hashes\n", equal, load.matches);
  return equal == load.matches && troubled <= kMostSlowdown * calm;
}

bool run_matches(const ServerProcess& server, const Load& load) {
  const int worlds = load.matches + 1;
  const auto start = [&](int index) {
    return warmed_up(server, fmt::format("match-{}", index), index < load.matches ? load.agents : load.large, index);
  };
  std::vector<Played> alone(worlds);
  for (int index = 0; index < worlds; ++index) alone[index] = play(*start(index), load.ticks, nullptr);
  print_matches(alone, load, "alone");

  std::vector<std::unique_ptr<RemoteMatch>> matches(worlds);
  for (int index = 0; index < worlds; ++index) matches[index] = start(index);
  std::atomic<int> unfinished = worlds;
  std::vector<std::future<Played>> games(worlds);
  for (int index = 0; index < worlds; ++index) {
    games[index] = std::async(std::launch::async, play_among_others, std::ref(*matches[index]), load.ticks,
                              Pace(load.hz, static_cast<double>(index) / worlds), std::ref(unfinished));
  }
  std::vector<Played> together(worlds);
  int equal = 0;
  for (int index = 0; index < worlds; ++index) {
    together[index] = games[index].get();
    equal += together[index].hash == alone[index].hash ? 1 : 0;
  }
  print_matches(together, load, "together");
  fmt::print("{} of {} worlds ended on their solo hashes\n", equal, worlds);
  return equal == worlds;
}

bool run_stalled(const ServerProcess& server, const Load& load) {
  const ServerProcess control(load.serve_options);
  const auto plain = warmed_up(control, "plain", load.large, 0);
  const auto watched = warmed_up(server, "watched", load.large, 0);
  const StalledObserver observer(server.address, "watched");
  std::vector<double> plain_seconds;
  std::vector<double> watched_seconds;
  for (int tick = 1; tick <= load.ticks; ++tick) {
    plain_seconds.push_back(timed_step(*plain));
    watched_seconds.push_back(timed_step(*watched));
    if (tick == load.ticks / 5 || tick == load.ticks) {
      fmt::print("after {} ticks: {:.1f} MiB with no observer, {:.1f} MiB with a stalled one\n", tick,
                 control.process.resident_mib(), server.process.resident_mib());
    }
  }
  print_times("with no observer", plain_seconds);
  print_times("with a stalled observer", watched_seconds);
  return plain->state_hash() == watched->state_hash();
}

bool run_steps(const ServerProcess& server, const Load& load) {
  const ServerProcess on_cpu({"--backend=cpu", fmt::format("--checkpoint-ticks={}", load.checkpoint_ticks)});
  const std::array<FlatOut, 2> runs{play_flat_out(server, load), play_flat_out(on_cpu, load)};
  const bool equal = runs[0].hashes == runs[1].hashes;
  const auto print_row = [&](const std::string& what, std::vector<double> FlatOut::* times) {
    if ((runs[0].*times).empty()) return;
    fmt::print("| {} |", what);
    for (const FlatOut& run : runs) {
      const auto spread = stress::spread_of(run.*times);
      fmt::print(" {:.2f} | {:.2f} |", spread.p50 * 1e3, spread.p99 * 1e3);
    }
    fmt::print(" {} |\n", equal ? "equal" : "**MISMATCH**");
  };
  print_row(fmt::format("One world of {}", load.large), &FlatOut::plain);
  print_row("The same, with a checkpoint", &FlatOut::with_checkpoint);
  print_row(fmt::format("{} worlds of {} at once", load.matches, load.agents), &FlatOut::together);
  return equal;
}

bool run_soak(const ServerProcess& server, const Load& load) {
  const Clock::time_point start = Clock::now();
  const Clock::duration length = std::chrono::seconds(load.seconds);
  std::atomic<std::uint64_t> worlds = 0;
  std::atomic<std::uint64_t> ticks = 0;
  const auto keep_playing = [&](int index) {
    Pace pace(load.hz, static_cast<double>(index) / load.matches);
    // The first match lasts for the whole soak. The others last from one to two times load.ticks.
    const std::int64_t life = index == 0 ? INT64_MAX : load.ticks + (std::int64_t{load.ticks} * index / load.matches);
    while (Clock::now() < start + length) {
      const std::uint64_t number = worlds++;
      const std::string id = fmt::format("soak-{}", number);
      RemoteMatch match(server.address, id, load.agents, number);
      const StalledObserver observer(server.address, id);
      for (std::int64_t tick = 0; tick < life && Clock::now() < start + length; ++tick, ++ticks) {
        pace.wait();
        match.step(true);
      }
    }
  };
  std::vector<std::future<void>> games(load.matches);
  for (int index = 0; index < load.matches; ++index) games[index] = std::async(std::launch::async, keep_playing, index);

  std::vector<double> mib;
  for (int sample = 1; sample <= kSoakSamples; ++sample) {
    std::this_thread::sleep_until(start + (length * sample / (kSoakSamples + 1)));
    mib.push_back(server.process.resident_mib());
    fmt::print("{:8} worlds {:10} ticks {:8.1f} MiB\n", worlds.load(), ticks.load(), mib.back());
    std::fflush(stdout);
  }
  for (auto& game : games) game.get();
  constexpr int kQuarter = kSoakSamples / 4;
  const double growth =
      (mean_of(std::span(mib).last(kQuarter)) / mean_of(std::span(mib).subspan(kQuarter, kQuarter))) - 1;
  fmt::print("memory changed by {:+.1f}% from the second quarter to the last; the bar is {:+.0f}%\n", 100 * growth,
             100 * kMostGrowth);
  return growth <= kMostGrowth;
}

}  // namespace droveway::bench
