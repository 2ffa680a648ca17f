#include <cstring>

#include "kernels/cuda/uploads.cuh"

namespace droveway::cuda {
namespace {

constexpr int kWarp = 32;

// A warp per piece.
__global__ void unpack_kernel(const std::uint32_t* words, const Uploads::Piece* pieces) {
  const Uploads::Piece piece = pieces[blockIdx.x];
  for (std::uint32_t word = threadIdx.x; word < piece.count; word += kWarp) piece.to[word] = words[piece.first + word];
}

void append(std::pmr::vector<std::uint32_t>& words, const void* from, std::size_t bytes) {
  const std::size_t first = words.size();
  words.resize(first + bytes / sizeof(std::uint32_t));
  std::memcpy(words.data() + first, from, bytes);
}

}  // namespace

void Uploads::pack(void* to, const void* from, std::size_t bytes) {
  if (packet_.capacity() == 0) packet_.reserve(kLargeBytes);  // pinning is slow, so do not creep up to this
  pieces_.push_back({static_cast<std::uint32_t*>(to), static_cast<std::uint32_t>(packet_.size()),
                     static_cast<std::uint32_t>(bytes / sizeof(std::uint32_t))});
  append(packet_, from, bytes);
}

void Uploads::send() {
  if (pieces_.empty()) return;
  if (packet_.size() % 2 == 1) packet_.push_back(0);  // aligns the pieces
  const std::size_t words = packet_.size();
  append(packet_, pieces_.data(), pieces_.size() * sizeof(Piece));
  const DevicePointer<std::uint32_t> packet = device_packet_.room_for(packet_.capacity());
  stream_.upload(packet, packet_.data(), packet_.size());
  stream_.launch({"unpacking edits", static_cast<int>(pieces_.size()), kWarp}, unpack_kernel, packet.for_device(),
                 reinterpret_cast<const Piece*>((packet + words).for_device()));
  pieces_.clear();
  packet_.clear();  // leaves the words in place for the copy
}

}  // namespace droveway::cuda
