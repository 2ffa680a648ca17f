#include "host/saves/format1/journal.h"

#include <fmt/core.h>

#include <map>
#include <string_view>

#include "host/input_error.h"

namespace droveway::format1 {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// A tick held each of its commands in this field.
constexpr int kCommandsField = 1;

void drop_later_fields(Message& message) {
  // Each message's fields were numbered from 1 up to this.
  static const std::map<std::string_view, int> last_fields = {
      {"Command", 19},   {"AddObstacle", 4}, {"MoveObstacle", 3}, {"RemoveObstacle", 1},
      {"SetArea", 5},    {"RemoveArea", 1},  {"SetProfile", 5},   {"SetLink", 10},
      {"SwitchLink", 2}, {"RemoveLink", 1},  {"Spawn", 12},       {"Scatter", 3},
      {"Change", 8},     {"Teleport", 2},    {"Despawn", 1},      {"Move", 8},
      {"Follow", 3},     {"Stop", 1},        {"Hold", 1},         {"Drive", 2},
      {"Steer", 2},      {"Agents", 2},      {"Shape", 6},        {"Box", 2},
      {"Circle", 2},     {"Polygon", 1},     {"Vec3", 3}};
  const int last = last_fields.at(message.GetDescriptor()->name());
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    if (field->number() > last) {
      reflection.ClearField(&message, field);
    } else if (field->message_type() != nullptr && !field->is_repeated()) {
      drop_later_fields(*reflection.MutableMessage(&message, field));
    } else if (field->message_type() != nullptr) {
      for (int index = 0; index < reflection.FieldSize(message, field); ++index)
        drop_later_fields(*reflection.MutableRepeatedMessage(&message, field, index));
    }
  }
}

void require_agent(AgentId id, std::string_view field, const std::function<bool(AgentId)>& has_agent) {
  if (!has_agent(id)) throw InputError(Refusal::kUnknownId, fmt::format("{}: there is no agent {}", field, id));
}

}  // namespace

void migrate_entry(v1::JournalEntry& entry) {
  if (!entry.has_tick()) return;
  v1::JournalEntry::Tick& tick = *entry.mutable_tick();
  const google::protobuf::UnknownFieldSet& old_fields = v1::JournalEntry::Tick::GetReflection()->GetUnknownFields(tick);
  v1::CommandList list;
  for (int index = 0; index < old_fields.field_count(); ++index) {
    const google::protobuf::UnknownField& field = old_fields.field(index);
    if (field.number() != kCommandsField || field.type() != google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED ||
        !list.add_commands()->ParseFromString(field.length_delimited()))
      throw InputError(Refusal::kInvalidValue, fmt::format("a command of tick {} cannot be parsed", entry.at_tick()));
  }
  for (v1::Command& command : *list.mutable_commands()) drop_later_fields(command);
  list.DiscardUnknownFields();
  tick.DiscardUnknownFields();
  tick.set_commands(list.SerializeAsString());
}

void judge(Command command, const std::function<bool(AgentId)>& has_agent) {
  if (const auto* follow = std::get_if<Follow>(&command)) require_agent(follow->target_id, "target_id", has_agent);
  keep_ids(command, [&](AgentId id) {
    require_agent(id, "agents.ids", has_agent);
    return true;
  });
}

}  // namespace droveway::format1
