#include "service/wire/encode_frame.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <span>

#include "service/wire/encode.h"

namespace droveway {
namespace {

using google::protobuf::io::CodedOutputStream;
using Pieces = std::vector<std::string_view>;

static_assert(std::endian::native == std::endian::little, "floats go on the wire as they lie in memory");
static_assert(v1::Status_MAX < 128, "a status is taken to be a varint of one byte");

// What a payload's pieces point into.
struct Storage {
  std::shared_ptr<const WorldState> state;
  std::deque<std::string> buffers;

  std::string_view keep(std::string bytes) { return buffers.emplace_back(std::move(bytes)); }
};

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::string varints_of(std::span<const std::uint64_t> values) {
  std::uint64_t any_bits = 0;
  for (const std::uint64_t value : values) any_bits |= value;
  std::string bytes(values.size() * CodedOutputStream::VarintSize64(any_bits), '\0');
  auto* const start = reinterpret_cast<std::uint8_t*>(bytes.data());
  std::uint8_t* end = start;
  for (const std::uint64_t value : values) end = CodedOutputStream::WriteVarint64ToArray(value, end);
  bytes.resize(end - start);
  return bytes;
}

std::string status_bytes(std::span<const Status> statuses) {
  static const auto on_wire = [] {
    std::array<char, 256> table{};
    for (std::size_t value = 0; value < table.size(); ++value) table[value] = encode_status(static_cast<Status>(value));
    return table;
  }();
  std::string bytes(statuses.size(), '\0');
  std::ranges::transform(statuses, bytes.begin(), [](Status status) { return on_wire[static_cast<int>(status)]; });
  return bytes;
}

std::string quantised_bytes(std::span<const float> coordinates, const ColumnFormat& format) {
  std::vector<std::uint64_t> values(coordinates.size());
  std::ranges::transform(coordinates, values.begin(), [&](float coordinate) {
    const std::int64_t steps = format.quantised(coordinate);
    return steps < 0 ? (-2 * steps) - 1 : 2 * steps;  // as sint32 has it
  });
  return varints_of(values);
}

// Copies only the columns that will be sent.
AgentColumns gather(const AgentColumns& all, std::span<const std::uint32_t> rows, const ColumnFormat& format) {
  const auto pick = [rows]<class T>(bool wanted, const std::vector<T>& column) {
    std::vector<T> picked(wanted && !column.empty() ? rows.size() : 0);
    for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = column[rows[i]];
    return picked;
  };
  return {.id = pick(true, all.id),
          .x = pick(format.position, all.x),
          .y = pick(format.position, all.y),
          .vx = pick(format.velocity, all.vx),
          .vy = pick(format.velocity, all.vy),
          .status = pick(format.status, all.status),
          .facing_x = pick(format.facing, all.facing_x),
          .facing_y = pick(format.facing, all.facing_y),
          .z = pick(format.position, all.z),
          .vz = pick(format.velocity, all.vz),
          .facing_z = pick(format.facing, all.facing_z)};
}

// Adds a packed field, and returns its size.
std::size_t add_field(int field, std::string_view bytes, Storage& storage, Pieces& pieces) {
  if (bytes.empty()) return 0;
  const std::size_t header = pieces.emplace_back(storage.keep(field_header(field, bytes.size()))).size();
  return header + pieces.emplace_back(bytes).size();
}

// Adds the agents and the ids that entered and left, and returns their size.
std::size_t add_agents(const Frame& frame, Storage& storage, Pieces& pieces) {
  using Columns = v1::AgentColumns;
  const AgentColumns& agents = storage.state->agents;
  const ColumnFormat& format = frame.format;
  std::size_t size = 0;
  const auto add = [&](int field, std::string_view bytes) { size += add_field(field, bytes, storage, pieces); };

  add(Columns::kIdFieldNumber, storage.keep(varints_of(agents.id)));
  if (format.position && format.position_step > 0) {
    add(Columns::kQuantisedXFieldNumber, storage.keep(quantised_bytes(agents.x, format)));
    add(Columns::kQuantisedYFieldNumber, storage.keep(quantised_bytes(agents.y, format)));
    add(Columns::kQuantisedZFieldNumber, storage.keep(quantised_bytes(agents.z, format)));
  } else if (format.position) {
    add(Columns::kXFieldNumber, bytes_of<float>(agents.x));
    add(Columns::kYFieldNumber, bytes_of<float>(agents.y));
    add(Columns::kZFieldNumber, bytes_of<float>(agents.z));
  }
  if (format.velocity) {
    add(Columns::kVxFieldNumber, bytes_of<float>(agents.vx));
    add(Columns::kVyFieldNumber, bytes_of<float>(agents.vy));
    add(Columns::kVzFieldNumber, bytes_of<float>(agents.vz));
  }
  if (format.status) add(Columns::kStatusFieldNumber, storage.keep(status_bytes(agents.status)));
  if (format.facing) {
    add(Columns::kFacingXFieldNumber, bytes_of<float>(agents.facing_x));
    add(Columns::kFacingYFieldNumber, bytes_of<float>(agents.facing_y));
    add(Columns::kFacingZFieldNumber, bytes_of<float>(agents.facing_z));
  }
  pieces.insert(pieces.begin(), storage.keep(field_header(v1::StepResponse::kAgentsFieldNumber, size)));
  size += pieces.front().size();

  add(v1::StepResponse::kEnteredIdsFieldNumber, storage.keep(varints_of(frame.entered)));
  add(v1::StepResponse::kLeftIdsFieldNumber, storage.keep(varints_of(frame.left)));
  return size;
}

// Gives up once it is past `max_bytes`.
std::string event_bytes(const Frame& frame, std::size_t max_bytes) {
  std::string bytes;
  v1::Event message;
  for (const auto& batch : frame.events) {
    message.set_ticks_ago(frame.state->tick - batch->tick);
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
  storage->state = frame.state;
  if (frame.rows) {
    storage->state =
        std::make_shared<WorldState>(WorldState{.agents = gather(frame.state->agents, *frame.rows, frame.format)});
  }
  Pieces pieces;
  const std::size_t agent_bytes = add_agents(frame, *storage, pieces);
  std::string events = event_bytes(frame, max_bytes);

  v1::StepResponse others;
  others.set_tick(frame.state->tick);
  others.set_state_hash(frame.state->state_hash);
  others.set_map_revision(frame.state->map_revision);
  others.set_changes_only(frame.changes_only);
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

  if (others.agents_omitted()) pieces.clear();
  if (!events.empty()) pieces.push_back(storage->keep(std::move(events)));
  pieces.push_back(storage->keep(others.SerializeAsString()));
  return {std::move(pieces), storage};
}

}  // namespace droveway
