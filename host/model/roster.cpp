#include "host/model/roster.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "host/erase_some.h"
#include "host/input_error.h"
#include "host/limits.h"
#include "kernels/core/search.h"
#include "kernels/growth.h"

namespace droveway {

std::vector<Handle>::const_iterator Roster::first_from(AgentId id) const {
  return std::ranges::lower_bound(by_id_, id, {}, [&](Handle agent) { return id_of(agent); });
}

void Roster::check_ids_free(AgentId first, std::uint32_t count) const {
  for (auto agent = first_from(first); agent != by_id_.end() && id_of(*agent) - first < count; ++agent) {
    if (is_present(*agent)) {
      throw InputError(Refusal::kDuplicateId, fmt::format("spawn.first_id: agent {} already exists", id_of(*agent)));
    }
  }
}

void Roster::check_room_for_group(std::string_view name) const {
  if (group_numbers_.size() < limits::kGroups || !empty_groups_.empty() || name.empty() ||
      group_numbers_.contains(name))
    return;
  throw InputError(Refusal::kOverLimit,
                   fmt::format("spawn.group: a world holds at most {} groups that have agents", limits::kGroups));
}

std::uint32_t Roster::group_named(const std::string& name) {
  if (name.empty()) return 0;
  const auto [entry, is_new] = group_numbers_.try_emplace(name, groups_.size());
  if (is_new && group_numbers_.size() <= limits::kGroups) {
    groups_.emplace_back();
  } else if (is_new) {
    entry->second = empty_groups_.begin()->second;
    group_numbers_.erase(group_numbers_.find(groups_[entry->second].name));
  }
  Group& group = groups_[entry->second];
  group.name = entry->first;
  empty_groups_.erase({std::exchange(group.emptied, 0), entry->second});
  return entry->second;
}

const std::vector<Handle>& Roster::add(const Spawn& spawn, std::uint32_t count) {
  const auto reused = first_from(spawn.first_id);
  if (reused != by_id_.end() && id_of(*reused) - spawn.first_id < count) sweep();
  selection_.resize(count);
  for (Handle& handle : selection_) handle = rows_.take_one();
  tables_.grow_agents_to(std::ranges::max(selection_) + 1);
  reserve_gently(by_id_, by_id_.size() + selection_.size());
  note_change_at(first_from(spawn.first_id));
  by_id_.insert(first_from(spawn.first_id), selection_.begin(), selection_.end());
  const std::uint32_t group = group_named(spawn.group);
  if (group != 0) groups_[group].members.insert(groups_[group].members.end(), selection_.begin(), selection_.end());
  for (std::size_t index = 0; index < count; ++index) {
    const Handle handle = selection_[index];
    tables_.reset(handle, {.status = Status::kIdle});
    tables_.traits.edit(handle) = {.id = spawn.first_id + index,
                                   .radius = spawn.radius_at(index),
                                   .max_speed = spawn.max_speed_at(index),
                                   .group = group};
    set_manner(tables_.traits.edit(handle), spawn.manner);
  }
  count_ += count;
  return selection_;
}

void Roster::note_change_at(std::vector<Handle>::const_iterator place) {
  unpublished_from_ = std::min<std::size_t>(unpublished_from_, place - by_id_.cbegin());
}

std::uint64_t Roster::publish() {
  const std::size_t first = std::exchange(unpublished_from_, std::numeric_limits<std::size_t>::max());
  if (first > by_id_.size()) return edition_;
  const auto changed = std::span(by_id_).subspan(first);
  std::ranges::copy(
      changed,
      tables_.by_id.edit({static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(changed.size())}).begin());
  return ++edition_;
}

void Roster::remove(Handle handle) {
  tables_.states.edit(handle).status = Status::kAbsent;
  removed_.push_back(handle);
  --count_;
}

Handle Roster::add_body() {
  ++other_bodies_;
  const Handle body = rows_.take_one();
  tables_.grow_agents_to(body + 1);
  return body;
}

void Roster::remove_body(Handle body) {
  --other_bodies_;
  tables_.reset(body, {});
  rows_.give_back(body);
}

std::optional<Handle> Roster::look_up(AgentId id) const {
  const auto agent = first_from(id);
  if (agent == by_id_.end() || id_of(*agent) != id || !is_present(*agent)) return std::nullopt;
  return *agent;
}

Handle Roster::find(std::string_view field, AgentId id) const {
  if (const std::optional<Handle> agent = look_up(id)) return *agent;
  throw InputError(Refusal::kUnknownId, fmt::format("{}: there is no agent {}", field, id));
}

std::optional<Handle> Roster::find_next(AgentId id, std::size_t& place) {
  const auto is_there = [&] {
    return place < by_id_.size() && id_of(by_id_[place]) == id && is_present(by_id_[place]);
  };
  if (!is_there()) place = first_from(id) - by_id_.begin();
  if (is_there()) return by_id_[place++];
  skipped_.push_back(id);
  return std::nullopt;
}

std::string_view Roster::group_of(Handle agent) const { return groups_[tables_.traits[agent].group].name; }

// Looking at every agent's row would cost a large world milliseconds for each tick with a despawn. So a few leavers are
// looked up by id, which works if the list is in that order, as most groups are.
std::size_t Roster::erase_leavers(std::vector<Handle>& list, std::span<const Handle> leavers) const {
  constexpr std::size_t kRowsPerSearch = 64;
  const auto size = static_cast<int>(list.size());
  std::vector<int> places;
  int next = 0;
  for (const Handle agent : leavers.size() * kRowsPerSearch <= list.size() ? leavers : std::span<const Handle>()) {
    if (next == size || list[next] != agent)
      next = first_where(next, size, [&](int place) { return id_of(list[place]) >= id_of(agent); });
    if (next == size || list[next] != agent) break;
    places.push_back(next++);
  }
  if (places.size() < leavers.size()) {
    const auto has_left = [&](Handle agent) { return !is_present(agent); };
    const auto first = static_cast<std::size_t>(std::ranges::find_if(list, has_left) - list.begin());
    erase_some(list, leavers.size(), has_left);
    return first;
  }
  places.push_back(size);
  auto end = list.begin() + places[0];
  for (std::size_t index = 0; index + 1 < places.size(); ++index)
    end = std::copy(list.begin() + places[index] + 1, list.begin() + places[index + 1], end);
  list.erase(end, list.end());
  return places[0];
}

void Roster::drop_removed() {
  const auto group_number = [&](Handle agent) -> std::uint32_t { return tables_.traits[agent].group; };
  std::vector<Handle> leavers = removed_;
  std::ranges::sort(leavers, {}, [&](Handle agent) { return id_of(agent); });
  unpublished_from_ = std::min(unpublished_from_, erase_leavers(by_id_, leavers));
  std::ranges::stable_sort(leavers, {}, group_number);
  for (auto first = leavers.begin(); first != leavers.end();) {
    const std::uint32_t group = group_number(*first);
    const auto end = std::ranges::upper_bound(first, leavers.end(), group, {}, group_number);
    if (group != 0) erase_leavers(groups_[group].members, {first, end});
    if (group != 0 && groups_[group].members.empty()) {
      groups_[group].emptied = empty_groups_.empty() ? 0 : empty_groups_.rbegin()->first + 1;
      empty_groups_.emplace(groups_[group].emptied, group);
    }
    first = end;
  }
}

void Roster::sweep() {
  if (!removed_.empty()) drop_removed();
  for (const Handle handle : removed_) rows_.give_back(handle);
  clear_and_trim(removed_);
  clear_and_trim(selection_);
}

Roster::Selection Roster::select(std::string_view field, const Agents& agents) {
  selection_.clear();
  if (const auto* name = std::get_if<std::string>(&agents)) {
    const auto group = group_numbers_.find(*name);
    if (group == group_numbers_.end()) {
      throw InputError(Refusal::kUnknownId, fmt::format("{}.group: there is no group {:?}", field, *name));
    }
    std::ranges::copy_if(groups_[group->second].members, std::back_inserter(selection_),
                         [&](Handle h) { return is_present(h); });
  } else {
    std::size_t place = 0;
    for (const AgentId id : std::get<std::vector<AgentId>>(agents)) {
      if (const std::optional<Handle> agent = find_next(id, place)) selection_.push_back(*agent);
    }
    sort_selection();
  }
  return part_selection();
}

Roster::Selection Roster::select(std::span<const Handle> agents) {
  selection_.assign(agents.begin(), agents.end());
  sort_selection();
  return part_selection();
}

void Roster::sort_selection() {
  if (!std::ranges::is_sorted(selection_)) std::ranges::sort(selection_);
  selection_.erase(std::ranges::unique(selection_).begin(), selection_.end());
}

Roster::Selection Roster::part_selection() {
  if (tables_.flights.size() == 0) return {selection_, selection_, {}};
  const auto flyers =
      std::ranges::stable_partition(selection_, [&](Handle agent) { return !tables_.traits[agent].flies; });
  return {selection_, {selection_.begin(), flyers.begin()}, flyers};
}

void Roster::restore_rows(std::uint32_t count, std::span<const Handle> spare) {
  tables_.grow_agents_to(count);
  std::ranges::fill(tables_.states.edit({0, count}), AgentState{});
  std::ranges::fill(tables_.facings.edit({0, count}), Facing{});
  std::ranges::fill(tables_.marks.edit({0, count}), Mark{});
  std::ranges::fill(tables_.traits.edit({0, count}), AgentTraits{});
  for (std::uint32_t row = 0; row < count; ++row) rows_.take_one();
  for (const Handle row : spare) rows_.give_back(row);
}

void Roster::restore_agent(Handle handle, const AgentTraits& traits) {
  tables_.states.edit(handle).status = Status::kIdle;
  tables_.traits.edit(handle) = traits;
  by_id_.push_back(handle);
  ++count_;
}

bool Roster::restore_group(const std::string& name, std::span<const Handle> members, std::uint64_t emptied) {
  if (name.empty() || group_numbers_.contains(name)) return false;
  const std::uint32_t group = group_named(name);
  groups_[group].members.assign(members.begin(), members.end());
  if (members.empty()) empty_groups_.emplace(groups_[group].emptied = emptied, group);
  for (const Handle agent : members) {
    if (tables_.traits[agent].group != 0) return false;
    tables_.traits.edit(agent).group = group;
  }
  return true;
}

}  // namespace droveway
