#include <algorithm>

#include "kernels/cuda/flight_kernels.cuh"
#include "kernels/cuda/tick_graph.cuh"

namespace droveway::cuda {
namespace {

// With an eighth to spare, whenever it has to grow.
int capacity_for(int needed, int present) { return needed <= present ? present : needed + needed / 8 + 16; }

}  // namespace

DeviceTick TickGraph::on_device() const {
  return {view_.data().for_device(), {list_.data().for_device(), totals_.data().for_device()}, shape_.room};
}

void TickGraph::queue(const TickSettings& settings, Tables& tables) {
  constexpr int kBitsPerPass = 8;  // of the sort
  const TickRoom needed = room_needed(settings, tables);
  const TickRoom& present = shape_.room;
  const int handles = capacity_for(needed.handles, present.handles);
  const int key_bits = (strips_for(settings).key_bits + kBitsPerPass - 1) / kBitsPerPass * kBitsPerPass;
  const Shape shape{
      {handles, handles, capacity_for(needed.flyers, present.flyers), capacity_for(needed.ways, present.ways),
       capacity_for(needed.strips, present.strips), capacity_for(needed.traffic_squares, present.traffic_squares)},
      std::max(key_bits, shape_.key_bits),
      settings.crowd_rules,
      settings.has_conducts,
      tables.legs.size() > 0,
      settings.has_pedestrians};

  TickView& view = host_view_[0] = columns_.view(
      settings, tables, shape.room, [](auto& column, int count) { return column.room_for(count).for_device(); });
  const DeviceWords pairs = pairs_.room_for(std::size_t{4} * handles);
  view.keys = (pairs + 2 * handles).for_device();
  view.handles = (pairs + 3 * handles).for_device();
  list_.room_for((shape.has_conducts ? 2 : 1) * handles + shape.room.ways);
  view_.room_for(1);
  totals_.room_for(1);

  // A shape's first tick is not recorded, since the sort has yet to take its memory.
  if (shape != shape_) {
    graph_.forget();
    shape_ = shape;
    queue_stages();
    return;
  }
  if (!graph_.is_recorded()) graph_.record(stream_, [this] { queue_stages(); });
  graph_.launch(stream_);
}

void TickGraph::queue_stages() {
  const DeviceTick tick = on_device();
  const int handles = shape_.room.handles;
  events_[0].set(stream_);

  stream_.upload(view_.data(), host_view_.data(), 1);
  stream_.zero(totals_.data(), 1);
  stream_.zero(columns_.zeroed.data(), kZeroedBytesPerSlot * shape_.room.slots);
  if (shape_.crowd_rules) stream_.zero(columns_.traffic.data(), kTrafficWays * shape_.room.traffic_squares);
  const DeviceWords pairs = pairs_.data();
  make_sort_keys(stream_, tick, pairs, pairs + handles);
  primitives_.sort({pairs, pairs + handles}, {pairs + 2 * handles, pairs + 3 * handles}, handles, shape_.key_bits);
  find_strip_starts(stream_, tick);
  note_end_of(kSort);
  steer_all(stream_, tick);
  if (shape_.has_legs) march_all(stream_, tick);
  approach_all(stream_, tick);
  if (shape_.has_conducts) pursue_all(stream_, tick);
  note_end_of(kSteering);
  if (shape_.crowd_rules) keep_all_right(stream_, tick);
  note_end_of(kKeepRight);
  find_all_neighbours(stream_, tick);
  note_end_of(kNeighbours);
  if (shape_.has_pedestrians) find_strides(stream_, tick);
  choose_velocities(stream_, tick, shape_.crowd_rules);
  if (shape_.has_conducts) apply_conducts(stream_, tick);
  note_end_of(kOrca);
  if (shape_.crowd_rules) resolve_all_contacts(stream_, tick);
  note_end_of(kContacts);
  fly_all(stream_, tick, shape_.crowd_rules);
  note_end_of(kFlight);
  advance_all(stream_, tick);
  note_end_of(kAdvance);
  if (shape_.has_conducts) choose_all_targets(stream_, tick);
  note_end_of(kTargeting);
  follow_all_ways(stream_, tick);
  stream_.download(host_totals_.data(), totals_.data(), 1);
  note_end_of(kCorners);
}

}  // namespace droveway::cuda
