#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// What makes a world's save a snapshot: versions, compression and a checksum. docs/architecture.md gives the layout.
namespace droveway {

// A new field of the facts needs no new format, unless a release that passed over it would load the wrong world.
inline constexpr std::uint32_t kSnapshotVersion = 2;

struct SnapshotHeader {
  std::uint32_t version = 0;
  std::uint32_t simulation_version = 0;
  std::uint64_t unsealed_bytes = 0;
};

std::string seal_snapshot(std::string_view save, std::uint32_t simulation_version,
                          std::uint32_t format = kSnapshotVersion);
// Of a save. Throws InputError.
void check_snapshot_size(std::uint64_t bytes);
// These throw InputError. Both test the checksum.
SnapshotHeader read_snapshot_header(std::string_view snapshot);
std::string unseal_snapshot(std::string_view snapshot);

}  // namespace droveway
