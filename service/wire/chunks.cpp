#include "service/wire/chunks.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/input_error.h"
#include "service/wire/long_copy.h"

namespace droveway {
namespace {

constexpr int kWholeField = 1;
constexpr int kChunkField = 2;
constexpr std::size_t kMostHeaderBytes = 32;

Payload with_header(std::string header, std::vector<std::string_view> pieces, const Payload& whole) {
  const auto owner =
      std::make_shared<std::pair<std::string, std::shared_ptr<const void>>>(std::move(header), whole.owner);
  pieces.insert(pieces.begin(), owner->first);
  return {std::move(pieces), owner};
}

std::string chunk_header(std::size_t total_bytes, std::size_t data_bytes) {
  v1::Chunk chunk;
  chunk.set_total_bytes(total_bytes);
  const std::string start = chunk.SerializeAsString() + field_header(v1::Chunk::kDataFieldNumber, data_bytes);
  return field_header(kChunkField, start.size() + data_bytes) + start;
}

}  // namespace

std::vector<Payload> split_for_stream(const Payload& whole, std::size_t max_bytes) {
  const std::size_t total = whole.size();
  const std::size_t room = max_bytes - kMostHeaderBytes;
  if (total <= room) return {with_header(field_header(kWholeField, total), whole.pieces, whole)};

  std::vector<Payload> messages;
  auto next = whole.pieces.begin();
  std::string_view rest;
  for (std::size_t sent = 0; sent < total; sent += room) {
    const std::size_t size = std::min(room, total - sent);
    std::vector<std::string_view> pieces;
    for (std::size_t wanted = size; wanted > 0;) {
      if (rest.empty()) rest = *next++;
      const std::size_t taken = pieces.emplace_back(rest.substr(0, wanted)).size();
      rest.remove_prefix(taken);
      wanted -= taken;
    }
    messages.push_back(with_header(chunk_header(total, size), std::move(pieces), whole));
  }
  return messages;
}

void ChunkJoiner::add(const v1::Chunk& chunk) {
  if (chunk.total_bytes() > most_bytes_) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("chunk.total_bytes is {}; the limit is {}", chunk.total_bytes(), most_bytes_));
  }
  if (bytes_.empty()) total_bytes_ = chunk.total_bytes();
  if (chunk.total_bytes() != total_bytes_) {
    throw InputError(Refusal::kInvalidValue,
                     fmt::format("chunk.total_bytes is {}, but was {}", chunk.total_bytes(), total_bytes_));
  }
  const std::size_t missing = total_bytes_ - bytes_.size();
  if (chunk.data().empty() || chunk.data().size() > missing) {
    throw InputError(
        Refusal::kInvalidValue,
        fmt::format("chunk.data has {} bytes, with {} of total_bytes still to come", chunk.data().size(), missing));
  }
  if (bytes_.empty()) bytes_.reserve(chunk.data().size());
  append_checking_in(bytes_, chunk.data());
}

std::string ChunkJoiner::take() {
  if (!is_whole()) {
    throw InputError(Refusal::kInvalidValue,
                     fmt::format("the chunks ended after {} of {} bytes", bytes_.size(), total_bytes_));
  }
  total_bytes_ = 0;
  return std::exchange(bytes_, {});
}

}  // namespace droveway
