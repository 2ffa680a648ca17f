#pragma once

#include <google/protobuf/message.h>

#include <string_view>

#include "service/wire/tick_commands.h"

namespace droveway {

// Parses bytes from a client. Two bytes on the wire can become a hundred in memory, so their parts and commands are
// first counted against the limits, which takes no memory. A request's commands are left out of `message`, and
// returned. Throws InputError.
TickCommands parse_request(std::string_view bytes, google::protobuf::Message& message);

}  // namespace droveway
