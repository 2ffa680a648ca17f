#pragma once

#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace droveway {

// Throws if an output is also an input or another output, by whatever name. Empty paths are skipped.
void check_outputs_are_separate(std::vector<std::filesystem::path> inputs,
                                std::initializer_list<std::filesystem::path> outputs);

// A file whose every failure throws, naming it.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& file);

  void write(std::string_view text);
  // Without this, a failure to write the last part goes unseen.
  void close();
  // Writes the last part, and closes.
  void finish(std::string_view text);

 private:
  void check() const;

  std::filesystem::path file_;
  std::ofstream stream_;
};

}  // namespace droveway
