#pragma once

#include <string>

namespace droveway::bench {

// Plays two clients until SIGTERM. One keeps the costliest calls that the limits allow in progress, and the other fills
// the server's memory and keeps it full. It prints a line once they have started, and at the end how their calls ended.
// Call it first in a process of its own. They stand for other machines, so they take only idle time on this one.
void play_bad_neighbours(const std::string& address);

}  // namespace droveway::bench
