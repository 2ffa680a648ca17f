#pragma once

#include <functional>

#include "droveway/v1/journal.pb.h"
#include "host/model/commands.h"

// A journal or recording of format 1 did not say which commands were refused, so they are judged again as release
// 3ee8bd9 judged them. This file is built with the service, since it needs the API's messages.
namespace droveway::format1 {

// Turns an entry that was parsed from format 1 into one of today's. Whatever that release did not know of a command is
// taken out, so that it means no more now than it did then. Throws InputError.
void migrate_entry(v1::JournalEntry& entry);

// Throws InputError if the command names an agent that is not there, which refused the whole of it.
void judge(Command command, const std::function<bool(AgentId)>& has_agent);

}  // namespace droveway::format1
