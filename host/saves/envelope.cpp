#include "host/saves/envelope.h"

#include <fmt/core.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "host/input_error.h"
#include "host/limits.h"
#include "kernels/check_in.h"

namespace droveway {
namespace {

constexpr std::string_view kMagic = "DROVSNAP";
constexpr std::size_t kHeaderBytes = kMagic.size() + sizeof(SnapshotHeader);
constexpr std::size_t kChecksumBytes = sizeof(XXH64_hash_t);

[[noreturn]] void refuse(std::string_view problem, Refusal refusal = Refusal::kInvalidValue) {
  throw InputError(refusal, fmt::format("the snapshot {}", problem));
}

}  // namespace

void check_snapshot_size(std::uint64_t bytes) {
  if (bytes <= limits::kSnapshotBytes) return;
  refuse(fmt::format("unpacks to {} bytes; the limit is {}", bytes, limits::kSnapshotBytes), Refusal::kOverLimit);
}

std::string seal_snapshot(std::string_view save, std::uint32_t simulation_version, std::uint32_t format) {
  constexpr int kLevel = 1;
  check_snapshot_size(save.size());
  const SnapshotHeader header{format, simulation_version, save.size()};
  std::string snapshot(kMagic);
  snapshot.append(reinterpret_cast<const char*>(&header), sizeof header);
  const std::size_t room = ZSTD_compressBound(save.size());
  snapshot.resize(kHeaderBytes + room);
  const std::size_t packed = ZSTD_compress(&snapshot[kHeaderBytes], room, save.data(), save.size(), kLevel);
  if (ZSTD_isError(packed) != 0) throw std::bad_alloc();  // with this much room, nothing else can fail
  snapshot.resize(kHeaderBytes + packed);
  const XXH64_hash_t checksum = XXH3_64bits(snapshot.data(), snapshot.size());
  snapshot.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  snapshot.shrink_to_fit();
  return snapshot;
}

SnapshotHeader read_snapshot_header(std::string_view snapshot) {
  if (!snapshot.starts_with(kMagic))
    refuse(fmt::format("does not start with {}, so it is not one of Droveway's", kMagic));
  if (snapshot.size() < kHeaderBytes + kChecksumBytes) refuse("is cut short");
  const std::size_t checked = snapshot.size() - kChecksumBytes;
  XXH64_hash_t checksum = 0;
  std::memcpy(&checksum, &snapshot[checked], sizeof checksum);
  if (checksum != XXH3_64bits(snapshot.data(), checked)) refuse("is damaged or cut short: its checksum does not match");
  SnapshotHeader header;
  std::memcpy(&header, &snapshot[kMagic.size()], sizeof header);
  if (header.version == 0 || header.version > kSnapshotVersion) {
    refuse(fmt::format("has format {}, and this release reads up to format {}; use a newer release", header.version,
                       kSnapshotVersion));
  }
  check_snapshot_size(header.unsealed_bytes);
  return header;
}

// The save grows as it is unpacked, so a false size in the header takes no memory.
std::string unseal_snapshot(std::string_view snapshot) {
  constexpr std::size_t kFirstBytes = 1U << 20U;
  const std::uint64_t size = read_snapshot_header(snapshot).unsealed_bytes;
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_inBuffer in{&snapshot[kHeaderBytes], snapshot.size() - kHeaderBytes - kChecksumBytes, 0};
  ZSTD_outBuffer out{};
  std::string save;
  std::size_t wanted = 1;
  while (wanted != 0 && out.pos == out.size && out.pos <= size) {
    check_in();
    save.resize(std::min<std::uint64_t>(std::max(2 * save.size(), kFirstBytes), size + 1));
    out = {save.data(), save.size(), out.pos};
    wanted = ZSTD_decompressStream(context.get(), &out, &in);
    if (ZSTD_isError(wanted) != 0) refuse(fmt::format("cannot be unpacked: {}", ZSTD_getErrorName(wanted)));
  }
  if (wanted != 0 || out.pos != size || in.pos != in.size) refuse("does not unpack to the size that it states");
  save.resize(size);
  return save;
}

}  // namespace droveway
