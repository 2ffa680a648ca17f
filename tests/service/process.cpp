#include "tests/service/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

namespace droveway {

Process::Process(const std::string& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program);
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, folder_.path("out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, folder_.path("err").c_str(), O_WRONLY | O_CREAT, 0600);
  const int error = posix_spawn(&id_, program.c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), program);
}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::string Process::first_line() const {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (std::chrono::steady_clock::now() < deadline) {
    const std::string out = contents_of(folder_.path("out"));
    if (const std::size_t end = out.find('\n'); end != std::string::npos) return out.substr(0, end);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  throw std::runtime_error("the process printed no line: " + contents_of(folder_.path("err")));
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

Outcome run_droveway(std::vector<std::string> arguments) {
  return Process(DROVEWAY_PROGRAM, std::move(arguments)).wait();
}

ServerProcess::ServerProcess()
    : process(DROVEWAY_PROGRAM, {"serve", "--listen", "127.0.0.1:0"}),
      address(process.first_line().substr(std::string_view("listening on ").size())) {}

}  // namespace droveway
