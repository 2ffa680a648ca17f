#include "host/formats/text_file.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>

#include "host/input_error.h"

namespace droveway {
namespace {

constexpr std::size_t kMaxFileMebibytes = 256;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

[[noreturn]] void refuse(const std::filesystem::path& file, std::string_view why,
                         Refusal refusal = Refusal::kInvalidValue) {
  throw InputError(refusal, fmt::format("{}: {}", file.string(), why));
}

}  // namespace

std::string read_text_file(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string text;
  std::array<char, 65536> buffer{};
  while (in) {
    in.read(buffer.data(), buffer.size());
    const std::string_view block(buffer.data(), static_cast<std::size_t>(in.gcount()));
    if (block.find('\0') != std::string_view::npos) refuse(file, "holds zero bytes; save it as UTF-8 text");
    if (text.size() + block.size() > kMaxFileMebibytes << 20U) {
      refuse(file, fmt::format("is larger than {} MiB", kMaxFileMebibytes), Refusal::kOverLimit);
    }
    text += block;
  }
  if (!in.eof()) refuse(file, "cannot be read: " + std::generic_category().message(errno));
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

}  // namespace droveway
