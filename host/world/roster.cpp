#include "host/world/roster.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/input_error.h"

namespace droveway {

std::vector<Roster::Entry>::const_iterator Roster::first_from(AgentId id) const {
  return std::ranges::lower_bound(entries_, id, {}, &Entry::id);
}

void Roster::check_ids_free(AgentId first, std::uint32_t count) const {
  for (auto entry = first_from(first); entry != entries_.end() && entry->id - first < count; ++entry) {
    if (is_present(entry->handle)) {
      throw InputError(Refusal::kDuplicateId, fmt::format("spawn.first_id: agent {} already exists", entry->id));
    }
  }
}

const std::vector<Handle>& Roster::add(const Spawn& spawn, std::span<const Vec2> positions) {
  const auto reused = first_from(spawn.first_id);
  if (reused != entries_.end() && reused->id - spawn.first_id < positions.size()) sweep();
  auto entry = entries_.insert(first_from(spawn.first_id), positions.size(), {});
  Group* group = spawn.group.empty() ? nullptr : &*groups_.try_emplace(spawn.group).first;
  selection_.clear();
  AgentId id = spawn.first_id;
  for (const Vec2 position : positions) {
    const Handle handle = handles_.take_one();
    tables_.states.edit(handle) = {.position = position + Vec2{}, .status = Status::kIdle};
    tables_.traits.edit(handle) = {.id = id, .radius = spawn.radius, .max_speed = spawn.max_speed};
    group_of_.resize(tables_.states.size());
    group_of_[handle] = group;
    if (group != nullptr) group->second.push_back(handle);
    *entry++ = {id++, handle};
    selection_.push_back(handle);
    ++count_;
  }
  return selection_;
}

void Roster::remove(Handle handle) {
  tables_.states.edit(handle).status = Status::kAbsent;
  removed_.push_back(handle);
  Group* group = group_of_[handle];
  if (group != nullptr && std::ranges::find(shrunk_groups_, group) == shrunk_groups_.end()) {
    shrunk_groups_.push_back(group);
  }
  --count_;
}

Handle Roster::add_body() {
  ++other_bodies_;
  return handles_.take_one();
}

void Roster::remove_body(Handle body) {
  --other_bodies_;
  tables_.states.edit(body).status = Status::kAbsent;
  handles_.give_back(body);
}

Handle Roster::find(std::string_view field, AgentId id) const {
  const auto entry = first_from(id);
  if (entry == entries_.end() || entry->id != id || !is_present(entry->handle)) {
    throw InputError(Refusal::kUnknownId, fmt::format("{}: there is no agent {}", field, id));
  }
  return entry->handle;
}

std::string_view Roster::group_of(Handle agent) const {
  return group_of_[agent] != nullptr ? std::string_view(group_of_[agent]->first) : std::string_view();
}

void Roster::sweep() {
  if (removed_.empty()) return;
  std::erase_if(entries_, [&](const Entry& entry) { return !is_present(entry.handle); });
  for (Group* group : shrunk_groups_) std::erase_if(group->second, [&](Handle handle) { return !is_present(handle); });
  for (const Handle handle : removed_) handles_.give_back(handle);
  removed_.clear();
  shrunk_groups_.clear();
}

const std::vector<Handle>& Roster::select(std::string_view field, const Agents& agents) {
  selection_.clear();
  if (const auto* name = std::get_if<std::string>(&agents)) {
    const auto group = groups_.find(*name);
    if (group == groups_.end()) {
      throw InputError(Refusal::kUnknownId, fmt::format("{}.group: there is no group {:?}", field, *name));
    }
    std::ranges::copy_if(group->second, std::back_inserter(selection_), [&](Handle h) { return is_present(h); });
    return selection_;
  }
  const std::string ids_field = fmt::format("{}.ids", field);
  for (const AgentId id : std::get<std::vector<AgentId>>(agents)) selection_.push_back(find(ids_field, id));
  std::ranges::sort(selection_);
  selection_.erase(std::ranges::unique(selection_).begin(), selection_.end());
  return selection_;
}

}  // namespace droveway
