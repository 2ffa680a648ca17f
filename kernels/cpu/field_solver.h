#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/backend.h"
#include "kernels/stages/wavefront.h"

namespace droveway {

// Solves one field of a batch in place, with a bucket queue. It can stop and go on later.
class FieldSolver {
 public:
  // `field` is its run of the batch, which must outlast the solver.
  FieldSolver(const FieldBatch& batch, Range field, Table<FieldTile>& tiles);

  // Does about the work of this many tiles, or what is left.
  void advance(int tiles);
  void finish();

 private:
  // A cell of the field, numbered as in FieldLink.
  using Node = std::uint32_t;
  static constexpr Node kNoNode = ~Node{0};

  // The buckets form a ring. Their order only saves work: any order gives the same field.
  static constexpr std::size_t kBuckets = 128;
  static constexpr std::uint32_t kBucketCost = kCellCost / 4;
  static constexpr std::uint8_t kNotQueued = 255;

  [[nodiscard]] FieldCell& cell(Node node) const {
    return tiles_[batch_[node / kTileCells].row].cells[node % kTileCells];
  }
  [[nodiscard]] Node beyond(Node node, int step) const;
  [[nodiscard]] Surroundings surroundings(Node node) const;
  void work(std::int64_t effort);
  void enqueue(Node node);
  void spread_from(Node node);
  void spread_along_links(Node node);

  std::span<const PendingTile> batch_;
  Table<FieldTile>& table_;
  FieldTile* tiles_;  // the table may move between calls
  Node first_;
  Node end_;
  std::span<const FieldLink> links_;
  std::vector<FieldLink> links_by_end_;
  std::vector<bool> has_link_end_;  // by tile of the field
  std::vector<std::uint8_t> queued_in_;
  std::array<std::vector<Node>, kBuckets> buckets_;
  std::size_t bucket_ = 0;
  std::size_t waiting_ = 0;
  Node headed_;  // the cells before it have their headings
};

}  // namespace droveway
