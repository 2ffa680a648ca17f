#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace droveway {

struct Outcome {
  int exit_code = 0;  // minus the signal, if one ended it
  std::string out;
  std::string err;
};

// A child process, killed when this is destroyed or the thread that made it ends. A server's default state folder goes
// with it.
class Process {
 public:
  Process(const std::string& program, std::vector<std::string> arguments);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // Waits for a line of its standard output, counted from 0. Throws if the process ends first.
  [[nodiscard]] std::string line(int number) const;
  // Likewise for some text on its standard error.
  void wait_for_log(const std::string& text) const;
  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] double resident_mib() const;
  Outcome wait();
  Outcome stop(int signal);

 private:
  TempFolder folder_;
  pid_t id_ = 0;
};

// Waits until it holds, and throws if it never does.
void wait_until(const std::function<bool()>& holds);

// The `droveway` that lies beside this program.
std::string droveway_program();
Outcome run_droveway(std::vector<std::string> arguments);

// `droveway serve` on a free loopback port.
struct ServerProcess {
  explicit ServerProcess(std::vector<std::string> options = {});

  Process process;
  std::string address;
};

}  // namespace droveway
