#pragma once

#include <string_view>

#include "droveway/save/v2/save.pb.h"

// The migration from format 1, which release 3ee8bd9 wrote. Its layouts are frozen, and it uses nothing of the
// engine's.
namespace droveway::format1 {

// Turns an unsealed snapshot into facts, and passes over its plans. The values are judged when the facts are loaded.
// Throws InputError.
void read_facts(std::string_view archive, save::v2::Facts& facts);

}  // namespace droveway::format1
