#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "tests/formats/test_files.h"

namespace droveway {

struct Outcome {
  int exit_code = 0;  // minus the signal, if one ended it
  std::string out;
  std::string err;
};

// A child process, killed when this is destroyed.
class Process {
 public:
  Process(const std::string& program, std::vector<std::string> arguments);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // Waits for the first line of its standard output. Throws if none comes.
  [[nodiscard]] std::string first_line() const;
  Outcome wait();
  Outcome stop(int signal);

 private:
  TempFolder folder_;
  pid_t id_ = 0;
};

Outcome run_droveway(std::vector<std::string> arguments);

// `droveway serve` on a free loopback port.
struct ServerProcess {
  ServerProcess();

  Process process;
  std::string address;
};

}  // namespace droveway
