#pragma once

#include <string>
#include <vector>

#include "tests/support/process.h"

// Each trial prints its figures, and returns whether it passed.
namespace droveway::bench {

struct Load {
  int matches = 32;
  int agents = 1000;   // in each
  int large = 50'000;  // agents in the one large world
  int ticks = 300;
  int hz = 30;        // at which each game steps, if it can
  int seconds = 600;  // of a soak
  int checkpoint_ticks = 300;
  std::vector<std::string> serve_options;
};

// The matches beside the large world. It passes if each ends on the hash that it has alone.
bool run_matches(const ServerProcess& server, const Load& load);

// The matches by themselves, and then beside bad neighbours. It passes if each ends on the hash that it has alone, and
// their p99 is at most 3 times as long.
bool run_neighbours(const ServerProcess& server, const Load& load);

// Twin large worlds on two servers, stepped in turn. One has a stalled observer. It passes if their hashes agree.
bool run_stalled(const ServerProcess& server, const Load& load);

// As fast as they can: the large world alone, and then the matches at once. It prints rows of a Markdown table, with a
// server on the CPU beside this one, and passes if their hashes agree.
bool run_steps(const ServerProcess& server, const Load& load);
// Matches, agents, obstacles and observers come and go. It passes if the server's memory stays flat.
bool run_soak(const ServerProcess& server, const Load& load);

}  // namespace droveway::bench
