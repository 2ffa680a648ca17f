#include "service/wire/tick_commands.h"

#include <google/protobuf/io/coded_stream.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "droveway/v1/journal.pb.h"
#include "host/limits.h"
#include "service/wire/decode.h"
#include "service/wire/payload.h"

namespace droveway {
namespace {

[[noreturn]] void refuse_list() { throw InputError(Refusal::kInvalidValue, "commands cannot be read as Commands"); }

template <class Visit>
void for_each_command(std::string_view list, const Visit& visit) {
  constexpr std::uint32_t kTag = v1::CommandList::kCommandsFieldNumber << 3U | 2U;  // a field with a length
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(list.data()),
                                               static_cast<int>(list.size()));
  while (input.CurrentPosition() < std::ssize(list)) {
    int size = 0;
    if (input.ReadTag() != kTag || !input.ReadVarintSizeAsInt(&size)) refuse_list();
    const int start = input.CurrentPosition();
    if (!input.Skip(size)) refuse_list();
    visit(list.substr(start, size));
  }
}

}  // namespace

TickCommands::TickCommands(std::string list) : bytes(std::move(list)) {
  v1::Command message;
  for_each_command(bytes, [&](std::string_view command) {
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
