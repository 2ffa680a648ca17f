#include "tests/support/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <thread>
#include <utility>

namespace droveway {
namespace {

std::vector<std::string> serve_arguments(std::vector<std::string> options) {
  options.insert(options.begin(), {"serve", "--listen", "127.0.0.1:0"});
  return options;
}

// It can still be waited for.
bool has_ended(pid_t id) {
  siginfo_t info{};
  return waitid(P_PID, id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

}  // namespace

Process::Process(const std::string& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program);
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();

  const std::string out = folder_.write("out", "");
  const std::string err = folder_.write("err", "");

  std::string state_home = "XDG_STATE_HOME=" + folder_.path("state");
  std::vector<char*> variables{state_home.data()};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("XDG_STATE_HOME=")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);

  id_ = fork();
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), program);
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open(out.c_str(), O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  dup2(open(err.c_str(), O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  execvpe(words[0], words.data(), variables.data());
  std::perror(words[0]);
  _exit(127);
}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void wait_until(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("what the test waits for never came");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

std::string Process::line(int number) const {
  const auto has_come = [&] { return std::ranges::count(contents_of(folder_.path("out")), '\n') > number; };
  wait_until([&] { return has_come() || has_ended(id_); });
  if (!has_come()) throw std::runtime_error("the process has ended: " + contents_of(folder_.path("err")));
  std::istringstream out(contents_of(folder_.path("out")));
  std::string text;
  for (int i = 0; i <= number; ++i) std::getline(out, text);
  return text;
}

void Process::wait_for_log(const std::string& text) const {
  wait_until([&] { return contents_of(folder_.path("err")).find(text) != std::string::npos; });
}

double Process::resident_mib() const {
  double all_pages = 0;
  double resident_pages = 0;
  if (!(std::ifstream("/proc/" + std::to_string(id_) + "/statm") >> all_pages >> resident_pages)) {
    throw std::runtime_error("the process's memory cannot be read");
  }
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

Outcome Process::wait() {
  if (id_ == 0) throw std::logic_error("the process has already ended");
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          .out = contents_of(folder_.path("out")),
          .err = contents_of(folder_.path("err"))};
}

Outcome Process::stop(int signal) {
  if (id_ != 0) kill(id_, signal);
  return wait();
}

std::string droveway_program() { return std::filesystem::read_symlink("/proc/self/exe").replace_filename("droveway"); }

Outcome run_droveway(std::vector<std::string> arguments) {
  return Process(droveway_program(), std::move(arguments)).wait();
}

ServerProcess::ServerProcess(std::vector<std::string> options)
    : process(droveway_program(), serve_arguments(std::move(options))),
      address(process.line(0).substr(std::string_view("listening on ").size())) {}

}  // namespace droveway
