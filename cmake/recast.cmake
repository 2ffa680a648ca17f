# Debian's librecast-dev has no CMake package. The importers need Recast, and the benchmarks Detour too.

find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
foreach(name Recast Detour DetourCrowd)
  find_library(RECAST_${name}_LIBRARY ${name} REQUIRED)
  add_library(recast::${name} UNKNOWN IMPORTED)
  set_target_properties(recast::${name} PROPERTIES
    IMPORTED_LOCATION ${RECAST_${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${RECAST_INCLUDE_DIR})
endforeach()
