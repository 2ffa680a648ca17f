#include "service/wire/encode_frame.h"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <span>

#include "service/wire/encode.h"

namespace droveway {
namespace {

using Pieces = std::vector<std::string_view>;

static_assert(std::endian::native == std::endian::little, "floats go on the wire as they lie in memory");
static_assert(static_cast<int>(Status::kIdle) == v1::STATUS_IDLE &&
                  static_cast<int>(Status::kEngaged) == v1::Status_MAX && v1::Status_MAX < 128,
              "a status goes on the wire as its own byte");

// What a payload's pieces point into.
struct Storage {
  PackedFrame agents;
  std::deque<std::string> buffers;

  std::string_view keep(std::string bytes) { return buffers.emplace_back(std::move(bytes)); }
};

// Adds a packed field, and returns its size.
std::size_t add_field(int field, std::string_view bytes, Storage& storage, Pieces& pieces) {
  if (bytes.empty()) return 0;
  const std::size_t header = pieces.emplace_back(storage.keep(field_header(field, bytes.size()))).size();
  return header + pieces.emplace_back(bytes).size();
}

// Adds the agents and the ids that entered and left, and returns their size.
std::size_t add_agents(const Frame& frame, Storage& storage, Pieces& pieces) {
  using Columns = v1::AgentColumns;
  const bool quantised = frame.is_quantised;
  const std::array<int, kIds + 1> fields{quantised ? Columns::kQuantisedXFieldNumber : Columns::kXFieldNumber,
                                         quantised ? Columns::kQuantisedYFieldNumber : Columns::kYFieldNumber,
                                         quantised ? Columns::kQuantisedZFieldNumber : Columns::kZFieldNumber,
                                         Columns::kVxFieldNumber,
                                         Columns::kVyFieldNumber,
                                         Columns::kVzFieldNumber,
                                         Columns::kFacingXFieldNumber,
                                         Columns::kFacingYFieldNumber,
                                         Columns::kFacingZFieldNumber,
                                         Columns::kStatusFieldNumber,
                                         Columns::kTargetIdFieldNumber,
                                         Columns::kIdFieldNumber};
  std::size_t size = 0;
  const auto add = [&](int field, int part) { size += add_field(field, frame.agents.parts[part], storage, pieces); };
  for (int part = 0; part < (frame.ids_unchanged ? kIds : kIds + 1); ++part) add(fields[part], part);

  pieces.insert(pieces.begin(), storage.keep(field_header(v1::StepResponse::kAgentsFieldNumber, size)));
  size += pieces.front().size();

  add(v1::StepResponse::kEnteredIdsFieldNumber, kEnteredIds);
  add(v1::StepResponse::kLeftIdsFieldNumber, kLeftIds);
  return size;
}

// Gives up once it is past `max_bytes`.
std::string event_bytes(const Frame& frame, std::size_t max_bytes) {
  std::string bytes;
  v1::Event message;
  for (const auto& batch : frame.events) {
    message.set_ticks_ago(frame.tick - batch->tick);
    for (const Event& event : batch->events) {
      encode_event(event, message);
      bytes += field_header(v1::StepResponse::kEventsFieldNumber, message.ByteSizeLong());
      message.AppendToString(&bytes);
      if (bytes.size() > max_bytes) return bytes;
    }
  }
  return bytes;
}

}  // namespace

Payload encode_frame(const Frame& frame, std::size_t max_bytes) {
  const auto storage = std::make_shared<Storage>();
  storage->agents = frame.agents;
  Pieces pieces;
  const std::size_t agent_bytes = add_agents(frame, *storage, pieces);
  std::string events = event_bytes(frame, max_bytes);

  v1::StepResponse others;
  others.set_tick(frame.tick);
  others.set_state_hash(frame.state_hash);
  others.set_map_revision(frame.map_revision);
  others.set_changes_only(frame.changes_only);
  others.set_ids_unchanged(frame.ids_unchanged);
  others.set_fell_behind(frame.fell_behind);
  for (const CommandResult& result : frame.results) encode_result(result, *others.add_results());
  const auto decide_on_agents = [&] {
    others.clear_agents_omitted();
    others.set_agents_omitted(others.ByteSizeLong() + events.size() + agent_bytes > max_bytes);
  };
  decide_on_agents();
  if (!events.empty() && others.ByteSizeLong() + events.size() > max_bytes) {
    events.clear();
    others.set_events_omitted(true);
    decide_on_agents();
  }

  if (others.agents_omitted()) {
    pieces.clear();
    *frame.was_omitted = true;
  }
  if (!events.empty()) pieces.push_back(storage->keep(std::move(events)));
  pieces.push_back(storage->keep(others.SerializeAsString()));
  return {std::move(pieces), storage};
}

}  // namespace droveway
