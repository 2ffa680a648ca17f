#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "host/model/commands.h"
#include "host/row_pool.h"
#include "kernels/backend.h"

namespace droveway {

// Who is in the world: ids, groups, and the handles that name their rows in the tables.
class Roster {
 public:
  struct Group {
    std::string_view name;
    std::vector<Handle> members;
    std::uint64_t emptied = 0;  // if it is empty: the lower, the longer it has been
  };

  struct Selection {
    std::span<const Handle> all;  // the other two, end to end
    std::span<const Handle> walkers;
    std::span<const Handle> flyers;
  };

  // A disc of an obstacle that is put somewhere else can cross the whole world in a tick.
  static constexpr float kFastestBody = 1e9F;

  explicit Roster(Tables& tables) : tables_(tables) {}

  [[nodiscard]] std::uint32_t count() const { return count_; }
  // With the bodies that are not agents.
  [[nodiscard]] std::uint32_t body_count() const { return count_ + other_bodies_; }
  // In ascending id. Call sweep first if any were removed.
  [[nodiscard]] const std::vector<Handle>& handles() const { return by_id_; }

  // Brings Tables::by_id up to date, and returns Shot::roster.
  std::uint64_t publish();

  // Throws InputError if one of the ids is taken.
  void check_ids_free(AgentId first, std::uint32_t count) const;
  // Throws InputError if the name is new, and the world has all the groups that it may, and none is empty.
  void check_room_for_group(std::string_view name) const;
  // Adds idle agents, for the caller to place. The result lasts until the next call.
  const std::vector<Handle>& add(const Spawn& spawn, std::uint32_t count);
  void remove(Handle handle);
  // Finishes with removed agents, and frees their handles.
  void sweep();

  // A handle for something that agents avoid but that has no id. The caller fills in its rows.
  Handle add_body();
  void remove_body(Handle body);

  [[nodiscard]] bool has(AgentId id) const { return look_up(id).has_value(); }
  // Throws InputError for an unknown id.
  [[nodiscard]] Handle find(std::string_view field, AgentId id) const;
  // For one of a list, and quick while its ids follow each other. `place` starts at 0. An unknown id is noted as
  // skipped.
  std::optional<Handle> find_next(AgentId id, std::size_t& place);
  // The ids that have been skipped since the last call.
  std::vector<AgentId> take_skipped() { return std::exchange(skipped_, {}); }
  // Call sweep first if any agents were removed.
  [[nodiscard]] std::span<const Group> groups() const { return std::span(groups_).subspan(1); }
  // Empty if it has none.
  [[nodiscard]] std::string_view group_of(Handle agent) const;
  // Each agent once, in lists that last until the next call. Skips unknown ids. Throws InputError for an unknown group.
  Selection select(std::string_view field, const Agents& agents);
  Selection select(std::span<const Handle> agents);

  // These put back a saved world, into an empty roster. First the rows, of which the next new agent takes the last
  // spare.
  void restore_rows(std::uint32_t count, std::span<const Handle> spare);
  // Then the agents, in ascending id. Each is idle, for the caller to place.
  void restore_agent(Handle handle, const AgentTraits& traits);
  // Returns false if the name or one of the members is taken.
  bool restore_group(const std::string& name, std::span<const Handle> members, std::uint64_t emptied);

 private:
  friend class Resume;

  [[nodiscard]] bool is_present(Handle handle) const { return tables_.status_of(handle) != Status::kAbsent; }
  [[nodiscard]] AgentId id_of(Handle agent) const { return tables_.traits[agent].id; }
  void drop_removed();
  // The leavers are in ascending id, and there is at least one. Returns the first place that changed.
  std::size_t erase_leavers(std::vector<Handle>& list, std::span<const Handle> leavers) const;
  void sort_selection();
  Selection part_selection();
  void note_change_at(std::vector<Handle>::const_iterator place);
  // With no room for a new one, the longest-empty is forgotten.
  std::uint32_t group_named(const std::string& name);
  [[nodiscard]] std::vector<Handle>::const_iterator first_from(AgentId id) const;
  [[nodiscard]] std::optional<Handle> look_up(AgentId id) const;

  Tables& tables_;
  RowPool rows_;
  std::vector<Handle> by_id_;
  std::size_t unpublished_from_ = 0;  // in by_id_; past its end if there has been no change
  std::uint64_t edition_ = 0;
  std::vector<Group> groups_{1};  // by AgentTraits::group, of which 0 is none. A group outlives its agents
  std::map<std::string, std::uint32_t, std::less<>> group_numbers_;
  std::set<std::pair<std::uint64_t, std::uint32_t>> empty_groups_;  // Group::emptied, and the number
  std::vector<Handle> removed_;
  std::vector<Handle> selection_;
  std::vector<AgentId> skipped_;
  std::uint32_t count_ = 0;
  std::uint32_t other_bodies_ = 0;
};

}  // namespace droveway
