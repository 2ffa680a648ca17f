#include "service/viewer/replay_page.h"

#include <zlib.h>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

namespace droveway {
namespace {

std::vector<Bytef> deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::vector<Bytef> packed(size);
  if (compress(packed.data(), &size, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != Z_OK) {
    throw std::runtime_error("the replay cannot be compressed");
  }
  packed.resize(size);
  return packed;
}

// With no padding, which browsers do not need.
std::string base64(std::span<const Bytef> bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  std::uint32_t bits = 0;
  unsigned count = 0;
  for (const Bytef byte : bytes) {
    bits = (bits << 8U) | byte;
    for (count += 8; count >= 6; count -= 6) text += kDigits[(bits >> (count - 6)) & 63U];
  }
  if (count > 0) text += kDigits[(bits << (6 - count)) & 63U];
  return text;
}

}  // namespace

std::string replay_page(std::string_view replay) {
  constexpr std::string_view kPlace = "/*REPLAY*/";
  std::string page(page_template());
  page.replace(page.find(kPlace), kPlace.size(), base64(deflated(replay)));
  return page;
}

}  // namespace droveway
