#pragma once

#include <google/protobuf/message.h>

#include "droveway/droveway.h"

namespace droveway::client {

// Merges one of the structs of droveway/descs.h into the message that it was generated from. Throws Failure.
void read_desc(const void* desc, google::protobuf::Message& message);

// For the generated calls. `kind` is the number of a field of Command, or of Query.
DwResult send_desc(DwWorld* world, int kind, const void* desc);
DwResult ask_desc(DwWorld* world, int kind, const void* desc, const DwAnswer** answer);

}  // namespace droveway::client
