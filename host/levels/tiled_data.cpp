#include "host/levels/tiled_data.h"

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <array>
#include <new>

#include "host/levels/lines.h"

namespace droveway::tiled {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

std::string decode_base64(const Node& holder, std::string_view text) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::size_t bits = 0;
  unsigned held = 0;
  for (const char letter : text) {
    if (letter == '=' || kSpace.find(letter) != std::string_view::npos) continue;
    const std::size_t digit = kDigits.find(letter);
    if (digit == std::string_view::npos) holder.refuse("the base64 data holds " + excerpt({&letter, 1}));
    bits = bits << 6U | digit;
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes += static_cast<char>(bits >> held);
  }
  return bytes;
}

// Each stops soon after `most` bytes.

std::string inflated(const Node& holder, std::string packed, std::size_t most) {
  constexpr int kZlibOrGzip = 15 + 32;
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(packed.data()), .avail_in = static_cast<uInt>(packed.size())};
  if (inflateInit2(&stream, kZlibOrGzip) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
  std::string bytes;
  std::array<char, 16384> block{};
  for (int status = Z_OK; status != Z_STREAM_END && bytes.size() <= most;) {
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      holder.refuse(fmt::format("the compressed data is damaged: {}", stream.msg ? stream.msg : "it ends too soon"));
    }
    bytes.append(block.data(), block.size() - stream.avail_out);
  }
  return bytes;
}

std::string from_zstd(const Node& holder, std::string_view packed, std::size_t most) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_inBuffer in{packed.data(), packed.size(), 0};
  std::string bytes;
  std::array<char, 16384> block{};
  for (std::size_t status = 1; status != 0 && bytes.size() <= most;) {
    ZSTD_outBuffer out{block.data(), block.size(), 0};
    status = ZSTD_decompressStream(context.get(), &out, &in);
    if (ZSTD_isError(status) || (status != 0 && in.pos == in.size && out.pos == 0)) {
      holder.refuse(fmt::format("the compressed data is damaged: {}",
                                ZSTD_isError(status) ? ZSTD_getErrorName(status) : "it ends too soon"));
    }
    bytes.append(block.data(), out.pos);
  }
  return bytes;
}

std::vector<std::uint32_t> from_base64(const Node& coding, const Node& holder, std::string_view text,
                                       std::size_t count) {
  std::string bytes = decode_base64(holder, text);
  const std::string_view compression = coding.text("compression");
  if (is_word(compression, "zlib") || is_word(compression, "gzip")) {
    bytes = inflated(holder, std::move(bytes), 4 * count);
  } else if (is_word(compression, "zstd")) {
    bytes = from_zstd(holder, bytes, 4 * count);
  } else if (!compression.empty()) {
    coding.refuse("compression must be zlib, gzip or zstd, not " + excerpt(compression));
  }
  std::vector<std::uint32_t> tiles(bytes.size() / 4);
  for (std::size_t byte = 0; byte < 4 * tiles.size(); ++byte) {
    tiles[byte / 4] |= std::uint32_t{static_cast<unsigned char>(bytes[byte])} << (8 * (byte % 4));
  }
  return tiles;
}

std::vector<std::uint32_t> from_csv(const Node& holder, std::string_view text) {
  constexpr std::string_view kSeparators = ", \t\r\n";
  std::vector<std::uint32_t> tiles;
  for (std::size_t start = text.find_first_not_of(kSeparators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(kSeparators, start);
    const std::string_view word = text.substr(start, end - start);
    const double tile = number_in<double>(word).value_or(-1);
    if (!(tile >= 0 && tile <= UINT32_MAX) || tile != static_cast<std::uint32_t>(tile)) {
      holder.refuse(fmt::format("tile {} of the data is {}, not a tile's number", tiles.size() + 1, excerpt(word)));
    }
    tiles.push_back(static_cast<std::uint32_t>(tile));
    start = text.find_first_not_of(kSeparators, end);
  }
  return tiles;
}

}  // namespace

std::vector<std::uint32_t> read_tiles(const Node& coding, const Node& holder, std::size_t count) {
  const std::string_view encoding = coding.text("encoding");
  const std::string_view text = holder.text(holder.has("data") ? "data" : "text");
  std::vector<std::uint32_t> tiles;
  if (is_word(encoding, "base64")) {
    tiles = from_base64(coding, holder, text, count);
  } else if (!encoding.empty() && !is_word(encoding, "csv")) {
    coding.refuse("encoding must be csv or base64, not " + excerpt(encoding));
  } else {
    tiles = from_csv(holder, text);
    for (const Node& tile : holder.children) {
      if (tile.name == "tile") tiles.push_back(tile.has("gid") ? tile.whole("gid", 0, UINT32_MAX) : 0);
    }
  }
  if (tiles.size() != count) {
    holder.refuse(fmt::format("the data has {} tiles, but its width and height call for {}",
                              tiles.size() > count ? "more" : std::to_string(tiles.size()), count));
  }
  return tiles;
}

}  // namespace droveway::tiled
