# Writes the commit and the back ends into one small source file. It runs again as a script at every build, and
# leaves the file alone if nothing has changed, so a new commit costs only a link.

if(CMAKE_SCRIPT_MODE_FILE)
  set(commit "")
  # A source archive may have been unpacked inside some other repository.
  if(EXISTS ${source}/.git)
    execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=* WORKING_DIRECTORY ${source}
                    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
  if(commit STREQUAL "")
    set(commit unknown)
  endif()
  file(CONFIGURE OUTPUT ${output} CONTENT [[
#include "service/cli/build_facts.h"
const char* const droveway::kBuiltCommit = "@commit@";
const char* const droveway::kBuiltBackends = "@backends@";
]] @ONLY)
  return()
endif()

set(backends cpu)
if(DROVEWAY_HAS_CUDA)
  string(JOIN " " backends "cpu, cuda for" ${CMAKE_CUDA_ARCHITECTURES})
endif()
set(DROVEWAY_BUILD_FACTS ${CMAKE_CURRENT_BINARY_DIR}/build_facts.cpp)
add_custom_target(droveway_build_facts
  COMMAND ${CMAKE_COMMAND} -Dsource=${PROJECT_SOURCE_DIR} -Doutput=${DROVEWAY_BUILD_FACTS} "-Dbackends=${backends}"
          -P ${CMAKE_CURRENT_LIST_FILE}
  BYPRODUCTS ${DROVEWAY_BUILD_FACTS}
  VERBATIM)
