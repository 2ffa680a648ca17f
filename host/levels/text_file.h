#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "host/input_error.h"

// All throw InputError, naming the file.
namespace droveway {

// As a regular file, which is all that one file may name of another.
bool is_there(const std::filesystem::path& file);

// A whole file. Pipes work too.
std::string read_file(const std::filesystem::path& file);

// A UTF-8 file's bytes, less any byte order mark.
std::string text_of(const std::filesystem::path& file, std::string bytes);

std::string read_text_file(const std::filesystem::path& file);

// Line 0 stands for the whole file.
[[noreturn]] void refuse_file(const std::filesystem::path& file, int line, std::string_view why,
                              Refusal refusal = Refusal::kInvalidValue);

// Calls `work`, and puts the file and line before the message of an InputError that names neither.
template <class Work>
auto blaming(const std::filesystem::path& file, int line, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    refuse_file(file, line, error.what(), error.refusal());
  }
}

}  // namespace droveway
