#pragma once

#include <functional>
#include <span>

#include "kernels/block_cache.h"
#include "kernels/records.h"

namespace droveway {

// The large tables that a save reads, apart from their world. See Tables for what each holds.
struct Bulk {
  // Calls visit(span, table) for each. `tables` is a Tables, or another Bulk.
  template <class Others, class Visit>
  void for_each(Others& tables, const Visit& visit) {
    visit(states, tables.states);
    visit(facings, tables.facings);
    visit(marks, tables.marks);
    visit(traits, tables.traits);
    visit(waypoints, tables.waypoints);
    visit(conducts, tables.conducts);
    visit(reactions, tables.reactions);
    visit(by_id, tables.by_id);
    visit(field_tiles, tables.field_tiles);
    visit(quarry_tiles, tables.quarry_tiles);
  }

  template <class Tables>
  static std::size_t bytes_for(Tables& tables) {
    std::size_t total = 0;
    Bulk().for_each(tables, [&]<class Row>(std::span<Row>& /*rows*/, auto& table) {
      total += room_for(table.copy_size() * sizeof(Row));
    });
    return total;
  }

  // Copies a back end's tables into one block, from `take(bytes)`, by `copy(to, from, bytes)`.
  template <class Tables, class Take, class Copy>
  static Bulk copy_of(Tables& tables, const Take& take, const Copy& copy) {
    Bulk bulk;
    bulk.bytes = bytes_for(tables);
    bulk.block = take(bulk.bytes);
    std::byte* next = bulk.block.get();
    bulk.for_each(tables, [&]<class Row>(std::span<Row>& rows, auto& table) {
      rows = {reinterpret_cast<Row*>(next), table.copy_size()};
      copy(next, reinterpret_cast<std::byte*>(table.in_backend()), rows.size_bytes());
      next += room_for(rows.size_bytes());
    });
    return bulk;
  }

  // Points it at a copy of its block.
  void move_to(Block other) {
    for_each(*this, [&]<class Row>(std::span<Row>& rows, auto& /*same*/) {
      rows = {reinterpret_cast<Row*>(other.get() + (reinterpret_cast<std::byte*>(rows.data()) - block.get())),
              rows.size()};
    });
    block = std::move(other);
  }

  static std::size_t room_for(std::size_t bytes) {
    return (bytes + kHostAlignment - 1) / kHostAlignment * kHostAlignment;
  }

  std::span<AgentState> states;
  std::span<Facing> facings;
  std::span<Mark> marks;
  std::span<AgentTraits> traits;
  std::span<Waypoint> waypoints;
  std::span<Conduct> conducts;
  std::span<Reaction> reactions;
  std::span<Handle> by_id;
  std::span<FieldTile> field_tiles;
  std::span<QuarryTile> quarry_tiles;
  Block block;
  std::size_t bytes = 0;
};

// Gives a copy that a back end has made, in host memory. Any thread may call it, even after its world has gone. It may
// throw BackendError.
using BulkCopy = std::function<Bulk()>;

}  // namespace droveway
