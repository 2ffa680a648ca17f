#pragma once

// cmake/build_facts.cmake writes the definitions.
namespace droveway {

extern const char* const kBuiltCommit;
extern const char* const kBuiltBackends;

}  // namespace droveway
