#include "service/cli/output_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <vector>

namespace droveway {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& a, const fs::path& b) {
  if (a.empty() || b.empty()) return false;
  std::error_code error;  // a path that cannot be resolved fails later, when it is opened
  if (fs::exists(a, error)) return fs::is_regular_file(a, error) && fs::equivalent(a, b, error);
  const fs::path resolved = fs::weakly_canonical(fs::absolute(a), error);
  return !error && resolved == fs::weakly_canonical(fs::absolute(b), error);
}

}  // namespace

void check_outputs_are_separate(std::vector<fs::path> inputs, std::initializer_list<fs::path> outputs) {
  std::vector<fs::path> taken = std::move(inputs);
  for (const fs::path& output : outputs) {
    for (const fs::path& other : taken) {
      if (is_same_file(output, other)) {
        throw std::runtime_error(fmt::format("{}: writing it would overwrite {}, which this run also uses",
                                             output.string(), other.string()));
      }
    }
    taken.push_back(output);
  }
}

OutputFile::OutputFile(const fs::path& file) : file_(file), stream_(file, std::ios::binary) { check(); }

void OutputFile::write(std::string_view text) {
  stream_ << text;
  check();
}

void OutputFile::close() {
  stream_.close();
  check();
}

void OutputFile::finish(std::string_view text) {
  write(text);
  close();
}

void OutputFile::check() const {
  if (!stream_) throw std::system_error(errno, std::generic_category(), file_.string() + ": cannot be written");
}

}  // namespace droveway
