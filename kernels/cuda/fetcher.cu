#include <algorithm>

#include "kernels/cuda/fetcher.cuh"

namespace droveway::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kLeastExpected = 256;
constexpr int kMostExpected = 1 << 14;
constexpr std::size_t kRowsAtOnce = std::size_t{1} << 16U;  // so that little memory is pinned

struct MirroredTables {
  const AgentState* states;
  const Facing* facings;
  const Mark* marks;
  const Waypoint* waypoints;
  std::uint32_t waypoint_count;
  const Reaction* reactions;
  std::uint32_t reaction_count;
};

// Writes `expected` entries, and then the list's length.
__global__ void list_start_kernel(Fetcher::List list, int expected, Handle* handles) {
  const int place = thread_index();
  if (place < expected) handles[place] = place < *list.count ? list.entries[place] : kNobody;
  if (place == 0) handles[expected] = *list.count;
}

__global__ void gather_kernel(MirroredTables tables, const Handle* handles, int count, Fetcher::AgentRows* all) {
  if (thread_index() >= count) return;
  const Handle handle = handles[thread_index()];
  Fetcher::AgentRows& rows = all[thread_index()];
  rows = {};
  if (handle == kNobody) return;
  rows.state = tables.states[handle];
  rows.facing = tables.facings[handle];
  rows.mark = tables.marks[handle];
  if (handle < tables.waypoint_count) rows.waypoint = tables.waypoints[handle];
  if (handle < tables.reaction_count) rows.reaction = tables.reactions[handle];
}

__global__ void find_kernel(const AgentState* states, int count, Patch patch, Handle* found, int* found_count) {
  const int handle = thread_index();
  if (handle < count && patch.holds(states[handle])) found[atomicAdd(found_count, 1)] = handle;
}

}  // namespace

void Fetcher::queue(std::span<const Handle> named, List list, int expected) {
  list_ = list;
  named_count_ = named.size();
  expected_ = expected;
  const std::size_t count = named.size() + expected;
  const std::size_t room = std::max(count, std::size_t{4} * kLeastExpected);
  grow_gently(host_handles_, room + 1);
  grow_gently(host_rows_, room);
  const DevicePointer<Handle> handles = handles_.room_for(room + 1);
  std::ranges::copy(named, host_handles_.begin());
  stream_.upload(handles, host_handles_.data(), named.size());
  if (expected > 0) {
    stream_.launch(over("listing agents", expected, kThreads), list_start_kernel, list, expected,
                   (handles + named.size()).for_device());
    stream_.download(host_handles_.data() + named.size(), handles + named.size(), expected + 1);
  }
  const MirroredTables tables{tables_.states.in_backend(),
                              tables_.facings.in_backend(),
                              tables_.marks.in_backend(),
                              tables_.waypoints.in_backend(),
                              waypoint_count_,
                              tables_.reactions.in_backend(),
                              reaction_count_};
  stream_.launch(over("gathering agents", static_cast<int>(count), kThreads), gather_kernel, tables,
                 handles.for_device(), static_cast<int>(count), rows_.room_for(room).for_device());
  stream_.download(host_rows_.data(), rows_.data(), count);
}

void Fetcher::store_rows(std::size_t count) {
  for (std::size_t place = 0; place < count; ++place) {
    const Handle handle = host_handles_[place];
    if (!tables_.mirror.freshen(handle)) continue;
    const AgentRows& rows = host_rows_[place];
    tables_.states.results()[handle] = rows.state;
    tables_.facings.results()[handle] = rows.facing;
    tables_.marks.results()[handle] = rows.mark;
    if (handle < waypoint_count_) tables_.waypoints.results()[handle] = rows.waypoint;
    if (handle < reaction_count_) tables_.reactions.results()[handle] = rows.reaction;
  }
}

void Fetcher::collect(std::vector<Handle>& listed) {
  const std::span<const Handle> start = std::span(host_handles_).subspan(named_count_);
  const std::size_t count = start[expected_];
  const std::size_t came = std::min<std::size_t>(count, expected_);
  store_rows(named_count_ + came);
  listed.insert(listed.end(), start.begin(), start.begin() + static_cast<std::ptrdiff_t>(came));
  if (count == came) return;
  listed.resize(listed.size() + count - came);
  const std::span<Handle> rest = std::span(listed).last(count - came);
  stream_.download(rest.data(), DevicePointer(list_.entries) + came, rest.size());
  stream_.wait();
  fetch(rest);
}

void Fetcher::fetch(std::span<const Handle> handles) {
  for (std::size_t first = 0; first < handles.size(); first += kRowsAtOnce) {
    const std::size_t count = std::min(handles.size() - first, kRowsAtOnce);
    queue(handles.subspan(first, count), {}, 0);
    stream_.wait();
    store_rows(count);
  }
}

void Fetcher::queue_after_tick(std::span<const Handle> watched, List noticed) {
  waypoint_count_ = tables_.waypoints.size();
  reaction_count_ = tables_.reactions.size();
  queue(watched, noticed, std::max(expected_notices_, kLeastExpected));
  host_flights_.resize(tables_.flights.size());
  stream_.download(host_flights_.data(), DevicePointer(tables_.flights.in_backend()), host_flights_.size());
}

std::span<const Handle> Fetcher::collect_after_tick() {
  std::ranges::copy(host_flights_, tables_.flights.results());
  tables_.mirror.outdate(tables_.states.size());
  clear_and_trim(noticed_);
  collect(noticed_);
  const auto count = static_cast<int>(noticed_.size());
  expected_notices_ = std::min(std::max(count + count / 4, expected_notices_ - expected_notices_ / 4), kMostExpected);
  return noticed_;
}

void Fetcher::find_bodies(const Patch& patch, std::vector<Handle>& found) {
  constexpr int kExpected = 1024;
  const auto count = static_cast<int>(tables_.states.size());
  if (count == 0) return;
  stream_.upload(parts_.room_for(patch.part_count), patch.parts, patch.part_count);
  const Patch on_device{patch.box, patch.grid, parts_.data().for_device(), patch.part_count};
  stream_.zero(found_count_.room_for(1), 1);
  Handle* const entries = found_.room_for(count).for_device();
  stream_.launch(over("finding bodies", count, kThreads), find_kernel, tables_.states.in_backend(), count, on_device,
                 entries, found_count_.data().for_device());
  queue({}, {entries, found_count_.data().for_device()}, std::min(kExpected, count));
  stream_.wait();
  collect(found);
}

}  // namespace droveway::cuda
