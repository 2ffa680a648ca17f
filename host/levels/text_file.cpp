#include "host/levels/text_file.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace droveway {
namespace {

constexpr std::size_t kMaxFileMebibytes = 256;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

bool is_there(const std::filesystem::path& file) {
  std::error_code error;
  return is_regular_file(file, error);
}

std::string read_file(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string bytes;
  std::array<char, 65536> buffer{};
  while (in) {
    in.read(buffer.data(), buffer.size());
    const std::string_view block(buffer.data(), static_cast<std::size_t>(in.gcount()));
    if (bytes.size() + block.size() > kMaxFileMebibytes << 20U) {
      refuse_file(file, 0, fmt::format("is larger than {} MiB", kMaxFileMebibytes), Refusal::kOverLimit);
    }
    bytes += block;
  }
  if (!in.eof()) {
    const int cause = errno;
    refuse_file(file, 0,
                "cannot be read: " + std::generic_category().message(cause) +
                    (cause == ENOENT ? ". Check the name, or give its whole path" : ""));
  }
  return bytes;
}

std::string text_of(const std::filesystem::path& file, std::string bytes) {
  if (bytes.find('\0') != std::string::npos) refuse_file(file, 0, "holds zero bytes; save it as UTF-8 text");
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  return bytes;
}

std::string read_text_file(const std::filesystem::path& file) { return text_of(file, read_file(file)); }

void refuse_file(const std::filesystem::path& file, int line, std::string_view why, Refusal refusal) {
  throw InputError(refusal, fmt::format("{}{}: {}", file.string(), line > 0 ? fmt::format(":{}", line) : "", why));
}

}  // namespace droveway
