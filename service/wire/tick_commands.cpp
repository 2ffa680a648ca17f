#include "service/wire/tick_commands.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "droveway/v1/journal.pb.h"
#include "host/limits.h"
#include "host/saves/wire_fields.h"
#include "kernels/check_in.h"
#include "service/wire/decode.h"
#include "service/wire/payload.h"

namespace droveway {
namespace {

[[noreturn]] void refuse_list() { throw InputError(Refusal::kInvalidValue, "commands cannot be read as Commands"); }

template <class Visit>
void for_each_command(std::string_view list, const Visit& visit) {
  const bool is_readable = for_each_field(list, [&](const WireField& field) {
    if (field.number != v1::CommandList::kCommandsFieldNumber || !field.is_delimited()) return false;
    visit(field.body);
    return true;
  });
  if (!is_readable) refuse_list();
}

}  // namespace

TickCommands::TickCommands(std::string list) : bytes(std::move(list)) {
  v1::Command message;
  for_each_command(bytes, [&](std::string_view command) {
    check_in();
    if (!message.ParseFromArray(command.data(), static_cast<int>(command.size()))) refuse_list();
    const std::uint64_t count = std::uint64_t{message.spawn().scatter().count()} + message.spawn().positions_size();
    if (count <= limits::kAgents) spawns += count;  // the world refuses a larger one
    decode_command(message, batch);
  });
}

void TickCommands::append(TickCommands later) {
  bytes += later.bytes;
  batch.append(std::move(later.batch));
  spawns += later.spawns;
}

std::uint64_t TickCommands::fingerprint(std::uint32_t ticks) const {
  std::uint64_t hash = ticks;
  for_each_command(bytes, [&](std::string_view command) { hash = XXH64(command.data(), command.size(), hash); });
  return hash;
}

void append_command(std::string_view command, std::string& list) {
  list += field_header(v1::CommandList::kCommandsFieldNumber, command.size());
  list += command;
}

}  // namespace droveway
