#include <cstring>

#include "kernels/cuda/uploads.cuh"

namespace droveway::cuda {
namespace {

constexpr int kWarp = 32;
constexpr std::size_t kLargeBytes = std::size_t{1} << 16U;

// A warp per piece.
__global__ void unpack_kernel(const std::uint32_t* words, const Uploads::Piece* pieces) {
  const Uploads::Piece piece = pieces[blockIdx.x];
  for (std::uint32_t word = threadIdx.x; word < piece.count; word += kWarp) piece.to[word] = words[piece.first + word];
}

void append(std::vector<std::uint32_t>& words, const void* from, std::size_t bytes) {
  const std::size_t first = words.size();
  words.resize(first + bytes / sizeof(std::uint32_t));
  std::memcpy(words.data() + first, from, bytes);
}

}  // namespace

void Uploads::pack(void* to, const void* from, std::size_t bytes) {
  pieces_.push_back({static_cast<std::uint32_t*>(to), static_cast<std::uint32_t>(packet_.size()),
                     static_cast<std::uint32_t>(bytes / sizeof(std::uint32_t))});
  append(packet_, from, bytes);
}

template <class Row>
void Uploads::add(Table<Row>& table, DeviceBuffer<std::uint32_t>& copy) {
  static_assert(sizeof(Row) % sizeof(std::uint32_t) == 0);
  copy.grow_keeping(table.copy_size() * sizeof(Row) / sizeof(std::uint32_t), stream_);
  const DevicePointer rows(reinterpret_cast<Row*>(copy.data().for_device()));
  table.set_copy(rows.for_device());
  for (const Range range : table.edits()) {
    const std::size_t bytes = range.count * sizeof(Row);
    if (bytes >= kLargeBytes) {
      stream_.upload(rows + range.first, table.data() + range.first, range.count);
    } else {
      pack((rows + range.first).for_device(), table.data() + range.first, bytes);
    }
  }
  table.forget_edits();
}

void Uploads::send(Tables& tables) {
  if (std::exchange(is_sending_, true)) throw BackendError("edits were lost in an upload that failed");
  send_edits(tables);
  is_sending_ = false;
}

void Uploads::send_edits(Tables& tables) {
  std::size_t index = 0;
  tables.for_each([&](auto& table) {
    if (index == copies_.size()) copies_.emplace_back();
    add(table, copies_[index++]);
  });
  if (pieces_.empty()) return;
  if (packet_.size() % 2 == 1) packet_.push_back(0);  // aligns the pieces
  const std::size_t words = packet_.size();
  append(packet_, pieces_.data(), pieces_.size() * sizeof(Piece));
  const DevicePointer<std::uint32_t> packet = device_packet_.room_for(std::max(packet_.size(), kLargeBytes));
  stream_.upload(packet, packet_.data(), packet_.size());
  stream_.launch({"unpacking edits", static_cast<int>(pieces_.size()), kWarp}, unpack_kernel, packet.for_device(),
                 reinterpret_cast<const Piece*>((packet + words).for_device()));
  pieces_.clear();
  clear_and_trim(packet_);
}

}  // namespace droveway::cuda
